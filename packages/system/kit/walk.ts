import { quoteName } from "../../text/index.js";
import { type Awaitable, andThen, each, recover } from "../awaitable.js";
import { SystemError } from "../errors.js";
import type { DirectoryEntry, ListingNeed } from "../fs/file-system.js";
import { baseName, joinPath } from "../fs/path.js";
import type { Stats } from "../fs/stats.js";
import type { Context } from "./context.js";

export interface WalkEntry {
  /** The root as it was given, and the names below it. */
  readonly path: string;
  readonly name: string;
  /** Of the target, if a link was followed. */
  readonly stats: Stats;
  /** 0 for the root. */
  readonly depth: number;
  readonly parent: WalkEntry | undefined;
}

/** "skip" leaves out what is inside a directory, and its `leave`; "stop" ends the walk. */
export type WalkStep = "skip" | "stop" | void;

export interface Walker {
  /** Which symbolic links are followed. By default, none. One that leads nowhere is visited as a link. */
  follow?: "never" | "root" | "always";
  /**
   * A file from an async function is fetched for its size, unless only "names" or "types" are needed. With "types", the
   * `stats` of a regular file may tell nothing but that it is one, which spares a host's disk a call for each.
   */
  needs?: ListingNeed;
  /** Called for every entry, before what is inside it. */
  enter?(entry: WalkEntry): Awaitable<WalkStep>;
  /** Called for a directory after what is inside it. */
  leave?(entry: WalkEntry): Awaitable<WalkStep>;
  /** By default the command fails with GNU's usual wording, and the walk goes on. */
  onError?(path: string, error: SystemError, during: "stat" | "list"): void;
  /** Called instead of `enter` for a directory that is its own ancestor. By default it is an ELOOP error. */
  onLoop?(entry: WalkEntry, ancestor: WalkEntry): void;
}

const LEVELS_PER_STACK = 64;

/** Visits a tree, depth first and in name order. Gives "stop" if a callback did. */
export function walk(ctx: Context, root: string, walker: Walker): Awaitable<"stop" | undefined> {
  const report = (path: string, error: unknown, during: "stat" | "list"): undefined => {
    if (!(error instanceof SystemError)) throw error;
    if (walker.onError !== undefined) walker.onError(path, error, during);
    else
      ctx.fail(`${during === "stat" ? "cannot access" : "cannot read directory"} ${quoteName(path)}: ${error.reason}`);
  };

  const visit = (path: string, name: string, own: Stats, parent?: WalkEntry): Awaitable<"stop" | undefined> => {
    const follows = own.isSymbolicLink() && (walker.follow === "always" || (walker.follow === "root" && !parent));
    const stats = follows ? (ctx.fs.tryStat(path) ?? own) : own;
    const entry: WalkEntry = { path, name, stats, depth: parent === undefined ? 0 : parent.depth + 1, parent };
    if (walker.follow === "always" && stats.isDirectory()) {
      let ancestor = parent;
      while (ancestor !== undefined && !ancestor.stats.isSameFile(stats)) ancestor = ancestor.parent;
      if (ancestor !== undefined) {
        if (walker.onLoop === undefined) return report(path, new SystemError("ELOOP", { path }), "stat");
        return void walker.onLoop(entry, ancestor);
      }
    }
    const isDeep = entry.depth % LEVELS_PER_STACK === LEVELS_PER_STACK - 1;
    return andThen(ctx.tick() ?? (isDeep ? Promise.resolve() : undefined), enter, entry);
  };

  const enter = (_: void, entry: WalkEntry): Awaitable<"stop" | undefined> =>
    andThen(walker.enter?.(entry), descend, entry);

  const descend = (step: WalkStep, entry: WalkEntry): Awaitable<"stop" | undefined> => {
    if (step === "stop") return step;
    if (step === "skip" || !entry.stats.isDirectory()) return undefined;
    return andThen(recover(list, reportUnlisted, entry), visitChildren, entry);
  };

  const list = ({ path }: WalkEntry): Awaitable<DirectoryEntry[]> => ctx.fs.entries(path, walker.needs);

  const reportUnlisted = (error: unknown, { path }: WalkEntry): DirectoryEntry[] => report(path, error, "list") ?? [];

  const visitChildren = (children: DirectoryEntry[], entry: WalkEntry): Awaitable<"stop" | undefined> =>
    andThen(each(children, visitChild, entry), (stopped) => stopped ?? andThen(walker.leave?.(entry), onlyStop));

  const visitChild = ({ name, stats }: DirectoryEntry, parent: WalkEntry): Awaitable<"stop" | undefined> =>
    visit(joinPath(parent.path, name), name, stats, parent);

  return andThen(ctx.fs.fetch([root], walker.needs === "types" ? "names" : (walker.needs ?? "sizes")), () => {
    let stats: Stats;
    try {
      stats = ctx.fs.lstatSync(root);
    } catch (error) {
      return report(root, error, "stat");
    }
    return visit(root, baseName(root), stats);
  });
}

function onlyStop(step: WalkStep): "stop" | undefined {
  return step === "stop" ? step : undefined;
}
