// Matches any glob by carrying the set of positions reached through its parts. That needs no backtracking, and gives
// `!(…)` its exact meaning: every stretch of text that the group does not match.

import { afterCharacter, contains, pointBefore } from "../regex/char-set.js";
import { searchEffort, tooCostly } from "../regex/effort.js";
import type { Part } from "./parse.js";
import type { Glob, GlobMatch } from "./types.js";

const MOST_STEPS = 2_000_000;

/** Distances from where the walk's direction starts, in increasing order. */
type Positions = readonly number[];

function ascending(positions: Iterable<number>): Positions {
  return [...positions].sort((a, b) => a - b);
}

/** One search of a text, forwards from its start or backwards from its end. */
class Walk {
  private steps = 0;

  constructor(
    private readonly text: string,
    private readonly backwards: boolean,
    private readonly pathname: boolean,
  ) {}

  through(parts: readonly Part[], starts: Positions): Positions {
    let positions = starts;
    for (let index = 0; index < parts.length && positions.length > 0; index++) {
      positions = this.past(parts[this.backwards ? parts.length - 1 - index : index], positions);
      this.charge(positions.length + 1);
    }
    return positions;
  }

  private charge(steps: number): void {
    this.steps += steps;
    if (this.steps > MOST_STEPS / 1000) searchEffort.wasHeavy = true;
    if (this.steps > MOST_STEPS) throw tooCostly();
  }

  private pointAt(position: number): number {
    const { text } = this;
    if (position >= text.length) return -1;
    return this.backwards ? pointBefore(text, text.length - position) : (text.codePointAt(position) as number);
  }

  private past(part: Part, starts: Positions): Positions {
    switch (part.kind) {
      case "set": {
        const ends: number[] = [];
        for (const start of starts) {
          const point = this.pointAt(start);
          if (contains(part.set, point)) ends.push(start + (point > 0xffff ? 2 : 1));
        }
        return ends;
      }
      case "star":
        return this.anything(starts);
      case "@":
        return this.once(part.branches, starts);
      case "?":
        return this.once([...part.branches, []], starts);
      case "*":
        return this.repeatedly(part.branches, starts);
      case "+":
        return this.repeatedly(part.branches, this.once(part.branches, starts));
      case "!":
        return this.except(part.branches, starts);
    }
  }

  private anything(starts: Positions): Positions {
    const ends: number[] = [];
    for (const start of starts) {
      if (start <= ends[ends.length - 1]) continue;
      for (let at = start; ; ) {
        ends.push(at);
        const point = this.pointAt(at);
        if (point < 0 || (this.pathname && point === 0x2f)) break;
        at += point > 0xffff ? 2 : 1;
      }
    }
    return ends;
  }

  private once(branches: readonly (readonly Part[])[], starts: Positions): Positions {
    this.charge(branches.length);
    if (branches.length === 1) return this.through(branches[0], starts);
    const ends = new Set<number>();
    for (const branch of branches) for (const end of this.through(branch, starts)) ends.add(end);
    this.charge(2 * ends.size + 4);
    return ascending(ends);
  }

  private repeatedly(branches: readonly (readonly Part[])[], starts: Positions): Positions {
    const reached = new Set(starts);
    for (let fresh = starts; fresh.length > 0; ) {
      fresh = this.once(branches, fresh).filter((end) => !reached.has(end));
      for (const end of fresh) reached.add(end);
    }
    this.charge(2 * reached.size + 4);
    return ascending(reached);
  }

  private except(branches: readonly (readonly Part[])[], starts: Positions): Positions {
    const ends = new Set<number>();
    for (const start of starts) {
      const matched = new Set(this.once(branches, [start]));
      const candidates = this.anything([start]);
      this.charge(2 * candidates.length);
      for (const end of candidates) if (!matched.has(end)) ends.add(end);
    }
    return ascending(ends);
  }
}

export class GeneralGlob implements Glob {
  constructor(
    private readonly parts: readonly Part[],
    private readonly pathname: boolean,
  ) {}

  private length(text: string, backwards: boolean, longest: boolean): number {
    return new Walk(text, backwards, this.pathname).through(this.parts, [0]).at(longest ? -1 : 0) ?? -1;
  }

  test(text: string): boolean {
    return this.length(text, false, true) === text.length;
  }

  prefix(text: string, longest: boolean): number {
    return this.length(text, false, longest);
  }

  suffix(text: string, longest: boolean): number {
    const length = this.length(text, true, longest);
    return length < 0 ? -1 : text.length - length;
  }

  find(text: string, from: number): GlobMatch | null {
    const walk = new Walk(text, false, this.pathname);
    for (let start = from; start <= text.length; start = afterCharacter(text, start)) {
      const end = walk.through(this.parts, [start]).at(-1);
      if (end !== undefined) return { start, end };
    }
    return null;
  }
}
