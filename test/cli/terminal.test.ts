import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { hasPty, runProgram, scratch, startOnTerminal } from "../support/terminal.js";

describe.skipIf(!hasPty)("on a pseudo-terminal (needs python3)", () => {
  test("edits, completes, interrupts, pages, resizes and exits", async () => {
    const t = startOnTerminal();
    expect(await t.enter("ech\tac\x1b[Db")).toBe("abc");
    t.type("echo go; sleep 100\r");
    await t.see(/\ngo$/);
    t.type("\x03");
    expect(await t.enter("echo $?")).toBe("130");
    t.type("seq 99 | less\rG");
    await t.see(/99\n\(END\)$/);
    t.type("q");
    expect(await t.enter("tr a-z A-Z >f\rtyped\r\x04cat f")).toMatch(/^typed/);
    await t.see("TYPED");
    t.resize(30, 100);
    await expect.poll(() => t.enter("stty size"), { timeout: 30_000 }).toBe("30 100");
    t.type("exit 5\r");
    expect(await t.status).toBe(5);
  });

  test("colours ls, grep and git diff, but not on a dumb terminal", async () => {
    const script = "git init -q d; cd d; echo old >f; git add f; echo new >f; ls ..; grep new f; git diff";
    const t = startOnTerminal();
    await t.enter(script);
    for (const colored of ["\x1b[01;34md", "\x1b[01;31m\x1b[Knew", "\x1b[31m-old"]) expect(t.raw()).toContain(colored);
    const plain = startOnTerminal([], { env: { TERM: "dumb" } });
    expect(await plain.enter(script)).toContain("-old");
    expect(plain.raw()).not.toMatch(/\x1b\[[\d;]*m/);
  });

  test("stores history for the next session, and for `memsh history`", async () => {
    const first = startOnTerminal();
    const { home } = first;
    await first.enter("echo 'two\rlines'");
    await first.enter(" echo private");
    await first.hangUp();
    const [name] = fs.readdirSync(`${home}/.memsh/history`);
    const file = `${home}/.memsh/history/${name}`;
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect(fs.readFileSync(file, "utf8")).toMatch(/^\{"format":"memsh-history","version":1\}\n\{"ts":.*\}\n$/);
    expect((await runProgram(["history", "list"], { HOME: home })).stdout).toMatch(/^\w{16} .* 1 command\n$/);
    expect((await runProgram(["history", "show", name.slice(0, 4)], { HOME: home })).stdout).toBe(
      "    1  echo 'two\nlines'\n",
    );
    expect(await startOnTerminal([], { home }).enter("\x12two")).toMatch(/\ntwo\nlines$/);
  });

  test("reads ~/.memshrc, with a BOM and CRLF, and tells of its work with --debug", async () => {
    const home = scratch({ ".memshrc": "\ufeffalias hi='echo hello'\r\nPS1='mine$ '\r\nnope\r\n", ".memsh": "a file" });
    const t = startOnTerminal(["-d"], { home });
    expect(await t.enter("hi; touch f")).toMatch(
      /not being saved\nhello\n.*status 0 after.*\n.*create \/home\/user\/f$/,
    );
    expect(t.text()).toMatch(/\.memshrc: nope: command not found\nmine\$/);
  });

  test("has a deadline only if asked, and then for each command", async () => {
    const t = startOnTerminal(["--timeout", "1"]);
    expect(await t.enter("sleep 100")).toMatch(/time limit exceeded/);
    expect(await t.enter("echo $?")).toBe("124");
  });
});

describe("config.toml", () => {
  const withConfig = (text, script = "echo a | wc -l") =>
    runProgram(["-c", script], { HOME: scratch(), MEMSH_HOME: scratch({ "config.toml": text }) });

  test.each([
    ["as it is", '[plugins]\ndisable = ["wc"]\n'],
    ["with a BOM, CRLF and no last newline", '\ufeff[shell]\r\nwasm = false\r\n[plugins]\r\ndisable = ["wc"]'],
  ])("is read %s", async (_, text) => {
    expect(await withConfig(text)).toMatchObject({
      status: 127,
      stderr: expect.stringContaining("wc: command not found"),
    });
  });

  test.each([
    ['[plugins]\r\nwasm = []\r\n\r\n[shell]\r\nwasm = "no"\r\n', ':5: "shell.wasm" must be true or false'],
    ['# c\n[plugins]\ndisable = [\n"a",\n1]\n', ':3: "plugins.disable" must be a list of names'],
    ["[shell]\nwasn = true\n", ':2: "shell.wasn" is not known'],
    ["\n[shell]\nwasm = yes\n", /:3: .*wasm = yes/],
    [Buffer.from("\ufeff[shell]\n", "utf16le"), "is not UTF-8"],
  ])("a fault is named: %j", async (text, message) => {
    const { status, stdout, stderr } = await withConfig(text);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
  });
});

test("damaged history loses only the damaged entry, and a later version is left alone", async () => {
  const header = (version) => `{"format":"memsh-history","version":${version}}\r\n`;
  const MEMSH_HOME = scratch({
    "history/aa.jsonl": `\ufeff${header(1)}{"ts":"t","te\r\n{"ts":"t","text":"echo \\u001b"}`,
    "history/ab.jsonl": header(2),
  });
  const history = (...args) => runProgram(["history", ...args], { HOME: MEMSH_HOME, MEMSH_HOME });
  expect(await history("show", "aa")).toMatchObject({
    stdout: "    1  echo ^[\n",
    stderr: expect.stringContaining("aa.jsonl:2:"),
  });
  expect((await history("list")).stderr).toContain("has version 2");
  expect(await history("show", "a")).toMatchObject({ status: 1, stderr: expect.stringContaining("several") });
});
