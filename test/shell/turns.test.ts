// Long steps give the host turns. These count the turns that are offered, so they do not depend on time.
import { afterEach, expect, test, vi } from "vitest";
import { Index } from "../../packages/commands/git/store/index-file.js";
import { Shell } from "../../packages/shell/index.js";
import { Budget } from "../../packages/system/index.js";
import { performAtOnce } from "../../packages/text/index.js";
import { run, scripts } from "../support/run.js";

afterEach(() => vi.restoreAllMocks());

/** How often a script would let the host run before its first output, if every look at the clock found a turn due. */
async function turnsBeforeOutput(shell, script) {
  vi.spyOn(Budget.prototype, "checkClock").mockImplementation(function () {
    this.fuel = 128;
    return true;
  });
  const pause = vi.spyOn(Budget.prototype, "pause");
  let turns: number | undefined;
  const onStdout = () => {
    turns ??= pause.mock.calls.length;
  };
  expect(await shell.run(script, { onStdout })).toMatchObject({ stderr: "", exitCode: 0 });
  vi.restoreAllMocks();
  return turns;
}

test("a huge directory is read and sorted in steps", async () => {
  const shell = new Shell();
  await shell.run("mkdir d; cd d; seq 20000 | xargs touch");
  expect(await turnsBeforeOutput(shell, "ls -l")).toBeGreaterThan(100);
  expect(await turnsBeforeOutput(shell, "find . -type f -print -quit")).toBeGreaterThan(20);
});

test("awk splits a huge record in steps", async () => {
  const shell = new Shell({ files: { f: "a ".repeat(500_000) } });
  const reading = await turnsBeforeOutput(shell, "awk '{ print $1 }' f");
  expect(await turnsBeforeOutput(shell, "awk '{ print NF }' f")).toBeGreaterThan(reading + 100);
  expect((await shell.run("awk '{ $2 = \"b\"; print NF, $2, $NF }' f")).stdout).toBe("500000 b a\n");
});

test("a replacement with a huge result is made in steps, however few its matches", async () => {
  const shell = new Shell();
  await shell.run("long=$(printf %0100000d 0); short=$(printf %0200d 0)");
  expect(await turnsBeforeOutput(shell, "s=${short//0/$long}; echo done")).toBeGreaterThan(15);
  expect((await shell.run("echo ${#s}")).stdout).toBe("20000000\n");
});

test("a huge list is expanded in one step and stored in another", async () => {
  const shell = new Shell();
  await shell.run("a=({1..4000})");
  const baseline = await turnsBeforeOutput(shell, "b=(1); echo done");
  expect(await turnsBeforeOutput(shell, 'b=("${a[@]}"); echo done')).toBeGreaterThan(baseline);
});

test("tsort sorts in steps", async () => {
  const pairs = (name) => Array.from({ length: 30_000 }, (_, at) => `${name(at)} ${name(at)}\n`).join("");
  const files = { sorted: pairs((at) => 100_000 + at), mixed: pairs((at) => 100_000 + ((at * 7919) % 30_000)) };
  const shell = new Shell({ files });
  const baseline = await turnsBeforeOutput(shell, "tsort sorted");
  expect(await turnsBeforeOutput(shell, "tsort mixed")).toBeGreaterThan(baseline + 50);
});

test("git's index is written and read in steps", () => {
  const index = new Index();
  for (let at = 0; at < 20_000; at++) index.set(`d/${at}`, { mode: 0o100644, oid: "1".repeat(40) });
  const bytes = performAtOnce(index.toBytes());
  expect([...index.toBytes()].length).toBeGreaterThan(15);
  expect([...Index.parse(bytes)].length).toBeGreaterThan(15);
  expect(performAtOnce(Index.parse(bytes)).paths()).toEqual(index.paths());
});

test.for([
  ["lua -e 'for i = 1, 5000 do print(i) end while true do end'"],
  ["js -e 'for (let i = 1; i <= 5000; i++) console.log(i); for (;;);'"],
])("a guest that spins has kept no output back: %s", async ([script]) => {
  const stop = new AbortController();
  let seen = "";
  const onStdout = (text) => {
    seen += text;
    if (seen.endsWith("\n5000\n")) stop.abort();
  };
  const { stdout, limit } = await new Shell().run(script, { onStdout, signal: stop.signal });
  expect(limit).not.toBe("timeoutMs");
  expect(stdout).toBe((await run("seq 5000")).stdout);
});

const WILD = `git init -q; echo '${"*a".repeat(25)}*b' > .gitignore; echo x > ${"a".repeat(100)}; `;

scripts([
  ["a wild ignore pattern does not hang rg", `${WILD}rg --files | wc -l`, "1\n"],
  [
    "a wild ignore pattern does not hang tree",
    `${WILD}tree --gitignore --noreport | wc -l`,
    "2\n",
    { own: "tree does hang" },
  ],
  ["a wild ignore pattern does not hang git", `${WILD}git status -s | wc -l`, "2\n"],
  [
    "a long run of spaces in a format does not hang hexdump",
    `hexdump -e "$(printf '%100000s')x" < /dev/null`,
    { exitCode: 1, stderr: expect.stringContaining("bad format") },
  ],
  [
    "an enormous ignore file is refused",
    "seq 100000 > .ignore; rg x",
    { exitCode: 2, stderr: expect.stringContaining("an ignore file may have at most") },
    { own: "the limit is memsh's" },
  ],
  [
    "a large commit of scattered pages reaches the volume whole",
    `sqlite3 db 'create table t(n, b); insert into t with recursive c(n) as (select 1 union all select n + 1 from c
      where n < 3000) select n, zeroblob(3000) from c; update t set n = 0 where n % 3 = 0'
     sqlite3 db 'pragma integrity_check; select sum(n = 0) from t'`,
    "ok\n1000\n",
  ],
]);
