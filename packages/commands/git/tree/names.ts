// Paths as git prints them.
import { C_CONTROLS, encode } from "../../../text/index.js";
import type { Session } from "../session.js";

const ESCAPES = new Map([...C_CONTROLS, ['"', '"'], ["\\", "\\"]].map(([letter, char]) => [char, `\\${letter}`]));

/** C-style quoting, if the name needs any. */
export function quotePath(git: Session, path: string): string {
  if (!/[^ !#-[\]-~]/.test(path)) return path;
  const special = git.config.flag("core.quotePath") === false ? /[\0-\x1f"\\\x7f]/gu : /[^ !#-[\]-~]/gu;
  const octal = (char: string): string => [...encode(char)].map((b) => `\\${b.toString(8).padStart(3, "0")}`).join("");
  const escaped = path.replace(special, (char) => ESCAPES.get(char) ?? octal(char));
  return escaped === path ? path : `"${escaped}"`;
}

/** A path from the top of the work tree, as seen from the directory `prefix`. */
export function relativePath(prefix: string, path: string): string {
  let shared = prefix;
  let up = "";
  while (!path.startsWith(shared)) {
    shared = shared.slice(0, shared.lastIndexOf("/", shared.length - 2) + 1);
    up += "../";
  }
  return up + path.slice(shared.length) || "./";
}

/** The last field of a record: quoted and ended by a newline, or as it is and ended by NUL. */
export function pathLine(git: Session, path: string, usesNul: boolean): string {
  return usesNul ? `${path}\0` : `${quotePath(git, path)}\n`;
}

export function indentedList(paths: readonly string[], indent = "\t"): string {
  return paths.map((path) => `${indent}${path}\n`).join("");
}
