import { expandReplacement, memoize, type Regex } from "../../../text/index.js";
import type { AwkArray } from "../runtime/array.js";
import { chargeSearch } from "../runtime/patterns.js";
import { SLOT } from "../runtime/program.js";
import type { Runtime } from "../runtime/runtime.js";
import { fromInput, toNumber } from "../runtime/values.js";
import { isTarget, WHOLE_RECORD } from "../syntax/ast.js";
import type { Builder, NumberBuiltins, TextBuiltins } from "./types.js";

/** Literal pieces and group numbers. */
type Template = readonly (string | number)[];

/** `special` has one group, which finds the sequences that `meaning` reads. */
function templates(special: RegExp, meaning: (sequence: string) => Template): (text: string) => Template {
  return memoize((text) =>
    text.split(special).flatMap((piece, index) => (index % 2 === 1 ? meaning(piece) : piece === "" ? [] : [piece])),
  );
}

const SUB_SEQUENCES = new Map<string, Template>([
  ["\\\\\\&", ["\\&"]],
  ["\\\\\\\\", ["\\\\"]],
  ["\\\\&", ["\\", 0]],
  ["\\&", ["&"]],
]);
const subTemplate = templates(/(\\{4}|\\{0,3}&)/, (sequence) => SUB_SEQUENCES.get(sequence) ?? [0]);
const gensubTemplate = templates(/(\\.|&)/s, (sequence) => {
  if (sequence === "&") return [0];
  return [/\d/.test(sequence) ? Number(sequence[1]) : sequence[1]];
});

const EVERY = 0;

/** Replaces the match with that ordinal, or EVERY match. */
function replace(rt: Runtime, regex: Regex, text: string, template: Template, which: number): [string, number] {
  chargeSearch(rt, regex, text);
  let result = "";
  let copied = 0;
  let count = 0;
  for (let match = regex.exec(text); match; match = regex.next(text, match)) {
    if (++count < which) continue;
    result += text.slice(copied, match.index) + expandReplacement(template, match);
    rt.memory.admitText(result.length);
    copied = match.index + match[0].length;
    if (count === which) break;
  }
  return [result + text.slice(copied), count];
}

function substitution(which: number): Builder<number> {
  return (compiler, [first, second, target = WHOLE_RECORD]) => {
    const pattern = compiler.regex(first);
    const replacement = compiler.text(second);
    if (!isTarget(target)) {
      const subject = compiler.text(target);
      return (rt) => replace(rt, pattern(rt), subject(rt), subTemplate(replacement(rt)), which)[1];
    }
    const place = compiler.places.place(target);
    return (rt) => {
      const regex = pattern(rt);
      const template = subTemplate(replacement(rt));
      const handle = place.locate(rt);
      const [result, count] = replace(rt, regex, rt.text(place.get(rt, handle)), template, which);
      if (count > 0) place.set(rt, handle, result);
      return count;
    };
  };
}

function recordGroups(rt: Runtime, array: AwkArray, text: string, spans: readonly number[]): void {
  for (let group = 0; 2 * group < spans.length; group++) {
    const start = spans[2 * group];
    const end = spans[2 * group + 1];
    if (start < 0) continue;
    const prefix = group + rt.subscriptSeparator;
    rt.add(array, group, fromInput(text.slice(start, end)));
    rt.add(array, `${prefix}start`, rt.characters.between(text, 0, start) + 1);
    rt.add(array, `${prefix}length`, rt.characters.between(text, start, end));
  }
}

export const matchNumbers: NumberBuiltins = {
  sub: substitution(1),
  gsub: substitution(EVERY),
  match(compiler, args) {
    const subject = compiler.text(args[0]);
    const pattern = compiler.regex(args[1]);
    const groups = args[2] && compiler.places.arrayArgument(args[2], "match: third");
    return (rt) => {
      const text = subject(rt);
      const regex = pattern(rt);
      chargeSearch(rt, regex, text);
      const match = regex.exec(text);
      const start = match ? rt.characters.between(text, 0, match.index) + 1 : 0;
      const array = groups?.(rt);
      array?.clear();
      if (array && match) recordGroups(rt, array, text, regex.spans(text, match.index) ?? []);
      rt.globals[SLOT.RLENGTH] = match ? rt.characters.between(text, match.index, match.index + match[0].length) : -1;
      rt.globals[SLOT.RSTART] = start;
      return start;
    };
  },
};

function ordinal(rt: Runtime, how: string): number {
  if (how[0] === "g" || how[0] === "G") return EVERY;
  const which = Math.trunc(toNumber(how));
  if (which >= 1) return which;
  rt.warn(`gensub: third argument \`${how}' treated as 1`);
  return 1;
}

export const matchTexts: TextBuiltins = {
  gensub(compiler, [first, second, third, fourth = WHOLE_RECORD]) {
    const pattern = compiler.regex(first);
    const [replacement, how, subject] = [second, third, fourth].map((arg) => compiler.text(arg));
    return (rt) => {
      const regex = pattern(rt);
      const template = gensubTemplate(replacement(rt));
      const which = ordinal(rt, how(rt));
      return replace(rt, regex, subject(rt), template, which)[0];
    };
  },
};
