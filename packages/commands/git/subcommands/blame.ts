import { lineKey } from "../../../kit/diff.js";
import { displayWidth } from "../../../kit/formats.js";
import { count, type Flags, path as fileName, named, resolveLexically } from "../../../kit/index.js";
import { treeChanges } from "../diff/changes.js";
import { DiffDriver } from "../diff/drivers.js";
import { type Edit, lineEdits, linesOf } from "../diff/lines.js";
import { findRenames } from "../diff/renames.js";
import { fatal } from "../errors.js";
import { DateQueue, hiddenFrom } from "../history/ancestry.js";
import { formatDate, now } from "../history/dates.js";
import { parseLineRange } from "../history/line-log.js";
import { mapIdentity } from "../history/mailmap.js";
import { guessOrigins } from "../history/resemblance.js";
import { parseRevision, resolveCommit } from "../history/revisions.js";
import { type Commit, isObjectId, NULL_ID, type Person, TREE, type Version, zoneText } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { findEntry } from "../store/tree-format.js";
import { defineSubcommand, usageError } from "../subcommand.js";
import { treePath } from "../tree/pathspec.js";
import { contentOf, workVersion } from "../tree/work-tree.js";

const options = {
  ranges: {
    short: "L",
    long: false,
    value: named("START,END"),
    many: true,
    help: "only these lines: numbers, +COUNT, /REGEX/ or :FUNCTION",
  },
  suppress: { short: "s", long: false, help: "leave out authors and dates" },
  showEmail: { short: "e", help: "show addresses instead of names" },
  showName: { short: "f", help: "show each line's file name" },
  showNumber: { short: "n", help: "show each line's first number" },
  longIds: { short: "l", long: false, help: "show whole ids" },
  abbrev: { value: count, help: "shorten ids to NUM digits" },
  rawTime: { short: "t", long: false, help: "show dates in seconds" },
  date: { value: named("FORMAT"), help: "how to show dates" },
  root: { help: "put no ^ before the first commit" },
  blankBoundary: { short: "b", long: false, help: "show no id for the first commit" },
  ignoreRev: { value: named("COMMIT"), many: true, help: "look through this commit, as if it changed nothing" },
  ignoreRevsFile: { value: fileName, many: true, help: "--ignore-rev for each id in FILE" },
  ignoreSpace: { short: "w", long: false, help: "ignore whitespace" },
  porcelain: { short: "p", help: "a format for scripts" },
  linePorcelain: { help: "--porcelain, with the details repeated for each line" },
} as const;

type BlameFlags = Flags<typeof options>;

/** "?" for a line that was traced through an ignored commit, and "*" for one that could not be. */
type Mark = "?" | "*";

/** A line of the final file, with its number in the version that is now suspected of it. */
interface Trace {
  line: number;
  readonly final: number;
  mark: Mark | undefined;
}

/** A file in one commit, with the lines that may have come from there. */
interface Suspect {
  readonly commit: Commit;
  readonly path: string;
  readonly version: Version;
  /** The ids of the trees on the way to it, the outermost first. */
  readonly trees: readonly string[];
  /** Its text, from when a child is compared with it until it has been compared with its parents. */
  text?: string[];
  lines: Trace[];
  previous?: Suspect;
  isBoundary?: boolean;
}

interface Verdict {
  readonly suspect: Suspect;
  readonly line: number;
  readonly mark?: Mark;
}

/** The search ends at the first tree that it shares with `known`, which has the same path. */
async function fileIn(repo: Repository, commit: Commit, path: string, known?: Suspect): Promise<Suspect | undefined> {
  const trees: string[] = [];
  let version: Version | undefined = { mode: TREE, oid: commit.tree };
  for (const name of path.split("/").filter(Boolean)) {
    if (version?.mode !== TREE) return undefined;
    if (version.oid === known?.trees[trees.length])
      return { commit, path, version: known.version, trees: trees.concat(known.trees.slice(trees.length)), lines: [] };
    trees.push(version.oid);
    version = findEntry(await repo.objects.treeContent(version.oid), name);
  }
  return version === undefined || version.mode === TREE ? undefined : { commit, path, version, trees, lines: [] };
}

async function earlierFile(repo: Repository, suspect: Suspect, parentId: string): Promise<Suspect | undefined> {
  const { commit, path } = suspect;
  const parent = await repo.objects.commit(parentId);
  const same = await fileIn(repo, parent, path, suspect);
  if (same !== undefined || commit.oid === NULL_ID) return same;
  const changes = await findRenames(repo.git, await treeChanges(repo, parent.tree, commit.tree));
  const rename = changes.find((change) => change.path === path && change.status === "R");
  return rename && fileIn(repo, parent, rename.oldPath);
}

async function linesAt(repo: Repository, { path, version }: Suspect): Promise<string[]> {
  const content = await contentOf(repo, version);
  return linesOf(repo.git, (await (await DiffDriver.of(repo.git, path)).convert(content)) ?? content);
}

/** Hands all lines over to a parent that has the same content. */
function passAll(suspect: Suspect, earlier: Suspect): void {
  earlier.lines = earlier.lines.length === 0 ? suspect.lines : earlier.lines.concat(suspect.lines);
  suspect.lines = [];
  if (earlier.path === suspect.path) earlier.text = suspect.text;
}

/** Hands the lines that a parent already had over to it; with `guesses`, those that resemble one of its lines. */
async function passOn(
  repo: Repository,
  suspect: Suspect,
  earlier: Suspect,
  flags: BlameFlags,
  guesses = false,
): Promise<void> {
  const before = earlier.text ?? (await linesAt(repo, earlier));
  const after = suspect.text ?? (await linesAt(repo, suspect));
  earlier.text = before;
  const key = flags.ignoreSpace ? lineKey("all") : undefined;
  const edits = await lineEdits(repo.git, before, after, {
    key,
    indentHeuristic: repo.config.flag("diff.indentHeuristic"),
  });
  const lines = suspect.lines.splice(0).sort((a, b) => a.line - b.line);
  const origins = guesses
    ? await guessOrigins(
        repo.git,
        before,
        after,
        edits,
        lines.map(({ line }) => line),
      )
    : undefined;
  divide(lines, edits, origins, suspect, earlier);
}

/** Gives each line to the suspect if an edit made it and it has no guessed origin, and otherwise to the earlier one. */
function divide(
  lines: readonly Trace[],
  edits: readonly Edit[],
  origins: ReadonlyMap<number, number> | undefined,
  suspect: Suspect,
  earlier: Suspect,
): void {
  let next = 0;
  for (const trace of lines) {
    const { line } = trace;
    while (next < edits.length && edits[next].newEnd <= line) next++;
    const origin = origins?.get(line);
    const stays = origin === undefined && next < edits.length && edits[next].newStart <= line;
    if (origin !== undefined || (stays && origins !== undefined)) trace.mark = stays ? "*" : "?";
    if (!stays) trace.line = origin ?? (next === 0 ? line : line + edits[next - 1].oldEnd - edits[next - 1].newEnd);
    (stays ? suspect : earlier).lines.push(trace);
  }
}

/** An empty file name drops the files before it. */
async function ignoredCommits(repo: Repository, flags: BlameFlags): Promise<Set<string>> {
  const { git } = repo;
  const files = [...repo.config.all("blame.ignoreRevsFile"), ...flags.ignoreRevsFile];
  const ids = new Set<string>();
  for (const file of files.slice(files.lastIndexOf("") + 1)) {
    const text = git.readText(resolveLexically(repo.root ?? git.cwd, git.expandHome(file)));
    for (const line of (text ?? fatal(`could not open object name list: ${file}`)).split("\n")) {
      const id = line.split("#")[0].trim();
      if (id !== "") ids.add(isObjectId(id) ? id : fatal(`invalid object name: ${id}`));
    }
  }
  for (const name of flags.ignoreRev)
    ids.add((await resolveCommit(repo, name, `cannot find revision ${name} to ignore`)).oid);
  return ids;
}

async function assignBlame(
  repo: Repository,
  start: Suspect,
  excluded: string[],
  flags: BlameFlags,
): Promise<Verdict[]> {
  const tips = start.commit.oid === NULL_ID ? start.commit.parents : [start.commit.oid];
  const hidden = await hiddenFrom(repo, tips, excluded);
  const ignored = await ignoredCommits(repo, flags);
  const suspects = new Map([[start.commit.oid, [start]]]);
  const queue = new DateQueue();
  const verdicts: Verdict[] = [];
  const sourcesOf = async (suspect: Suspect): Promise<Suspect[]> => {
    const sources: Suspect[] = [];
    for (const parent of hidden.has(suspect.commit.oid) ? [] : suspect.commit.parents) {
      const found = await earlierFile(repo, suspect, parent);
      if (found === undefined) continue;
      const files = suspects.get(parent) ?? [];
      const known = files.find(({ path }) => path === found.path);
      if (known === undefined) suspects.set(parent, [...files, found]);
      sources.push(known ?? found);
    }
    return sources;
  };
  // Only a commit that was handed lines is visited: again, if wrong dates bring it more of them later.
  for (let commit: Commit | undefined = start.commit; commit !== undefined; commit = queue.pop()) {
    const { oid, parents } = commit;
    for (const suspect of suspects.get(oid) ?? []) {
      if (suspect.lines.length === 0) continue;
      const sources = await sourcesOf(suspect);
      const idle = sources.filter(({ lines }) => lines.length === 0);
      const twin = sources.find(({ version }) => version.oid === suspect.version.oid);
      if (twin !== undefined) passAll(suspect, twin);
      else for (const source of sources) await passOn(repo, suspect, source, flags);
      for (const source of ignored.has(oid) ? sources : [])
        if (suspect.lines.length > 0) await passOn(repo, suspect, source, flags, true);
      for (const source of idle) if (source.lines.length > 0) queue.push(source.commit);
      for (const source of sources) if (source.lines.length === 0) source.text = undefined;
      suspect.text = undefined;
      suspect.previous = sources[0];
      suspect.isBoundary = hidden.has(oid) || (parents.length === 0 && !flags.root);
      for (const { line, final, mark } of suspect.lines.splice(0)) verdicts[final] = { suspect, line, mark };
    }
  }
  return verdicts;
}

function linesIn(ranges: readonly string[], lines: string[], path: string, driver: DiffDriver): number[] {
  const spans = ranges.map((text) => parseLineRange(text, lines, path, driver));
  return [...lines.keys()].filter(
    (line) => spans.length === 0 || spans.some(([start, end]) => line >= start && line < end),
  );
}

function details(repo: Repository, { commit, path, previous, isBoundary }: Suspect): string {
  const person = (role: string, given: Person): string => {
    const { name, email, time, offset } = mapIdentity(repo, given);
    return `${role} ${name}\n${role}-mail <${email}>\n${role}-time ${time}\n${role}-tz ${zoneText(offset)}\n`;
  };
  const earlier = previous === undefined ? "" : `previous ${previous.commit.oid} ${previous.path}\n`;
  return `${person("author", commit.author)}${person("committer", commit.committer)}summary ${commit.message.split("\n")[0]}\n${isBoundary ? "boundary\n" : ""}${earlier}filename ${path}\n`;
}

/** Gives what stands before each line's text. */
function porcelainLead(repo: Repository, verdicts: Verdict[], repeats: boolean): (final: number) => string {
  const described = new Set<Suspect>();
  const continues = (final: number): boolean =>
    verdicts[final] !== undefined &&
    verdicts[final - 1]?.suspect === verdicts[final].suspect &&
    verdicts[final - 1].line + 1 === verdicts[final].line;
  return (final) => {
    const { suspect, line } = verdicts[final];
    let end = final + 1;
    while (!continues(final) && continues(end)) end++;
    const about = repeats || !described.has(suspect) ? details(repo, suspect) : "";
    described.add(suspect);
    return `${suspect.commit.oid} ${line + 1} ${final + 1}${continues(final) ? "" : ` ${end - final}`}\n${about}\t`;
  };
}

function plainLead(repo: Repository, verdicts: Verdict[], path: string, flags: BlameFlags): (final: number) => string {
  const suspects = [...new Set(verdicts.filter(Boolean).map(({ suspect }) => suspect))];
  const widest = (text: (suspect: Suspect) => string): number =>
    suspects.reduce((most, suspect) => Math.max(most, displayWidth(text(suspect))), 0);
  const who = ({ commit }: Suspect): string =>
    flags.showEmail ? `<${mapIdentity(repo, commit.author).email}>` : mapIdentity(repo, commit.author).name;
  const idWidth = flags.longIds
    ? 40
    : Math.min(40, widest(({ commit }) => repo.abbreviate(commit.oid, flags.abbrev)) + 1);
  const [nameWidth, pathWidth] = [widest(who), widest((suspect) => suspect.path)];
  const showsPath = flags.showName || suspects.some((suspect) => suspect.path !== path);
  const lineWidth = String(verdicts.reduce((most, { line }) => Math.max(most, line + 1), 0)).length;
  return (final) => {
    const { suspect, line, mark = "" } = verdicts[final];
    const isMarked = repo.config.flag(mark === "?" ? "blame.markIgnoredLines" : "blame.markUnblamableLines");
    const id = (suspect.isBoundary ? "^" : "") + (isMarked ? mark : "") + suspect.commit.oid;
    const date = formatDate(repo.git, suspect.commit.author, flags.rawTime ? "raw" : (flags.date ?? "iso"));
    const fields = [
      suspect.isBoundary && flags.blankBoundary ? " ".repeat(idWidth) : id.slice(0, idWidth),
      showsPath && suspect.path.padEnd(pathWidth),
      flags.showNumber && String(line + 1).padStart(lineWidth),
      !flags.suppress && `(${who(suspect)}${" ".repeat(nameWidth - displayWidth(who(suspect)))} ${date}`,
      `${String(final + 1).padStart(String(verdicts.length).length)}) `,
    ];
    return fields.filter(Boolean).join(" ");
  };
}

async function localSuspect(repo: Repository, head: Commit, path: string): Promise<Suspect> {
  if (!repo.index.has(path) && (await fileIn(repo, head, path)) === undefined) fatal(`no such path '${path}' in HEAD`);
  const version = (await workVersion(repo, path)) ?? fatal(`Cannot lstat '${path}': No such file or directory`);
  const nobody = { name: "Not Committed Yet", email: "not.committed.yet", ...now(repo.git) };
  const commit = {
    ...head,
    oid: NULL_ID,
    parents: [head.oid],
    author: nobody,
    committer: nobody,
    message: `Version of ${path} from ${path}`,
  };
  return { commit, path, version, trees: [], lines: [] };
}

export const blame = defineSubcommand({
  name: "blame",
  summary: "Show which commit last changed each line",
  usage: "[REVISION] [--] FILE",
  options,
  async run(git, { flags, words }) {
    const { repo } = git;
    const isFileFirst =
      words.length === 2 && !git.fs.existsSync(git.path(words[1])) && git.fs.existsSync(git.path(words[0]));
    const [file = usageError("blame [<options>] [<rev>] [--] <file>"), range] = isFileFirst
      ? words
      : words.toReversed();
    const path = treePath(repo, file);
    const revisions =
      range === undefined ? [] : ((await parseRevision(repo, range)) ?? fatal(`bad revision '${range}'`));
    const tip = revisions.find(({ isExcluded }) => !isExcluded);
    const commit = await resolveCommit(repo, tip?.oid ?? "HEAD", "no such ref: HEAD");
    const start =
      tip === undefined && repo.root
        ? await localSuspect(repo, commit, path)
        : ((await fileIn(repo, commit, path)) ?? fatal(`no such path ${path} in ${tip?.name}`));
    const lines = await linesAt(repo, start);
    const wanted = linesIn(flags.ranges, lines, path, await DiffDriver.of(git, path));
    start.lines = wanted.map((line) => ({ line, final: line, mark: undefined }));
    const excluded: string[] = [];
    for (const { oid, isExcluded } of revisions) if (isExcluded) excluded.push((await resolveCommit(repo, oid)).oid);
    const verdicts = await assignBlame(repo, start, excluded, flags);
    const lead =
      flags.porcelain || flags.linePorcelain
        ? porcelainLead(repo, verdicts, flags.linePorcelain)
        : plainLead(repo, verdicts, path, flags);
    for (const final of wanted) {
      git.print(lead(final) + lines[final] + (lines[final].endsWith("\n") ? "" : "\n"));
      await git.pace(4);
    }
  },
});
