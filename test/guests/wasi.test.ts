import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import loadWabt from "wabt";
import { runWasiCommand } from "../../packages/guests/index.js";
import { RecentValues } from "../../packages/guests/wasm/recent.js";
import { Shell, wasmPlugin } from "../../packages/shell/index.js";
import { run, scripts } from "../support/run.js";

const wabt = await loadWabt();
const assemble = (text) => wabt.parseWat("test.wat", text).toBinary({}).buffer;

/** The parameters of each function: `i` is 32 bits wide and `l` is 64. */
const SIGNATURES = {
  args_get: "ii",
  args_sizes_get: "ii",
  environ_get: "ii",
  environ_sizes_get: "ii",
  clock_time_get: "ili",
  fd_close: "i",
  fd_fdstat_set_flags: "ii",
  fd_filestat_set_size: "il",
  fd_pwrite: "iiili",
  fd_read: "iiii",
  fd_readdir: "iiili",
  fd_renumber: "ii",
  fd_seek: "ilii",
  fd_write: "iiii",
  path_create_directory: "iii",
  path_filestat_get: "iiiii",
  path_filestat_set_times: "iiiilli",
  path_link: "iiiiiii",
  path_open: "iiiiillii",
  path_readlink: "iiiiii",
  path_remove_directory: "iii",
  path_rename: "iiiiii",
  path_symlink: "iiiii",
  path_unlink_file: "iii",
  poll_oneoff: "iiii",
  random_get: "ii",
  sock_accept: "iii",
};
const IMPORTS = Object.entries(SIGNATURES).map(([name, types]) => {
  const parameters = [...types].map((type) => (type === "l" ? "i64" : "i32")).join(" ");
  return `(import "wasi_snapshot_preview1" "${name}" (func $${name} (param ${parameters}) (result i32)))`;
});

// Where the programs keep one I/O vector, a call's result, and data.
const [VECTOR, RESULT, BUFFER] = [0, 8, 1024];
const [ROOT, CWD, OPENED] = [3, 4, 5];
const [READ, WRITE] = [2, 64];
const [CREATE, DIRECTORY, EXCLUSIVE] = [1, 2, 4];
const i32 = (value) => (typeof value === "number" ? `(i32.const ${value})` : value);
const result = `(i32.load ${i32(RESULT)})`;

/** A module that exits with the error number of the first call that fails. */
function program(write) {
  const data = [];
  const text = (value) => {
    const address = 8192 + 256 * data.length;
    data.push(`(data ${i32(address)} "${value}")`);
    return [address, value.length];
  };
  const call = (name, ...args) => {
    const values = args.flatMap((arg) => (typeof arg === "string" && arg[0] !== "(" ? text(arg) : arg));
    const typed = values.map((value, at) => (SIGNATURES[name][at] === "l" ? `(i64.const ${value})` : i32(value)));
    return `(call $check (call $${name} ${typed.join(" ")}))`;
  };
  const vector = (address, length) => `(i32.store ${i32(0)} ${i32(address)}) (i32.store ${i32(4)} ${i32(length)})`;
  const send = (fd, address, length) => vector(address, length) + call("fd_write", fd, VECTOR, 1, RESULT);
  const receive = (fd) => vector(BUFFER, 4096) + call("fd_read", fd, VECTOR, 1, RESULT);
  const steps = write({
    call,
    send,
    receive,
    vector,
    text,
    open: (fd, path, how = 0, rights = READ, follow = 1) =>
      call("path_open", fd, follow, path, how, rights, 0, 0, RESULT),
    copy: (fd) => `(loop $more ${receive(fd)} ${send(1, BUFFER, result)} (br_if $more ${result}))`,
  });
  return assemble(`(module ${IMPORTS.join("")}
    (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") 1) ${data.join("")}
    (func $check (param i32) (if (local.get 0) (then (call $exit (local.get 0)))))
    (func (export "_start") ${[steps].flat().join("\n")}))`);
}

const as = (write, options) => ({ plugins: [wasmPlugin("p", program(write))], ...options });
const fails = (exitCode) => ({ exitCode, stderr: "" });
const show = (fd, path) => (w) => [w.open(fd, path), w.copy(OPENED)];
const list = (name) => (w) => [
  w.call(`${name}_sizes_get`, 16, 20),
  w.call(`${name}_get`, 512, BUFFER),
  w.send(1, BUFFER, `(i32.load ${i32(20)})`),
];
const cat = (w) => w.copy(0);

describe("the process", () =>
  scripts(
    [
      ["arguments", "p é 'b c'", "p\0é\0b c\0", as(list("args"))],
      ["the environment, with PWD", "cd /tmp; env -i A=1 p", "A=1\0PWD=/tmp\0", as(list("environ"))],
      ["the exit status", "p", fails(7), as(() => `(call $exit ${i32(263)})`)],
      ["a stream that never ends", "yes | p | head -2", "y\ny\n", as(cat)],
      ["bytes of any kind", "printf '\\377\\0' | p | od -An -tx1", " ff 00\n", as(cat)],
      [
        "random bytes",
        "(p; p) | od -An -tx1 -w16 | sort -u | wc -l",
        "2\n",
        as((w) => [w.call("random_get", BUFFER, 16), w.send(1, BUFFER, 16)]),
      ],
      [
        "the time of day",
        "echo $(( $(p | od -An -tu8) / 10**9 - EPOCHSECONDS > -60 ))",
        "1\n",
        as((w) => [w.call("clock_time_get", 0, 0, BUFFER), w.send(1, BUFFER, 8)]),
      ],
      ["an address outside memory", "p", fails(21), as((w) => w.send(1, -16, 32))],
      ["no sockets", "p", fails(57), as((w) => w.call("sock_accept", 1, 0, RESULT))],
      ["a trap", "p", { exitCode: 134, stderr: "p: aborted: unreachable\n" }, as(() => "unreachable")],
      ["the deadline", "p", { limit: "timeoutMs" }, as(() => "(loop (br 0))", { limits: { timeoutMs: 300 } })],
      [
        "the memory limit",
        "p",
        { limit: "memoryBytes" },
        as(() => `(loop (br_if 0 (i32.ge_s (memory.grow ${i32(1)}) ${i32(0)})))`, { limits: { memoryBytes: 2 ** 24 } }),
      ],
    ],
    { own: "bash runs no WebAssembly" },
  ));

describe("poll_oneoff", () => {
  // Event 1 is that stdin can be read, and event 2 that time is up.
  const wait = (ms) => (w) => [
    `(i32.store ${i32(64)} ${i32(1)}) (i32.store ${i32(72)} ${i32(1)})`,
    `(i32.store ${i32(112)} ${i32(2)}) (i32.store ${i32(128)} ${i32(1)}) (i64.store ${i32(136)} (i64.const ${ms * 1e6}))`,
    w.call("poll_oneoff", 64, BUFFER, 2, RESULT),
    `(call $exit (i32.load ${i32(BUFFER)}))`,
  ];
  scripts(
    [
      ["wakes for input", "(sleep 0.1; echo) | p", fails(1), as(wait(20_000))],
      ["wakes at its time", "mkfifo f; p <>f", fails(2), as(wait(20))],
      [
        "a read that must not block",
        "mkfifo f; p <>f",
        fails(6),
        as((w) => [w.call("fd_fdstat_set_flags", 0, 4), w.receive(0)]),
      ],
    ],
    { own: "bash runs no WebAssembly" },
  );
});

describe("files", () => {
  const files = { "a.txt": "here\n", "/data/b.txt": "there\n" };
  scripts(
    [
      ["by a relative path", "p", "here\n", as(show(CWD, "a.txt"), { files })],
      ["by an absolute path", "p", "there\n", as(show(ROOT, "data/b.txt"), { files })],
      ["by one that has lost its slash", "p", "there\n", as(show(CWD, "data/b.txt"), { files })],
      [
        "a new one goes where an argument says",
        "p /new; p; ls /new new",
        "/new\nnew\n",
        as((w) => w.open(CWD, "new", CREATE, WRITE)),
      ],
      ["none of the host", "p", fails(44), as(show(ROOT, `../..${import.meta.filename}`))],
      ["permissions hold", "chmod 0 a.txt; p", fails(2), as(show(CWD, "a.txt"), { files })],
      ["an exclusive open", "p", fails(20), as((w) => w.open(CWD, "a.txt", CREATE | EXCLUSIVE, WRITE), { files })],
      ["a file is no directory", "p", fails(54), as((w) => w.open(CWD, "a.txt", DIRECTORY), { files })],
      [
        "a link is not followed unasked",
        "ln -s a.txt l; p",
        fails(32),
        as((w) => w.open(CWD, "l", 0, READ, 0), { files }),
      ],
      ["a closed descriptor", "p", fails(8), as((w) => [w.call("fd_close", 1), w.send(1, BUFFER, 1)])],
      ["too many descriptors", "p", fails(33), as((w) => `(loop ${w.open(CWD, "a.txt")} (br 0))`, { files })],
      [
        "writing, seeking and cutting",
        "p; cat f",
        "aXcY",
        as((w) => [
          w.open(CWD, "f", CREATE, WRITE),
          w.send(OPENED, ...w.text("abcdef")),
          w.vector(...w.text("X")),
          w.call("fd_pwrite", OPENED, VECTOR, 1, 1, RESULT),
          w.call("fd_seek", OPENED, -3, 2, RESULT),
          w.call("fd_renumber", OPENED, 1),
          w.send(1, ...w.text("Y")),
          w.call("fd_filestat_set_size", 1, 4),
        ]),
      ],
      [
        "names, links and times",
        "mkdir old; p; echo; ls; stat -c '%h %Y' d/hard",
        "d/b\nd\n1 5\n",
        as(
          (w) => [
            w.call("path_create_directory", CWD, "d"),
            w.call("path_rename", CWD, "a.txt", CWD, "d/b"),
            w.call("path_symlink", "d/b", CWD, "soft"),
            w.call("path_link", CWD, 1, "soft", CWD, "d/hard"),
            w.call("path_filestat_set_times", CWD, 1, "soft", 0, 5e9, 4),
            w.call("path_readlink", CWD, "soft", BUFFER, 99, RESULT),
            w.send(1, BUFFER, result),
            w.call("path_unlink_file", CWD, "soft"),
            w.call("path_unlink_file", CWD, "d/b"),
            w.call("path_remove_directory", CWD, "old"),
          ],
          { files },
        ),
      ],
      [
        "a listing, from a cookie",
        "p | tail -c +25",
        "b.txt",
        as(
          (w) => [
            w.open(ROOT, "data", DIRECTORY),
            w.call("fd_readdir", OPENED, BUFFER, 999, 2, RESULT),
            w.send(1, BUFFER, result),
          ],
          { files },
        ),
      ],
      [
        "a status",
        "p | od -An -tu8 -j16 -N24 -w24 | tr -s ' '",
        " 4 1 5\n",
        as((w) => [w.call("path_filestat_get", CWD, 1, "a.txt", BUFFER), w.send(1, BUFFER, 64)], { files }),
      ],
    ],
    { own: "bash runs no WebAssembly" },
  );
});

describe("a private tree", () => {
  function inTree(write, script = "p") {
    const host = mkdtempSync(join(tmpdir(), "memsh-tree-"));
    onTestFinished(() => rmSync(host, { recursive: true }));
    mkdirSync(join(host, "lib"));
    writeFileSync(join(host, "lib", "inside"), "inside\n");
    writeFileSync(join(host, "outside"), "outside\n");
    symlinkSync("../outside", join(host, "lib", "link"));
    const request = {
      module: { bytes: program(write) },
      args: ["p"],
      env: {},
      trees: { "/opt/lib": join(host, "lib") },
      offersCwd: true,
    };
    return run(script, { plugins: [{ name: "p", run: (ctx) => runWasiCommand(ctx, request) }] });
  }

  test("is read by its guest alone", async () => {
    expect(await inTree(show(ROOT, "opt/lib/inside"), "p; test -e /opt")).toMatchObject({
      stdout: "inside\n",
      exitCode: 1,
    });
  });

  test.for([
    ["has no way up", show(ROOT, "opt/lib/../outside"), 44],
    ["leaves out the host's links", show(ROOT, "opt/lib/link"), 44],
    ["cannot be written", (w) => w.open(ROOT, "opt/lib/inside", 0, WRITE), 69],
    ["takes no new file", (w) => w.open(ROOT, "opt/lib/new", CREATE, WRITE), 69],
    ["loses no file", (w) => w.call("path_unlink_file", ROOT, "opt/lib/inside"), 69],
    ["has parents", (w) => w.open(ROOT, "opt", DIRECTORY), 0],
  ])("%s", async ([, write, errno]) => {
    expect(await inTree(write)).toMatchObject({ stdout: "", ...fails(errno) });
  });
});

describe("modules", () => {
  const file = (content, mode = 0o755) => ({ files: { "m.wasm": { content, mode } } });
  const refused = (reason) => ({ exitCode: 126, stderr: expect.stringContaining(reason) });
  const importing = (what) => file(assemble(`(module (import ${what}) (func (export "_start")))`));
  scripts(
    [
      ["an executable file runs", "./m.wasm a", "./m.wasm\0a\0", file(program(list("args")))],
      ["one that is not needs wasm", "./m.wasm 2>&-; echo $? | wasm m.wasm", "126\n", file(program(cat), 0o644)],
      ["none runs when wasm is disabled", "./m.wasm", { exitCode: 126 }, { ...file(program(cat)), disable: ["wasm"] }],
      ["a missing file", "wasm m.wasm", refused("wasm: m.wasm: No such file or directory")],
      ["an empty file", "wasm m.wasm", refused("not a WebAssembly module"), file("")],
      ["one cut short", "./m.wasm", refused("malformed WebAssembly module"), file(program(cat).subarray(0, 99))],
      ["a component", "./m.wasm", refused("components"), file("\0asm\r\0\x01\0")],
      [
        "a foreign function",
        "./m.wasm",
        refused("forbidden import env.fd_write"),
        importing('"env" "fd_write" (func)'),
      ],
      [
        "an inherited name",
        "./m.wasm",
        refused("forbidden import"),
        importing('"wasi_snapshot_preview1" "constructor" (func)'),
      ],
      [
        "an imported memory",
        "./m.wasm",
        refused("forbidden import env.memory"),
        importing('"env" "memory" (memory 1)'),
      ],
      ["a library", "./m.wasm", refused("exports no _start"), file(assemble('(module (memory (export "memory") 1))'))],
      [
        "too much memory at the start",
        "./m.wasm",
        refused("bytes of memory to start"),
        file(assemble("(module (memory 60000))")),
      ],
    ],
    { own: "bash runs no WebAssembly" },
  );

  test("a plugin keeps its own copy of the bytes", async () => {
    const bytes = program(cat);
    const shell = new Shell({ plugins: [wasmPlugin("p", bytes)] });
    bytes.fill(0);
    expect((await shell.run("echo hi | p")).stdout).toBe("hi\n");
    expect(() => wasmPlugin("p", "m.wasm")).toThrow("must be a Uint8Array");
  });

  test("the cache drops what was used longest ago", () => {
    const cache = new RecentValues(9, 2);
    const made = [];
    for (const key of "abacab") cache.get(key, () => ({ value: made.push(key), size: 1 }));
    expect(made.join("")).toBe("abcb");
  });
});
