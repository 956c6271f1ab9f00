import { analyse, analyseLeadingLoop, analysisPasses, type Bound, evaluate } from "./analysis.js";
import { tooCostly } from "./effort.js";
import { Safety } from "./safety.js";
import { nativeSource, setSource } from "./source.js";
import { children, type Node } from "./tree.js";
import type { Sweeper } from "./types.js";

/** Compiling more nodes than this takes the engine too long. */
const LARGEST_TREE = 10_000;

/**
 * Whether it has no atomic group, and each back-reference follows a group that has surely matched: natively, one that
 * has not matches nothing.
 */
function isExpressible(node: Node, matched: Set<number>): boolean {
  if (node.kind === "set" || node.kind === "atomic") return node.kind === "set";
  if (node.kind === "reference") return matched.has(node.index) && !node.ignoreCase;
  const optional = node.kind === "choice" || node.kind === "look" || (node.kind === "repeat" && node.min === 0);
  const safe = children(node).every((child) => isExpressible(child, optional ? new Set(matched) : matched));
  if (node.kind === "group") matched.add(node.index);
  return safe;
}

/** The engine overflows its own stack only on the very largest subjects. */
function explain(error: unknown): unknown {
  return error instanceof RangeError && error.message.includes("stack") ? tooCostly() : error;
}

/** A pattern for JavaScript's own engine, with the subjects on which that is sure to end soon. */
export class NativePattern implements Sweeper {
  /** For finding one match, or the first in each line. */
  readonly searching: Safety;
  /** For replacing every match, and splitting. */
  readonly sweeping: Safety;
  private readonly scanning: RegExp;
  private readonly every: RegExp;
  /** Set if `scanning` never starts inside a run of the leading loop's characters. It starts anywhere. */
  private readonly here: RegExp | undefined = undefined;
  /** `scanning`, with the rest of the line as a last group. */
  private toLineEnd: RegExp | undefined = undefined;

  private constructor(
    tree: Node,
    bound: Bound,
    readonly findsLongest: boolean,
  ) {
    const source = nativeSource(tree);
    this.searching = this.sweeping = new Safety(tree, bound);
    this.scanning = this.every = new RegExp(source, "gu");
    const leading = analyseLeadingLoop(tree);
    if (!leading) return;
    this.searching = new Safety(tree, leading.bound);
    this.scanning = new RegExp(`(?<!${setSource(leading.set)})${source}`, "gu");
    this.here = new RegExp(source, "uy");
  }

  /** `nodes` is the tree's `size`. */
  static of(tree: Node, nodes: number): NativePattern | undefined {
    if (nodes > LARGEST_TREE || nodes * analysisPasses(tree) > 4 * LARGEST_TREE) return undefined;
    if (!isExpressible(tree, new Set())) return undefined;
    const { bound, findsLongest } = analyse(tree);
    return Number.isFinite(evaluate(bound.cost, 1, 1)) ? new NativePattern(tree, bound, findsLongest) : undefined;
  }

  exec(text: string, from: number): RegExpExecArray | null {
    const { scanning } = this;
    const here = from > 0 ? this.here : undefined;
    if (here) here.lastIndex = from;
    scanning.lastIndex = from;
    try {
      return here?.exec(text) ?? scanning.exec(text);
    } catch (error) {
      throw explain(error);
    }
  }

  /** Where the first match ends, or -1. It builds no array. */
  end(text: string, from: number): number {
    const { scanning } = this;
    const here = from > 0 ? this.here : undefined;
    if (here) here.lastIndex = from;
    scanning.lastIndex = from;
    try {
      return here?.test(text) ? here.lastIndex : scanning.test(text) ? scanning.lastIndex : -1;
    } catch (error) {
      throw explain(error);
    }
  }

  replaceAll(text: string, template: string, pattern = this.every): string {
    try {
      return text.replace(pattern, template);
    } catch (error) {
      throw explain(error);
    }
  }

  replaceToLineEnds(text: string, template: string): string {
    this.toLineEnd ??= new RegExp(`${this.scanning.source}([^\\n]*)`, "gu");
    return this.replaceAll(text, template, this.toLineEnd);
  }

  split(text: string): string[] {
    try {
      return text.split(this.every);
    } catch (error) {
      throw explain(error);
    }
  }
}
