// A compiled word is a row of segments. Most need no splitting or matching, and become a plain concatenation.
import { type Awaitable, andThen, each } from "../../system/index.js";
import { concat } from "../../text/index.js";
import type { State } from "../state/state.js";
import { type Sink, TextSink } from "./sinks.js";

export type Text = (shell: State) => Awaitable<string>;
export type Emit = (sink: Sink) => Awaitable<void>;

/** A stretch of a word that gives one string. Its kind names the method of Sink that takes it. */
export interface Scalar {
  readonly kind: "literal" | "quoted" | "expanded";
  readonly text: Text;
  readonly constant?: string;
}

/** A stretch that may give several strings, or strings that differ in their quoting. */
export interface Compound {
  readonly kind: "compound";
  readonly emit: Emit;
}

export type Segment = Scalar | Compound;

function isScalar(segment: Segment): segment is Scalar {
  return segment.kind !== "compound";
}

/** The segments between a pair of double quotes, which give a field even if they are empty. */
export function quoteSegments(segments: Segment[]): Segment[] {
  if (segments.length === 0) return [{ kind: "quoted", text: () => "", constant: "" }];
  if (segments.every(isScalar)) return segments;
  const steps = segments.map((segment) =>
    isScalar(segment) ? emitterOf(segment.text, quoteUnlessEmpty) : segment.emit,
  );
  const emit: Emit = (sink) => {
    sink.sawNoItems = false;
    return andThen(each(steps, runStep, sink), closeQuotes, sink);
  };
  return [{ kind: "compound", emit }];
}

function quoteUnlessEmpty(text: string, sink: Sink): void {
  if (text !== "") sink.quoted(text);
}

function closeQuotes(_: unknown, sink: Sink): void {
  if (!sink.sawNoItems) sink.quoted("");
}

const DELIVERIES: Record<Scalar["kind"], (text: string, sink: Sink) => Awaitable<void>> = {
  literal: (text, sink) => sink.literal(text),
  quoted: (text, sink) => sink.quoted(text),
  expanded: (text, sink) => sink.expanded(text),
};

function emitterOf(text: Text, deliver: (text: string, sink: Sink) => Awaitable<void>): Emit {
  return (sink) => andThen(text(sink.shell), deliver, sink);
}

function runStep(step: Emit, sink: Sink): Awaitable<void> {
  return step(sink);
}

export function compileEmit(segments: readonly Segment[]): Emit {
  const steps = segments.map((segment) =>
    isScalar(segment) ? emitterOf(segment.text, DELIVERIES[segment.kind]) : segment.emit,
  );
  return steps.length === 1 ? steps[0] : (sink) => each(steps, runStep, sink) as Awaitable<void>;
}

/** The value of segments that are all fixed, with `protect` applied to the quoted ones. */
export function constantOf(segments: readonly Segment[], protect?: (text: string) => string): string | undefined {
  let whole = "";
  for (const segment of segments) {
    if (!isScalar(segment) || segment.constant === undefined) return undefined;
    whole += protect !== undefined && segment.kind === "quoted" ? protect(segment.constant) : segment.constant;
  }
  return whole;
}

/** Segments as one string, with no splitting or matching. */
export function joinSegments(segments: readonly Segment[], protect?: (text: string) => string): Text {
  const constant = constantOf(segments, protect);
  if (constant !== undefined) return () => constant;
  if (!segments.every(isScalar)) {
    const emit = compileEmit(segments);
    return (shell) => {
      const sink = new TextSink(shell, protect);
      return andThen(emit(sink), textOf, sink);
    };
  }
  const parts = segments.map(
    ({ kind, text }): Text => (protect && kind === "quoted" ? (shell) => andThen(text(shell), protect) : text),
  );
  return parts.length === 1 ? parts[0] : (shell) => concatenate(parts, 0, "", shell);
}

function textOf(_: void, sink: TextSink): string {
  sink.shell.admit(sink.text.length);
  return sink.text;
}

function concatenate(parts: readonly Text[], from: number, start: string, shell: State): Awaitable<string> {
  let whole = start;
  for (let index = from; index < parts.length; index++) {
    const part = parts[index](shell);
    if (typeof part !== "string") return concatenateLater(part, parts, index + 1, whole, shell);
    whole = concat(whole, part);
  }
  shell.admit(whole.length);
  return whole;
}

async function concatenateLater(
  pending: Promise<string>,
  parts: readonly Text[],
  from: number,
  start: string,
  shell: State,
): Promise<string> {
  return concatenate(parts, from, start + (await pending), shell);
}
