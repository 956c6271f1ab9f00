// Primaries that steer the search. All are true, and none stands in for the default -print.
import { CommandError, quoteValue, type RegexOptions } from "../../../kit/index.js";
import { readDate } from "../../shared/read-date.js";
import { ALWAYS, type Primary, type Search, type Words } from "./search.js";

const EGREP = { dialect: "extended", tool: "grep", patternList: true } as const;
const SYNTAXES = new Map<string, RegexOptions>([
  ["findutils-default", { dialect: "emacs", dotAll: true }],
  ["ed", { dialect: "basic" }],
  ["emacs", { dialect: "emacs" }],
  ["gnu-awk", { dialect: "gnu-awk" }],
  ["grep", { ...EGREP, dialect: "basic" }],
  ["posix-awk", { dialect: "posix-awk" }],
  ["awk", { dialect: "old-awk" }],
  ["posix-basic", { dialect: "basic" }],
  ["posix-egrep", EGREP],
  ["egrep", EGREP],
  ["posix-extended", { dialect: "extended" }],
  ["posix-minimal-basic", { dialect: "minimal" }],
  ["sed", { dialect: "basic" }],
]);

function setting(read: (words: Words, search: Search) => Partial<Search>): Primary {
  return (words, search) => {
    Object.assign(search, read(words, search));
    return ALWAYS;
  };
}

function depthOf(words: Words): number {
  const given = words.next();
  if (/^\d+$/.test(given)) return Number(given);
  throw new CommandError(
    `Expected a positive decimal integer argument to ${words.primary}, but got ${quoteValue(given)}`,
  );
}

function syntaxOf(name: string): RegexOptions {
  const syntax = SYNTAXES.get(name);
  if (syntax !== undefined) return syntax;
  const valid = [...SYNTAXES.keys()].map(quoteValue).join(", ");
  throw new CommandError(`Unknown regular expression type ${quoteValue(name)}; valid types are ${valid}.`);
}

function steer(step: "skip" | "stop"): Primary {
  return (_, search) => () => {
    search.step = step;
    return true;
  };
}

const depthFirst = setting(() => ({ isDepthFirst: true }));
const oneDevice = setting(() => ({ staysOnDevice: true }));
/** For what concerns only warnings, or a disk's link counts, neither of which there are. */
const moot = setting(() => ({}));

export const SETTINGS: ReadonlyMap<string, Primary> = new Map(
  Object.entries({
    "-d": depthFirst,
    "-depth": depthFirst,
    "-daystart": setting((_, { ctx }) => ({ now: readDate(ctx, "tomorrow 00:00")?.getTime() })),
    "-files0-from": setting((words) => ({ startsFrom: words.next() })),
    "-follow": setting(() => ({ follow: "always" })),
    "-ignore_readdir_race": setting(() => ({ ignoresRaces: true })),
    "-noignore_readdir_race": setting(() => ({ ignoresRaces: false })),
    "-maxdepth": setting((words) => ({ maxDepth: depthOf(words) })),
    "-mindepth": setting((words) => ({ minDepth: depthOf(words) })),
    "-mount": oneDevice,
    "-xdev": oneDevice,
    "-noleaf": moot,
    "-nowarn": moot,
    "-warn": moot,
    "-regextype": setting((words) => ({ regexSyntax: syntaxOf(words.next()) })),
    "-prune": steer("skip"),
    "-quit": steer("stop"),
  }),
);
