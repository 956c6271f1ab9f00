import { expect, test } from "vitest";
import { memoize } from "../../packages/text/cache.js";

/** How many keys had to be computed in the last of some rounds over them. */
function missesOf(keys, capacity) {
  let misses = 0;
  const cached = memoize((key) => {
    misses++;
    return `<${key}>`;
  }, capacity);
  for (let round = 0; round < 20; round++) {
    misses = 0;
    for (const key of keys) expect(cached(key)).toBe(`<${key}>`);
  }
  return misses;
}

const keysOf = (count, length) => Array.from({ length: count }, (_, index) => String(index).padStart(length));

test("keys that fit are computed once", () => {
  expect(missesOf(keysOf(100, 8), 1600)).toBe(0);
});

test("somewhat more keys than fit still find most of their values", () => {
  expect(missesOf(keysOf(120, 8), 1600)).toBeLessThan(30);
});

test("long keys take more of the room", () => {
  expect(missesOf(keysOf(100, 152), 1600)).toBeGreaterThanOrEqual(90);
});

test("a key that keeps coming gets into a full cache", () => {
  const computed = [];
  const cached = memoize((key) => computed.push(key), 160);
  for (const key of keysOf(50, 8)) cached(key);
  for (let turn = 0; turn < 100; turn++) cached("favourite");
  expect(computed.filter((key) => key === "favourite").length).toBeLessThanOrEqual(8);
});
