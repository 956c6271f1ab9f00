import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeHeader, parseHeader } from "../../packages/commands/archive/tar/header.js";
import { hasProgram, runOnHost } from "../support/real.js";
import { run } from "../support/run.js";

const noise = createHash("shake256", { outputLength: 150_000 }).update("seed").digest();
const lines = Buffer.from(Array.from({ length: 30_000 }, (_, n) => `line ${(n * n) % 977}\n`).join(""));
const data = Buffer.concat([lines, noise, Buffer.alloc(70_000), noise.subarray(0, 9000)]);

async function bytesOf(script, files) {
  const { stdoutBytes, stderr } = await run(script, { files });
  expect(stderr).toBe("");
  return Buffer.from(stdoutBytes);
}

describe("passes both ways with the real tool", () => {
  for (const tool of ["gzip", "bzip2", "xz"]) {
    test.skipIf(!hasProgram(tool, /./, "--help"))(tool, async () => {
      const ours = await bytesOf(`${tool} -1 < data`, { data });
      expect(ours.length).toBeLessThan(data.length / 2);
      expect(runOnHost(`${tool} -d < ours`, { ours }).equals(data)).toBe(true);
      const theirs = runOnHost(`${tool} -c data`, { data });
      expect((await bytesOf(`${tool} -d < theirs`, { theirs })).equals(data)).toBe(true);
    });
  }

  const long = `d/${"x".repeat(90)}/${"y".repeat(60)}`;
  const make = `mkdir -p ${long} d/empty; cp data ${long}/é; echo hi > d/run; chmod 755 d/run; ln -s run d/link`;
  const check = `cksum < ${long}/é; readlink d/link; test -x d/run && test -d d/empty && cat d/link`;
  const archivers = [
    ...["gnu", "pax", "ustar"].map((format) => [
      `tar czf a --format=${format} d`,
      "tar xf a",
      hasProgram("tar", /GNU/),
    ]),
    ["zip -qry a.zip d; mv a.zip a", "unzip -q a", hasProgram("zip", /Info-ZIP/, "-v") && hasProgram("unzip")],
  ];
  for (const [pack, unpack, isPresent] of archivers) {
    test.skipIf(!isPresent)(pack, async () => {
      const expected = runOnHost(`${make}; ${check}`, { data }).toString();
      const ours = await bytesOf(`${make}; ${pack}; cat a`, { data });
      expect(runOnHost(`${unpack}; ${check}`, { a: ours }).toString()).toBe(expected);
      const theirs = runOnHost(`${make}; ${pack}; cat a`, { data });
      expect(String(await bytesOf(`${unpack}; ${check}`, { a: theirs }))).toBe(expected);
    });
  }
});

test("each compressor gives back what it was given", async () => {
  const runs = fc
    .array(fc.tuple(fc.nat(3), fc.nat(300)))
    .map((all) => Buffer.concat(all.map(([byte, count]) => Buffer.alloc(count, byte))));
  const property = fc.asyncProperty(fc.oneof(runs, fc.uint8Array()), async (f) => {
    expect((await bytesOf("gzip < f | zcat | bzip2 | bzcat | xz | xzcat", { f })).equals(f)).toBe(true);
  });
  await fc.assert(property, { seed: 3, numRuns: 30 });
});

test("a damaged archive is read or refused, and never breaks the command", async () => {
  for (const [pack, unpack] of [
    ["gzip <f", "zcat <a"],
    ["bzip2 <f", "bzcat <a"],
    ["xz <f", "xzcat <a"],
    ["zip -q - f", "unzip -p a"],
  ]) {
    const sound = await bytesOf(`seq 99 > f; ${pack}`);
    const property = fc.asyncProperty(fc.nat(sound.length - 1), fc.nat(255), async (at, byte) => {
      const { stdout, stderr, exitCode, limit } = await run(unpack, {
        files: { a: Buffer.from(sound).fill(byte, at, at + 1) },
      });
      expect(limit).toBeUndefined();
      expect(stderr).not.toMatch(/undefined|out of range|outside buffer/);
      if (exitCode === 0) expect(stdout).toHaveLength(288);
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  }
});

const member = {
  type: "0",
  mode: 0o644,
  uid: 1,
  gid: 2,
  user: "u",
  group: "g",
  size: 0,
  mtime: 0,
  link: "",
  device: [0, 0],
};

test("a tar header keeps any size and time", () => {
  const property = fc.property(fc.integer({ min: 0, max: 2 ** 50 }), fc.integer(), (size, mtime) => {
    const written = { ...member, name: "caf\udce9", size, mtime };
    expect(parseHeader(encodeHeader(written, "gnu"))).toEqual(written);
  });
  fc.assert(property, { seed: 5 });
});

describe("unpacking stays inside the target", () => {
  const link = (name, to, type = "2") => ({ name, link: to, type });
  test.for([
    ["an absolute name", [{ name: "/home/user/out/new" }]],
    ["..", [{ name: "a/../../out/new" }]],
    ["a link from the archive", [link("l", "../out"), { name: "l/new" }, { name: "l/sub/new" }]],
    [
      "a link that replaces a directory",
      [{ name: "d/", type: "5" }, link("d/h", "no", "1"), link("d", "../out"), { name: "d/new" }],
    ],
    ["a link in the way of a file", [link("l", "../out/secret"), { name: "l" }]],
    ["a hard link through a link", [link("l", "../out"), link("h", "l/secret", "1"), { name: "h" }]],
    ["a link that was there before", [{ name: "old/new" }]],
    ["a directory called .", [link(".", "../out"), { name: "new" }]],
  ])("tar: %s", async ([, members]) => {
    const t = Buffer.concat(members.map((fields) => encodeHeader({ ...member, ...fields }, "gnu")));
    const script = "mkdir in; ln -s ../out in/old; tar xf t --overwrite -C in; stat -c '%n %a %s' out out/*";
    const { stdout } = await run(script, { files: { t, "out/secret": "kept" } });
    expect(stdout).toBe("out 755 4096\nout/secret 644 4\n");
  });

  test("unzip", async () => {
    const script = `mkdir -p in out a/b; echo > f; (cd a; zip -q ../z ../f; ln -s ../out l; zip -qy ../z l; rm l; mkdir l; echo > l/x; zip -q ../z l/x)
      rm f; unzip -q z -d in; ln -s ../out a/b/l; mv a/b in2; unzip -q z l/x -d in2; echo $?; find f in out -type f`;
    expect((await run(script)).stdout).toBe("50\nin/f\nin/l/x\n");
  });
});

test("decompression stops at the limits, and leaves no partial file", async () => {
  const files = { "big.gz": gzipSync(Buffer.alloc(20e6)) };
  const full = await run("gunzip big.gz; ls", { files, limits: { fileSystemBytes: 5e6 } });
  expect(full).toMatchObject({ stdout: "big.gz\n", stderr: expect.stringContaining("No space left") });
  expect(await run("zcat big.gz | wc -c", { files, limits: { memoryBytes: 2e6 } })).toMatchObject({
    stdout: "20000000\n",
  });
});

test("gzip's pieces make one stream that zlib reads", async () => {
  expect(gunzipSync(await bytesOf("gzip -9 < data", { data })).equals(data)).toBe(true);
});
