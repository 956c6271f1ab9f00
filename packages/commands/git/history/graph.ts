// The lines that `log --graph` draws. A lane is a column that waits for one commit; lanes are two characters apart.

type RowKind = "commit" | "fork" | "collapse" | "other";

/** How the lanes above a commit lead to those below it. */
interface Layout {
  /** The commit's own lane. */
  readonly at: number;
  readonly lanes: string[];
  /** For each character position, the lane below to which the line there is heading. */
  readonly heading: (number | undefined)[];
  readonly width: number;
  /** Whether a merge's first parent is in a lane to its left. */
  readonly leansLeft: boolean;
  /** How many places the lanes to the right of a merge move out. */
  readonly spread: number;
}

function layOut(above: readonly string[], oid: string, parents: readonly string[]): Layout {
  const at = above.indexOf(oid);
  const lanes: string[] = [];
  const heading: (number | undefined)[] = [];
  let [width, spread, leansLeft] = [0, 0, false];
  const laneOf = (target: string): number => (lanes.includes(target) ? lanes.indexOf(target) : lanes.push(target) - 1);
  const lead = (target: string): void => {
    const lane = laneOf(target);
    if (spread > 0 && heading[width - 2] === lane) spread = -1;
    else {
      heading[width] = lane;
      width += 2;
    }
  };
  const leadFirstOfMerge = (target: string): void => {
    const distance = at - laneOf(target);
    leansLeft = distance > 0;
    spread = parents.length - (leansLeft ? 2 : 1);
    heading[leansLeft ? width - Math.max(1, 2 * distance - 3) : width] = laneOf(target);
    if (!leansLeft) width += 2;
  };
  for (const waiting of above) {
    if (waiting !== oid) lead(waiting);
    else if (parents.length === 0) width += 2;
    else
      for (const [nth, parent] of parents.entries())
        (nth === 0 && parents.length > 1 ? leadFirstOfMerge : lead)(parent);
  }
  return { at, lanes, heading, width, leansLeft, spread };
}

/** Moves every line that is not yet in its lane one step left. One of them may run further, horizontally. */
function collapse(heading: readonly (number | undefined)[]): {
  text: string;
  drawn: typeof heading;
  next: typeof heading;
} {
  const drawn: (number | undefined)[] = [];
  let runner: { lane: number; end: number } | undefined;
  for (const [at, lane] of heading.entries()) {
    if (lane === undefined || (lane * 2 !== at && drawn[at - 1] === lane)) continue;
    const to = lane * 2 === at ? at : drawn[at - 1] === undefined ? at - 1 : at - 2;
    drawn[to] = lane;
    if (to === at || runner !== undefined) continue;
    runner = { lane, end: to };
    for (let gap = lane * 2 + 3; gap < at - 2; gap += 2) drawn[gap] = lane;
  }
  const next = [...drawn];
  let hasRun = false;
  const characters = [...drawn].map((lane, at) => {
    if (lane === undefined || lane * 2 === at) return lane === undefined ? " " : "|";
    const isRunning = lane === runner?.lane && at !== runner.end;
    hasRun ||= isRunning;
    if (isRunning ? at !== lane * 2 + 3 : hasRun && at <= (runner?.end ?? 0)) next[at] = undefined;
    return isRunning ? "_" : "/";
  });
  return { text: characters.join(""), drawn, next };
}

function forkRow(above: readonly string[], parents: readonly string[], { at, leansLeft, spread }: Layout): string {
  const firstParentAt = above.indexOf(parents[0]);
  const cells = above.map((_, lane) => {
    if (lane > at) return spread > 0 ? "\\ " : "| ";
    if (lane < at) return leansLeft && lane === at - 1 ? "|" : firstParentAt >= 0 && firstParentAt < lane ? "|_" : "| ";
    const start = leansLeft ? "/|" : "|";
    return (
      start +
      Array(parents.length - start.length)
        .fill("\\")
        .join(" ") +
      (spread >= 0 ? " " : "")
    );
  });
  return cells.join("");
}

export class Graph {
  private layout: Layout = layOut([], "", []);
  /** The row that was handed out last, and for a collapse the lines in it. */
  private last: { kind: RowKind; drawn?: readonly (number | undefined)[] } = { kind: "other" };
  private rows: { text: string; kind: RowKind; drawn?: readonly (number | undefined)[] }[] = [];

  /**
   * Lays out the next commit. Gives the rows to print before the commit's own, which `next` gives. `separator` is
   * the start of the blank line above it, if `isSeparated`.
   */
  advance(
    oid: string,
    parents: readonly string[],
    symbol: string,
    isSeparated: boolean,
  ): { separator: string; lead: string[] } {
    const previous = this.layout;
    const above = previous.lanes.includes(oid) ? previous.lanes : [...previous.lanes, oid];
    const layout = layOut(above, oid, parents);
    const { at, spread, heading } = layout;
    this.layout = layout;
    const dashes = parents.length < 3 ? 0 : 2 * (parents.length - (layout.leansLeft ? 3 : 2));
    const continuesFork = (lane: number): boolean => this.last.kind === "fork" && previous.at < lane;
    const lead = Array.from({ length: at < previous.lanes.length - 1 ? dashes : 0 }, (_, row) => {
      const cell = (lane: number): string =>
        lane === at ? `| ${" ".repeat(row)}` : lane > at && (row > 0 || continuesFork(lane)) ? "\\ " : "| ";
      return this.pad(above.map((_, lane) => cell(lane)).join(""));
    });
    if (isSeparated || lead.length > 0) this.last = { kind: "other" };
    const straight = previous.lanes.map((lane) =>
      lane === oid ? "|".padEnd(Math.max(2, 2 * parents.length - 3)) : "| ",
    );
    const separator = (isSeparated ? lead.shift() : undefined) ?? this.pad(straight.join(""));
    const cell = (lane: number): string => {
      if (lane === at) return symbol + (dashes > 0 ? `${"-".repeat(dashes - 1)}.` : "");
      if (lane > at && spread > 0) return spread > 1 || (continuesFork(lane) && previous.spread > 0) ? "\\" : "|";
      return this.last.drawn?.[2 * lane + 1] === lane && (heading[2 * lane] ?? -1) < lane ? "/" : "|";
    };
    this.rows = [{ text: above.map((_, lane) => `${cell(lane)} `).join(""), kind: "commit" }];
    if (parents.length > 1) this.rows.push({ text: forkRow(above, parents, layout), kind: "fork" });
    for (
      let lines = heading as readonly (number | undefined)[];
      lines.some((lane, i) => lane !== undefined && lane !== i >> 1);
    ) {
      const { text, drawn, next } = collapse(lines);
      this.rows.push({ text, kind: "collapse", drawn });
      lines = next;
    }
    return { separator, lead };
  }

  private pad(text: string): string {
    return text.padEnd(this.layout.width);
  }

  /** Whether rows that belong to this commit are still to be printed. */
  get isUnfinished(): boolean {
    return this.rows.length > 0;
  }

  /** The start of the next line of output. */
  next(): string {
    const row = this.rows.shift();
    if (row !== undefined) this.last = row;
    return this.pad(row?.text ?? "| ".repeat(this.layout.lanes.length));
  }
}
