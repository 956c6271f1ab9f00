// The shared line algorithms, in git's style and paced by the session.

import { type Change, type DiffOptions, diffLines, toLines } from "../../../kit/diff.js";
import { type Awaitable, decode, LINE_OVERHEAD, perform } from "../../../kit/index.js";
import type { Session } from "../session.js";

export type Edit = Change;

export async function linesOf(git: Session, content: Buffer): Promise<string[]> {
  const { ctx } = git;
  // Lines are counted only if there could be too many.
  if (content.length * (1 + LINE_OVERHEAD) > ctx.freeMemory) {
    let count = 0;
    for (let at = content.indexOf(0x0a); at >= 0; at = content.indexOf(0x0a, at + 1)) {
      if ((++count & 0xffff) === 0) await git.pace(1024);
    }
    ctx.admit(content.length + count * LINE_OVERHEAD);
  }
  return perform(toLines(decode(content)), ctx);
}

export function lineEdits(
  git: Session,
  before: readonly string[],
  after: readonly string[],
  options?: DiffOptions,
): Awaitable<Edit[]> {
  return perform(diffLines(before, after, { style: "git", ...options }), git.ctx);
}
