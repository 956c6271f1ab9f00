import { Readable, Writable } from "node:stream";
import { Volume } from "memfs";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { count, defineCommand, Shell, VERSION } from "../../packages/shell/index.js";

test("VERSION is the package's", () => {
  expect(VERSION).toBe(manifest.version);
});

describe("a shell", () => {
  test("inherits nothing from the host", async () => {
    expect((await new Shell({ env: { A: "1" } }).run("env | sort; umask")).stdout).toBe(
      "A=1\nHOME=/home/user\nLANG=C.UTF-8\nPATH=/usr/bin:/bin\nPWD=/home/user\nSHLVL=1\nTZ=UTC\nUSER=user\n0022\n",
    );
  });

  test("keeps its state, and exit ends only the run", async () => {
    const sh = new Shell({ aliases: { hi: "echo hi" } });
    expect(await sh.run("cd /tmp; v=1; f() { hi $v; }; trap 'echo bye' EXIT; exit 3")).toMatchObject({
      stdout: "bye\n",
      exitCode: 3,
      cwd: "/tmp",
    });
    expect((await sh.run("f; pwd")).stdout).toBe("hi 1\n/tmp\n");
  });

  test("applies args, env and cwd to one run", async () => {
    const sh = new Shell();
    expect((await sh.run("echo $0 $1 $E $PWD", { name: "n", args: ["a"], env: { E: "e" }, cwd: "/tmp" })).stdout).toBe(
      "n a e /tmp\n",
    );
    expect((await sh.run("echo $1 $E $PWD")).stdout).toBe("/home/user\n");
    expect(await sh.run("echo no", { cwd: "/missing" })).toMatchObject({ stdout: "", exitCode: 1 });
  });

  test("queues runs in order", async () => {
    const sh = new Shell();
    const results = await Promise.all([sh.run("sleep 0.02; v=1"), sh.run("echo $v")]);
    expect(results[1].stdout).toBe("1\n");
  });

  test("delivers a job's later output with the next run", async () => {
    const sh = new Shell();
    expect((await sh.run("mkfifo p; cat p &")).stdout).toBe("");
    expect((await sh.run("echo late >p; wait")).stdout).toBe("late\n");
  });

  test("close stops runs and jobs", async () => {
    const sh = new Shell();
    const running = sh.run("sleep 99 & sleep 99");
    await sh.close();
    expect((await running).exitCode).toBe(129);
    await expect(sh.run(":")).rejects.toThrow("closed");
  });

  test("refuses misuse", async () => {
    expect(() => new Shell({ limits: { timeout: 1 } })).toThrow('unknown limit "timeout"');
    expect(() => new Shell({ files: { "/a": "", "/a/b": "" } })).toThrow("/a");
    await expect(new Shell().run(":", { args: [1] })).rejects.toThrow('"args"');
  });
});

describe("files", () => {
  test("take text, bytes and modes", async () => {
    const sh = new Shell({
      cwd: "/w",
      files: { a: "é", "/b": Uint8Array.of(255), s: { content: "echo ran", mode: 0o755 }, "d/": "" },
    });
    expect((await sh.run("cat a /b; ./s; ls -d d/")).stdoutBytes).toEqual(Buffer.from("c3a9ff72616e0a642f0a", "hex"));
  });

  test("a caller's volume shows changes on both sides", async () => {
    const fs = Volume.fromJSON({ "/in": "1" });
    const sh = new Shell({ fs });
    await sh.run("cp /in /out");
    fs.appendFileSync("/out", "2");
    expect((await sh.run("cat /out")).stdout).toBe("12");
    expect(fs.readdirSync("/")).toEqual(["home", "in", "out", "tmp"]);
  });
});

test("removing files that the host made gives no extra quota", async () => {
  const sh = new Shell({ limits: { fileCount: 13 } });
  for (let index = 0; index < 10; index++) sh.fs.writeFileSync(`/tmp/${index}`, "");
  expect((await sh.run("rm /tmp/*; touch {1..20}; ls | wc -l")).stdout).toBe("10\n");
});

describe("streams", () => {
  test.each([["a\n"], [Buffer.from("a\n")], [Readable.from(["a", Buffer.from("\n")])]])(
    "stdin as %o",
    async (stdin) => {
      expect((await new Shell().run("read v; echo $v", { stdin })).stdout).toBe("a\n");
    },
  );

  test("output is live, in order, and whole characters", async () => {
    const seen = [];
    const result = await new Shell().run("printf '\\xc3'; printf '\\xa9'; echo e >&2; echo o", {
      onStdout: (text) => seen.push(text),
      onStderr: (text) => seen.push(`!${text}`),
    });
    expect(seen).toEqual(["é", "!e\n", "o\n"]);
    expect(result.output).toBe("ée\no\n");
  });

  test("a sink takes the output instead, past the limit", async () => {
    let size = 0;
    const stdout = new Writable({
      write(bytes, _, done) {
        size += bytes.length;
        setImmediate(done);
      },
    });
    const result = await new Shell({ limits: { outputBytes: 10 } }).run("yes | head -c 1000000", { stdout });
    expect([size, result.stdout, result.exitCode]).toEqual([1_000_000, "", 0]);
  });
});

describe("the budget", () => {
  test("ends a loop while the host's timers fire", async () => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), 10);
    expect((await new Shell().run("while :; do :; done", { signal: controller.signal })).exitCode).toBe(130);
  });

  test.each([
    ["timeoutMs", "trap 'echo no' EXIT; while :; do :; done", { timeoutMs: 20 }],
    ["timeoutMs", "sleep 99", { timeoutMs: 20 }],
    ["depth", "f() { f; }; f", {}],
    ["memoryBytes", "v=x; while :; do v=$v$v; done", {}],
    ["outputBytes", "yes", { outputBytes: 1000 }],
    ["jobs", "for i in 1 2 3; do sleep 9 & done", { jobs: 2 }],
    ["sourceBytes", 'eval "$(printf %200s :)"', { sourceBytes: 100 }],
  ])("names %s and leaves the shell usable: %s", async (limit, script, limits) => {
    const sh = new Shell({ limits });
    expect(await sh.run(script)).toMatchObject({ limit, stderr: expect.stringContaining(`limits.${limit}`) });
    expect((await sh.run("echo ok", { timeoutMs: 9000 })).output).toBe("ok\n");
  });
});

describe("plugins", () => {
  test("replace commands and builtins, and can be disabled", async () => {
    const mine = (name) => ({ name, run: (ctx) => ctx.stdout.write(`my ${name}\n`) });
    const sh = new Shell({ plugins: [mine("ls"), mine("echo")], disable: ["cat"] });
    expect(await sh.run("ls; echo; env ls; cat")).toMatchObject({ stdout: "my ls\nmy echo\nmy ls\n", exitCode: 127 });
  });

  test("one that throws gives a message and status 1", async () => {
    const sh = new Shell({ plugins: [{ name: "boom", run: () => Promise.reject(new Error("bang")) }] });
    expect(await sh.run("boom; echo $?")).toMatchObject({ stdout: "1\n", stderr: "boom: bang\n" });
  });

  test("one that never settles meets the deadline, and is told", async () => {
    const signals = [];
    const hang = {
      name: "hang",
      run(ctx) {
        signals.push(ctx.signal);
        return new Promise(() => {});
      },
    };
    expect((await new Shell({ plugins: [hang] }).run("hang", { timeoutMs: 20 })).limit).toBe("timeoutMs");
    expect(signals[0].aborted).toBe(true);
  });

  test("see the cwd, the environment, the files and other commands", async () => {
    const probe = {
      name: "probe",
      async run(ctx) {
        ctx.fs.writeFileSync("f", `${ctx.cwd} ${ctx.env.V}\n`);
        return ctx.exec(["cat", "f"]);
      },
    };
    expect((await new Shell({ plugins: [probe] }).run("cd /tmp; V=1 probe")).stdout).toBe("/tmp 1\n");
  });

  test("defineCommand parses as GNU does", async () => {
    const echoFlags = defineCommand({
      name: "c",
      summary: "Show flags",
      operands: { name: "WORD", many: true },
      options: {
        repeatCount: { short: "n", value: count, default: 1, help: "times" },
        loud: { short: "l", help: "shout" },
      },
      run: (ctx, { flags, operands }) => ctx.stdout.write(`${flags.repeatCount} ${flags.loud} ${operands}\n`),
    });
    const { stdout, stderr } = await new Shell({ plugins: [echoFlags] }).run(
      "c a -ln2 b; c --rep=3 -- -l; c -z; c --help | head -1",
    );
    expect(stdout).toBe("2 true a,b\n3 false -l\nUsage: c [OPTION]... [WORD]...\n");
    expect(stderr).toBe("c: invalid option -- 'z'\nTry 'c --help' for more information.\n");
  });
});
