// The matcher of last resort. It handles every construct, counts its steps and gives up before it holds the event
// loop for long. Without back-references it never tries the same choice at the same position twice.

import { afterCharacter, type CharSet, contains, pointBefore } from "./char-set.js";
import { searchEffort, tooCostly } from "./effort.js";
import { type Anchor, type Boundary, type Node, type Repeat, some, width } from "./tree.js";

/** How many characters of a back-reference count as one step. */
const COMPARED_PER_STEP = 8;

const MOST_STEPS = 5_000_000;
/** Ordinary searches end sooner, and are spared the table of choices tried. */
const STEPS_BEFORE_REMEMBERING = 500;
/** A series of searches through one text shares its steps, and earns this many for each character it passes. */
const STEPS_EARNED = 32;
const LARGEST_TABLE = 1 << 28;

/** One instruction. All have the same fields, which keeps the loop that runs them fast. */
interface Step {
  readonly op: "set" | "fork" | "save" | "progress" | "check" | "accept";
  next: Step;
  /** What a fork tries second; where a loop goes once its body has matched nothing. */
  other: Step;
  /** A register, or a fork's column in the table of choices tried, which is -1 for none. */
  readonly slot: number;
  readonly set: CharSet;
  /** The position at which to go on, or -1. */
  readonly check: (text: string, at: number) => number;
}

function make(op: Step["op"], next: Step | undefined, fields: Partial<Step> = {}): Step {
  const { other = next, slot = -1, set = [], check = () => -1 } = fields;
  return { op, next: next as Step, other: other as Step, slot, set, check };
}

const ACCEPT = make("accept", undefined);

const ANCHORS: Readonly<Record<Anchor, Step["check"]>> = {
  textStart: (_, at) => (at === 0 ? at : -1),
  textEnd: (text, at) => (at === text.length ? at : -1),
  lineStart: (text, at) => (at === 0 || text[at - 1] === "\n" ? at : -1),
  lineEnd: (text, at) => (at === text.length || text[at] === "\n" ? at : -1),
};

function boundary({ side, word }: Boundary): Step["check"] {
  return (text, at) => {
    const behind = at > 0 && contains(word, pointBefore(text, at));
    const ahead = at < text.length && contains(word, text.codePointAt(at) as number);
    const holds = behind === ahead ? side === "neither" : side === "either" || side === (ahead ? "start" : "end");
    return holds ? at : -1;
  };
}

function stepBack(text: string, from: number, count: number): number {
  let at = from;
  for (let left = count; left > 0 && at >= 0; left--) at -= pointBefore(text, at) > 0xffff ? 2 : 1;
  return at;
}

export class Backtracker {
  private readonly start: Step;
  /** The span of each group, then where each loop began its current round. */
  private registers: number[];
  private forks = 0;
  private remembers: boolean;
  private steps = 0;
  private origin = 0;
  private lastText = "";
  private tried: Uint8Array | undefined;

  constructor(
    tree: Node,
    private readonly groupCount: number,
    private readonly longest: boolean,
  ) {
    this.registers = new Array(2 * groupCount + 2).fill(-1);
    this.remembers = !some(tree, (node) => node.kind === "reference");
    this.start = this.compile(tree, ACCEPT);
  }

  spans(text: string, from: number): number[] | null {
    const continues = from > this.origin && text === this.lastText;
    this.steps = continues ? Math.max(0, this.steps - STEPS_EARNED * (from - this.origin)) : 0;
    this.origin = from;
    this.lastText = text;
    try {
      for (let at = from; at <= text.length; at = afterCharacter(text, at)) {
        if (this.start.op === "set" && !contains(this.start.set, text.codePointAt(at) ?? -1)) {
          if (at % 8 === 0) this.steps++;
          continue;
        }
        this.registers.fill(-1)[0] = at;
        const end = this.run(this.start, text, at, this.longest);
        if (end >= 0) return this.registers.slice(0, 2 * this.groupCount + 2).fill(end, 1, 2);
      }
      return null;
    } finally {
      this.tried = undefined;
      if (this.steps > STEPS_BEFORE_REMEMBERING) searchEffort.wasHeavy = true;
    }
  }

  private compile(node: Node, next: Step): Step {
    switch (node.kind) {
      case "set":
        return make("set", next, { set: node.set });
      case "sequence":
        return node.items.reduceRight((rest, item) => this.compile(item, rest), next);
      case "choice":
        return node.items.map((item) => this.compile(item, next)).reduceRight((rest, item) => this.fork(item, rest));
      case "repeat":
        return this.repeat(node, next);
      case "group": {
        const body = this.compile(node.body, make("save", next, { slot: 2 * node.index + 1 }));
        return make("save", body, { slot: 2 * node.index });
      }
      case "keep":
        return make("save", next, { slot: 0 });
      case "anchor":
        return make("check", next, { check: ANCHORS[node.at] });
      case "boundary":
        return make("check", next, { check: boundary(node) });
      case "reference":
        return make("check", next, { check: this.reference(node.index, node.ignoreCase) });
      case "atomic":
        return make("check", next, { check: this.isolated(node.body) });
      case "look":
        return make("check", next, { check: this.look(node.body, node.behind, node.negated) });
    }
  }

  private fork(first: Step, other: Step): Step {
    return make("fork", first, { other, slot: this.remembers ? this.forks++ : -1 });
  }

  private repeat({ body, min, max, lazy }: Repeat, next: Step): Step {
    let rest = next;
    if (max === Infinity) {
      rest = this.fork(next, next);
      rest[lazy ? "other" : "next"] = this.round(body, rest, next);
    } else {
      for (let count = min; count < max; count++) {
        const more = this.compile(body, rest);
        rest = lazy ? this.fork(next, more) : this.fork(more, next);
      }
    }
    for (let count = 0; count < min; count++) rest = this.compile(body, rest);
    return rest;
  }

  private round(body: Node, again: Step, exit: Step): Step {
    if (width(body)[0] > 0) return this.compile(body, again);
    const slot = this.registers.push(-1) - 1;
    return make("save", this.compile(body, make("progress", again, { slot, other: exit })), { slot });
  }

  /** Matches `body` by itself. Its choices may succeed more than once, so they are not remembered as failures. */
  private isolated(body: Node): Step["check"] {
    const { remembers } = this;
    this.remembers = false;
    const start = this.compile(body, ACCEPT);
    this.remembers = remembers;
    return (text, at) => this.run(start, text, at, false);
  }

  private look(body: Node, behind: boolean, negated: boolean): Step["check"] {
    const branches = (behind && body.kind === "choice" ? body.items : [body]).map((item) => {
      const match = this.isolated(item);
      const back = behind ? width(item)[0] : 0;
      return (text: string, at: number): boolean => {
        this.steps += back;
        const from = stepBack(text, at, back);
        return from >= 0 && match(text, from) >= 0;
      };
    });
    return (text, at) => (branches.some((matches) => matches(text, at)) === negated ? -1 : at);
  }

  private reference(index: number, ignoreCase: boolean): Step["check"] {
    return (text, at) => {
      const start = this.registers[2 * index];
      const length = this.registers[2 * index + 1] - start;
      if (start < 0 || length < 0 || at + length > text.length) return -1;
      this.steps += 4 + Math.floor(length / COMPARED_PER_STEP);
      const wanted = text.slice(start, start + length);
      const found = text.slice(at, at + length);
      return found === wanted || (ignoreCase && found.toLowerCase() === wanted.toLowerCase()) ? at + length : -1;
    };
  }

  /** Notes that a fork is being tried at a position, and tells whether it has been before. */
  private wasTried(fork: number, at: number): boolean {
    const bit = (at - this.origin) * this.forks + fork;
    if (bit >= LARGEST_TABLE) return false;
    const byte = bit >> 3;
    if (!this.tried || byte >= this.tried.length) {
      const larger = new Uint8Array(2 * byte + 64);
      if (this.tried) larger.set(this.tried);
      this.tried = larger;
    }
    const before = this.tried[byte];
    this.tried[byte] |= 1 << (bit & 7);
    return this.tried[byte] === before;
  }

  /** The end of the match from `from`, or -1. A match leaves its groups in the registers. */
  private run(start: Step, text: string, from: number, longest: boolean): number {
    const { registers } = this;
    // Pairs of a fork and its position, or of a save and the value that it overwrote.
    const trail: (Step | number)[] = [];
    let best: number[] | undefined;
    let bestEnd = -1;
    for (let step = start, at = from; ; ) {
      if (++this.steps > MOST_STEPS) throw tooCostly();
      switch (step.op) {
        case "set": {
          const point = at < text.length ? (text.codePointAt(at) as number) : -1;
          at = contains(step.set, point) ? at + (point > 0xffff ? 2 : 1) : -1;
          break;
        }
        case "fork":
          if (step.slot >= 0 && this.steps > STEPS_BEFORE_REMEMBERING && this.wasTried(step.slot, at)) at = -1;
          else trail.push(step, at);
          break;
        case "save":
          trail.push(step, registers[step.slot]);
          registers[step.slot] = at;
          break;
        case "progress":
          step = registers[step.slot] === at ? step.other : step.next;
          continue;
        case "check":
          at = step.check(text, at);
          break;
        case "accept":
          if (!longest || at === text.length) return at;
          if (at > bestEnd) {
            best = registers.slice();
            bestEnd = at;
          }
          at = -1;
      }
      if (at >= 0) step = step.next;
      while (at < 0) {
        if (trail.length === 0) {
          if (best) this.registers = best;
          return bestEnd;
        }
        const value = trail.pop() as number;
        const undone = trail.pop() as Step;
        if (undone.op === "save") registers[undone.slot] = value;
        else {
          at = value;
          step = undone.other;
        }
      }
    }
  }
}
