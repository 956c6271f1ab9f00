import type { Evaluate, Step } from "../runtime/program.js";
import type { Scope } from "./scope.js";

/** A position among the steps, which jumps may name before it is placed. */
export class Label {
  at = -1;
}

/** Makes a step once the index of the next one, and those of the labels, are known. */
export type StepFactory = (next: number, indexOf: (label: Label) => number) => Step;

/** Collects the steps of a program. A plain jump costs nothing: whatever leads to it leads to its target instead. */
export class Assembler {
  readonly places: string[] = [];
  private readonly entries: (StepFactory | Label)[] = [];

  constructor(private readonly scope: Scope) {}

  get position(): number {
    return this.entries.length;
  }

  emit(entry: StepFactory | Label): void {
    this.entries.push(entry);
    this.places.push(this.scope.where);
  }

  /** A step that evaluates an expression and goes on. */
  run(evaluate: Evaluate<unknown>): void {
    this.emit((next) => (rt) => {
      evaluate(rt);
      return next;
    });
  }

  jump(label: Label): void {
    this.emit(label);
  }

  /** Jumps if the test gives `when`. */
  branch(test: Evaluate<boolean>, when: boolean, label: Label): void {
    this.emit((next, indexOf) => {
      const [yes, no] = when ? [indexOf(label), next] : [next, indexOf(label)];
      return (rt) => (test(rt) ? yes : no);
    });
  }

  place(label = new Label()): Label {
    label.at = this.position;
    return label;
  }

  link(): Step[] {
    const indexOf = (label: Label): number => this.follow(label.at);
    return this.entries.map((entry, at) => {
      if (!(entry instanceof Label)) return entry(this.follow(at + 1), indexOf);
      const target = indexOf(entry);
      return () => target;
    });
  }

  /** Follows only a few jumps, since `for (;;);` makes a ring of them. */
  private follow(from: number): number {
    let at = from;
    for (let hops = 0; hops < 4; hops++) {
      const entry = this.entries[at];
      if (entry instanceof Label) at = entry.at;
    }
    return at;
  }
}
