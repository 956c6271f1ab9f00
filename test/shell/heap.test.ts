import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

const MB = 2 ** 20;

/** How much the heap grows over `work`, once `warmUp` has filled the bounded caches. */
function growth(setup, warmUp, work) {
  const code = `
    import { Shell } from "memsh";
    const used = async () => {
      for (let round = 0; round < 3; round++) await new Promise(setImmediate), gc();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    };
    const script = (i) => "v=$(echo " + i + " | tr 1 2); echo $v >f; : & wait; cat f";
    ${setup};
    for (let i = 0; i < ${warmUp}; i++) await step(i);
    const before = await used();
    for (let i = 0; i < ${work}; i++) await step(i);
    console.log((await used()) - before);
    globalThis.stillNeeded = step;`;
  return Number(
    execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", code], { encoding: "utf8" }),
  );
}

test("10,000 shells made and dropped leave the heap flat", { timeout: 300_000 }, () => {
  expect(growth("const step = (i) => new Shell().run(script(i))", 1000, 10_000)).toBeLessThan(5 * MB);
});

test("100,000 runs on one shell leave the heap flat", { timeout: 300_000 }, () => {
  expect(growth("const sh = new Shell(); const step = (i) => sh.run(script(i))", 10_000, 100_000)).toBeLessThan(5 * MB);
});

test("1,000 idle shells take under 100 MB", () => {
  expect(
    growth("const kept = []; const step = (i) => kept[kept.push(new Shell()) - 1].run(script(i))", 10, 1000),
  ).toBeLessThan(100 * MB);
});

test("a program that has made many shells is left with nothing to wait for", () => {
  const code = `
    import { Shell } from "memsh";
    for (let i = 0; i < 50; i++) await new Shell().run("echo > f");
    await new Promise((resolve) => setTimeout(resolve, 50));
    setImmediate(() => console.log(process.getActiveResourcesInfo().includes("Timeout")));`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", code], { encoding: "utf8" })).toBe("false\n");
});

test("a substitution of many short lines takes no more memory than the limit counts", () => {
  const code = `
    import { Shell } from "memsh";
    console.log((await new Shell({ limits: { memoryBytes: ${96 * MB} } }).run("v=$(seq 1 inf)")).limit);`;
  const args = ["--max-old-space-size=110", "--input-type=module", "-e", code];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toBe("memoryBytes\n");
});
