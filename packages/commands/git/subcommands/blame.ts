import { count, type Flags, named } from "../../../system/index.js";
import { lineKey } from "../../../text/diff/index.js";
import { displayWidth } from "../../../text/index.js";
import { treeChanges } from "../diff/changes.js";
import { lineEdits, linesOf } from "../diff/lines.js";
import { findRenames } from "../diff/renames.js";
import { fatal } from "../errors.js";
import { reachable } from "../history/ancestry.js";
import { formatDate, now } from "../history/dates.js";
import { parseLineRange } from "../history/line-log.js";
import { mapIdentity } from "../history/mailmap.js";
import { parseRevision, resolveCommit } from "../history/revisions.js";
import { listCommits } from "../history/walk.js";
import { type Commit, NULL_ID, type Person, TREE, type Version, zoneText } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { defineSubcommand, usageError } from "../subcommand.js";
import { treePath } from "../tree/pathspec.js";
import { entryAt } from "../tree/snapshot.js";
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
  ignoreSpace: { short: "w", long: false, help: "ignore whitespace" },
  porcelain: { short: "p", help: "a format for scripts" },
  linePorcelain: { help: "--porcelain, with the details repeated for each line" },
} as const;

type BlameFlags = Flags<typeof options>;

/** A file in one commit, with the lines that may have come from there: their final numbers by their numbers here. */
interface Suspect {
  readonly commit: Commit;
  readonly path: string;
  readonly version: Version;
  lines: [line: number, final: number][];
  previous?: Suspect;
  isBoundary?: boolean;
}

interface Verdict {
  readonly suspect: Suspect;
  readonly line: number;
}

async function fileIn(repo: Repository, commit: Commit, path: string): Promise<Suspect | undefined> {
  const version = await entryAt(repo, commit.tree, path);
  return version === undefined || version.mode === TREE ? undefined : { commit, path, version, lines: [] };
}

async function earlierFile(
  repo: Repository,
  { commit, path }: Suspect,
  parentId: string,
): Promise<Suspect | undefined> {
  const parent = await repo.objects.commit(parentId);
  const same = await fileIn(repo, parent, path);
  if (same !== undefined || commit.oid === NULL_ID) return same;
  const changes = await findRenames(repo.git, await treeChanges(repo, parent.tree, commit.tree));
  const rename = changes.find((change) => change.path === path && change.status === "R");
  return rename && fileIn(repo, parent, rename.oldPath);
}

/** Hands the lines that a parent already had over to it. */
async function passOn(repo: Repository, suspect: Suspect, earlier: Suspect, flags: BlameFlags): Promise<void> {
  const read = async ({ version }: Suspect): Promise<string[]> => linesOf(repo.git, await contentOf(repo, version));
  const key = flags.ignoreSpace ? lineKey("all") : undefined;
  const edits =
    earlier.version.oid === suspect.version.oid
      ? []
      : await lineEdits(repo.git, await read(earlier), await read(suspect), { key });
  let next = 0;
  suspect.lines = suspect.lines
    .sort(([a], [b]) => a - b)
    .filter(([line, final]) => {
      while (next < edits.length && edits[next].newEnd <= line) next++;
      if (next < edits.length && edits[next].newStart <= line) return true;
      earlier.lines.push([next === 0 ? line : line + edits[next - 1].oldEnd - edits[next - 1].newEnd, final]);
      return false;
    });
}

async function assignBlame(
  repo: Repository,
  start: Suspect,
  excluded: string[],
  flags: BlameFlags,
): Promise<Verdict[]> {
  const isLocal = start.commit.oid === NULL_ID;
  const history = await listCommits(repo, isLocal ? start.commit.parents : [start.commit.oid], { order: "date" });
  const hidden = await reachable(repo, excluded);
  const pending = new Map([[start.commit.oid, new Map([[start.path, start]])]]);
  const verdicts: Verdict[] = [];
  for (const { oid, parents } of isLocal ? [start.commit, ...history] : history) {
    for (const suspect of pending.get(oid)?.values() ?? []) {
      const sources: Suspect[] = [];
      for (const parent of hidden.has(oid) || suspect.lines.length === 0 ? [] : parents) {
        const found = await earlierFile(repo, suspect, parent);
        if (found === undefined) continue;
        const files = pending.get(parent) ?? new Map<string, Suspect>();
        pending.set(parent, files.set(found.path, files.get(found.path) ?? found));
        sources.push(files.get(found.path) ?? found);
      }
      const twin = sources.find(({ version }) => version.oid === suspect.version.oid);
      for (const source of twin === undefined ? sources : [twin]) await passOn(repo, suspect, source, flags);
      suspect.previous = sources[0];
      suspect.isBoundary = hidden.has(oid) || (parents.length === 0 && !flags.root);
      for (const [line, final] of suspect.lines) verdicts[final] = { suspect, line };
    }
  }
  return verdicts;
}

function linesIn(ranges: readonly string[], lines: string[], path: string): number[] {
  const spans = ranges.map((text) => parseLineRange(text, lines, path));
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
    const { suspect, line } = verdicts[final];
    const date = formatDate(repo.git, suspect.commit.author, flags.rawTime ? "raw" : (flags.date ?? "iso"));
    const fields = [
      ((suspect.isBoundary ? "^" : "") + suspect.commit.oid).slice(0, idWidth),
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
  return { commit, path, version, lines: [] };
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
    const lines = await linesOf(git, await contentOf(repo, start.version));
    const wanted = linesIn(flags.ranges, lines, path);
    start.lines = wanted.map((line) => [line, line]);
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
