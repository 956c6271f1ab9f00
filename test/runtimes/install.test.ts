// The installer, with a script in place of npm.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { python } from "../../packages/runtimes/index.js";
import { run, scripts } from "../support/run.js";
import { failure } from "./support.js";

const PROGRAM = resolve("dist/memsh.js");
/** Its _start calls proc_exit(7). */
const SEVEN = Buffer.from(
  "AGFzbQEAAAABCAJgAX8AYAAAAiQBFndhc2lfc25hcHNob3RfcHJldmlldzEJcHJvY19leGl0AAADAgEBBQMBAAEHEwIGbWVtb3J5AgAGX3N0YXJ0AAEKCAEGAEEHEAAL",
  "base64",
);

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "memsh-home-"));
});
afterEach(() => rmSync(home, { recursive: true }));

const setting = () => ({ cwd: home, env: { MEMSH_HOME: home, PATH: home }, encoding: "utf8" });
const memsh = (...args) => spawnSync(process.execPath, [PROGRAM, ...args], setting());
const plugins = () => readdirSync(join(home, "plugins"));
const fakeNpm = (body) => writeFileSync(join(home, "npm"), `#!/bin/sh\n${body}\n`, { mode: 0o755 });

function fakeInstall(manifest) {
  mkdirSync(join(home, "plugins/python"), { recursive: true });
  writeFileSync(join(home, "plugins/python/manifest.json"), JSON.stringify(manifest));
}

scripts(
  [
    ["a missing runtime names its install command", "python3 -V", failure(127, "memsh plugin install python")],
    ["through env too", "env ruby -v", failure(127, "memsh plugin install ruby")],
    ["and in a shebang", "echo '#!/usr/bin/php' > a; chmod +x a; ./a", failure(127, "memsh plugin install php")],
    ["but it is not found", "command -v python3 ruby php go", { stdout: "", exitCode: 1 }],
  ],
  { own: "memsh installs its own runtimes" },
);

test("a plugin whose runtime is missing, outdated or damaged says so, and shows no path of the host", async () => {
  const attempt = () => run("python -V", { plugins: [python({ home })] });
  const advice = "on the host, run: memsh plugin install python\n";
  expect(await attempt()).toMatchObject({ exitCode: 127, stderr: `python: not installed; ${advice}` });
  fakeInstall({ version: "3", revision: 0 });
  expect(await attempt()).toMatchObject(failure(127, `another version of memsh; ${advice}`));
  expect(memsh("plugin", "list").stdout).toMatch(/^python +outdated/);
  fakeInstall({ version: "3", revision: 1 });
  expect((await attempt()).stderr).toBe("python: its plugin is damaged; run memsh plugin install --force on it\n");
});

test("installs, lists, runs and removes a WASI program", () => {
  writeFileSync(join(home, "seven.wasm"), SEVEN);
  expect(memsh("plugin", "install", "seven.wasm").status).toBe(0);
  expect(memsh("plugin", "list").stdout).toMatch(/^python +available\n.*^seven +installed +sha256:/ms);
  expect(memsh("-c", "seven").status).toBe(7);
  expect(memsh("plugin", "remove", "seven").status).toBe(0);
  expect(memsh("-c", "seven").status).toBe(127);
  expect(plugins()).toEqual([]);
});

test.for([
  ["text.wasm", "hello", "not a WebAssembly module"],
  ["cut.wasm", SEVEN.subarray(0, 30), "not a WebAssembly module"],
  ["empty.wasm", SEVEN.subarray(0, 8), "exports no _start"],
  ["other.wasm", Buffer.from(SEVEN.toString("latin1").replace("preview1", "preview9"), "latin1"), "is not WASI"],
  ["python3.wasm", SEVEN, "is a runtime's"],
  ["a b.wasm", SEVEN, "only letters"],
  ["cobol", "", "no such plugin"],
])("refuses to install %s", ([name, content, reason]) => {
  writeFileSync(join(home, name), content);
  expect(memsh("plugin", "install", name)).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  expect(memsh("plugin", "list").stdout).not.toContain("installed");
});

test("removes only plugins", () => {
  fakeInstall({ version: "3", revision: 1 });
  for (const name of ["..", ".", "ruby"]) expect(memsh("plugin", "remove", name).status).toBe(1);
  expect(plugins()).toEqual(["python"]);
});

test("refuses a package with another hash, and keeps what was installed", () => {
  fakeInstall({ version: "old", revision: 1 });
  fakeNpm('echo "$@" > "$MEMSH_HOME/args"; echo other > a.tgz');
  expect(memsh("plugin", "install", "python").stdout).toContain("python old is installed");
  const { status, stderr } = memsh("plugin", "install", "--force", "python");
  expect([status, stderr]).toEqual([1, expect.stringContaining("failed its integrity check")]);
  expect(readFileSync(join(home, "args"), "utf8")).toMatch(/^pack --ignore-scripts .*@3\.12\.0\n$/);
  expect(memsh("plugin", "list").stdout).toMatch(/^python +installed +old/);
  expect(plugins()).toEqual(["python"]);
});

test("says why npm failed, or that there is none", () => {
  expect(memsh("plugin", "install", "ruby").stderr).toContain("it is not on PATH");
  fakeNpm("echo offline >&2; exit 1");
  expect(memsh("plugin", "install", "ruby").stderr).toMatch(/npm could not fetch .*\noffline\n$/);
});

test.for([
  ["SIGINT", 130, 0],
  ["SIGKILL", null, 1],
])("%s leaves nothing half done", async ([signal, status, leftovers]) => {
  // It waits on its stdin, and so ends with the installer.
  fakeNpm('echo part > a.tgz; : > "$MEMSH_HOME/started"; read line');
  const child = spawn(process.execPath, [PROGRAM, "plugin", "install", "php"], { ...setting(), stdio: "ignore" });
  await vi.waitUntil(() => existsSync(join(home, "started")), 30_000);
  child.kill(signal);
  expect((await once(child, "exit"))[0]).toBe(status);
  expect(plugins()).toHaveLength(leftovers);
  expect(memsh("-c", "php").status).toBe(127);
  writeFileSync(join(home, "seven.wasm"), SEVEN);
  memsh("plugin", "install", "seven.wasm");
  expect(plugins()).toEqual(["seven"]);
});
