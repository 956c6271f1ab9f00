import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { scripts } from "../support/run.js";

scripts([
  ["a pipeline may be longer than the pool's first workers", `seq 30000 ${"| jq . ".repeat(8)} | tail -1`, "30000\n"],
  ["jobs beyond the pool's size wait their turn", "for i in {1..50}; do jq -n 1 & done | wc -l", "50\n"],
  [
    "a crash costs one call",
    "jq -n 'reduce range(1e6) as $i (0; [.]) | . == [.]' 2>/dev/null; echo $?; jq -n 1",
    "134\n1\n",
    { own: "jq has a larger stack" },
  ],
  [
    "a failed write is reported",
    "jq -n 1 > /dev/full",
    { stderr: expect.stringContaining("No space left"), exitCode: 2 },
  ],
]);

test("a shell whose guests all wait keeps no other shell from its own", async () => {
  const files = { "/wait.js": "const fs = require('fs'); fs.appendFileSync('/tmp/ready', 'x'); fs.readFileSync(0)" };
  const greedy = new Shell({ files });
  const jobs = "for i in {1..32}; do sleep 100 | js /wait.js & done";
  const ready = "until [[ $(wc -c < /tmp/ready) == 32 ]]; do sleep 0.05; done";
  await greedy.run(`: > /tmp/ready; ${jobs}; ${ready}`);
  expect(await new Shell().run("js -p 1")).toMatchObject({ stdout: "1\n", stderr: "" });
  await greedy.run("kill $(jobs -p); wait");
});

test("shells that each hold a worker and need another all end", async () => {
  const script = `js -p '"x".repeat(1e6)' | { js -p 1 < /dev/null; wc -c; }`;
  const results = await Promise.all(Array.from({ length: 40 }, () => new Shell().run(script)));
  expect(new Set(results.map(({ stdout, stderr }) => stdout + stderr))).toEqual(new Set(["1\n1000001\n"]));
});

function runInNode(script, ...options) {
  const source = `import { Shell } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
    let workers = 0;
    process.on("worker", () => workers++);
    const { stdout, stderr } = await new Shell().run(${JSON.stringify(script)});
    console.log(stdout + stderr + workers);`;
  const args = [...options, "--no-warnings", "--input-type=module", "-e", source];
  return execFileSync(process.execPath, args, { encoding: "utf8", timeout: 25_000 });
}

test("small jobs start no worker, however many of them wait", () => {
  // Ten at a time: more than 32 that start in one turn may find no seat, and then do go to workers.
  const idle = "for i in {1..5}; do jq -n empty; for j in {1..10}; do sleep 100 | jq . & done; sleep 0.01; done";
  const small = `{ sleep 0.01; echo 1; } | jq .; yq -n 2; lua -e 'os.execute("echo 3")'`;
  const stored = "sqlite3 db 'CREATE TABLE t(n); INSERT INTO t VALUES(4); SELECT n FROM t'";
  expect(runInNode(`${idle}; ${small}; ${stored}`)).toBe("1\n2\n3\n4\n0\n");
});

test("where workers are forbidden, engines do without and other programs are refused", () => {
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  expect(runInNode("js -p 1; : > f.wasm; wasm f.wasm; echo $?", flag, "--allow-fs-read=*")).toBe(
    "1\n126\nwasm: this program needs worker threads, which this platform does not have\n0\n",
  );
});

test("workers inherit no options, and let Node exit", () => {
  expect(runInNode("js -p 1; sleep 100 | js &")).toMatch(/^1\n/);
});
