import type { Awaitable } from "../../../system/index.js";
import { ShellError } from "../errors.js";
import type { Session } from "../session.js";

/** The loop that reads the dot-commands, for `.read` to run on another descriptor. */
export type RunScript = (session: Session, fd: number) => Promise<boolean>;

export interface DotCommand {
  /** What follows the name. */
  usage: string;
  help: string;
  /** The least and the most arguments. */
  count: [number, number];
  /** Whether safe mode forbids it. */
  reachesFiles?: boolean;
  run(session: Session, args: string[], runScript: RunScript): Awaitable<unknown>;
}

export type DotCommands = Record<string, DotCommand>;

/** Separates options, written with one dash or two, from operands. Those in `valued` take the next word. */
export function parseOptions(
  args: string[],
  switches: string[],
  valued: string[] = [],
): { options: Map<string, string>; operands: string[] } {
  const options = new Map<string, string>();
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const name = /^--?(.+)/.exec(args[at])?.[1];
    if (name === undefined) operands.push(args[at]);
    else if (switches.includes(name)) options.set(name, "");
    else if (valued.includes(name) && at + 1 < args.length) options.set(name, args[++at]);
    else throw new ShellError(`Error: unknown option: "${args[at]}"`);
  }
  return { options, operands };
}

export function parseBoolean(session: Session, word: string): boolean {
  if (/^\d+$/.test(word)) return Number(word) !== 0;
  if (!/^(?:on|yes|off|no)$/i.test(word)) session.warn(`ERROR: Not a boolean value: "${word}". Assuming "no".`);
  return /^(?:on|yes)$/i.test(word);
}

export function parseInteger(word: string | undefined): number {
  return Number.parseInt(word ?? "", 10) || 0;
}

export function cannotOpen(path: string): never {
  throw new ShellError(`Error: cannot open "${path}"`);
}
