// An arithmetic expression as a script writes it, with expansions inside. bash pastes their values into the text and
// then parses it. Where a value is a plain number standing alone, that equals using it as an operand of a tree that
// was parsed once.
import { type Awaitable, andThen, each } from "../../system/index.js";
import type { Text } from "../expand/segments.js";
import type { State } from "../state/state.js";
import { embeddedPieces } from "../syntax/pieces.js";
import type { Source } from "../syntax/source.js";
import { compileArithmetic, type Evaluate, fillSlots, NO_SLOTS, type Slots } from "./evaluate.js";
import { ArithmeticError, type Integer, plainInteger } from "./numbers.js";
import { SLOT_MARK } from "./parse.js";

export type Arithmetic = (shell: State) => Awaitable<Integer>;

/** Sees the expanded text before it is evaluated. */
export type Tracer = (shell: State, text: string) => Awaitable<void>;

/** A slot that touches a name, a number or another slot is only part of a token. */
const GLUED = /[\w#@\0]\0\d+\0|\0\d+\0[\w#@[\0]/;

/** Double quotes mean nothing in arithmetic, except around the key of an associative array. */
const QUOTES_OUTSIDE_KEYS = /(\["[^"]*"\])|\$?"/g;

function tryCompile(template: string): Evaluate | undefined {
  try {
    return compileArithmetic(template);
  } catch (error) {
    if (error instanceof ArithmeticError) return undefined;
    throw error;
  }
}

export function compileTemplate(text: string, source: Source, trace?: Tracer): Arithmetic {
  const expansions: Text[] = [];
  /** The slots outside any subscript. */
  const operands: number[] = [];
  let template = "";
  for (const piece of embeddedPieces(text, source)) {
    if (piece.kind === "text") {
      template += piece.text.replace(QUOTES_OUTSIDE_KEYS, "$1");
      continue;
    }
    if (!isInBrackets(template)) operands.push(expansions.length);
    template += SLOT_MARK + expansions.length + SLOT_MARK;
    expansions.push(source.compiler.text([{ kind: "quotes", pieces: [piece] }]));
  }
  const outside = template.replace(/\[[^\]]*\]/g, "[]");
  const parsed = GLUED.test(outside) ? undefined : tryCompile(template);

  const evaluate = (slots: Slots, shell: State): Integer => {
    let isPlain = parsed !== undefined;
    for (const index of operands) isPlain &&= plainInteger(slots[index]) !== undefined;
    return (isPlain ? (parsed as Evaluate) : compileArithmetic(paste(template, operands, slots)))(shell, slots);
  };
  const run =
    trace === undefined
      ? evaluate
      : (slots: Slots, shell: State): Awaitable<Integer> =>
          shell.options.xtrace
            ? traced(trace(shell, fillSlots(template, slots)), evaluate, slots, shell)
            : evaluate(slots, shell);
  if (expansions.length === 0) return (shell) => run(NO_SLOTS, shell);
  return (shell) => andThen(expandAll(expansions, shell), run, shell);
}

function isInBrackets(text: string): boolean {
  return text.split("[").length > text.split("]").length;
}

function paste(template: string, operands: readonly number[], slots: Slots): string {
  return template.replace(/\0(\d+)\0/g, (mark, index) => (operands.includes(Number(index)) ? slots[index] : mark));
}

function traced(
  tracing: Awaitable<void>,
  evaluate: (slots: Slots, shell: State) => Integer,
  slots: Slots,
  shell: State,
): Awaitable<Integer> {
  return andThen(tracing, () => evaluate(slots, shell));
}

interface Gathering {
  readonly shell: State;
  readonly slots: string[];
}

function expandAll(expansions: readonly Text[], shell: State): Awaitable<Slots> {
  const gathering: Gathering = { shell, slots: [] };
  return andThen(each(expansions, expandOne, gathering), slotsOf, gathering);
}

function expandOne(expansion: Text, gathering: Gathering): Awaitable<void> {
  return andThen(expansion(gathering.shell), keep, gathering);
}

function keep(value: string, { slots }: Gathering): void {
  slots.push(value);
}

function slotsOf(_: unknown, { slots }: Gathering): Slots {
  return slots;
}
