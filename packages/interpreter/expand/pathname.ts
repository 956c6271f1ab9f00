import { type Awaitable, andThen, each, repeat, SystemError } from "../../system/index.js";
import { compareText, compileGlob, hasGlob, unescapeGlob } from "../../text/index.js";
import { ShellError } from "../errors.js";
import { getScalar } from "../state/access.js";
import { ENTRY_BYTES } from "../state/arrays.js";
import type { State } from "../state/state.js";
import { usesByteLocale } from "./characters.js";
import { BytewiseGlob } from "./pattern.js";
import type { FieldSink, PendingPattern } from "./sinks.js";

/** A directory in which the components from `step` on are still to be matched. `prefix` is empty or ends in a slash. */
interface Search {
  readonly prefix: string;
  readonly step: number;
  /** Whether `**` led here. */
  readonly isBelow: boolean;
}

/** Splits at the slashes or colons that are not inside brackets or an extended glob. */
function splitPattern(pattern: string, separator: "/" | ":"): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of pattern.matchAll(separator === "/" ? /[^\\()/]+|\\?./gs : /\[:\w+:\]|\\?./gs)) {
    if (token === "(") depth++;
    else if (token === ")" && depth > 0) depth--;
    if (token === "\\/" || (token === separator && (depth === 0 || !pattern.includes(")")))) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

class Matcher {
  readonly found: string[] = [];
  private readonly components: string[];
  private readonly pending: Search[] = [{ prefix: "", step: 0, isBelow: false }];
  private bytes = 0;

  constructor(
    private readonly shell: State,
    pattern: string,
    private readonly showsDotFiles: boolean,
  ) {
    const isRepeatedGlobstar = (part: string, index: number, all: string[]): boolean =>
      shell.options.globstar && part === "**" && all[index + 1] === "**";
    const parts = splitPattern(pattern, "/");
    // Slashes are kept as written only up to the first wildcard.
    const firstWild = parts.findIndex((part) => hasGlob(part, shell.options.extglob));
    this.components = parts
      .filter((part, index) => part !== "" || index < firstWild || index === parts.length - 1)
      .filter((part, index, all) => !isRepeatedGlobstar(part, index, all));
  }

  /** Does one directory's work. Gives true when none is left. */
  advance(): Awaitable<true | undefined> {
    const search = this.pending.pop();
    if (search === undefined) return true;
    const { options, process } = this.shell;
    const component = this.components[search.step];
    if (options.globstar && component === "**") this.descend(search);
    else if (hasGlob(component, options.extglob)) this.matchNames(search, component);
    else {
      const path = search.prefix + unescapeGlob(component);
      if (!this.isLast(search) || process.fs.tryStat(path, false) !== undefined) this.accept(path, search);
    }
    process.budget.admit(this.bytes);
    return process.tick() as Promise<undefined> | undefined;
  }

  private isLast({ step }: Search): boolean {
    return step === this.components.length - 1;
  }

  private accept(path: string, search: Search): void {
    if (!this.isLast(search)) this.pending.push({ prefix: `${path}/`, step: search.step + 1, isBelow: false });
    else this.found.push(path);
    this.bytes += path.length + ENTRY_BYTES;
  }

  private list(prefix: string): string[] {
    try {
      return this.shell.process.fs.readdirSync(prefix || ".");
    } catch (error) {
      if (error instanceof SystemError) return [];
      throw error;
    }
  }

  private matchNames(search: Search, component: string): void {
    const { extglob, nocaseglob, globskipdots } = this.shell.options;
    const rules = { extglob, ignoreCase: nocaseglob };
    const glob = usesByteLocale(this.shell) ? new BytewiseGlob(component, rules) : compileGlob(component, rules);
    const namesDot = /^\\?\./.test(component) || (extglob && /^[?*+@]\((.*\|)?\./.test(component));
    const names = [...(namesDot && !globskipdots ? [".", ".."] : []), ...this.list(search.prefix)];
    for (const name of names) {
      if ((name[0] !== "." || namesDot || this.showsDotFiles) && glob.test(name))
        this.accept(search.prefix + name, search);
    }
  }

  /** `**` matches no directory, or one and then itself again. It does not go on through links. */
  private descend(search: Search): void {
    const { prefix, step } = search;
    const { fs } = this.shell.process;
    if (!this.isLast(search)) this.pending.push({ prefix, step: step + 1, isBelow: false });
    else if (!search.isBelow && prefix !== "" && fs.existsSync(prefix)) {
      this.found.push(hasGlob(this.components.slice(0, step).join("/"), true) ? prefix.slice(0, -1) : prefix);
    }
    for (const name of this.list(prefix)) {
      if (name[0] === "." && !this.showsDotFiles) continue;
      const stats = fs.tryStat(prefix + name, false);
      if (stats?.isDirectory()) this.pending.push({ prefix: `${prefix}${name}/`, step, isBelow: true });
      if (this.isLast(search) || (stats?.isSymbolicLink() && this.components[step + 1] === ""))
        this.accept(prefix + name, search);
    }
  }
}

/** The paths that match a pattern, sorted. */
export function matchPaths(shell: State, pattern: string): Awaitable<string[]> {
  const { dotglob, extglob, nocaseglob } = shell.options;
  const ignoreList = getScalar(shell, "GLOBIGNORE");
  const matcher = new Matcher(shell, pattern, dotglob || Boolean(ignoreList));
  return andThen(
    repeat((search) => search.advance(), matcher),
    () => {
      const paths = matcher.found.sort(compareText);
      if (!ignoreList) return paths;
      const ignored = splitPattern(ignoreList, ":").map((part) => {
        const glob = compileGlob(part, { extglob, ignoreCase: nocaseglob, pathname: true });
        // In bash a final star matches slashes too.
        return /(?<!\\)\*$/.test(part)
          ? (path: string) => glob.prefix(path, false) >= 0
          : (path: string) => glob.test(path);
      });
      return paths.filter((path) => !/(^|\/)\.\.?$/.test(path) && !ignored.some((matches) => matches(path)));
    },
  );
}

/** Replaces the fields that are patterns by the paths that they match. */
export function expandPatterns(sink: FieldSink): Awaitable<void> {
  const { shell, fields, patterns = [] } = sink;
  const [{ index: first }] = patterns;
  const unexpanded = fields.splice(first);
  let copied = first;
  const copyUpTo = (end: number): void => {
    while (copied < end) fields.push(unexpanded[copied++ - first]);
  };
  sink.patterns = undefined;
  const replace = ({ index, pattern }: PendingPattern): Awaitable<void> =>
    andThen(pattern === undefined ? [] : matchPaths(shell, pattern), (paths) => {
      if (paths.length === 0 && shell.options.failglob) throw new ShellError(`no match: ${unexpanded[index - first]}`);
      copyUpTo(index);
      if (paths.length > 0 || shell.options.nullglob) copied++;
      for (const path of paths) sink.add(path);
    });
  return andThen(each(patterns, replace, undefined), () => copyUpTo(first + unexpanded.length));
}
