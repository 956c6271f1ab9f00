import { Volume } from "memfs";
import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { createTree, volumeOver } from "../../packages/system/fs/memfs.js";

test("a node is just what memfs itself would make", () => {
  const times = Object.fromEntries(["_atime", "_mtime", "_ctime", "_btime"].map((name) => [name, expect.any(Date)]));
  const [ours, theirs] = [createTree(), new Volume()._core].map((tree) => tree.createNode(0o100644));
  expect(ours).toBeInstanceOf(theirs.constructor);
  expect({ ...ours }).toStrictEqual({ ...theirs, ...times });
});

test("a volume over the tree is a memfs Volume", () => {
  const volume = volumeOver(createTree());
  volume.writeFileSync("/a", "text");
  expect(volume).toBeInstanceOf(Volume);
  expect(volume.toJSON()).toEqual({ "/a": "text" });
});

test("the volume is the same each time, and shows what scripts did before it was asked for", async () => {
  const sh = new Shell();
  await sh.run("echo one > /tmp/a");
  expect(sh.fs.readFileSync("/tmp/a", "utf8")).toBe("one\n");
  expect(sh.fs).toBe(sh.fs);
});
