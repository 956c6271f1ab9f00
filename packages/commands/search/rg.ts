import {
  type Awaitable,
  baseName,
  CommandError,
  type Context,
  cleanSource,
  compileRegex,
  defineCommand,
  escapeRegex,
  type Input,
  type Regex,
  SystemError,
  TextError,
  UsageError,
  type WalkStep,
} from "../../kit/index.js";
import { andThen, scanOperand } from "../../kit/low-level.js";
import type { Line, Query } from "../shared/query.js";
import { Scanner } from "../shared/scanner.js";
import { FileFinder, pathGlob, type Target } from "./rg-files.js";
import { JsonPrinter } from "./rg-json.js";
import { RG_LAST_WINS, RG_OPTIONS, type RgFlags } from "./rg-options.js";
import { isTerminalStyle, matchesIn, type RgPrinter, TextPrinter, type Totals } from "./rg-printer.js";
import { FileTypes } from "./rg-types.js";
import { DECOMPRESS, NO_PATTERNS, readLists, readThrough } from "./sources.js";

export const rg = defineCommand({
  name: "rg",
  summary: "Search a tree for a pattern, as ripgrep does",
  details:
    "Without a PATH, stdin is searched if there is one, and otherwise the cwd. Hidden files, binary files and those " +
    "that .gitignore, .ignore or .rgignore name are skipped.",
  errorStatus: 2,
  operands: { name: "PATTERN [PATH]", many: true, complete: "path" },
  options: RG_OPTIONS,
  lastWins: RG_LAST_WINS,
  rewrite: (args) => (args[0] === "-h" ? ["--help"] : args),

  run(ctx, { flags, operands }) {
    if (flags.typeList) return ctx.stdout.write(new FileTypes(flags).list());
    const hasPatterns = flags.files || flags.regexp.length + flags.file.length > 0;
    if (!hasPatterns && operands.length === 0) throw new UsageError("no pattern given");
    const inline = hasPatterns ? flags.regexp : operands.splice(0, 1);
    return andThen(readLists(ctx, flags.file, inline, cleanSource), (patterns) => {
      const readsStdin = operands.length === 0 && !flags.files && !flags.file.includes("-") && hasStdin(ctx);
      const roots = readsStdin ? ["-"] : operands;
      return new Search(ctx, flags, buildQuery(ctx, flags, compilePatterns(flags, patterns), readsStdin), roots).run();
    });
  },
});

function hasStdin({ stdin }: Context): boolean {
  return !stdin.isAbsent && !stdin.isTerminal && !stdin.stat()?.isCharacterDevice();
}

function compilePatterns(flags: RgFlags, patterns: readonly string[]): Regex {
  if (patterns.length === 0) return NO_PATTERNS;
  let source = (flags.fixedStrings ? patterns.map(escapeRegex) : patterns).join("\n");
  if (flags.crlf) source = source.replace(/\\.|\[[^\]]*\]?|\$/g, (token) => (token === "$" ? "\\r?$" : token));
  const options = {
    ignoreCase:
      flags.ignoreCase || (flags.smartCase && !/\p{Lu}/u.test(source.replace(/\\[pP]\{.*?\}|\\.|\(\?P?<\w+>/g, ""))),
    multiline: true,
    dotAll: flags.multiline && flags.multilineDotall,
    withinLines: !flags.multiline && !flags.nullData,
    patternList: patterns.length > 1,
    whole: flags.lineRegexp ? "line" : flags.wordRegexp ? "word" : undefined,
  } as const;
  if (flags.pcre2 || flags.engine === "pcre2") return compileRegex(source, { ...options, dialect: "perl" });
  try {
    return compileRegex(source.replaceAll("\n", options.patternList ? "\n" : "\\n"), { ...options, dialect: "rust" });
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    if (flags.engine === "auto") return compileRegex(source, { ...options, dialect: "perl" });
    const hint = error.message.endsWith("not supported") ? "; use -P" : error.message.includes("\\n") ? "; use -U" : "";
    throw new CommandError(`regex parse error:\n    ${source}\nerror: ${error.message}${hint}`);
  }
}

function buildQuery(ctx: Context, flags: RgFlags, regex: Regex, readsStdin: boolean): Query {
  const onlyWhether = (flags.quiet || flags.filesWithMatches || flags.filesWithoutMatch) && !flags.stats;
  const numbered = flags.lineNumber || flags.column || flags.vimgrep || flags.json || flags.pretty;
  return {
    regex,
    delimiter: flags.nullData ? "\0" : "\n",
    invert: flags.invertMatch,
    before: flags.passthru ? 0 : (flags.beforeContext ?? flags.context ?? 0),
    after: flags.afterContext ?? flags.context ?? 0,
    limit: onlyWhether ? Math.min(1, flags.maxCount) : flags.maxCount,
    numbers: !flags.noLineNumber && (numbered || (isTerminalStyle(ctx, flags) && !readsStdin)),
    offsets: flags.byteOffset || flags.json || flags.stats,
    multiline: flags.multiline,
    reportsAll: flags.passthru,
    skipsByteOrderMark: true,
    binary: flags.text ? "text" : flags.binary || flags.unrestricted > 2 ? "quiet" : "skip",
  };
}

function noTotals(): Totals {
  return {
    matches: 0,
    matchedLines: 0,
    searches: 0,
    searchesWithMatch: 0,
    bytesSearched: 0,
    bytesPrinted: 0,
    milliseconds: 0,
  };
}

/** One run of rg over its roots. */
class Search {
  private readonly text: TextPrinter;
  private readonly printer: RgPrinter;
  private readonly printsLines: boolean;
  private readonly countsMatches: boolean;
  private readonly totals = noTotals();
  private found = false;

  constructor(
    private readonly ctx: Context,
    private readonly flags: RgFlags,
    private readonly query: Query,
    private readonly roots: readonly string[],
  ) {
    const isSingle = roots.length === 1 && !ctx.fs.tryStat(roots[0])?.isDirectory();
    this.text = new TextPrinter(
      ctx,
      flags,
      query,
      !flags.noFilename && (flags.withFilename || flags.vimgrep || !isSingle),
    );
    this.printer = flags.json ? new JsonPrinter(ctx, flags, query) : this.text;
    this.printsLines = !(
      flags.quiet ||
      flags.count ||
      flags.countMatches ||
      flags.filesWithMatches ||
      flags.filesWithoutMatch
    );
    this.countsMatches =
      !query.invert && (flags.countMatches || (flags.count && (flags.onlyMatching || flags.multiline)));
  }

  run(): Awaitable<number> {
    const { ctx, flags } = this;
    const start = this.ctx.elapsedMs();
    const finder = new FileFinder(ctx, flags, (path, error) => this.complain(path, error));
    return andThen(
      finder.visit(this.roots, (target) => (flags.files ? this.list(target) : this.open(target))),
      () => {
        if (flags.stats || flags.json) this.printer.summary(this.totals, this.ctx.elapsedMs() - start);
        return this.found && flags.quiet ? 0 : ctx.status || (this.found ? 0 : 1);
      },
    );
  }

  private complain(path: string, error: SystemError): void {
    if (this.flags.noMessages) this.ctx.status = this.ctx.errorStatus;
    else this.ctx.fail(`${path}: ${error.reason}`);
  }

  private list({ path }: Target): Awaitable<WalkStep> {
    this.found = true;
    if (this.flags.quiet) return "stop";
    this.text.begin(path);
    this.text.fileName();
    return this.ctx.stdout.queue("") ? this.ctx.flush() : undefined;
  }

  /** The program through which a file is read, if any. */
  private filterFor(path: string): readonly string[] | undefined {
    const { pre, preGlob, searchZip } = this.flags;
    if (pre && (preGlob.length === 0 || preGlob.some((glob) => pathGlob(glob)(path, baseName(path), false)))) {
      return [pre, path];
    }
    return searchZip && /\.t?gz$/.test(path) ? DECOMPRESS : undefined;
  }

  private open({ path, named }: Target): Awaitable<WalkStep> {
    const { ctx } = this;
    if (!named && ctx.stdout.file && ctx.fs.tryStat(path)?.isSameFile(ctx.stdout.stat())) return undefined;
    let input: Input;
    try {
      input = scanOperand(ctx, path);
    } catch (error) {
      if (!(error instanceof SystemError)) throw error;
      return this.complain(path, error);
    }
    this.printer.begin(path === "-" ? "<stdin>" : path);
    const query = named && this.query.binary === "skip" ? ({ ...this.query, binary: "quiet" } as const) : this.query;
    const filter = this.filterFor(path);
    return filter ? readThrough(ctx, filter, input, (source) => this.search(source, query)) : this.search(input, query);
  }

  private search(input: Input, query: Query): Awaitable<WalkStep> {
    const { flags, printer, printsLines } = this;
    const keepsTotals = flags.stats || flags.json;
    const countsMatches = keepsTotals || this.countsMatches;
    const start = keepsTotals ? this.ctx.elapsedMs() : 0;
    const totals = noTotals();
    const line = (found: Line, startsGroup: boolean): void => {
      if (countsMatches && found.selected) totals.matches += matchesIn(query, found).length;
      if (printsLines) printer.line(found, startsGroup);
    };
    const scanner = new Scanner(this.ctx, query, input, printsLines || countsMatches ? { line } : undefined);
    return andThen(scanner.run(), () => {
      input.close();
      totals.matchedLines = scanner.count;
      if (keepsTotals) this.tally(totals, scanner, this.ctx.elapsedMs() - start);
      if (printsLines) printer.end(totals, scanner);
      const isSkipped = query.binary === "skip" && scanner.binaryOffset !== undefined && scanner.count === 0;
      return isSkipped ? undefined : this.conclude(totals);
    });
  }

  private tally(totals: Totals, scanner: Scanner, milliseconds: number): void {
    totals.searches = 1;
    totals.searchesWithMatch = Math.min(scanner.count, 1);
    totals.bytesSearched = scanner.offset;
    totals.bytesPrinted = this.printer.bytesPrinted;
    totals.milliseconds = milliseconds;
    for (const key of Object.keys(totals) as (keyof Totals)[]) this.totals[key] += totals[key];
  }

  private conclude({ matchedLines, matches }: Totals): WalkStep {
    const { flags, text } = this;
    const isWanted = matchedLines > 0 !== flags.filesWithoutMatch;
    if (isWanted) this.found = true;
    if (flags.quiet) return isWanted && !flags.stats ? "stop" : undefined;
    if (flags.count || flags.countMatches) {
      if (matchedLines > 0 || flags.includeZero) text.count(this.countsMatches ? matches : matchedLines);
    } else if (isWanted && !this.printsLines) text.fileName();
  }
}
