// A script can write any bytes into .git/objects/pack.
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { EMPTY_TREE } from "../../../packages/commands/git/store/formats.js";
import { run } from "../../support/run.js";
import { repositoryScripts } from "./support.js";

const [TREE, BLOB, ID_DELTA] = [2, 3, 7];

const idOf = (text) => createHash("sha1").update(`blob ${text.length}\0${text}`).digest("hex");

function sevenBits(value) {
  return value < 128 ? [value] : [(value % 128) | 128, ...sevenBits(Math.floor(value / 128))];
}

function entry(kind, data, { size = data.length, base = "" } = {}) {
  const header = [128 | (kind << 4) | (size % 16), ...sevenBits(Math.floor(size / 16))];
  return Buffer.concat([Buffer.from(header), Buffer.from(base, "hex"), deflateSync(data)]);
}

function delta(base, baseSize, size, instructions) {
  return entry(ID_DELTA, Buffer.from([...sevenBits(baseSize), ...sevenBits(size), ...instructions]), { base });
}

/** Shows one object of a pack of these entries, which are keyed by the ids that its index claims. */
function show(id, entries, limits = {}, command = `cat-file -p ${id}`) {
  const ids = Object.keys(entries).sort();
  const counts = Buffer.alloc(8 + 256 * 4);
  counts.writeUInt32BE(ids.length, counts.length - 4);
  const offsets = Buffer.alloc(4 * ids.length);
  let pack = Buffer.alloc(12);
  for (const [at, one] of ids.entries()) {
    offsets.writeUInt32BE(pack.length, 4 * at);
    pack = Buffer.concat([pack, entries[one]]);
  }
  const index = Buffer.concat([counts, Buffer.from(ids.join(""), "hex"), Buffer.alloc(4 * ids.length), offsets]);
  const script = `git init -q; mkdir -p .git/objects/pack; mv p.* .git/objects/pack; git ${command}`;
  return run(script, { files: { "p.idx": index, "p.pack": pack }, limits });
}

const ID = "a".repeat(40);
const CORRUPT = { exitCode: 128, stderr: expect.stringContaining("is corrupt") };

test("a delta is applied to its base", async () => {
  const entries = {
    [idOf("abc")]: entry(BLOB, Buffer.from("abc")),
    [idOf("bc!")]: delta(idOf("abc"), 3, 3, [0x91, 1, 2, 1, 0x21]),
  };
  expect((await show(idOf("bc!"), entries)).stdout).toBe("bc!");
});

test("ls-tree gives the sizes of whole entries and of deltas, without making the objects", async () => {
  const blobs = { [ID]: delta(idOf("abc"), 3, 2 ** 30, [0x80]), [idOf("abc")]: entry(BLOB, Buffer.from("abc")) };
  const tree = Buffer.concat(
    Object.keys(blobs).flatMap((id, at) => [Buffer.from(`100644 f${at}\0`), Buffer.from(id, "hex")]),
  );
  const treeId = createHash("sha1").update(`tree ${tree.length}\0`).update(tree).digest("hex");
  const { stdout } = await show(treeId, { ...blobs, [treeId]: entry(TREE, tree) }, {}, `ls-tree -l ${treeId}`);
  expect(stdout.match(/\d+\tf\d/g)).toEqual([`${2 ** 30}\tf0`, "3\tf1"]);
});

test("an entry that is too large for memory is refused before it is inflated", async () => {
  expect((await show(ID, { [ID]: entry(BLOB, Buffer.alloc(1), { size: 2 ** 30 }) })).limit).toBe("memoryBytes");
});

test("an entry that understates its size is not inflated past it", async () => {
  expect(await show(ID, { [ID]: entry(BLOB, Buffer.alloc(2 ** 24), { size: 10 }) })).toMatchObject(CORRUPT);
});

test("a small delta cannot make an object that is too large for memory", async () => {
  const base = "x".repeat(65_536);
  const entries = {
    [idOf(base)]: entry(BLOB, Buffer.from(base)),
    [ID]: delta(idOf(base), base.length, 2 ** 30, Array(2 ** 14).fill(0x80)),
  };
  expect((await show(ID, entries)).limit).toBe("memoryBytes");
});

test("a delta that is its own base ends", async () => {
  expect(await show(ID, { [ID]: delta(ID, 1, 1, [1, 0x21]) })).toMatchObject(CORRUPT);
});

test("a tree that contains itself ends a comparison", async () => {
  const inner = Buffer.concat([Buffer.from("40000 d\0"), Buffer.from(ID, "hex")]);
  const outer = Buffer.concat([Buffer.from("40000 e\0"), Buffer.from(ID, "hex")]);
  const top = createHash("sha1").update(`tree ${outer.length}\0`).update(outer).digest("hex");
  const entries = { [ID]: entry(TREE, inner), [top]: entry(TREE, outer) };
  expect((await show(top, entries, {}, `diff ${EMPTY_TREE} ${top}`)).limit).toBe("memoryBytes");
  expect(await show(top, entries, {}, `ls-tree -r ${top}`)).toMatchObject(CORRUPT);
});

repositoryScripts([
  [
    "gc packs a large object too",
    "seq 300000 > big; put a 1; git gc; find .git/objects/?? -type f | wc -l; git show HEAD:big | tail -1; git show HEAD:a",
    "0\n300000\n1\n",
  ],
]);
