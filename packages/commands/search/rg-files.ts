// Chooses the files that rg searches.

import { compareDates } from "../../kit/formats.js";
import {
  type Awaitable,
  type Context,
  compileGlob,
  joinPath,
  type Stats,
  type SystemError,
  type WalkEntry,
  type WalkStep,
  walk,
} from "../../kit/index.js";
import { andThen, each } from "../../kit/low-level.js";
import { IgnoreRules } from "./rg-ignore.js";
import type { RgFlags } from "./rg-options.js";
import { FileTypes } from "./rg-types.js";

export interface Target {
  readonly path: string;
  /** Whether it was an operand, which no filter applies to. */
  readonly named: boolean;
  readonly stats?: Stats;
}

export type PathTest = (path: string, name: string, isDirectory: boolean) => boolean;

const AS_EXTGLOB = new Map(Object.entries({ "**/": "*(*/)", "/**": "/*(*/)?*", "(": "\\(", ")": "\\)", "|": "\\|" }));
const TIMES = { modified: "mtime", accessed: "atime", created: "birthtime" } as const;

/** Compiles a glob in the style of .gitignore, with `{a,b}` as well. Without a slash it is matched against the name. */
export function pathGlob(source: string, ignoreCase = false): PathTest {
  const trimmed = source.replace(/\/$/, "");
  const pattern = trimmed
    .replace(/^\//, "")
    .replace(/\\.|(?<=^|\/)\*\*\/|\/\*\*$|[()|]/g, (token) => AS_EXTGLOB.get(token) ?? token)
    .replace(/(?<!\\)\{([^{}]*)\}/g, (_, list: string) => `@(${list.replaceAll(",", "|")})`);
  const glob = compileGlob(pattern, { extglob: true, pathname: true, ignoreCase });
  const wholePath = trimmed.includes("/");
  return (path, name, isDirectory) => (isDirectory || trimmed === source) && glob.test(wholePath ? path : name);
}

function override(source: string, ignoreCase: boolean): { skips: boolean; matches: PathTest } {
  const skips = source.startsWith("!");
  return { skips, matches: pathGlob(source.slice(skips ? 1 : 0), ignoreCase) };
}

export class FileFinder {
  private readonly overrides: readonly ReturnType<typeof override>[];
  private readonly wantedTypes: readonly PathTest[] = [];
  private readonly unwantedTypes: readonly PathTest[] = [];

  constructor(
    private readonly ctx: Context,
    private readonly flags: RgFlags,
    private readonly onError: (path: string, error: SystemError) => void,
  ) {
    this.overrides = [
      ...flags.glob.map((glob) => override(glob, flags.globCaseInsensitive)),
      ...flags.iglob.map((glob) => override(glob, true)),
    ];
    if (flags.type.length + flags.typeNot.length === 0) return;
    const types = new FileTypes(flags);
    const tests = (name: string): PathTest[] => types.globs(name).map((glob) => pathGlob(glob));
    this.wantedTypes = flags.type.flatMap(tests);
    this.unwantedTypes = flags.typeNot.flatMap(tests);
  }

  /** Visits the files under each root in the order asked for. No roots means the cwd. */
  visit(roots: readonly string[], use: (target: Target) => Awaitable<WalkStep>): Awaitable<WalkStep> {
    const { sort, sortr } = this.flags;
    const key = sortr ?? sort ?? "path";
    const inPathOrder = (visit: typeof use): Awaitable<WalkStep> =>
      roots.length === 0
        ? this.tree(".", "./".length, visit)
        : each(roots, (root) => this.tree(root, 0, visit), undefined);
    if (key === "none" || (key === "path" && !sortr)) return inPathOrder(use);
    const targets: Target[] = [];
    return andThen(
      inPathOrder((target) => void targets.push(target)),
      () => {
        if (key !== "path")
          targets.sort((a, b) => (a.stats && b.stats ? compareDates(a.stats[TIMES[key]], b.stats[TIMES[key]]) : 0));
        return each(sortr ? targets.reverse() : targets, use, undefined);
      },
    );
  }

  /** The first `hidden` characters of each path are not shown. */
  private tree(root: string, hidden: number, use: (target: Target) => Awaitable<WalkStep>): Awaitable<WalkStep> {
    const { ctx, flags } = this;
    if (root === "-") return use({ path: root, named: true });
    const levels: { absolute: string; rules: IgnoreRules }[] = [];
    const isLimited = flags.maxFilesize < Infinity;
    const enter = (entry: WalkEntry): Awaitable<WalkStep> => {
      const { path, name, stats, depth } = entry;
      if (depth === 0 && !stats.isDirectory()) return use({ path, named: true, stats });
      const parent = levels[depth - 1];
      const absolute = parent ? joinPath(parent.absolute, name) : ctx.fs.realpathSync(root);
      if (parent && !this.admits(entry, absolute, parent.rules)) return "skip";
      if (stats.isFile())
        return isLimited && stats.size > flags.maxFilesize
          ? undefined
          : use({ path: path.slice(hidden), named: false, stats });
      if (!stats.isDirectory() || depth >= flags.maxDepth) return "skip";
      return ctx.fs.patiently(() => {
        levels[depth] = {
          absolute,
          rules: (parent?.rules ?? IgnoreRules.around(ctx, flags, absolute)).inside(absolute),
        };
      });
    };
    return walk(ctx, root, {
      follow: flags.follow ? "always" : "root",
      needs: isLimited ? "sizes" : (flags.sortr ?? flags.sort ?? "path") in TIMES ? "names" : "types",
      enter,
      onError: this.onError,
    });
  }

  /** Globs decide first, then ignore files, then types. Whatever one of them lets in may be hidden. */
  private admits({ path, name, stats }: WalkEntry, absolute: string, rules: IgnoreRules): boolean {
    const isDirectory = stats.isDirectory();
    if (this.overrides.length > 0) {
      const here = path.startsWith("/") ? joinPath(this.ctx.cwd, "") : "./";
      const relative = path.startsWith(here) ? path.slice(here.length) : path;
      const rule = this.overrides.findLast(({ matches }) => matches(relative, name, isDirectory));
      if (rule) return !rule.skips;
      if (!isDirectory && this.overrides.some(({ skips }) => !skips)) return false;
    }
    const ignored = rules.ignores(absolute, isDirectory);
    if (ignored) return false;
    if (!isDirectory) {
      const fits = (matches: PathTest): boolean => matches(name, name, false);
      if (this.unwantedTypes.some(fits)) return false;
      if (this.wantedTypes.length > 0) return this.wantedTypes.some(fits);
    }
    return ignored === false || name[0] !== "." || this.flags.hidden || this.flags.unrestricted > 1;
  }
}
