import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileRegex, escapeRegex, TextError } from "../../packages/text/index.js";

const extended = (source, options = {}) => compileRegex(source, { dialect: "extended", ...options });

describe("exec", () => {
  test.for([
    ["extended", "a|ab|abc", "abcd", ["abc"]],
    ["extended", "(a|ab)(c|bcd)?", "abcd", ["abcd", "a", "bcd"]],
    ["extended", "a*(ab)?", "aab", ["aab", "ab"]],
    ["extended", "(a|ab)(c|bc)", "abc", ["abc", "a", "bc"]],
    ["extended", "((a)|b)*", "ab", ["ab", "b", "a"]],
    ["extended", "(a)|b", "b", ["b", undefined]],
    ["extended", "(a)?\\1b", "b", null],
    ["extended", "([0-9]+ ?)*x", "1 22 x", ["1 22 x", "22 "]],
    ["extended", "[]a-]+[^]]", "a]-b", ["a]-b"]],
    ["extended", "[[:upper:]][[:alpha:]]+", "un Été", ["Été"]],
    ["extended", "\\<t.", "été tu", ["tu"]],
    ["extended", "^.$", "😀", ["😀"]],
    ["extended", "a.*", "ab\udce9c", ["ab"]],
    ["extended", "a$", "a\n", null],
    ["basic", "*a\\{2\\}\\(b\\|c\\)\\+?", "*aabc?", ["*aabc?", "c"]],
    ["basic", "\\(^a\\)^$b", "a^$b", ["a^$b", "a"]],
    ["awk", "\\y\\101[\\]\\t]+\\/{", "A]\t/{", ["A]\t/{"]],
    ["emacs", "\\(a\\|b\\)+", "ab", ["ab", "b"]],
    ["fixed", "a.*", "aa.*", ["a.*"]],
    ["perl", "a|ab", "ab", ["a"]],
    ["perl", "a\\Kb+?", "abb", ["b"]],
    ["perl", "(?i:a)b(?x) c # note", "ABc Abc", ["Abc"]],
    ["perl", "(?>a+)a|\\R\\p{Greek}", "aa\r\nβ", ["\r\nβ"]],
    ["perl", "(?<!a|bc)d\\Z", "ad xd\n", ["d"]],
    ["rust", "\\w+", "été", ["été"]],
  ])("%s %s", ([dialect, source, text, expected]) => {
    const match = compileRegex(source, { dialect }).exec(text);
    expect(match && [...match]).toEqual(expected);
  });
});

test("a search from the middle still sees what came before", () => {
  expect(extended("^a|\\<a").exec("aa a", 1).index).toBe(3);
});

test("spans, replace and split", () => {
  expect(extended("(a)(x)?(b)").spans("-ab")).toEqual([1, 3, 1, 2, -1, -1, 2, 3]);
  expect(extended("(a)b").replace("abab", [1, "0$&", 0], true)).toBe("a0$&aba0$&ab");
  expect(extended("a*").replace("baac", "-", true)).toBe("-b-c-");
  expect(extended("(,)*").split("a,,b,")).toEqual(["a", "b", ""]);
});

test("escaped text matches itself", () => {
  const text = "^a.b*[c]{1}(d|e)+?\\$";
  expect(extended(escapeRegex(text)).exec(text)[0]).toBe(text);
});

test.for(["^([0-9.]+) ([A-Z]+)", "P(OST|UT) /api/[a-f][a-z]+", ".*foo.*", "(.*)=(.*)", "([a-z]+\\.)+com", " +$"])(
  "%s runs natively on ordinary lines",
  (source) => expect(extended(source).fastLength).toBeGreaterThan(500),
);

test.for([
  "^([0-9]+ ?)*$",
  "^(0|00)+$",
  "^(0*)*\\b$",
  "0*0*0*0*0*0*0*0*x",
  "^(0?){30}0{30}$",
  "($|$){40}0",
  `${"(".repeat(30)}1${")*0".repeat(30)}x`,
])("%s ends", (source) => {
  expect(extended(source).test(`${"0".repeat(300)}!`)).toBe(false);
});

test("a long subject is searched when its loops are short", () => {
  expect(extended("[a-z]*@").replace(`${"word ".repeat(400_000)}me@`, "", true)).toHaveLength(2_000_000);
});

test("what cannot be bounded is refused", () => {
  expect(() => extended("^(0*)*(0*)*(0*)*\\1\\2\\3$").test(`${"0".repeat(200)}!`)).toThrow(TextError);
  expect(() => extended("a*b|a").replace("a".repeat(200_000), "", true)).toThrow(TextError);
  expect(() => extended("((a{999}){999}){999}")).toThrow("too big");
  expect(() => extended("(".repeat(9999))).toThrow("too big");
});

test("a long list of words finds what a short one does", () => {
  const padding = Array.from({ length: 2000 }, (_, index) => `zz${index}`).join("\n");
  for (const whole of [undefined, "word", "line"]) {
    const options = { dialect: "fixed", patternList: true, withinLines: true, ignoreCase: true, whole };
    const marked = (list) => compileRegex(list, options).replace("abc ab\nÉab\nAB\né", ["<", 0, ">"], true);
    expect(marked(`ab\nabc\né\n${padding}`)).toBe(marked("ab\nabc\né"));
  }
});

test("one field can be cut out of a line of megabytes", () => {
  const filler = '"key":"value",'.repeat(100_000);
  expect(extended('.*"id":([0-9]+).*').replace(`${filler}"id":12,${filler}`, [1], false)).toBe("12");
});

test("plain text is found as the same text in a group is", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab é$🙂\n"), maxLength: 12 });
  const word = fc.string({ unit: fc.constantFrom(..."ab é🙂"), minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(word, text, fc.nat(4), (source, subject, from) => {
      const [plain, grouped] = [source, `(?:${source})`].map((pattern) => {
        const regex = compileRegex(pattern, { dialect: "perl", withinLines: true });
        const start = [...subject].slice(0, from).join("").length;
        return [
          regex.test(subject),
          regex.spans(subject, start),
          regex.split(subject),
          regex.replace(subject, ["<$", 0, ">"], true),
          regex.replaceFirstInLines(subject, ["$&"]),
        ];
      });
      expect(plain).toEqual(grouped);
    }),
    { seed: 5, numRuns: 500 },
  );
});
