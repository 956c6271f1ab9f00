import { expect, test } from "vitest";
import { decode, encode } from "../../packages/text/index.js";

test("long text converts as short text does", () => {
  for (const unit of ["a", "é", "\ufeffa€😀\ufffd\0", "é\udcff"]) {
    const bytes = Buffer.concat(Array(3000).fill(encode(unit)));
    expect(decode(bytes)).toBe(unit.repeat(3000));
    expect(encode(unit.repeat(3000)).equals(bytes)).toBe(true);
  }
});
