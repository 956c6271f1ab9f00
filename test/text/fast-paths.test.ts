// Each shortcut for long texts and many lines against the same work done in small pieces.
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  compareText,
  compileRegex,
  decode,
  encode,
  expandReplacement,
  isAsciiText,
} from "../../packages/text/index.js";

const settings = { seed: 5, numRuns: 300 };
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
const anyText = fc.oneof(
  textOf("a", "\0", "\x7f"),
  textOf("a", "é", "\x80"),
  textOf("a", "€", "😀", "\uffee", "\udcff"),
);

test("a long text converts as its pieces do", () => {
  const check = (first, rest) => {
    const text = first.repeat(2100) + rest;
    const bytes = Buffer.concat([...Array(2100).fill(encode(first)), encode(rest)]);
    expect(encode(text).equals(bytes)).toBe(true);
    expect(decode(bytes) === text).toBe(true);
    expect(isAsciiText(text)).toBe(bytes.every((byte) => byte < 0x80));
  };
  fc.assert(fc.property(anyText, anyText, check), { ...settings, numRuns: 100 });
});

test("texts compare as their bytes do, however much they share", () => {
  const check = (shared, ...ends) => {
    const [left, right] = ends.map((end) => "x".repeat(shared) + end);
    expect(Math.sign(compareText(left, right))).toBe(Buffer.compare(encode(left), encode(right)));
  };
  fc.assert(fc.property(fc.constantFrom(0, 2045, 4096), anyText, anyText, check), settings);
});

const pattern = fc.string({
  unit: fc.constantFrom("a", "b+", ".", ".*", "[^a]+", "(a*)", "(b|😀)", "^", "$", "(^a|b)", " *"),
  minLength: 1,
  maxLength: 4,
});
const lines = fc.array(textOf("a", "a", "b", " ", "😀"), { minLength: 1, maxLength: 5 });
const template = fc.constantFrom(["$"], ["<", 0, ">"], [1, "-"]);

test("replacing in many lines at once gives what replacing each match in each line gives", () => {
  const check = (source, texts, replacement) => {
    const alone = compileRegex(source, { dialect: "extended" });
    const together = compileRegex(source, { dialect: "extended", withinLines: true });
    // A function rules out the engine's own loop.
    const plainly = (all) =>
      texts.map((text) => alone.replace(text, (match) => expandReplacement(replacement, match), all)).join("\n");
    expect(together.replaceFirstInLines(texts.join("\n"), replacement)).toBe(plainly(false));
    expect(together.replace(texts.join("\n"), replacement, true)).toBe(plainly(true));
  };
  fc.assert(fc.property(pattern, lines, template, check), { ...settings, numRuns: 1500 });
});

test.for([undefined, "word", "line"])(
  "a list of words finds by hash what it finds as a pattern (whole: %s)",
  (whole) => {
    const word = fc.string({ unit: fc.constantFrom(..."abBé"), minLength: 1, maxLength: 3 });
    const check = (words, ignoreCase, text) => {
      const options = { dialect: "fixed", patternList: true, withinLines: true, ignoreCase, whole };
      const [short, long] = [words, [...words, "z".repeat(4096)]].map((list) => compileRegex(list.join("\n"), options));
      expect(long.spans(text)).toEqual(short.spans(text));
    };
    const property = fc.property(fc.array(word, { minLength: 1 }), fc.boolean(), textOf(..."abBÉé \n"), check);
    fc.assert(property, { ...settings, numRuns: 60 });
  },
);
