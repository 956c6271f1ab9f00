import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../../support/run.js";

const OPERATORS = [
  { words: [","], apply: (left, right) => [left(), right()][1] },
  { words: ["-o", "-or"], apply: (left, right) => left() || right() },
  { words: ["-a", "-and", ""], apply: (left, right) => left() && right() },
];
const TIGHTEST = OPERATORS.length;

/** An expression's text, with only the parentheses that it needs, and how it runs, printing into `log`. */
const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof({ maxDepth: 4 }, tie("leaf"), tie("negation"), tie("pair"), tie("pair")),
  leaf: fc.oneof(
    fc.boolean().map((value) => ({ text: `-${value}`, binding: TIGHTEST, evaluate: () => value })),
    fc.nat(9).map((digit) => ({ text: `-printf ${digit}`, binding: TIGHTEST, evaluate: (log) => log.push(digit) > 0 })),
  ),
  negation: tie("expression").map((inner) => ({
    text: `! ${within(inner, TIGHTEST)}`,
    binding: TIGHTEST,
    evaluate: (log) => !inner.evaluate(log),
  })),
  pair: fc.tuple(tie("expression"), fc.nat(2), fc.nat(), tie("expression")).map(([left, binding, pick, right]) => {
    const { words, apply } = OPERATORS[binding];
    return {
      text: `${within(left, binding)} ${words[pick % words.length]} ${within(right, binding + 1)}`,
      binding,
      evaluate: (log) =>
        apply(
          () => left.evaluate(log),
          () => right.evaluate(log),
        ),
    };
  }),
}));

function within({ text, binding }, needed) {
  return binding < needed ? `\\( ${text} \\)` : text;
}

test("operators bind and cut short as the manual says", async () => {
  const property = fc.asyncProperty(expression, async ({ text, evaluate }) => {
    const log = [];
    const result = evaluate(log);
    const { stdout } = await run(`find . \\( ${text} \\) -printf true -o -printf false`);
    expect(stdout).toBe(log.join("") + result);
  });
  await fc.assert(property, { seed: 4, numRuns: 200 });
});
