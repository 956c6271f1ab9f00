// A writable mount beside the host's other writers.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Shell } from "../../packages/shell/index.js";

const scratch = fs.mkdtempSync(join(tmpdir(), "memsh-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

function onDisk(files = {}, mode = "rw") {
  const source = fs.mkdtempSync(join(scratch, "m"));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(join(source, name, ".."), { recursive: true });
    fs.writeFileSync(join(source, name), text);
  }
  const at = (name) => join(source, name);
  const host = { name: "host", run: (_, [call, name, ...rest]) => void fs[call](at(name), ...rest) };
  const options = { mounts: { "/m": { source, mode } }, cwd: "/m", plugins: [host] };
  const open = (more) => new Shell({ ...options, ...more });
  const program = (script) => ["dist/memsh.js", "--mount", `${source}:/m:rw`, "--cwd", "/m", "-c", script];
  return { source, at, options, open, program, read: (name) => fs.readFileSync(at(name), "utf8") };
}

describe("an open file is the file, not its path", () => {
  test.each([
    ["{ rm a; tr A-Z a-z >a; } <a", "text\n"],
    ["{ echo new >b; mv b a; cat >>a; } <a", "new\nTEXT\n"],
    ["exec 3<a; host unlinkSync a; cat <&3 >a", "TEXT\n"],
    ["exec 3>>a; mkdir d; mv a d/a; mv d e; echo more >&3; mv e/a .", "TEXT\nmore\n"],
    ["exec 3>>a; sort -o a <<<sorted; echo more >&3", "sorted\nmore\n"],
  ])("%s", async (script, expected) => {
    const { open, read } = onDisk({ a: "TEXT\n" });
    expect([(await open().run(script)).output, read("a")]).toEqual(["", expected]);
  });

  test("however many are open, and all are closed afterwards", async () => {
    const { open } = onDisk(Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`f${at}`, `${at}\n`])));
    const sh = open();
    await sh.run("cat f0");
    const count = () => fs.readdirSync("/dev/fd").length;
    const before = count();
    const script = "for n in {0..599}; do exec {fd}<f$n; done; rm f599; cat <&$fd";
    expect((await sh.run(script)).output).toBe("599\n");
    await sh.close();
    expect(count()).toBeLessThanOrEqual(before);
  });
});

test.each(["rw", "overlay"])("the host's hard links are one file in %s", async (mode) => {
  const { at, open, read } = onDisk({ a: "text\n" }, mode);
  fs.linkSync(at("a"), at("b"));
  const { stdout, stderr } = await open().run("cp a b; echo more >>a; cat b; sed -i s/t/T/ a; cat a b");
  expect([stdout, stderr]).toEqual(["text\nmore\nText\nmore\ntext\nmore\n", "cp: 'a' and 'b' are the same file\n"]);
  expect(read("b")).toBe(mode === "rw" ? "text\nmore\n" : "text\n");
});

test.each([
  ["echo 3 >>log", "1\n2\n3\n"],
  ["sed -i s/1/one/ log", "one\n2\n"],
  ["cp log copy; mv copy log", "1\n2\n"],
  ["stat -c %s log >size; mv size log", "4\n"],
])("%s keeps what the host has appended meanwhile", async (script, expected) => {
  const { open, read } = onDisk({ log: "1\n" });
  await open().run(`ls -l; cat log; host appendFileSync log $'2\\n'; ${script}`);
  expect(read("log")).toBe(expected);
});

test("a script that waits for the host's file sees it come", async () => {
  const { at, open } = onDisk();
  const waiting = open().run("ls; until [ -s done ]; do :; done; cat done");
  setTimeout(() => fs.writeFileSync(at("done"), "yes\n"), 20);
  expect((await waiting).output).toBe("yes\n");
});

test("what scripts add to the disk counts against the quota, and what was there does not", async () => {
  const { at, open } = onDisk({ big: "x".repeat(500_000) });
  const { stdout, stderr } = await open({ limits: { fileSystemBytes: 200_000 } }).run("echo >>big && echo ok; yes >f");
  expect([stdout, stderr, fs.statSync(at("f")).size <= 200_000]).toEqual([
    "ok\n",
    expect.stringContaining("No space"),
    true,
  ]);
});

test("moving a directory up cannot make its links lead outside", async () => {
  const { open, source } = onDisk();
  const { stderr } = await open().run("mkdir -p a/b; ln -s ../.. a/b/top; mv a/b b");
  expect([stderr, fs.readdirSync(source)]).toEqual([expect.stringContaining("must stay inside"), ["a"]]);
});

test("an absolute link inside the mount leads to the same file for the host", async () => {
  const { open, read } = onDisk({ a: "text\n" });
  await open().run("ln -s /m/a link");
  expect([(await open().run("readlink link")).output, read("link")]).toEqual(["/m/a\n", "text\n"]);
});

test("an atomic run that meets the host's change is undone, and says where", async () => {
  const { open, read, source } = onDisk({ log: "1\n" });
  const sh = open();
  const result = await sh.run("echo mine >>log; touch new; host appendFileSync log $'host\\n'", { atomic: true });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("/m/log: it was changed") });
  expect([read("log"), fs.readdirSync(source), (await sh.run("cat *")).output]).toEqual([
    "1\nhost\n",
    ["log"],
    "1\nhost\n",
  ]);
});

test("what the application writes through fs is saved by the next run", async () => {
  const { open, read } = onDisk({ a: "1\n" });
  const sh = open();
  sh.fs.appendFileSync("/m/a", "2\n");
  await sh.run("echo 3 >>a");
  expect(read("a")).toBe("1\n2\n3\n");
});

test("mkdir -p accepts a directory that another process makes at the last moment", async () => {
  const disk = onDisk();
  const { mkdirSync } = fs;
  const overtaken = vi.spyOn(fs, "mkdirSync").mockImplementationOnce((place) => [mkdirSync(place), mkdirSync(place)]);
  onTestFinished(() => overtaken.mockRestore());
  expect((await disk.open().run("mkdir -p d/e; ls d")).output).toBe("e\n");
  expect(overtaken).toHaveBeenCalled();
});

describe.each([
  ["shells", ({ open }, script) => open().run(script)],
  ["processes", ({ program }, script) => promisify(execFile)(process.execPath, program(script))],
])("three %s take turns", (_, run) => {
  const together = async (disk, script) => {
    const results = await Promise.all([1, 2, 3].map(() => run(disk, script)));
    expect(results.map(({ stderr }) => stderr).join("")).toBe("");
  };

  test("at appending", async () => {
    const disk = onDisk();
    await together(disk, "mkdir -p d; for n in {1..40}; do echo $n >>d/log; sleep 0.001; done");
    expect(disk.read("d/log").split("\n")).toHaveLength(121);
  });

  test("under flock", async () => {
    const disk = onDisk({ count: "0" });
    await together(
      disk,
      "for n in {1..10}; do flock lock sh -c 'n=$(cat count); sleep 0.002; echo $((n+1)) >count'; done",
    );
    expect([disk.read("count"), fs.readdirSync(disk.source)]).toEqual(["30\n", ["count", "lock"]]);
  });

  test("at one SQLite database", async () => {
    const disk = onDisk();
    const insert = "sqlite3 db 'create table if not exists t(a); insert into t values(randomblob(3000))'";
    await together(disk, `for n in {1..20}; do ${insert}; done`);
    const { output } = await disk.open().run("sqlite3 db 'pragma integrity_check; select count(*) from t'");
    expect([output, fs.readdirSync(disk.source)]).toEqual(["ok\n60\n", ["db"]]);
  });
});

describe("a process that is killed between two writes to the disk", () => {
  const DIE = `data:text/javascript,import fs from "node:fs";
    let left = Number(process.env.WRITES); const { writeSync } = fs;
    fs.writeSync = (fd, bytes, offset, length, position) => {
      if (fd > 2 && --left === 0) writeSync(fd, bytes, offset, length >> 1, position), process.kill(process.pid, "SIGKILL");
      return writeSync(fd, bytes, offset, length, position);
    };`;
  const die = async ({ program }, script, writes) => {
    const child = spawn(process.execPath, ["--import", DIE, ...program(script)], {
      env: { ...process.env, WRITES: writes },
    });
    expect((await once(child, "exit"))[1]).toBe("SIGKILL");
  };

  test.each(["sed -i s/a/x/ f", "sort -o f f"])("leaves the file whole under %s", async (script) => {
    const disk = onDisk({ f: "b\na\n".repeat(100) });
    await die(disk, script, 1);
    expect(disk.read("f")).toBe("b\na\n".repeat(100));
  });

  test.each([1, 2, 3])("leaves no half of a SQLite transaction, and no lock (write %d)", async (writes) => {
    const disk = onDisk();
    const fill = "create table t as select value as n, randomblob(500) as b from generate_series(1, 200)";
    await disk.open().run(`sqlite3 db '${fill}'`);
    await die(disk, "sqlite3 db 'update t set n = 0 where n < 20 or n > 180'", writes);
    const { output } = await disk
      .open()
      .run("sqlite3 db 'pragma integrity_check; insert into t values(1, 1); select sum(n) from t'");
    expect(output).toBe("ok\n20101\n");
  });
});

describe("an overlay", () => {
  const copies = (sh, { mounts }) => [
    sh,
    sh.fork(),
    Shell.restore(JSON.parse(JSON.stringify(sh.snapshot())), { mounts }),
  ];

  test("keeps a directory that was removed and made again empty", async () => {
    const { open, options } = onDisk({ "d/a": "", "d/e/b": "" }, "overlay");
    const sh = open();
    await sh.run("rm -r d; mkdir d");
    for (const copy of copies(sh, options)) expect((await copy.run("find")).output).toBe(".\n./d\n");
  });

  test("keeps what was moved when the host removes the original", async () => {
    const { at, open, options } = onDisk({ a: "1\n", "d/e/b": "2\n" }, "overlay");
    const sh = open();
    await sh.run("mv a x; mv d y");
    for (const name of ["a", "d"]) fs.rmSync(at(name), { recursive: true });
    for (const copy of copies(sh, options)) expect((await copy.run("cat x y/e/b")).output).toBe("1\n2\n");
  });

  test("keeps what the application moves and writes through fs", async () => {
    const { open, options } = onDisk({ a: "1\n", "d/e/b": "2\n", gone: "" }, "overlay");
    const sh = open();
    sh.fs.renameSync("/m/d", "/m/y");
    sh.fs.appendFileSync("/m/a", "more\n");
    sh.fs.unlinkSync("/m/gone");
    for (const copy of copies(sh, options))
      expect((await copy.run("ls; cat a y/e/b")).output).toBe("a\ny\n1\nmore\n2\n");
  });

  test("from a snapshot without the versions that it was made on still hides and applies", async () => {
    const { open, options, source } = onDisk({ a: "1\n", "d/b": "" }, "overlay");
    const sh = open();
    await sh.run("rm -r d; echo 2 >a");
    const { mounts: _, ...old } = sh.snapshot();
    const restored = Shell.restore({ ...old, removed: ["/m/d"] }, options);
    expect((await restored.run("mkdir d; find; cat a")).output).toBe(".\n./a\n./d\n2\n");
    await restored.apply("/m");
    expect(fs.readdirSync(source, { recursive: true })).toEqual(["a", "d"]);
  });

  test("is not restored into a writable mount", async () => {
    const { open, source } = onDisk({}, "overlay");
    const sh = open();
    await sh.run("touch a");
    expect(() => Shell.restore(sh.snapshot(), { mounts: { "/m": { source, mode: "rw" } } })).toThrow("not an overlay");
  });
});
