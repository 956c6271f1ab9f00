import fc from "fast-check";
import { expect, test } from "vitest";
import { compileGlob, escapeGlob, hasGlob, unescapeGlob } from "../../packages/text/index.js";

test.for([
  ["*.txt", ["a.txt", ".txt"], ["a.txt~"]],
  ["?", ["😀", "\udce9"], ["", "ab"]],
  ["[]a-c-]", ["]", "b", "-"], ["d"]],
  ["[!a][^b]", ["ba"], ["ab"]],
  ["[a\\-c\\]]", ["-", "]"], ["b"]],
  ["[[:upper:][:digit:]]", ["É", "1"], ["é"]],
  ["[z-a]", [], ["m", "z"]],
  ["[a", ["[a"], ["a"]],
  ["\\*", ["*"], ["a"]],
  ["+(a|bc)?(d)", ["abca", "bcd"], ["", "d"]],
  ["!(*.c|*.h)", ["", "a.o"], ["a.c"]],
  ["!(a)*", ["a", "ab"], []],
  ["a!(b)c", ["ac", "abbc"], ["abc"]],
  ["@(a", ["@(a"], ["a"]],
  ["+(+(0)|+(00))", ["000"], [`${"0".repeat(60)}!`]],
])("%s", ([pattern, matching, others]) => {
  const glob = compileGlob(pattern, { extglob: true });
  expect([...matching, ...others].filter((text) => glob.test(text))).toEqual(matching);
});

test("options", () => {
  expect(compileGlob("[a-c]É", { ignoreCase: true }).test("Bé")).toBe(true);
  expect(["a/b", "a/b/c"].map((path) => compileGlob("*/*", { pathname: true }).test(path))).toEqual([true, false]);
});

test("prefixes, suffixes and searches", () => {
  expect([false, true].map((longest) => compileGlob("*/").prefix("a/b/c", longest))).toEqual([2, 4]);
  expect([false, true].map((longest) => compileGlob(".*").suffix("a.b.c", longest))).toEqual([3, 1]);
  expect(compileGlob("b*d").find("abcdbd!", 0)).toEqual({ start: 1, end: 6 });
});

test("escaped text matches itself and has no wildcard", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."a*?[]\\()|!@+^-") }), (text) => {
      const pattern = escapeGlob(text);
      expect(compileGlob(`@(${pattern})`, { extglob: true }).test(text)).toBe(true);
      expect([hasGlob(pattern, true), unescapeGlob(pattern)]).toEqual([false, text]);
    }),
    { seed: 7 },
  );
});
