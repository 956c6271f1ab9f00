import { AwkArray } from "../runtime/array.js";
import { cutFrom } from "../runtime/memory.js";
import { stepsToParse } from "../runtime/steps.js";
import { WHOLE_RECORD } from "../syntax/ast.js";
import { sprintf } from "./printf.js";
import type { Builder, NumberBuiltins, TextBuiltins } from "./types.js";

/** Each character maps to one character or stays, as with `towupper`: there is no "SS" for "ß". */
function caseMapping(map: (text: string) => string): Builder<string> {
  const mapOne = (character: string): string =>
    map(character).length === character.length ? map(character) : character;
  return (compiler, [arg]) => {
    const operand = compiler.text(arg);
    return (rt) => {
      const text = operand(rt);
      rt.stepsLeft -= stepsToParse(text.length);
      const mapped = map(text);
      return mapped.length === text.length && !text.includes("Σ") ? mapped : Array.from(text, mapOne).join("");
    };
  };
}

export const stringNumbers: NumberBuiltins = {
  length(compiler, [arg = WHOLE_RECORD]) {
    const operand = arg.kind === "field" ? compiler.text(arg) : compiler.places.content(arg);
    return (rt) => {
      const value = operand(rt);
      if (value instanceof AwkArray) return value.size;
      return rt.characters.count(rt.text(rt.scalar(value, "")));
    };
  },
  index(compiler, args) {
    const [haystack, needle] = args.map((arg) => compiler.text(arg));
    return (rt) => {
      const text = rt.fold(haystack(rt));
      const at = text.indexOf(rt.fold(needle(rt)));
      return at <= 0 ? at + 1 : rt.characters.between(text, 0, at) + 1;
    };
  },
};

export const stringTexts: TextBuiltins = {
  substr(compiler, args) {
    const whole = compiler.text(args[0]);
    const position = compiler.number(args[1]);
    const count = args.length > 2 ? compiler.number(args[2]) : () => Infinity;
    return (rt) => {
      const text = whole(rt);
      const first = position(rt);
      const length = count(rt);
      if (!(length >= 1)) return "";
      const start = first >= 1 ? Math.trunc(first) - 1 : 0;
      if (start >= text.length) return "";
      const end = Math.min(start + Math.trunc(length), text.length);
      return cutFrom(text, rt.characters.slice(text, start, end));
    };
  },
  sprintf(compiler, [first, ...rest]) {
    const format = compiler.text(first);
    const values = rest.map((arg) => compiler.value(arg));
    return (rt) =>
      sprintf(
        rt,
        format(rt),
        values.map((value) => value(rt)),
      );
  },
  tolower: caseMapping((text) => text.toLowerCase()),
  toupper: caseMapping((text) => text.toUpperCase()),
};
