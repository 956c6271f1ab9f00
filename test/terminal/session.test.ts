// The session on plain streams, as an ssh channel gives them.
import { PassThrough } from "node:stream";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { TerminalSession, visible } from "../../packages/terminal/index.js";
import { KeyDecoder } from "../../packages/terminal/keys.js";
import { emulate } from "../support/terminal.js";

const [UP, DOWN, LEFT] = ["\x1b[A", "\x1b[B", "\x1b[D"];

async function start(shellOptions = {}, options = {}) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const shell = new Shell(shellOptions);
  const terminal = emulate((keys) => input.write(keys));
  output.on("data", terminal.show);
  const session = new TerminalSession(shell, { input, output, ...options });
  const status = session.run();
  onTestFinished(() => {
    session.close();
    return shell.close();
  });
  await terminal.see(/\$$/);
  return { ...terminal, shell, session, status, input, output };
}

describe("the prompt", () => {
  test("edits a line", async () => {
    const t = await start();
    expect(await t.enter(`cho wrld${LEFT.repeat(3)}o\x01e\x05 a/b.c \x17日本😀x\x7f`)).toBe("world 日本😀");
  });

  test.each([
    ["Home and End, in each spelling", "c\x1b[Hb\x1bOHa\x1b[F1\x1b[1~\x1b[4~2", "abc12"],
    ["moves by words", "déjà-vu x\x1bb\x1b[1;5D1\x01\x1bf2", "déjà2-1vu x"],
    ["kills, and puts a run of them back as one", "a b/c d\x17\x1b\x7f\x01\x19-", "c d-a b/"],
    ["kills forwards", "a b c\x01\x1bd\x05\x19\x02\x0b\x19\x19", " b caa"],
    ["undoes edit by edit", "one two\x17three\x15\x1f\x1f\x1f!", "one two!"],
    ["ignores keys that it does not know", "a\x1b[15~\x1bOP\x1b[[A\x1bx\x1a\x00b", "ab"],
  ])("%s", async (_, keys, line) => {
    const entries = [];
    const t = await start({}, { handle: async (text) => entries.push(text) });
    t.type(`${keys}\r`);
    await expect.poll(() => entries).toEqual([line]);
  });

  test.each([
    ["set +o history", "set -o history", ["set +o history", "echo b"]],
    ["HISTSIZE=0", "HISTSIZE=9", ["HISTSIZE=0", "echo b"]],
    ["HISTIGNORE='ls:*TOKEN=@(a|b)*'", "ls", ["HISTIGNORE='ls:*TOKEN=@(a|b)*'", "echo b"]],
  ])("keeps a secret out of the history after %s", async (before, after, stored) => {
    const entries = [];
    const t = await start({}, { onEntry: (text) => entries.push(text) });
    for (const line of [before, "export TOKEN=abc", after, "echo b"]) await t.enter(line);
    expect(entries).toEqual(stored);
    expect(await t.enter("history")).not.toContain("abc");
  });

  test("says that it has no vi mode", async () => {
    const t = await start();
    expect(await t.enter("set -o vi")).toContain("only Emacs's keys");
    expect(await t.enter("echo once")).toBe("once");
  });

  test("recalls entries, and keeps the draft", async () => {
    const t = await start({}, { history: ["echo one", "echo two"] });
    expect(await t.enter(UP + UP + UP)).toBe("one");
    expect(await t.enter(`echo draft${UP}${DOWN}`)).toBe("draft");
    await t.enter(" echo secret");
    expect(await t.enter("history 3")).toBe("    3  echo one\n    4  echo draft\n    5  history 3");
    expect(await t.enter("history -c; history -s a b; history -s c; history -d 1; history")).toBe("    1  c");
  });

  test("searches with Ctrl-R", async () => {
    const t = await start({}, { history: ["echo apple 1", "echo pear", "echo apple 2"] });
    t.type("\x12appz");
    await t.see("(failed reverse-i-search)`appz': echo apple 2");
    t.type("\x7f\x12");
    await t.see("(reverse-i-search)`app': echo apple 1");
    t.type("\x050\r");
    await t.see(/\$ echo apple 10\napple 10\n.*\$$/);
    expect(await t.enter("echo kept\x12pear\x07")).toBe("kept");
  });

  test("completes commands, options, variables and paths", async () => {
    const t = await start({ files: { "my notes/one.txt": "1\n2\n", "my notes/other.txt": "" } });
    expect(await t.enter("hea\t--lin\t1 my\ton\t")).toBe("1");
    expect(await t.enter("echo $HOM\t")).toBe("/home/user");
    t.type("cat my\t\t\t");
    await t.see(/\none.txt +other.txt\n.*\$ cat my\\ notes\/o$/);
    t.type("\x15\t\t");
    await t.see(/Display all \d+ possibilities/);
  });

  test("asks for more lines, and recalls them as one", async () => {
    const t = await start();
    await t.enter("PS2='more> '");
    expect(await t.enter("for i in 1 2\rdo cat <<E\r$i\rE\rdone")).toBe(
      "more> do cat <<E\nmore> $i\nmore> E\nmore> done\n1\n2",
    );
    expect(await t.enter(UP)).toMatch(/done\n1\n2$/);
    t.type("echo 'open\r\x03");
    await t.see(/more> \^C\n.*\$$/);
    expect(await t.enter("echo $?")).toBe("130");
  });

  test("expands PS1 and leaves $? alone", async () => {
    const t = await start();
    await t.enter("PROMPT_COMMAND='n=$((n+1))'; PS1='$n:$?:$(echo x):\\W$ '; cd /tmp; false");
    await t.see(/\n1:1:x:tmp\$$/);
    expect(await t.enter("echo $? $-")).toMatch(/^1 \w*i/);
    expect(t.shell.history.at(-1).script).toBe("echo $? $-");
    expect(await t.enter("PS1='${a!}$ '")).toMatch(/bad substitution/);
  });

  test("leaves no empty row after a line that fills its own", async () => {
    const t = await start();
    t.type(`${"echo next #".padEnd(80 - "user@memsh:~$ ".length, "x")}\r`);
    await t.see(/x\nnext\n/);
    expect(t.emulator.buffer.active.getLine(1).translateToString(true)).toBe("next");
  });

  test("keeps output that has no last newline", async () => {
    expect(await (await start()).enter("printf abc")).toBe("abc");
  });

  test("inserts a paste without running or completing it", async () => {
    const t = await start();
    t.type("\x1b[200~touch a\r\necho 'ec\tb' | wc -c\r\x1b[201~");
    await t.see("wc -c");
    expect(t.shell.fs.existsSync("/home/user/a")).toBe(false);
    t.type("\r");
    await t.see(/\n5\n/);
  });

  test("moves over and deletes whole characters", async () => {
    const t = await start();
    expect(await t.enter(`echo a🇫🇷e\u0301👩‍👩‍👧\x7f${LEFT}${LEFT}\x1b[3~b\x05 | wc -c`)).toBe("6");
  });

  test("puts the cursor where the next edit lands, in a line of several rows", async () => {
    const t = await start();
    t.type(`: ${"日本語x".repeat(30)}Z${"y".repeat(90)}${LEFT.repeat(91)}`);
    const { active } = t.emulator.buffer;
    await expect
      .poll(() => active.getLine(active.cursorY).getCell(active.cursorX).getChars(), { timeout: 30_000 })
      .toBe("Z");
  });

  test("moves within a pasted script, and keeps it while the history is shown", async () => {
    const t = await start({}, { history: ["echo old"] });
    t.type(`\x1b[200~echo a\recho b\x1b[201~${UP}1${UP}`);
    await t.see(/\$ echo old$/);
    t.type(`${DOWN}2\r`);
    await t.see(/\na1\nb2\n/);
  });

  test("lends its editor to read -e", async () => {
    const t = await start();
    t.type("read -e -p 'name: ' -i ac v; echo \"[$v]\"; read -e v\r");
    await t.see(/\nname: ac$/);
    t.type(`${LEFT}b\r`);
    await t.see(/\nname: abc\n\[abc\]$/);
    t.type("\x03");
    expect(await t.enter("echo $?")).toBe("130");
  });

  test("works unedited on a dumb terminal", async () => {
    const t = await start({ files: { "d/": "" } }, { term: "dumb" });
    expect(await t.enter("lx\x7fs | less")).toBe("d");
    expect(t.raw()).not.toContain("\x1b");
  });

  test("survives any keys", async () => {
    const t = await start({ policy: { allow: ["echo"] } }, { startup: { name: "rc", script: "PS1='$ '" } });
    const keys = fc.constantFrom(..."a '\"\\\t\r\x01\x03\x0b\x12\x17\x19\x1a\x1f\x7fé😀", UP, DOWN, LEFT, "\x1b[200~");
    for (const typed of fc.sample(fc.array(keys, { maxLength: 30 }), { seed: 1, numRuns: 60 })) {
      t.type(typed.join(""));
      await new Promise(setImmediate);
    }
    t.type("\x1b[201~");
    t.input.end();
    expect(await t.status).toBeTypeOf("number");
  });
});

describe("a command", () => {
  test("is stopped by Ctrl-C, with the rest of its line, while jobs go on", async () => {
    const t = await start();
    expect(await t.enter("sleep 100 &")).toMatch(/^\[1\] \d+$/);
    for (const command of [
      "sleep 100",
      "f() { local v=in; while :; do :; done; }; f",
      "yes | cat >/dev/null",
      "wait",
      "cat",
    ]) {
      t.type(`echo go; ${command}; echo no\r`);
      await t.see(/\ngo$/);
      t.type("\x03");
      await t.see(/go\n\^C\n.*\$$/);
      expect(await t.enter("echo $? $v; jobs")).toMatch(/^130\n\[1\]\+ +Running +sleep 100 &$/);
    }
  });

  test("may trap Ctrl-C, but not Ctrl-\\", async () => {
    const t = await start();
    t.type(`bash -c 'trap "echo caught; exit 3" INT; echo go; sleep 100'; echo "then $?"\r`);
    await t.see(/\ngo$/);
    t.type("\x03");
    await t.see(/caught\nthen 3\n.*\$$/);
    t.type("trap '' INT; echo go; while :; do :; done\r");
    await t.see(/\ngo$/);
    t.type("\x03\x1c");
    await t.see(/aborted\n.*\$$/);
  });

  test("reads the terminal, up to Ctrl-D", async () => {
    const t = await start();
    t.type("cat >a; cat >b; read c </dev/tty\ronx\x7fe\r\x04two\r\x04three\rcat a b; echo $c\r");
    await t.see(/\$c\none\ntwo\nthree\n/);
  });

  test("read -s and stty -echo hide what is typed, and read -n needs no Enter", async () => {
    const t = await start();
    t.type("read -sp 'word: ' a; stty -echo; read b; stty echo; read -n1 c; echo \" ${#a} ${#b} $c\"\r");
    await t.see(/\nword:$/);
    t.type("hunter2\rswordfish\ry");
    await t.see("word: y 7 9 y");
    expect(t.raw()).not.toMatch(/hunter|sword/);
  });

  test("xargs asks on the terminal, and lends it", async () => {
    const t = await start();
    expect(await t.enter("seq 2 | xargs -pn1 echo\rn\ry")).toBe("echo 1 ?...n\necho 2 ?...y\n2");
    expect(await t.enter("echo 1 | xargs -o head -n\rtyped")).toBe("typed\ntyped");
  });

  test("that gave up reading does not take the next line", async () => {
    const t = await start();
    expect(await t.enter("read -t 0.01; echo $?")).toBe("142");
    expect(await t.enter("echo next")).toBe("next");
  });

  test("in the background writes above the line being edited", async () => {
    const t = await start();
    await t.enter("{ until [ -e go ]; do sleep 0.01; done; echo late; } &");
    t.type("echo typ");
    await t.see(/typ$/);
    t.shell.fs.writeFileSync("/home/user/go", "");
    await t.see(/\nlate\n.*\$ echo typ$/);
    t.type("ed\r");
    await t.see(/\ntyped\n\[1\]\+ +Done/);
  });

  test("sees the size of the window", async () => {
    const t = await start();
    t.session.resize(70, 20);
    expect(await t.enter("stty size; [ -t 0 -a -t 1 ] && echo $TERM")).toBe("20 70\nxterm-256color");
  });
});

describe("the session", () => {
  test("outlives errors, and runs the EXIT trap only at its end", async () => {
    const t = await start();
    await t.enter("trap 'echo bye' EXIT");
    expect(await t.enter("fi")).toMatch(/^memsh: syntax error[^\n]*$/);
    expect(await t.enter("echo ${x?}; echo no")).toBe("memsh: x: parameter not set");
    expect(await t.enter("kill $$; echo alive")).toBe("alive");
    expect(await t.enter("(exit 4)")).toBe("");
    t.type("\x04");
    expect(await t.status).toBe(4);
    await t.see(/exit\nbye$/);
  });

  test.each([
    ["f() { exit 7; }; f", 7],
    ["quit 6", 6],
    ["set -e; false", 1],
    ["exec true", 0],
    ["kill -9 $$", 137],
  ])("ends on %s", async (line, status) => {
    const t = await start();
    t.type(`${line}\r`);
    expect(await t.status).toBe(status);
  });

  test("stops the command when the other side goes", async () => {
    const t = await start();
    t.type("echo go; sleep 100\r");
    await t.see(/\ngo$/);
    t.output.destroy();
    expect(await t.status).toBe(129);
  });

  test("ends when too much is typed and not read", async () => {
    const t = await start();
    t.type("echo go; sleep 100\r");
    await t.see(/\ngo$/);
    t.type("x".repeat(2 ** 20 + 1));
    expect(await t.status).toBe(129);
    await t.see("typed and not read");
  });
});

describe("the pager", () => {
  test("draws again when the window changes size", async () => {
    const t = await start();
    t.type("seq 100 | less\r");
    await t.see(/\n23\n:$/);
    t.emulator.resize(80, 30);
    t.session.resize(80, 30);
    await t.see(/\n29\n:$/);
  });

  test("moves, searches and gives the screen back", async () => {
    const t = await start();
    t.type("seq 100 | less\r");
    await t.see(/^1\n.*\n23\n:$/s);
    for (const [keys, screen] of [
      [" ", /^24\n/],
      [`${UP}k`, /^22\n/],
      ["G", /^78\n.*100\n\(END\)$/s],
      ["10g", /^10\n/],
      ["/^.5\r", /^15\n/],
      ["nn", /^35\n/],
      ["N", /^25\n/],
      ["/zebra\r", /Pattern not found$/],
      ["/(\r", /Unmatched/],
      ["q", /^\S+ seq 100 \| less\n\S+$/],
    ]) {
      t.type(keys);
      await t.see(screen);
    }
  });

  test("reads an endless pipe only as far as it shows, and Ctrl-C leaves it", async () => {
    const t = await start();
    t.type("yes | less -N\r");
    await t.see(/23 y\n:$/);
    t.type("\x03");
    await t.see(/less -N\s+\S+\$$/);
  });

  test("spells out controls, and passes colour with -R", async () => {
    const t = await start({ files: { f: "\x1b[31mred\x1b[m \x1b]0;title\x07\n" } });
    t.type("less f\r");
    await t.see("ESC[31mredESC[m ESC]0;title^G");
    t.type("qless -R f\r");
    await t.see(/^red ESC\]0;title\^G\n~/);
  });

  test("wraps or chops long lines", async () => {
    const t = await start({ files: { f: `${"語".repeat(40)}end\nnext\n` } });
    t.type("less f\r");
    await t.see(/^語{40}\nend\nnext/);
    t.type("qless -S f\r");
    await t.see(/^語{40}\nnext/);
    t.type("\x1b[C");
    await t.see(/^end\n\n~/);
  });

  test("more prints what fits, and leaves at the end", async () => {
    const t = await start();
    expect(await t.enter("seq 2 | more")).toBe("1\n2");
    expect(await t.enter("less nothing")).toMatch(/nothing: No such file/);
    t.type("seq 30 | more\r ");
    await t.see(/\n30\s+\S+\$$/);
  });
});

test("keys are the same wherever their bytes are cut", () => {
  const key = fc.constantFrom("a", "é", "😀", "\r", "\x7f", UP, "\x1bOH", "\x1b[1;5D", "\x1b[200~", "\x1bb");
  const property = fc.property(fc.array(key), fc.array(fc.nat(40)), (keys, cuts) => {
    const found = [];
    const decoder = new KeyDecoder((text) => found.push(...(/\p{Cc}/u.test(text) ? [text] : text)));
    const bytes = Buffer.from(keys.join(""));
    const places = [0, ...cuts.sort((a, b) => a - b)];
    for (const [index, place] of places.entries()) decoder.write(bytes.subarray(place, places[index + 1]));
    expect(found).toEqual(keys);
  });
  fc.assert(property, { seed: 1 });
});

test("visible leaves no control character", () => {
  expect(visible("a\x1b[2J\x9b\u202e\n")).toBe("a^[[2J<U+009B><U+202E>^J");
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => !/\p{Cc}/u.test(visible(text))),
    { seed: 1 },
  );
});
