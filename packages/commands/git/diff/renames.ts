import { baseName, costOfVisiting } from "../../../kit/index.js";
import type { Session } from "../session.js";
import { isSameKind, REGULAR, type Version } from "../store/formats.js";
import { isBinary } from "../tree/attributes.js";
import { type Change, loadContent } from "./changes.js";

export const DEFAULT_SIMILARITY = 0.5;
const LONGEST_PIECE = 64;
const PIECE_BYTES = 32;
/** By default, beyond this many files on each side, only exact renames are looked for. */
const RENAME_LIMITS = { diff: 1000, status: 1000, merge: 7000 };

interface Fingerprint {
  readonly size: number;
  /** How many bytes there are of each distinct piece, by its hash. */
  readonly pieces: Map<number, number>;
}

interface Pairing {
  readonly source: Change;
  readonly target: Change;
  readonly similarity: number;
}

/** Pieces are lines, cut at 64 bytes. As in git, an unfinished last piece does not count, nor the CR of a CRLF. */
async function fingerprint(git: Session, version: Version | undefined): Promise<Fingerprint> {
  const content = await loadContent(git, version);
  const isText = !isBinary(content);
  const pieces = new Map<number, number>();
  let [hash, length] = [0, 0];
  for (let at = 0; at < content.length; at++) {
    const byte = content[at];
    if ((at & 0xffff) === 0xffff) await git.pace(256);
    if (isText && byte === 0x0d && content[at + 1] === 0x0a) continue;
    hash = (Math.imul(hash, 0x01000193) + byte) & 0x3fffffff;
    if (++length < LONGEST_PIECE && byte !== 0x0a) continue;
    pieces.set(hash, (pieces.get(hash) ?? 0) + length);
    hash = length = 0;
  }
  git.ctx.hold(pieces.size * PIECE_BYTES);
  return { size: content.length, pieces };
}

function sharedBytes(old: Fingerprint, current: Fingerprint): number {
  let shared = 0;
  for (const [piece, bytes] of current.pieces) shared += Math.min(bytes, old.pieces.get(piece) ?? 0);
  return shared;
}

/** How many bytes a change removes and adds, not counting those that it only moves. */
export async function changedBytes(git: Session, { before, after }: Change): Promise<number> {
  const [old, current] = [await fingerprint(git, before), await fingerprint(git, after)];
  git.ctx.release((old.pieces.size + current.pieces.size) * PIECE_BYTES);
  return (
    old.size + (before === undefined ? current.size : sharedBytes(current, current)) - 2 * sharedBytes(old, current)
  );
}

function similarityOf(old: Fingerprint, current: Fingerprint, least: number): number {
  const largest = Math.max(old.size, current.size);
  if (current.size === 0 || Math.min(old.size, current.size) < largest * least) return 0;
  return sharedBytes(old, current) / largest;
}

function sharesName({ source, target }: Pairing): number {
  return Number(baseName(source.path) === baseName(target.path));
}

async function similarPairs(
  git: Session,
  sources: Change[],
  targets: Change[],
  least: number,
  limit: number,
): Promise<Pairing[]> {
  if (sources.length === 0 || targets.length === 0) return [];
  if (limit > 0 && sources.length * targets.length > limit ** 2) {
    git.warn("warning: exhaustive rename detection was skipped due to too many files.");
    return [];
  }
  const prints: Fingerprint[] = [];
  for (const source of sources) prints.push(await fingerprint(git, source.before));
  const pairs: Pairing[] = [];
  for (const target of targets) {
    const current = await fingerprint(git, target.after);
    for (const [at, source] of sources.entries()) {
      await git.pace(1 + costOfVisiting(current.pieces.size));
      const similarity = similarityOf(prints[at], current, least);
      if (similarity >= least && similarity > 0) pairs.push({ source, target, similarity });
    }
  }
  return pairs.sort((a, b) => b.similarity - a.similarity || sharesName(b) - sharesName(a));
}

/** Pairs added files with deleted ones that are similar enough, and for `copies` with modified ones too. */
export async function findRenames(
  git: Session,
  changes: Change[],
  least = DEFAULT_SIMILARITY,
  copies = false,
  purpose: keyof typeof RENAME_LIMITS = "diff",
): Promise<Change[]> {
  const sources = changes.filter(({ status }) => status === "D" || (copies && status === "M"));
  const targets = changes.filter(({ status }) => status === "A");
  if (sources.length === 0 || targets.length === 0) return changes;
  const chosen = new Map<Change, Pairing>();
  const uses = new Map<Change, number>();
  const choose = (pairs: Pairing[]): void => {
    for (const pair of pairs) {
      if (chosen.has(pair.target) || (uses.has(pair.source) && !copies)) continue;
      chosen.set(pair.target, pair);
      uses.set(pair.source, (uses.get(pair.source) ?? 0) + 1);
    }
  };
  const byId = new Map<string | undefined, Change[]>();
  for (const source of sources) if (!byId.get(source.before?.oid)?.push(source)) byId.set(source.before?.oid, [source]);
  for (const target of targets) {
    const twins = (byId.get(target.after?.oid) ?? []).filter(({ before }) =>
      isSameKind(before?.mode ?? 0, target.after?.mode ?? 0),
    );
    choose(twins.map((source) => ({ source, target, similarity: 1 })).sort((a, b) => sharesName(b) - sharesName(a)));
    await git.pace(1 + twins.length);
  }
  const isFile = (version: Version | undefined): boolean => isSameKind(version?.mode ?? 0, REGULAR);
  const restOfSources = sources.filter((source) => isFile(source.before) && (copies || !uses.has(source)));
  choose(
    await similarPairs(
      git,
      restOfSources,
      targets.filter((target) => isFile(target.after) && !chosen.has(target)),
      least,
      git.config.number(`${purpose}.renameLimit`) ?? git.config.number("diff.renameLimit") ?? RENAME_LIMITS[purpose],
    ),
  );
  return changes.flatMap((change): Change[] => {
    const { source, similarity = 0 } = chosen.get(change) ?? {};
    if (source === undefined) return change.status === "D" && uses.has(change) ? [] : [change];
    uses.set(source, (uses.get(source) ?? 0) - 1);
    const status = source.status === "D" && uses.get(source) === 0 ? "R" : "C";
    return [
      { ...change, status, oldPath: source.path, before: source.before, score: Math.floor(similarity * 100 + 1e-9) },
    ];
  });
}
