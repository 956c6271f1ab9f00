// Drives the program on a real pseudo-terminal, and shows its output in a real terminal emulator.
import { execFile, execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import xterm from "@xterm/headless";
import { expect, onTestFinished } from "vitest";
import { hasProgram } from "./real.js";

export const hasPty = process.platform !== "win32" && hasProgram("python3");
export const PROGRAM = path.resolve("dist/memsh.js");
const PATIENCE = { timeout: 30_000, interval: 10 };

/** A folder that is removed after the test. */
export function scratch(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "memsh-")));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
  }
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A screen and keyboard. `send` takes the keys, and `show` what the other side writes. */
export function emulate(send, { rows = 24, cols = 80 } = {}) {
  const emulator = new xterm.Terminal({ rows, cols, allowProposedApi: true });
  const received = [];
  const terminal = {
    emulator,
    type: send,
    show(bytes) {
      received.push(bytes);
      emulator.write(bytes);
    },
    raw: () => Buffer.concat(received).toString(),
    /** The screen and what has scrolled off it, with wrapped rows joined. */
    text() {
      const { active } = emulator.buffer;
      const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row));
      const joined = lines.map((line) => (line.isWrapped ? "" : "\n") + line.translateToString()).join("");
      return joined.replace(/ +$/gm, "").trim();
    },
    see: (wanted) => expect.poll(terminal.text, PATIENCE).toMatch(wanted),
    /** Types a line at the prompt, and gives what is shown between it and the next prompt. */
    async enter(line) {
      await terminal.see(/\$$/);
      const { length } = terminal.text();
      send(`${line}\r`);
      await expect.poll(() => terminal.text().slice(length), PATIENCE).toMatch(/(\n| {2})\S*\$$/);
      return terminal
        .text()
        .slice(length)
        .replace(/^.*\n?/, "")
        .replace(/\s*\S*\$$/, "");
    },
  };
  return terminal;
}

let python = "";

export function startOnTerminal(
  args = [],
  { home = scratch(), env = {}, rows = 24, cols = 80, program = PROGRAM } = {},
) {
  // A version manager's stand-in for python3 would not work with the environment below.
  python ||= execFileSync("python3", ["-c", "import sys; print(sys.executable, end='')"], { encoding: "utf8" });
  const child = spawn(
    python,
    ["test/support/on-terminal.py", `${rows}`, `${cols}`, process.execPath, program, ...args],
    {
      env: { HOME: home, TERM: "xterm-256color", ...env },
      stdio: ["pipe", "pipe", "inherit", "pipe"],
    },
  );
  const terminal = emulate((keys) => child.stdin.write(keys), { rows, cols });
  const status = new Promise((resolve) => child.on("close", resolve));
  const hangUp = () => {
    child.stdin.end();
    return status;
  };
  child.stdin.on("error", () => {});
  child.stdout.on("data", terminal.show);
  onTestFinished(hangUp);
  const resize = (rows, cols) => {
    terminal.emulator.resize(cols, rows);
    child.stdio[3].write(`${rows} ${cols}\n`);
  };
  return { ...terminal, home, status, hangUp, resize };
}

/** The program without a terminal. */
export function runProgram(args, env, input = "") {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [PROGRAM, ...args], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}
