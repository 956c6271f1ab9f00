import type { RunResult } from "../shell/index.js";
import { visible } from "../terminal/index.js";
import { warn } from "./startup.js";

export function debug(message: string): void {
  warn(`debug: ${visible(message)}`);
}

export function debugResult({ exitCode, cwd, changes }: RunResult, milliseconds: number): void {
  debug(`status ${exitCode} after ${milliseconds.toFixed(1)} ms, in ${cwd}`);
  for (const { type, path, to } of changes) debug(`${type} ${path}${to === undefined ? "" : ` -> ${to}`}`);
}
