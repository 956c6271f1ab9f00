// Which old line each changed line was, for blame to look through a commit that it is told to ignore.
import { costOfVisiting } from "../../../kit/index.js";
import type { Edit } from "../diff/lines.js";
import type { Session } from "../session.js";

/** How often each pair of neighbouring characters occurs, without regard to case or to the kind of white space. */
type Pairs = Map<string, number>;

/** How far from its own place in a change a line is looked for. */
const REACH = 10;
/** How many pairs a line must share with one elsewhere in the file. */
const LEAST_SHARED = 10;
const PAIR_BYTES = 48;

function pairsOf(line: string): Pairs {
  const text = ` ${line.toLowerCase().replace(/\s+/g, " ").trim()} `;
  const pairs: Pairs = new Map();
  for (let at = 0; text.length > 2 && at + 2 <= text.length; at++) {
    const pair = text.slice(at, at + 2);
    pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
  }
  return pairs;
}

function shared(left: Pairs, right: Pairs): number {
  let sum = 0;
  for (const [pair, count] of right) sum += Math.min(count, left.get(pair) ?? 0);
  return sum;
}

/** Settles the line whose best match stands out most, and then those above and below it, so that their order is kept. */
async function matchWithin(
  git: Session,
  old: Pairs[],
  now: Pairs[],
  edit: Edit,
  origins: Map<number, number>,
): Promise<void> {
  const scale = (edit.oldEnd - edit.oldStart) / (edit.newEnd - edit.newStart);
  const guesses = new Map<number, { origin: number; certainty: number }>();
  const guess = (line: number, { oldStart, oldEnd }: Edit): { origin: number; certainty: number } => {
    const place = edit.oldStart + Math.floor((line - edit.newStart + 0.5) * scale);
    let [origin, best, second] = [oldStart, 0, 0];
    for (let at = Math.max(oldStart, place - REACH); at < Math.min(oldEnd, place + REACH + 1); at++) {
      const score = shared(old[at], now[line]) * (1000 - Math.abs(at - place));
      if (score > best) [origin, best, second] = [at, score, best];
      else second = Math.max(second, score);
    }
    return { origin, certainty: 2 * best - second };
  };
  const pending = [edit];
  for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
    let surest = { line: -1, origin: 0, certainty: 0 };
    for (let line = part.newStart; line < part.newEnd; line++) {
      const known = guesses.get(line);
      const isValid = known !== undefined && known.origin >= part.oldStart && known.origin < part.oldEnd;
      const found = isValid ? known : guess(line, part);
      guesses.set(line, found);
      if (found.certainty > surest.certainty) surest = { line, ...found };
      if (!isValid) await git.pace(REACH);
    }
    await git.pace(1 + costOfVisiting(part.newEnd - part.newStart));
    const { line, origin } = surest;
    if (line < 0) continue;
    origins.set(line, origin);
    // An old line may have been split, so what is left of it can match again.
    for (const [pair, count] of now[line]) old[origin].set(pair, Math.max(0, (old[origin].get(pair) ?? 0) - count));
    const near = Math.ceil((2 * REACH + 1) / scale);
    for (let at = line - near; at <= line + near; at++) guesses.delete(at);
    pending.push({ ...part, oldStart: origin, newStart: line + 1 }, { ...part, oldEnd: origin + 1, newEnd: line });
  }
}

/** The old line for each of the `wanted` new lines, all changed ones, that resembles any. */
export async function guessOrigins(
  git: Session,
  before: string[],
  after: string[],
  edits: Edit[],
  wanted: number[],
): Promise<Map<number, number>> {
  const [old, now]: Pairs[][] = [[], []];
  let bytes = 0;
  for (const [lines, pairs] of [
    [before, old],
    [after, now],
  ] as const) {
    for (const line of lines) {
      bytes += PAIR_BYTES * (pairs[pairs.push(pairsOf(line)) - 1].size + 1);
      git.ctx.admit(bytes);
      await git.pace(1 + costOfVisiting(line.length));
    }
  }
  const origins = new Map<number, number>();
  for (const edit of edits) if (edit.oldEnd > edit.oldStart) await matchWithin(git, old, now, edit, origins);
  for (const line of wanted.filter((number) => !origins.has(number))) {
    let [best, distance] = [LEAST_SHARED, Infinity];
    for (const [at, pairs] of old.entries()) {
      const score = shared(pairs, now[line]);
      if (score < best || (score === best && Math.abs(at - line) > distance)) continue;
      [best, distance] = [score, Math.abs(at - line)];
      origins.set(line, at);
    }
    await git.pace(old.length);
  }
  return origins;
}
