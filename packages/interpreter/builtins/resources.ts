import { performance } from "node:perf_hooks";
import { CommandError, parseMode } from "../../system/index.js";
import { formatSeconds } from "../execute/pipeline.js";
import { MAX_FDS } from "../execute/redirect.js";
import type { Builtin, Invocation } from "./builtin.js";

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
  run(invocation, { session }) {
    const [elapsed, none] = [(performance.now() - session.startedAt) / 1000, 0].map((seconds) =>
      formatSeconds(seconds, 3, true),
    );
    return invocation.print(`${elapsed} ${none}\n${none} ${none}\n`);
  },
};

const UNLIMITED = "unlimited";

const RESOURCES: ReadonlyMap<string, [description: string, unit: string, initial: string]> = new Map([
  ["c", ["core file size", "blocks", "0"]],
  ["d", ["data seg size", "kbytes", UNLIMITED]],
  ["f", ["file size", "blocks", UNLIMITED]],
  ["m", ["max memory size", "kbytes", UNLIMITED]],
  ["n", ["open files", "", String(MAX_FDS)]],
  ["s", ["stack size", "kbytes", "8192"]],
  ["t", ["cpu time", "seconds", UNLIMITED]],
  ["u", ["max user processes", "", UNLIMITED]],
  ["v", ["virtual memory", "kbytes", UNLIMITED]],
]);

/** Limits on things that do not exist here, so that any value holds. */
const VACUOUS = "cs";

function setLimit({ shell }: Invocation, letter: string, value: string): void {
  const [description, , initial] = RESOURCES.get(letter) as [string, string, string];
  if (value !== UNLIMITED && !/^\d+$/.test(value)) throw new CommandError(`${value}: invalid number`);
  if (!VACUOUS.includes(letter) && value !== initial) {
    throw new CommandError(`${description}: cannot modify limit: the application sets memsh's limits`);
  }
  shell.editTables().resourceLimits.set(letter, value);
}

const ulimit: Builtin = {
  name: "ulimit",
  usage: "[-SHacdfmnstuv] [limit]",
  summary: "Show resource limits; those on core files and the stack can also be set",
  options: `SHa${[...RESOURCES.keys()].join("")}`,
  run(invocation, shell) {
    const given = [...(invocation.has("a") ? RESOURCES : invocation.flags).keys()].filter((letter) =>
      RESOURCES.has(letter),
    );
    const letters = given.length === 0 ? ["f"] : given;
    const [value] = invocation.operands;
    if (value !== undefined && !invocation.has("a")) return setLimit(invocation, letters[letters.length - 1], value);
    const lines = letters.map((letter) => {
      const [description, unit, initial] = RESOURCES.get(letter) as [string, string, string];
      const label = `${description.padEnd(20)} ${`(${unit && `${unit}, `}-${letter}) `.padStart(20)}`;
      return (letters.length > 1 ? label : "") + (shell.tables.resourceLimits.get(letter) ?? initial);
    });
    return invocation.printLines(lines);
  },
};

export const resourceBuiltins = (): Builtin[] => [umask, times, ulimit];
