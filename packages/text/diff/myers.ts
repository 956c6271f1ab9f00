// Myers' O(ND) search in linear space. Ties break as in GNU diff and git.
import { costOfScanning, type Work } from "../work.js";

const STEPS_PER_YIELD = 1 << 14;
const FAR = 0x7fffffff;

/** A rectangle of the edit graph: old lines [left, right) against new lines [top, bottom). */
interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** The furthest old index reached on each diagonal from `low` to `high`, from one corner. */
interface Frontier {
  readonly reach: Int32Array;
  low: number;
  high: number;
}

export class EditSearch {
  readonly removed: Uint8Array;
  readonly added: Uint8Array;
  private readonly forward: Frontier;
  private readonly backward: Frontier;
  /** Added to `x - y` to make a diagonal's index. */
  private readonly origin: number;
  private steps = 0;

  /** Past `patience` rounds, a box is cut where most progress was made, at some cost to the result's size. */
  constructor(
    private readonly before: Int32Array,
    private readonly after: Int32Array,
    private readonly patience: number,
  ) {
    const diagonals = before.length + after.length + 3;
    this.removed = new Uint8Array(before.length);
    this.added = new Uint8Array(after.length);
    this.forward = { reach: new Int32Array(diagonals), low: 0, high: 0 };
    this.backward = { reach: new Int32Array(diagonals), low: 0, high: 0 };
    this.origin = after.length + 1;
  }

  *run(): Work<void> {
    const boxes: Box[] = [{ left: 0, right: this.before.length, top: 0, bottom: this.after.length }];
    for (let box = boxes.pop(); box !== undefined; box = boxes.pop()) {
      if (!this.narrow(box)) continue;
      this.begin(box);
      let cut: [number, number] | undefined;
      for (let round = 1; cut === undefined; round++) {
        cut = this.advance(box) ?? this.retreat(box) ?? (round >= this.patience ? this.bestCut(box) : undefined);
        if (this.steps < STEPS_PER_YIELD) continue;
        yield costOfScanning(this.steps);
        this.steps = 0;
      }
      boxes.push({ ...box, left: cut[0], top: cut[1] }, { ...box, right: cut[0], bottom: cut[1] });
    }
  }

  /** Drops the equal ends. Tells whether there is anything left to search. */
  private narrow(box: Box): boolean {
    const { before, after } = this;
    let { left, right, top, bottom } = box;
    for (; left < right && top < bottom && before[left] === after[top]; left++) top++;
    for (; left < right && top < bottom && before[right - 1] === after[bottom - 1]; right--) bottom--;
    this.steps += 64 + left - box.left + box.right - right;
    Object.assign(box, { left, right, top, bottom });
    if (left < right && top < bottom) return true;
    this.removed.fill(1, left, right);
    this.added.fill(1, top, bottom);
    return false;
  }

  private begin({ left, right, top, bottom }: Box): void {
    const { forward, backward, origin } = this;
    forward.low = forward.high = origin + left - top;
    backward.low = backward.high = origin + right - bottom;
    forward.reach[forward.low] = left;
    backward.reach[backward.low] = right;
  }

  private widen(frontier: Frontier, box: Box, outside: number): void {
    if (frontier.low > this.origin + box.left - box.bottom) frontier.reach[--frontier.low - 1] = outside;
    else frontier.low++;
    if (frontier.high < this.origin + box.right - box.top) frontier.reach[++frontier.high + 1] = outside;
    else frontier.high--;
    this.steps += frontier.high - frontier.low;
  }

  private advance(box: Box): [number, number] | undefined {
    const { before, after, origin, forward, backward } = this;
    const { right, bottom } = box;
    this.widen(forward, box, -1);
    const { reach, low } = forward;
    const canMeet = ((low - backward.low) & 1) === 0;
    for (let diagonal = forward.high; diagonal >= low; diagonal -= 2) {
      const start = Math.max(reach[diagonal - 1] + 1, reach[diagonal + 1]);
      let x = start;
      let y = x - diagonal + origin;
      for (; x < right && y < bottom && before[x] === after[y]; x++) y++;
      this.steps += x - start;
      reach[diagonal] = x;
      if (canMeet && diagonal >= backward.low && diagonal <= backward.high && backward.reach[diagonal] <= x) {
        return [x, y];
      }
    }
    return undefined;
  }

  private retreat(box: Box): [number, number] | undefined {
    const { before, after, origin, forward, backward } = this;
    const { left, top } = box;
    this.widen(backward, box, FAR);
    const { reach, low } = backward;
    const canMeet = ((low - forward.low) & 1) === 0;
    for (let diagonal = backward.high; diagonal >= low; diagonal -= 2) {
      const start = Math.min(reach[diagonal - 1], reach[diagonal + 1] - 1);
      let x = start;
      let y = x - diagonal + origin;
      for (; x > left && y > top && before[x - 1] === after[y - 1]; x--) y--;
      this.steps += start - x;
      reach[diagonal] = x;
      if (canMeet && diagonal >= forward.low && diagonal <= forward.high && x <= forward.reach[diagonal]) return [x, y];
    }
    return undefined;
  }

  private bestCut({ left, right, top, bottom }: Box): [number, number] {
    let best: [number, number] = [left, top];
    let progress = -1;
    for (const frontier of [this.backward, this.forward]) {
      for (let diagonal = frontier.high; diagonal >= frontier.low; diagonal -= 2) {
        const slant = diagonal - this.origin;
        const x = Math.max(left, top + slant, Math.min(frontier.reach[diagonal], right, bottom + slant));
        const sum = 2 * x - slant;
        const gained = frontier === this.forward ? sum - left - top : right + bottom - sum;
        if (gained <= progress) continue;
        progress = gained;
        best = [x, x - slant];
      }
    }
    return best;
  }
}
