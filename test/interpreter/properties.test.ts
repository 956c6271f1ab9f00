import fc from "fast-check";
import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";

const settings = { seed: 20270101, numRuns: 200 };
const word = fc.string({ unit: fc.constantFrom(..."ab \t\n'\"\\$`*?[]{},~#!&;()<>|=é😀\x01") });

test("every kind of quoting reads back as the same value", async () => {
  const shell = new Shell();
  const script = `v=$1; a=("$1")
    for saved in "$(printf 'v=%q' "$1")" "v=\${1@Q}" "$(declare -p v)" "$(declare -p a); v=\\$a"; do
      v=; eval "$saved"; [[ $v == "$1" ]] || echo "$saved"
    done`;
  await fc.assert(
    fc.asyncProperty(word, async (value) => {
      expect((await shell.run(script, { args: [value] })).output).toBe("");
    }),
    settings,
  );
});

test("arithmetic agrees with BigInt", async () => {
  const shell = new Shell();
  const operand = fc.oneof(
    fc.bigInt(-(2n ** 63n) + 1n, 2n ** 63n - 1n),
    fc.bigInt(-(2n ** 54n), 2n ** 54n),
    fc.bigInt(-9n, 9n),
  );
  await fc.assert(
    fc.asyncProperty(operand, operand, async (a, b) => {
      fc.pre(b !== 0n);
      const exact = [a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a << (b & 63n), a >> (b & 63n)];
      const { stdout } = await shell.run(
        `a=${a} b=${b}; echo $((a+b)) $((a-b)) $((a*b)) $((a/b)) $((a%b)) $((a&b)) $((a|b)) $((a^b)) $((a<<b)) $((a>>b))`,
      );
      expect(stdout).toBe(`${exact.map((value) => BigInt.asIntN(64, value)).join(" ")}\n`);
    }),
    settings,
  );
});
