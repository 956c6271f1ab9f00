import {
  type Arguments,
  type Awaitable,
  CommandError,
  type Context,
  compileGlob,
  compileRegex,
  defineCommand,
  type Glob,
  type Input,
  openOperand,
  type Plugin,
  type Regex,
  type RegexDialect,
  SystemError,
  UsageError,
  type WalkEntry,
  type WalkStep,
  walk,
} from "../../kit/index.js";
import { andThen, each } from "../../kit/low-level.js";
import { listedLines } from "../shared/lists.js";
import type { Query } from "../shared/query.js";
import { Scanner } from "../shared/scanner.js";
import { GREP_LAST_WINS, GREP_OPTIONS, type GrepFlags } from "./grep-options.js";
import { GrepPrinter } from "./grep-printer.js";
import { DECOMPRESS, NO_PATTERNS, readLists, readThrough } from "./sources.js";

type Given = Arguments<typeof GREP_OPTIONS>["given"];

/** A rule from --include or --exclude. */
interface NameRule {
  readonly glob: Glob;
  readonly includes: boolean;
}

const DIALECTS = [
  ["basicRegexp", "basic"],
  ["extendedRegexp", "extended"],
  ["fixedStrings", "fixed"],
  ["perlRegexp", "perl"],
] as const;

function variant(name: string, summary: string, implied?: string, decompressor?: readonly string[]): Plugin {
  return defineCommand({
    name,
    summary,
    details: "The status is 0 if a line was selected, 1 if none was, and 2 after an error.",
    errorStatus: 2,
    operands: { name: "PATTERNS [FILE]", many: true, complete: "path" },
    options: GREP_OPTIONS,
    lastWins: GREP_LAST_WINS,
    bareNumber: "context",
    rewrite: (args) => (implied ? [implied, ...args] : args),

    run(ctx, { flags, operands, given }) {
      const inline =
        flags.regexp.length + flags.file.length > 0 ? flags.regexp : [operands.shift() ?? missingPattern()];
      return andThen(readLists(ctx, flags.file, inline), (patterns) => {
        const query = buildQuery(flags, patterns, ctx.hasByteLocale);
        if (selectsNothing(flags, patterns) && !flags.filesWithoutMatch) return 1;
        return andThen(readNameRules(ctx, given), (rules) =>
          new Search(ctx, flags, query, rules, decompressor).run(operands),
        );
      });
    },
  });
}

export const grep = variant("grep", "Print the lines that match a pattern");
export const egrep = variant("egrep", "The same as grep -E", "-E");
export const fgrep = variant("fgrep", "The same as grep -F", "-F");
export const zgrep = variant("zgrep", "Run grep on files that may be compressed with gzip", undefined, DECOMPRESS);
export const zegrep = variant("zegrep", "The same as zgrep -E", "-E", DECOMPRESS);
export const zfgrep = variant("zfgrep", "The same as zgrep -F", "-F", DECOMPRESS);
export const bzgrep = variant("bzgrep", "Run grep on files that may be compressed with bzip2", undefined, [
  "bzip2",
  "-cdfq",
]);
export const xzgrep = variant("xzgrep", "Run grep on files that may be compressed with xz", undefined, ["xz", "-cdfq"]);
export const rgrep = variant("rgrep", "The same as grep -r", "-r");

function missingPattern(): never {
  throw new UsageError("no pattern given");
}

function compilePatterns(flags: GrepFlags, patterns: readonly string[], bytes: boolean): Regex {
  let dialect: RegexDialect | undefined;
  for (const [flag, chosen] of DIALECTS) {
    if (flags[flag] && dialect) throw new CommandError("conflicting matchers specified");
    if (flags[flag]) dialect = chosen;
  }
  if (patterns.length === 0) return NO_PATTERNS;
  const source = patterns.length === 1 ? patterns[0] : [...new Set(patterns)].join("\n");
  if (dialect === "perl" && source.includes("\n"))
    throw new CommandError("the -P option only supports a single pattern");
  return compileRegex(source, {
    dialect: dialect ?? "basic",
    ignoreCase: flags.ignoreCase,
    withinLines: !flags.nullData,
    patternList: true,
    whole: flags.lineRegexp ? "line" : flags.wordRegexp ? "word" : undefined,
    bytes,
    tool: "grep",
  });
}

/** In these cases GNU grep reads nothing, and so prints no counts. */
function selectsNothing(flags: GrepFlags, patterns: readonly string[]): boolean {
  if (flags.maxCount === 0) return true;
  if (!flags.invertMatch) return patterns.length === 0;
  return patterns.length === 1 && patterns[0] === "" && !flags.lineRegexp && !flags.wordRegexp;
}

function stopsAtFirst(flags: GrepFlags): boolean {
  return flags.quiet || flags.filesWithMatches || flags.filesWithoutMatch;
}

function buildQuery(flags: GrepFlags, patterns: readonly string[], bytes: boolean): Query {
  const { binaryFiles, maxCount } = flags;
  const skipsBinary = flags.skipBinary || binaryFiles === "without-match";
  const regex = compilePatterns(flags, patterns, bytes);
  return {
    regex,
    isWord: flags.wordRegexp && !flags.lineRegexp && patterns.length === 1 && patterns[0] === regex.required,
    bytes,
    delimiter: flags.nullData ? "\0" : "\n",
    invert: flags.invertMatch,
    before: flags.beforeContext ?? flags.context ?? 0,
    after: flags.afterContext ?? flags.context ?? 0,
    limit: stopsAtFirst(flags) ? Math.min(1, maxCount) : maxCount,
    numbers: flags.lineNumber,
    offsets: flags.byteOffset,
    binary: flags.text || binaryFiles === "text" ? "text" : skipsBinary ? "skip" : "quiet",
  };
}

function readNameRules(ctx: Context, given: Given): Awaitable<NameRule[]> {
  const rules: NameRule[] = [];
  const add = (patterns: readonly string[], includes = false): void => {
    for (const pattern of patterns) rules.push({ glob: compileGlob(pattern), includes });
  };
  const read = ({ key, value }: Given[number]): Awaitable<void> => {
    if (key === "include" || key === "exclude") add([value as string], key === "include");
    return key === "excludeFrom" ? andThen(readExclusions(ctx, value as string), add) : undefined;
  };
  return andThen(each(given, read, undefined), () => rules);
}

/** An operand matches by any of its ends that starts a name; what a walk finds, by its name alone. */
function matchesName(glob: Glob, name: string): boolean {
  for (let from = 0; !glob.test(name.slice(from)); ) {
    from = name.indexOf("/", from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** One run of grep over its operands. */
class Search {
  private readonly printer: GrepPrinter;
  private readonly recursive: boolean;
  private selectedAny = false;
  private manyOperands = false;

  constructor(
    private readonly ctx: Context,
    private readonly flags: GrepFlags,
    private readonly query: Query,
    private readonly rules: readonly NameRule[],
    private readonly decompressor: readonly string[] | undefined,
  ) {
    this.printer = new GrepPrinter(ctx, flags, query);
    this.recursive = flags.recursive || flags.dereferenceRecursive || flags.directories === "recurse";
  }

  run(operands: readonly string[]): Awaitable<number> {
    this.manyOperands = operands.length > 1;
    const searching =
      operands.length > 0
        ? each(operands, (operand) => this.operand(operand), undefined)
        : this.recursive
          ? this.tree(".", "./".length)
          : this.operand("-");
    return andThen(searching, (stopped) => (stopped ? 0 : this.ctx.status || (this.selectedAny ? 0 : 1)));
  }

  private complain(name: string, reason: string): void {
    if (this.flags.noMessages) this.ctx.status = this.ctx.errorStatus;
    else this.ctx.fail(`${name}: ${reason}`);
  }

  private operand(operand: string): Awaitable<WalkStep> {
    const { ctx, flags } = this;
    if (operand === "-") return this.input(ctx.stdin, flags.label, false);
    const isChoosy = this.recursive || this.rules.length > 0 || flags.directories || flags.devices;
    const stats = isChoosy ? ctx.fs.tryStat(operand) : undefined;
    if (stats?.isDirectory()) {
      if (flags.directories === "skip" || this.excludesDirectory(operand)) return undefined;
      if (this.recursive) return this.tree(operand.replace(/(?<!\/)\/+$/, "/"), 0);
    } else if (stats && (this.excludesFile(operand) || (flags.devices === "skip" && !stats.isFile()))) return undefined;
    return this.file(operand, operand, false);
  }

  private excludesFile(name: string): boolean {
    if (this.rules.length === 0) return false;
    const rule = this.rules.findLast(({ glob }) => matchesName(glob, name));
    return rule ? !rule.includes : this.rules[0].includes;
  }

  private excludesDirectory(name: string): boolean {
    return this.flags.excludeDir.some((pattern) =>
      matchesName(compileGlob(pattern.replace(/(?<=[^/])\/+$/, "")), name),
    );
  }

  /** The first `hidden` characters of each path are not shown. */
  private tree(root: string, hidden: number): Awaitable<WalkStep> {
    const { flags } = this;
    const readsDevices = flags.devices === "read" || (flags.dereferenceRecursive && !flags.devices);
    const enter = ({ path, name, stats, depth }: WalkEntry): Awaitable<WalkStep> => {
      if (stats.isDirectory()) return depth > 0 && this.excludesDirectory(name) ? "skip" : undefined;
      const isWanted = stats.isSymbolicLink() ? flags.dereferenceRecursive : stats.isFile() || readsDevices;
      return isWanted && !this.excludesFile(name) ? this.file(path, path.slice(hidden), true) : undefined;
    };
    return walk(this.ctx, root, {
      follow: flags.dereferenceRecursive ? "always" : "root",
      needs: "types",
      enter,
      onError: (path, error) => this.complain(path.slice(hidden), error.reason),
      onLoop: ({ path }) => {
        if (!flags.noMessages) this.ctx.warn(`${path.slice(hidden)}: warning: recursive directory loop`);
      },
    });
  }

  private file(path: string, name: string, inTree: boolean): Awaitable<WalkStep> {
    let input: Input;
    try {
      input = this.ctx.fs.openToScan(path);
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      this.complain(name, error.reason);
      if (error.code !== "EISDIR") return undefined;
      this.printer.begin(name, this.showsName(inTree));
      return this.conclude(0);
    }
    return andThen(this.input(input, name, inTree), (step) => {
      input.close();
      return step;
    });
  }

  private showsName(inTree: boolean): boolean {
    return this.flags.withFilename || ((inTree || this.manyOperands) && !this.flags.noFilename);
  }

  private input(input: Input, name: string, inTree: boolean): Awaitable<WalkStep> {
    const { ctx, flags, query, printer } = this;
    const printsLines = !stopsAtFirst(flags) && !flags.count;
    if (printsLines && query.limit > 1 && ctx.stdout.file && ctx.stdout.stat()?.isSameFile(input.stat())) {
      return this.complain(name, "input file is also the output");
    }
    printer.begin(name, this.showsName(inTree), input);
    const search = (source: Input): Awaitable<WalkStep> => {
      const scanner = new Scanner(ctx, query, source, printsLines ? printer : undefined);
      return andThen(scanner.run(), () => {
        if (query.binary === "skip") return this.conclude(scanner.binaryOffset === undefined ? scanner.count : 0);
        if (scanner.matchedBinary || printer.withheld) ctx.warn(`${name}: binary file matches`);
        return this.conclude(scanner.count);
      });
    };
    return this.decompressor ? readThrough(ctx, this.decompressor, input, search) : search(input);
  }

  private conclude(count: number): WalkStep {
    const { flags, printer } = this;
    if (count > 0) this.selectedAny = true;
    if (flags.quiet) return count > 0 ? "stop" : undefined;
    if (count > 0 ? flags.filesWithMatches : flags.filesWithoutMatch) printer.fileName();
    else if (flags.count && !stopsAtFirst(flags)) printer.count(count);
  }
}

function readExclusions(ctx: Context, file: string): Awaitable<string[]> {
  return andThen(openOperand(ctx, file).text(), (text) => listedLines(text, file).filter(Boolean));
}
