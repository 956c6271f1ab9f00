import { Volume } from "memfs";
import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { createTree, volumeOver } from "../../packages/system/fs/memfs.js";

test("a node is just what memfs itself would make", () => {
  const times = Object.fromEntries(["_atime", "_mtime", "_ctime", "_btime"].map((name) => [name, expect.any(Date)]));
  const [ours, theirs] = [createTree(), new Volume()._core].map((tree) => tree.createNode(0o100644));
  expect(ours).toBeInstanceOf(theirs.constructor);
  const { changes: _unheard, ...fields } = theirs;
  expect({ ...ours }).toStrictEqual({ ...fields, ...times });
});

test.for([0o100644, 0o40755])("a link of mode %d is just what memfs itself would make", (mode) => {
  const [ours, theirs] = [createTree(), new Volume()._core].map((tree) => {
    const parent = tree.root.createChild("a", tree.createNode(0o40755));
    return parent.createChild("b", tree.createNode(mode));
  });
  const facts = (link) => [link.steps, link.ino, link.length, link.node.nlink, [...link.children.keys()]];
  expect(ours).toBeInstanceOf(theirs.constructor);
  expect([...Object.keys(ours), "changes"].sort()).toEqual(Object.keys(theirs).sort());
  expect([ours, ours.parent].map(facts)).toEqual([theirs, theirs.parent].map(facts));
});

test("scripts and the volume stay together after a reset, and watchers hear scripts", async () => {
  const sh = new Shell({ files: { "/old": "" } });
  sh.fs.reset();
  sh.fs.mkdirSync("/d");
  const heard = [];
  const watcher = sh.fs.watch("/d", (_event, name) => heard.push(name));
  expect((await sh.run("echo new > /d/f; test -e /old || echo gone")).stdout).toBe("gone\n");
  await new Promise(setImmediate);
  watcher.close();
  expect(sh.fs.toJSON()).toEqual({ "/d/f": "new\n" });
  expect(heard).toContain("f");
});

test("a file takes no entries, even from memfs's own methods", () => {
  const [one, other] = [0, 1].map(() => new Shell({ files: { "/a": "", "/b": "" } }).fs);
  expect(() => one.linkSync("/a", "/b/c")).toThrow("Not a directory");
  expect(other.existsSync("/b/c")).toBe(false);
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

test("the volume counts only the files that remain", async () => {
  const sh = new Shell({ files: { "/kept": "" } });
  const used = () => sh.fs.statfsSync("/").files - sh.fs.statfsSync("/").ffree;
  const before = used();
  await sh.run("for n in 1 2 3; do touch /scratch; rm /scratch; done; touch /new");
  expect(used()).toBe(before + 1);
});
