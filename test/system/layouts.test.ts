import { expect, test, vi } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { keepLayouts } from "../../packages/system/index.js";

test("blank objects are made once in a program with many shells, and leave their commands as they were", async () => {
  const [early, late] = [vi.fn(() => []), vi.fn(() => [])];
  const edit = async () => (await new Shell().run("printf 'b\\na\\n' | sed s/a/c/ | sort")).stdout;
  keepLayouts(early);
  for (let count = 0; count < 40; count++) expect(await edit()).toBe("b\nc\n");
  keepLayouts(late);
  expect([early, late].map((make) => make.mock.calls.length)).toEqual([1, 1]);
});
