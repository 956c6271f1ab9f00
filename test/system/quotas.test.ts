import fc from "fast-check";
import { expect, test } from "vitest";
import { newFileSystem, outcome } from "./process.js";

const BYTES = 100;
/** A new volume has /tmp, /home and /home/user. */
const STANDARD_FILES = 3;
const FILES = 3;

const name = fc.constantFrom("a", "b", "c", "d", "e");
const step = fc.tuple(fc.constantFrom("write", "truncate", "link", "rename", "unlink"), name, name, fc.nat(70));

/** The same calls on a map from names to shared sizes. Gives the outcome. */
function applyToModel(files, [call, one, other, size]) {
  const used = () => [...new Set(files.values())].reduce((sum, file) => sum + file.size, 0);
  if (!files.has(one)) {
    if (call !== "write") return "ENOENT";
    if (files.size === FILES) return "ENOSPC";
    files.set(one, { size: 0 });
  }
  const file = files.get(one);
  if (call === "write" || call === "truncate") {
    if (used() - file.size + size > BYTES) return "ENOSPC";
    file.size = size;
  } else if (call === "link") {
    if (files.has(other)) return "EEXIST";
    if (files.size === FILES) return "ENOSPC";
    files.set(other, file);
  } else if (call === "unlink") files.delete(one);
  else if (files.get(other) !== file) files.set(other, file).delete(one);
  return "done";
}

function apply(fs, [call, one, other, size]) {
  if (call === "write") return fs.writeFileSync(one, "x".repeat(size));
  return call === "truncate" ? fs.truncateSync(one, size) : fs[`${call}Sync`](one, other);
}

test("quotas refuse just what would exceed them, and a refusal loses nothing", () => {
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 80 }), (steps) => {
    const fs = newFileSystem({ fileSystemBytes: BYTES, fileCount: STANDARD_FILES + FILES });
    const model = new Map();
    for (const one of steps) expect(outcome(() => apply(fs, one))).toBe(applyToModel(model, one));
    const sizes = fs.readEntries(".").map((entry) => [entry.name, entry.stats.size]);
    expect(sizes).toEqual([...model].map(([key, file]) => [key, file.size]).sort());
  });
  fc.assert(property, { seed: 3, numRuns: 200, endOnFailure: true });
});

test("renaming cannot build a tree deeper than making one can", () => {
  const fs = newFileSystem();
  const chain = (top) => [top, ...Array(600).fill("d")].join("/");
  for (const top of ["a", "b"]) fs.mkdirSync(chain(top), { recursive: true });
  expect(outcome(() => fs.renameSync("a", `${chain("b")}/a`))).toBe("ENAMETOOLONG");
  expect(fs.existsSync(chain("a"))).toBe(true);
});

test("a large file keeps its bytes, and its gaps read as zeros, as it grows and shrinks", () => {
  const fs = newFileSystem();
  const far = 20 * 2 ** 20;
  const { file } = fs.openOutput("f", "w+");
  file.writeAt(0, Buffer.from("start"));
  file.writeAt(far, Buffer.from("end"));
  expect(String(file.readAt(3, 3)) + file.readAt(far - 1, 9)).toBe("rt\0\0end");
  file.truncate(2);
  file.truncate(far + 1);
  expect(String(file.readAt(0, 3)) + file.readAt(far, 9)).toBe("st\0\0");
});
