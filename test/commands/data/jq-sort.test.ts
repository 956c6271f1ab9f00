// jq's sort is replaced at build time, and sort_by, group_by and unique have shorter ways to their keys.
import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../../support/run.js";

/** An insertion sort, which needs nothing of jq's but `<=` and `==`. */
const PLAIN = `
  def plain_sort(f): reduce .[] as $x ([]; ([.[] | select([f] <= ($x | [f]))] | length) as $at | .[:$at] + [$x] + .[$at:]);
  def plain_groups(f): reduce plain_sort(f)[] as $x ([];
    if length > 0 and (.[-1][0] | [f]) == ($x | [f]) then .[-1] += [$x] else . + [[$x]] end);`;

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(fc.integer({ min: -3, max: 3 }), fc.constantFrom(null, true, false, 0.5, 1e20, "", "a", "ab", "é", "😀")),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom("c", "b", "a"), tie("value")),
  ),
}));

test("sorts and groups as an insertion sort does, and keeps the order of equals", async () => {
  const key = fc.constantFrom(".", ".a?", "type", "length?", ".[]?", "(.a?, .b?)", "empty", "[.a?]");
  const property = fc.asyncProperty(fc.array(value, { maxLength: 40, size: "max" }), key, async (values, f) => {
    const filter = `${PLAIN}
      [sort, unique, sort_by(${f}), group_by(${f}), unique_by(${f})],
      [plain_sort(.), (plain_groups(.) | map(.[0])), plain_sort(${f}), plain_groups(${f}), (plain_groups(${f}) | map(.[0]))]`;
    const { stdout, stderr } = await run("jq -c -f filter", { stdin: JSON.stringify(values), files: { filter } });
    const [quick, plain] = stdout.split("\n");
    expect([stderr, quick]).toEqual(["", plain]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("sorts an array that takes many pauses", async () => {
  const { stdout } = await run("jq -n '[range(20000) | . * 7919 % 20000] | sort == [range(20000)]'");
  expect(stdout).toBe("true\n");
});
