import {
  compileRegex,
  count,
  decode,
  encode,
  type Flags,
  path as fileName,
  integer,
  named,
  type Regex,
  splitLines,
} from "../../../kit/index.js";
import { inputOf } from "../../../kit/low-level.js";
import type { Line } from "../../shared/query.js";
import { Scanner } from "../../shared/scanner.js";
import { colorOptions, type Paint, PLAIN, painter } from "../colors.js";
import { DiffDriver } from "../diff/drivers.js";
import { functionSpan } from "../diff/patch.js";
import { fatal } from "../errors.js";
import { type Revision, splitOperands } from "../history/revisions.js";
import { DIALECTS, dialectOf, dialectOptions, findAll } from "../patterns.js";
import type { Session } from "../session.js";
import { isSameKind, REGULAR, type Version } from "../store/formats.js";
import { type Snapshot, sortedPaths } from "../store/index-file.js";
import { type Repository, repositoryOrCwd } from "../store/repository.js";
import { defineSubcommand } from "../subcommand.js";
import { Ignores } from "../tree/ignore.js";
import { quotePath, relativePath } from "../tree/names.js";
import { Pathspec } from "../tree/pathspec.js";
import { readSnapshot } from "../tree/snapshot.js";
import { scanOthers } from "../tree/untracked.js";
import { statWorkFile } from "../tree/work-tree.js";

const options = {
  patterns: { short: "e", long: false, value: named("PATTERN"), many: true, help: "a pattern; any may match" },
  file: { short: "f", long: false, value: fileName, many: true, help: "read patterns from FILE" },
  and: { help: "both patterns must match the line" },
  or: { help: "either pattern may match, as is the default" },
  not: { help: "the next pattern must not match" },
  allMatch: { help: "only files in which every pattern matches" },
  ...dialectOptions,
  basicRegexp: { ...dialectOptions.basicRegexp, short: "G" },
  ignoreCase: { short: "i", help: "ignore case" },
  wordRegexp: { short: "w", help: "match whole words" },
  invertMatch: { short: "v", help: "select lines that do not match" },
  lineNumber: { short: "n", help: "show line numbers" },
  column: { help: "show the first match's column" },
  noFilename: { short: "h", long: false, help: "show no file names" },
  withFilename: { short: "H", long: false, help: "show file names, as is the default" },
  fullName: { help: "name files from the top of the work tree" },
  filesWithMatches: { short: "l", long: ["files-with-matches", "name-only"], help: "only name the files that match" },
  filesWithoutMatch: { short: "L", help: "only name the files that do not" },
  count: { short: "c", help: "only count each file's matching lines" },
  onlyMatching: { short: "o", help: "show only the matching parts" },
  quiet: { short: "q", help: "print nothing" },
  null: { short: "z", help: "put NUL after names" },
  maxCount: { short: "m", value: count, help: "stop after NUM lines of each file" },
  afterContext: { short: "A", value: count, help: "show NUM lines after each match" },
  beforeContext: { short: "B", value: count, help: "show NUM lines before each match" },
  context: { short: "C", value: count, default: 0, help: "show NUM lines around each match" },
  showFunction: { short: "p", help: "show the line that starts each match's function" },
  functionContext: { short: "W", help: "show each match's whole function" },
  heading: { help: "name each file once, above its lines" },
  break: { help: "put a blank line between files" },
  text: { short: "a", help: "treat binary files as text" },
  skipBinary: { short: "I", long: false, help: "leave out binary files" },
  recursive: { short: "r", help: "search directories, as is the default" },
  maxDepth: { value: integer(), help: "go at most NUM directories down" },
  cached: { help: "search the index" },
  untracked: { help: "search untracked files too" },
  noIndex: { help: "search all files, with or without a repository" },
  ...colorOptions,
} as const;

type GrepFlags = Flags<typeof options>;

interface Term {
  readonly regex: Regex;
  /** Bytes that every match contains. Most files lack them, and need no scan. */
  readonly required: Buffer;
  readonly isNegated: boolean;
}

/** Alternatives, each a list of terms that must all hold. */
type Query = Term[][];

/** The bytes that a line takes in a list of lines. */
const LINE_BYTES = 48;

const PLAIN_LINES = { delimiter: "\n", before: 0, after: 0, offsets: false, binary: "text" } as const;

class Search {
  private readonly paint: Paint;
  private readonly namesOnly: boolean;
  /** How many lines of a file are wanted. */
  private readonly limit: number;
  /** The query, if one scan answers it. */
  private readonly onlyTerm: Term | undefined;
  private hasPrinted = false;

  constructor(
    private readonly git: Session,
    private readonly flags: GrepFlags,
    private readonly query: Query,
  ) {
    this.paint = painter(git, "grep", flags);
    this.namesOnly = flags.quiet || flags.filesWithMatches || flags.filesWithoutMatch;
    this.limit = Math.min(flags.maxCount ?? Infinity, this.namesOnly ? 1 : Infinity);
    const [term, other] = flags.allMatch ? [] : query.flat();
    this.onlyTerm = term && !other ? { ...term, isNegated: term.isNegated !== flags.invertMatch } : undefined;
  }

  /** Counts the lines for which a term holds, and gives each to `line`. */
  private async scan(content: Buffer, term: Term, limit: number, line?: (line: Line) => void): Promise<number> {
    const { ctx } = this.git;
    if (!term.isNegated && !content.includes(term.required)) return 0;
    const scanner = new Scanner(
      ctx,
      { ...PLAIN_LINES, regex: term.regex, invert: term.isNegated, limit, numbers: line !== undefined },
      inputOf(ctx, content),
      line && { line },
    );
    await scanner.run();
    return scanner.count;
  }

  /** The lines for which a term holds, counted from 0. */
  private async linesOf(content: Buffer, term: Term, limit = Infinity): Promise<number[]> {
    const lines: number[] = [];
    await this.scan(content, term, limit, ({ number }) => void lines.push(number - 1));
    this.git.ctx.admit(lines.length * LINE_BYTES);
    return lines;
  }

  /** The lines that the whole query selects. */
  private async select(content: Buffer): Promise<number[]> {
    const { flags, query, onlyTerm, limit } = this;
    if (onlyTerm !== undefined) return this.linesOf(content, onlyTerm, limit);
    const hits = new Set<number>();
    for (const [first, ...others] of query) {
      let lines = await this.linesOf(content, first);
      for (const term of others) {
        const held = new Set(lines.length > 0 ? await this.linesOf(content, term) : []);
        lines = lines.filter((at) => held.has(at));
      }
      if (flags.allMatch && lines.length === 0) return [];
      for (const at of lines) hits.add(at);
    }
    const selected = flags.invertMatch
      ? [...splitLines(decode(content)).keys()].filter((at) => !hits.has(at))
      : [...hits].sort((a, b) => a - b);
    return selected.slice(0, limit);
  }

  private separator(sign: string): string {
    return this.flags.null ? "\0" : this.paint("cyan", sign);
  }

  private line(name: string, at: number, text: string, sign: ":" | "-" | "="): string {
    const { flags, paint } = this;
    const isHit = sign === ":";
    const needsSpans = isHit && (flags.onlyMatching || flags.column || paint !== PLAIN);
    const all = needsSpans
      ? this.query.flat().flatMap(({ regex, isNegated }) => (isNegated ? [] : findAll(regex, text)))
      : [];
    const spans = all
      .sort((a, b) => a.start - b.start || b.end - a.end)
      .filter((span, nth) => nth === 0 || span.start >= all[nth - 1].end);
    const lead = (start = 0): string => {
      const numbers = [flags.lineNumber && at + 1, flags.column && isHit && start + 1];
      const fields = [
        ...(flags.noFilename || flags.heading ? [] : [name]),
        ...numbers.flatMap((number) => (number ? paint("green", String(number)) : [])),
      ];
      return fields.map((field) => field + this.separator(sign)).join("");
    };
    if (flags.onlyMatching)
      return spans.map(({ start, end }) => `${lead(start)}${paint("bold red", text.slice(start, end))}\n`).join("");
    const marked = spans.map(
      ({ start, end }, nth) => text.slice(spans[nth - 1]?.end ?? 0, start) + paint("bold red", text.slice(start, end)),
    );
    return `${lead(spans[0]?.start)}${marked.join("")}${text.slice(spans.at(-1)?.end ?? 0)}\n`;
  }

  private async printLines(name: string, lines: string[], hits: number[], driver: DiffDriver): Promise<void> {
    const { git, flags } = this;
    const [before, after] = [flags.beforeContext ?? flags.context, flags.afterContext ?? flags.context];
    const divider = before + after > 0 || flags.functionContext ? `${this.paint("cyan", "--")}\n` : "";
    git.print((this.hasPrinted ? (flags.break ? "\n" : divider) : "") + (flags.heading ? `${name}\n` : ""));
    this.hasPrinted = true;
    const { startsFunction } = driver;
    const isHit = new Set(hits);
    let next = 0;
    const marksFunctions = flags.showFunction || flags.functionContext;
    for (const hit of hits) {
      const [top, bottom] =
        flags.functionContext && hit >= next ? functionSpan(lines, hit, hit, driver) : [hit, hit + 1];
      const start = Math.max(next, Math.min(top, hit - before));
      const title =
        flags.showFunction && !startsFunction(lines[start])
          ? next + lines.slice(next, start).findLastIndex(startsFunction)
          : -1;
      if (next > 0 && start > next) git.print(divider);
      if (title >= next) git.print(this.line(name, title, lines[title], "="));
      for (next = start; next < Math.max(bottom, hit + after + 1) && next < lines.length; next++) {
        const isTitle = marksFunctions && next < hit && startsFunction(lines[next]);
        git.print(this.line(name, next, lines[next], isHit.has(next) ? ":" : isTitle ? "=" : "-"));
        await git.pace();
      }
    }
  }

  /** Tells whether the file counts as found. */
  async file(label: () => string, content: Buffer, driver: DiffDriver): Promise<boolean> {
    const { git, flags } = this;
    const isOpaque = !flags.text && driver.isBinary(content);
    if (isOpaque && flags.skipBinary) return false;
    git.ctx.admit(content.length * 4);
    const { onlyTerm } = this;
    const needsNoLines = onlyTerm !== undefined && (this.namesOnly || flags.count || isOpaque);
    const hits = needsNoLines ? [] : await this.select(content);
    const count = needsNoLines ? await this.scan(content, onlyTerm, this.limit) : hits.length;
    if (count > 0 === flags.filesWithoutMatch) return false;
    const name = this.paint("magenta", label());
    if (flags.quiet) return true;
    if (flags.filesWithMatches || flags.filesWithoutMatch) git.print(name + (flags.null ? "\0" : "\n"));
    else if (flags.count) git.print(`${flags.noFilename ? "" : name + this.separator(":")}${count}\n`);
    else if (isOpaque) git.print(`Binary file ${name} matches\n`);
    else await this.printLines(name, splitLines(decode(content)), hits, driver);
    return true;
  }
}

async function buildQuery(
  git: Session,
  flags: GrepFlags,
  given: readonly { key: string; value: unknown }[],
): Promise<Query> {
  const query: Query = [];
  let [joins, isNegated] = [false, false];
  for (const { key, value } of given) {
    joins ||= key === "and";
    isNegated = isNegated !== (key === "not");
    const text =
      key === "file"
        ? (await git.readOperand(String(value), "cannot open")).trimEnd()
        : key === "patterns"
          ? String(value)
          : undefined;
    if (text === undefined) continue;
    const regex = compileRegex(text, {
      dialect: dialectOf(flags),
      ignoreCase: flags.ignoreCase,
      patternList: true,
      withinLines: true,
      whole: flags.wordRegexp ? "word" : undefined,
    });
    if (!joins || query.length === 0) query.push([]);
    query.at(-1)?.push({ regex, required: encode(regex.required), isNegated });
    joins = isNegated = false;
  }
  return query;
}

async function filesOf(
  repo: Repository,
  flags: GrepFlags,
  spec: Pathspec,
  revision: Revision | undefined,
): Promise<Snapshot> {
  if (revision !== undefined) return readSnapshot(repo, revision.oid, spec);
  if (flags.cached) return repo.index.snapshot();
  const others =
    flags.untracked || flags.noIndex
      ? (await scanOthers(repo, { spec, ignores: new Ignores(repo, [], !flags.noIndex) })).untracked
      : [];
  const paths = [...repo.index.paths(), ...others];
  return new Map(paths.map((path): [string, Version] => [path, { mode: REGULAR, oid: "", file: repo.workFile(path) }]));
}

export const grep = defineSubcommand({
  name: "grep",
  summary: "Search tracked files",
  usage: "PATTERN [REVISION]... [--] [PATH]...",
  options,
  bareNumber: "context",
  lastWins: [DIALECTS],
  async run(git, { flags: asked, given, operands, paths }) {
    const fallsBack = git.findRepository() === undefined && git.config.flag("grep.fallbackToNoIndex") === true;
    const flags = { ...asked, noIndex: asked.noIndex || fallsBack };
    const repo = flags.noIndex ? repositoryOrCwd(git) : git.repo;
    const isImplicit = flags.patterns.length + flags.file.length === 0;
    const implicit = isImplicit
      ? [{ key: "patterns", value: operands.shift() ?? paths?.shift() ?? fatal("no pattern given") }]
      : [];
    const search = new Search(git, flags, await buildQuery(git, flags, [...given, ...implicit]));
    const split = await splitOperands(repo, { operands, paths });
    const spec = Pathspec.parseWithinCwd(repo, split.paths);
    const depthOf = (path: string): number =>
      Math.min(
        ...[repo.prefix, ...spec.items.map(({ stem }) => stem)].map((base) =>
          path.startsWith(base) ? path.slice(base.length + 1).split("/").length - 1 : Infinity,
        ),
      );
    const direct = new Set<string>();
    let isFound = false;
    for (const revision of split.groups.length > 0 ? split.groups.flat() : [undefined]) {
      const files = await filesOf(repo, flags, spec, revision);
      for (const path of sortedPaths(files)) {
        const { mode, oid, file } = files.get(path) as Version;
        if (
          !isSameKind(mode, REGULAR) ||
          !spec.matches(path) ||
          (flags.maxDepth !== undefined && flags.maxDepth >= 0 && depthOf(path) > flags.maxDepth)
        )
          continue;
        const driver = await DiffDriver.of(git, path);
        if (file !== undefined && !statWorkFile(repo, path, direct)?.isFile()) continue;
        const content = await (file === undefined ? repo.objects.blob(oid) : git.fs.readFile(file));
        const label = (): string => {
          const name = flags.fullName ? path : relativePath(repo.prefix, path);
          return (revision === undefined ? "" : `${revision.name}:`) + (flags.null ? name : quotePath(git, name));
        };
        if (await search.file(label, content, driver)) isFound = true;
        await git.pace(20);
      }
    }
    return isFound ? 0 : 1;
  },
});
