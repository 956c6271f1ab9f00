import fc from "fast-check";
import { expect, test } from "vitest";
import { compileGlob, compileRegex } from "../../packages/text/index.js";
import { Alphabet } from "../../packages/text/regex/alphabet.js";
import { Backtracker } from "../../packages/text/regex/backtracker.js";
import { PosixParser } from "../../packages/text/regex/parse-posix.js";

const settings = { seed: 7, numRuns: 600 };
const subjects = fc.array(fc.string({ unit: fc.constantFrom(..."aabbc"), maxLength: 7 }), {
  minLength: 12,
  maxLength: 12,
});
const joined = (item: fc.Arbitrary<string>, separator: string) =>
  fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => items.join(separator));

function patterns(depth: number): fc.Arbitrary<string> {
  const simple = fc.constantFrom("a", "b", "c", ".", "[ab]", "[^a]");
  const atom =
    depth === 0
      ? simple
      : fc.oneof(
          simple,
          simple,
          patterns(depth - 1).map((inner) => `(${inner})`),
        );
  const piece = fc.tuple(atom, fc.constantFrom("", "", "", "*", "+", "?", "{1,2}")).map((parts) => parts.join(""));
  const branch = fc.tuple(joined(piece, ""), fc.constantFrom("", "", "", "$")).map((parts) => parts.join(""));
  return fc.oneof(branch, joined(branch, "|"));
}

test("whichever engine runs, the match is the longest of the leftmost", () => {
  fc.assert(
    fc.property(patterns(2), subjects, (source, texts) => {
      const options = { dialect: "extended" } as const;
      const regex = compileRegex(source, options);
      const parser = new PosixParser(options, new Alphabet(false));
      const exhaustive = new Backtracker(parser.parse(source), parser.groupCount, true);
      for (const text of texts) {
        const match = regex.exec(text);
        expect(match ? [match.index, match.index + match[0].length] : undefined).toEqual(
          exhaustive.spans(text, 0)?.slice(0, 2),
        );
        expect(regex.exec(text, 2)?.index).toBe(exhaustive.spans(text, 2)?.[0]);
        expect(regex.test(text)).toBe(match !== null);
      }
    }),
    settings,
  );
}, 60_000);

test("a plain glob and the same glob in a group agree", () => {
  const glob = fc.string({ unit: fc.constantFrom("a", "b", "*", "?", "[ab]", "[!a]"), maxLength: 5 });
  fc.assert(
    fc.property(glob, subjects, (pattern, texts) => {
      const answers = (source: string) => {
        const compiled = compileGlob(source, { extglob: true });
        return texts.map((text) => [
          compiled.test(text),
          compiled.find(text, 1),
          [true, false].map((longest) => [compiled.prefix(text, longest), compiled.suffix(text, longest)]),
        ]);
      };
      expect(answers(pattern)).toEqual(answers(`@(${pattern})`));
    }),
    { ...settings, numRuns: 400 },
  );
});
