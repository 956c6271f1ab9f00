import fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../../packages/commands/awk/compile/compile.js";
import { AwkArray, toKey } from "../../../packages/commands/awk/runtime/array.js";
import { parseNumber } from "../../../packages/commands/awk/runtime/values.js";
import { parse } from "../../../packages/commands/awk/syntax/parser.js";
import { CommandError } from "../../../packages/system/index.js";
import { run } from "../../support/run.js";

const seed = 7;

test("any sequence of tokens compiles or is refused with a message", () => {
  const tokens = '{ } ( ) [ ] , ; \n $ x f( 1 "s" /r/ / + ++ = < > | ? : ! in if else for print getline length @'.split(
    " ",
  );
  const check = (words) => {
    try {
      const syntax = parse(
        [{ name: "test", text: `{ ${words.join(" ")} }` }],
        () => undefined,
        () => {},
      );
      expect(compile(syntax, []).steps.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(CommandError);
    }
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...tokens), { maxLength: 7 }), check), { seed, numRuns: 2000 });
});

test("an expression means the same when its operands pass through calls", async () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("x", "x++", "++y", "(x = y)", "a[x]++", "2", '"3"', "0"),
      fc
        .tuple(tie("operand"), fc.constantFrom("+", "-", "", "<", "==", "&&", "||"), tie("operand"))
        .map((parts) => `(${parts.join(" ")})`),
      fc.tuple(tie("operand"), tie("operand"), tie("operand")).map(([a, b, c]) => `(${a} ? ${b} : ${c})`),
      fc.tuple(tie("operand"), tie("operand")).map(([key, value]) => `(a[${key}] += ${value})`),
    ),
    operand: fc.tuple(fc.constantFrom("", "CALL"), tie("expression")).map(([call, inner]) => `${call}(${inner})`),
  }));
  const body = fc
    .sample(expression, { seed, numRuns: 200 })
    .map((text) => `x = 1; y = 5; delete a; print ${text}, x, y, length(a)`)
    .join("\n");
  const results = ["", "same"].map((call) =>
    run(`awk 'function same(v) { return v } BEGIN { ${body.replaceAll("CALL", call)} }'`),
  );
  const [plain, called] = await Promise.all(results);
  expect(plain.stdout.split("\n")).toHaveLength(201);
  expect(called.stdout).toBe(plain.stdout);
});

test("plain decimals are read exactly", () => {
  const check = (text) => void expect(parseNumber(text)).toBe(Number(text));
  fc.assert(fc.property(fc.stringMatching(/^\d{1,10}\.?\d{0,10}$/), check), { seed, numRuns: 1000 });
});

test("an array holds what a set of its keys would", () => {
  const key = fc.oneof(fc.nat(60).map(String), fc.constantFrom("", "00", "-1", "x", "4294967296"));
  const check = (changes) => {
    const array = new AwkArray();
    const model = new Set();
    for (const [text, adds] of changes) {
      if (!adds) array.delete(toKey(text));
      else if (!array.find(toKey(text))) array.add(toKey(text), 1);
      model[adds ? "add" : "delete"](text);
    }
    expect([array.size, array.keys().map(String).sort()]).toEqual([model.size, [...model].sort()]);
  };
  fc.assert(fc.property(fc.array(fc.tuple(key, fc.boolean()), { maxLength: 200, size: "max" }), check), { seed });
});
