import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Whether a program is installed, and its `--version` says what is expected of it. */
export function hasProgram(name, banner = /./, flag = "--version") {
  const { stdout, stderr, error } = spawnSync(name, [flag], { encoding: "utf8" });
  return error === undefined && banner.test(stdout + stderr);
}

/** Runs a script with the host's tools in a new directory that holds `files`. Gives stdout as bytes. */
export function runOnHost(script, files = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "memsh-"));
  try {
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), content);
    const env = { PATH: process.env.PATH, HOME: cwd, TZ: "UTC", LANG: "C.UTF-8" };
    return spawnSync("sh", ["-c", script], { cwd, env }).stdout;
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}
