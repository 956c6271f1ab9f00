import fc from "fast-check";
import { expect, test } from "vitest";
import { performAtOnce, sortInSteps } from "../../packages/text/index.js";

const numbered = (keys) => keys.map((key, place) => ({ key, place }));
const byKey = (left, right) => left.key - right.key;

test("sorting in steps agrees with the engine's stable sort", () => {
  const agrees = (length, stride, modulus) => {
    const items = numbered(Array.from({ length }, (_, at) => (at * stride) % modulus));
    const places = (sorted) => sorted.map(({ place }) => place).join();
    expect(places(performAtOnce(sortInSteps([...items], byKey)))).toBe(places(items.toSorted(byKey)));
  };
  const sizes = fc.integer({ min: 1, max: 12_000 });
  fc.assert(fc.property(sizes, sizes, sizes, agrees), { seed: 1, numRuns: 25 });
});

test("no step of a long sort makes many comparisons", () => {
  let [made, most] = [0, 0];
  const counting = (left, right) => {
    made++;
    return byKey(left, right);
  };
  for (const _ of sortInSteps(numbered(Array.from({ length: 100_000 }, (_, at) => (at * 7919) % 100_003)), counting)) {
    most = Math.max(most, made);
    made = 0;
  }
  expect(Math.max(most, made)).toBeLessThan(30_000);
});
