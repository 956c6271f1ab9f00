import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { mapStorage } from "../support/storage.js";

/** A shell whose /s/b is listed but cannot be fetched. */
function withLostFile() {
  const storage = mapStorage({ a: "one\n", b: "two\n", c: "three\n" });
  const read = (path) => (path === "b" ? Promise.reject(new Error("timed out")) : storage.read(path));
  return { storage, sh: new Shell({ mounts: { "/s": { source: { ...storage, read }, mode: "rw" } } }) };
}

test("a file that cannot be fetched is left out of a new archive, and is not removed", async () => {
  const { sh, storage } = withLostFile();
  const result = await sh.run("tar cf t --remove-files -C /s a b c; echo $?; tar tf t; tar xOf t");
  expect(result.stdout).toBe("2\na\nc\none\nthree\n");
  expect(result.stderr).toMatch(/^tar: b: Cannot read: .*timed out/);
  expect(storage.texts()).toEqual({ b: "two\n" });
});

test.for(["cf t", "czf t", "cf /s/t"])("tar %s then keeps the archive that was there", async (words) => {
  const { sh, storage } = withLostFile();
  const archive = words.split(" ")[1];
  const look = `cksum ${archive}; stat -c %Y ${archive}`;
  const before = await sh.run(`tar ${words} -C /s a; touch -d 2020-01-01 ${archive}; ${look}`);
  const after = await sh.run(`tar ${words} --remove-files -C /s a b c || { ${look}; }`);
  expect(after.stdout).toBe(before.stdout);
  expect(after.stderr).toContain(`${archive}: Left as it was`);
  expect(storage.texts()).toMatchObject({ a: "one\n", b: "two\n", c: "three\n" });
});

test.for([
  ["cf t -C /s c", "c\n"],
  ["czf t -C /s c", "c\n"],
  ["cf t --ignore-failed-read -C /s b c", "c\n"],
  ["rf t -C /s b c", "big\nc\n"],
])("tar %s changes it, through each of its names", async ([words, listed]) => {
  const { sh } = withLostFile();
  expect((await sh.run(`seq 50000 >big; tar cf t big; ln t u; tar ${words}; tar tf u`)).stdout).toBe(listed);
});

test("an archive that replaces a shorter one is the same as a new one", async () => {
  const script = "seq 90000 >big; echo old >t; tar cf t big; tar cf u big; cmp t u";
  expect(await withLostFile().sh.run(script)).toMatchObject({ output: "", exitCode: 0 });
});

test("a file whose function fails is left out too", async () => {
  const files = { "d/a": () => Promise.reject(new Error("timed out")), "d/b": "two\n" };
  const { stdout, stderr } = await new Shell({ files }).run("tar cf t d; tar tf t");
  expect([stdout, stderr]).toEqual(["d/\nd/b\n", expect.stringContaining("timed out")]);
});
