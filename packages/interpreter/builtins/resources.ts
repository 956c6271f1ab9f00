import { CommandError, parseMode } from "../../system/index.js";
import { formatSeconds } from "../execute/pipeline.js";
import type { Builtin } from "./builtin.js";
import { ulimit } from "./ulimit.js";

function parseMask(text: string, current: number): number {
  if (/^\d/.test(text)) {
    if (!/^[0-7]+$/.test(text) || Number.parseInt(text, 8) > 0o7777)
      throw new CommandError(`${text}: octal number out of range`);
    return Number.parseInt(text, 8) & 0o777;
  }
  // bash takes less than chmod does: one operator a clause, and only r, w and x.
  const change = text.split(",").every((clause) => /^[ugoa]*[-+=][rwx]*$/.test(clause)) ? parseMode(text) : undefined;
  if (change === undefined) throw new CommandError(`\`${text}': invalid symbolic mode`);
  return ~change(~current & 0o777, 0) & 0o777;
}

const umask: Builtin = {
  name: "umask",
  usage: "[-p] [-S] [mode]",
  summary: "Set or show the permissions that new files do not get",
  options: "pS",
  run(invocation, { process }) {
    const [mode] = invocation.operands;
    if (mode !== undefined) process.umask = parseMask(mode, process.umask);
    const rights = (shift: number): string =>
      [..."rwx"].filter((_, bit) => !((process.umask >> shift) & (4 >> bit))).join("");
    const shown = invocation.has("S")
      ? `u=${rights(6)},g=${rights(3)},o=${rights(0)}`
      : process.umask.toString(8).padStart(4, "0");
    const prefix = invocation.has("p") && mode === undefined ? `umask ${invocation.has("S") ? "-S " : ""}` : "";
    if (mode === undefined || invocation.has("S")) return invocation.print(`${prefix}${shown}\n`);
  },
};

const times: Builtin = {
  name: "times",
  usage: "",
  summary: "Show the time since the shell started; its commands run in the same process",
  isSpecial: true,
  run(invocation, { session, process }) {
    const [elapsed, none] = [(process.machine.clock.elapsedMs() - session.startedAt) / 1000, 0].map((seconds) =>
      formatSeconds(seconds, 3, true),
    );
    return invocation.print(`${elapsed} ${none}\n${none} ${none}\n`);
  },
};

export const resourceBuiltins: readonly Builtin[] = [umask, times, ulimit];
