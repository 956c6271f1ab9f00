// ed, rsync, xmllint, openssl, dos2unix and zstd. Where a table says so, the expected results are the real programs'.
import fc from "fast-check";
import { expect, test } from "vitest";
import { run, scripts } from "../support/run.js";

// As GNU ed 1.19.
const lines = { f: "one\ntwo\nthree\n" };

scripts([
  [
    "ed appends, changes and writes",
    "printf '%s\\n' '$a' four . 2c TWO . w q | ed  f; cat f",
    "14\n19\none\nTWO\nthree\nfour\n",
    { files: lines },
  ],
  [
    "ed moves, copies, joins and undoes",
    "printf '%s\\n' '1m$' 1t0 1,2j ,n u ,p Q | ed -s f",
    "1\ttwotwo\n2\tthree\n3\tone\ntwo\ntwo\nthree\none\n",
    { files: lines },
  ],
  [
    "ed follows marks and searches",
    "printf '%s\\n' 3ka 1d \"'a=\" '/tw/;+p' '?tw?l' Q | ed -s f",
    "2\ntwo\nthree\ntwo$\n",
    { files: lines },
  ],
  [
    "ed substitutes",
    "printf '%s\\n' ',s/\\(e\\)e*/[\\1&]/g' '2s/w/\\' / ,p Q | ed -s f",
    "on[ee]\nt\no\nthr[eee]\n",
    { files: lines },
  ],
  [
    "ed runs global commands",
    "printf '%s\\n' g/^/m0 'v/o/s/$/!/' ,p Q | ed -s f",
    "three!\ntwo\none\n",
    { files: lines },
  ],
  [
    "ed explains errors, and keeps what is unsaved",
    "printf '%s\\n' H /nope/d 1d q q | ed -s f",
    { stdout: "?\nNo match\n?\nWarning: buffer modified\n", stderr: "", exitCode: 1 },
    { files: lines },
  ],
  [
    "a script in a file stops ed at an error",
    "printf '9p\\n1p\\n' > s; ed -s f < s",
    { stdout: "?\n", stderr: "", exitCode: 1 },
    { files: lines },
  ],
  [
    "ed applies the output of diff -e",
    "sed 2d f > g; (diff -e f g; echo w) | ed -s f; cat f",
    "one\nthree\n",
    { files: lines },
  ],
]);

// As rsync 3.
const trees = {
  "src/a": "new a\n",
  "src/x.log": "",
  "src/d/b": "b",
  "dst/a": "a\n",
  "dst/gone": "",
  "dst/keep.log": "",
};

scripts([
  [
    "rsync and final slashes",
    "rsync -r src one; rsync -r src/ two; find one two -type f | sort",
    "one/src/a\none/src/d/b\none/src/x.log\ntwo/a\ntwo/d/b\ntwo/x.log\n",
    { files: trees },
  ],
  [
    "rsync deletes, but not what is excluded",
    "rsync -a --delete --exclude '*.log' src/ dst; find dst -type f | sort",
    "dst/a\ndst/d/b\ndst/keep.log\n",
    { files: trees },
  ],
  [
    "rsync itemizes a dry run",
    "rsync -rin --delete src/ dst; ls dst",
    "*deleting   keep.log\n*deleting   gone\n>f.sT...... a\n>f+++++++++ x.log\ncd+++++++++ d/\n>f+++++++++ d/b\na\ngone\nkeep.log\n",
    { files: trees },
  ],
  [
    "rsync takes the first rule that matches",
    "rsync -am --include '*/' --include '/d/**' --exclude '*' src/ new; find new | sort",
    "new\nnew/d\nnew/d/b\n",
    { files: trees },
  ],
  [
    "rsync copies only what changed",
    "rsync -a src/ new; echo more >> src/a; rsync -a --out-format=%n src/ new",
    "a\n",
    { files: trees },
  ],
  [
    "rsync keeps backups, links and paths",
    "ln -s a src/l; rsync -aR -b --backup-dir=old src/./a src/./l dst; cat dst/old/a; readlink dst/l",
    "a\na\n",
    { files: trees },
  ],
  [
    "rsync goes on after a missing source",
    "rsync nope src/a dst 2>/dev/null; echo $?; cat dst/a",
    "23\nnew a\n",
    { files: trees },
  ],
]);

// As libxml2 2.9.
const xml = { f: '<a><!--c--> <b id="1">x &amp; é</b>\n<b id="2"><![CDATA[<]]></b><c><n xmlns="urn:n"></n></c></a>' };

scripts([
  [
    "xmllint formats",
    "xmllint --format f",
    '<?xml version="1.0"?>\n<a>\n  <!--c-->\n  <b id="1">x &amp; &#xE9;</b>\n  <b id="2"><![CDATA[<]]></b>\n  <c>\n    <n xmlns="urn:n"/>\n  </c>\n</a>\n',
    { files: xml },
  ],
  [
    "xmllint selects nodes",
    "xmllint --xpath '//b[@id>1] | //b[1]/text() | //c/../b[last()]/@id' f",
    'x &amp; é\n<b id="2"><![CDATA[<]]></b>\n id="2"\n',
    { files: xml },
  ],
  [
    "xmllint computes",
    "for x in 'count(//b)' 'sum(//@id) div 2' 'concat(name(/*), substring(//b, 2, 2))' 'not(//z)' 'count(//n)' 'count(//*[local-name()=\"n\"])'; do xmllint --xpath \"$x\" f; done",
    "2\n1.5\na &\ntrue\n0\n1\n",
    { files: xml },
  ],
  [
    "xmllint finds nothing",
    "xmllint --xpath //z f",
    { stdout: "", stderr: "XPath set is empty\n", exitCode: 10 },
    { files: xml },
  ],
  [
    "xmllint checks",
    "xmllint --noout f; for d in '<a>' '<a/><b/>' '<a b=\"1\" b=\"2\"/>' '<a>&x;</a>'; do xmllint --noout - <<<$d 2>/dev/null; echo $?; done",
    "1\n1\n1\n1\n",
    { files: xml },
  ],
]);

// As OpenSSL 3.0 and dos2unix 7.4.
scripts([
  [
    "openssl makes digests",
    "echo a > f; openssl dgst f; openssl md5 < f; openssl dgst -sha256 -hmac k -r f",
    "SHA256(f)= 87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7\nMD5(stdin)= 60b725f10c9c85c70d97880dfe8191b3\n1e8d148ef82584c386e967f44ada93431217605efb8f19468b234fd4b8873351 *f\n",
  ],
  [
    "openssl converts base64",
    "seq 30 | openssl base64; echo aGk= | openssl enc -d -base64",
    "MQoyCjMKNAo1CjYKNwo4CjkKMTAKMTEKMTIKMTMKMTQKMTUKMTYKMTcKMTgKMTkK\nMjAKMjEKMjIKMjMKMjQKMjUKMjYKMjcKMjgKMjkKMzAK\nhi",
  ],
  ["openssl makes random bytes", "openssl rand -hex 4 | wc -c; openssl rand 5 | wc -c", "9\n5\n"],
  [
    "dos2unix and unix2dos",
    "printf '\\xef\\xbb\\xbfa\\r\\nb\\nc\\r' > f; dos2unix -i f; unix2dos -q -n f g; dos2unix f; xxd -p f; xxd -p g",
    {
      stdout: "       1       1       1  UTF-8     text    f\n610a620a630d\nefbbbf610d0a620d0a630d\n",
      stderr: "dos2unix: converting file f to Unix format...\n",
      exitCode: 0,
    },
  ],
  ["dos2unix leaves binary files", "printf 'a\\0\\r\\n' > f; dos2unix -q f; wc -c f", "4 f\n"],
]);

/** Made by zstd 1.5.4 at level 19, so that it has Huffman codes and tables of its own. */
const PACKED =
  "KLUv/QRotQsAZiNGF6Cp0BgAms/VW2uoOn1vKaWUKaWpRDAMTwAxADUADofD4XBYyFnR7CiFnBXNDlLIWdHsuELOimaHFXJWNDuqkLOi2UGFnBXNjinkrGh2XMhZ0eywkLOiWSAgCDQAFBwwACQoACwUIDAwKBwADJ7neZ7naZqmaZqmaZplWZZlWZZlSZIkSZIkSZLjOI7jOI7juLu7u7urqqqqqjocDkfTNE3TNE3P8zzP8zzP8/////+/u7u7u/t4PB6Px+PxeFwsFovFYrFYLBKJRCKRSCQSied5ASIAAMARKCiHQ4FAKRCYQlQCdrjsYHAgOMwAITFisVgsFovFYrFYLBaLxWKxWPx93/d93/dt27Zt27Zt23Vd13Vd13VNU4ErqBFA+f3P0adqORH8b+EP9xCrfSwLsSIjJkZUxMSIipQYMZESI8bMVfmPf+Df+7v/9md/60/dwowVPIZ+GaO9MPRnGO3FoD9jaC8G/RlLqbbtEADhAIQJUFWA7M73";

scripts([
  [
    "zstd reads the real program's output",
    `base64 -d <<<${PACKED} | zstd -d | cmp - <(seq 300 | sed 's/$/ bottles on the wall/'; seq 1000 1400 | md5sum)`,
    "",
  ],
  [
    "zstd keeps its input unless told",
    "seq 50000 > n; zstd -q n; zstd -q --rm n -o m; ls; unzstd -qc n.zst m | wc -l",
    "m\nn.zst\n100000\n",
  ],
  ["tar uses zstd", "echo a > f; tar caf t.tar.zst f; tar xOf t.tar.zst", "a\n"],
  [
    "a block that would never end is corrupt",
    "xxd -r -p <<<28b52ffd00380800006185000000bfff54000234000000000000000001 | zstd -t",
    { stderr: expect.stringContaining("corruption"), exitCode: 1 },
    { own: "the wording is memsh's" },
  ],
  [
    "rsync is local",
    "rsync a host:b",
    { stderr: expect.stringContaining("only local"), exitCode: 1 },
    { own: "rsync would call ssh" },
  ],
  [
    "rsync keeps the old file on a full volume",
    "seq 1500 > a; echo old > b; rsync a b 2>&-; echo $?; cat b; ls -A",
    "23\nold\na\nb\n",
    { limits: { fileSystemBytes: 10_000 } },
  ],
  [
    "ed ends at the memory limit",
    "echo a > f; yes ',t$' | ed -s f",
    { limit: "memoryBytes" },
    { limits: { memoryBytes: 2 ** 22 } },
  ],
  [
    "a query ends at the deadline",
    "{ echo '<a>'; yes '<b/>' | head -2000; echo '</a>'; } | xmllint --xpath '//b[//b[//b]]' -",
    { limit: "timeoutMs" },
    { limits: { timeoutMs: 300 } },
  ],
]);

test("zstd gives back what it packed", async () => {
  const stretch = fc.tuple(fc.uint8Array({ maxLength: 40 }), fc.integer({ min: 1, max: 3000 }));
  const property = fc.asyncProperty(fc.array(stretch, { maxLength: 8 }), async (stretches) => {
    const f = Buffer.concat(stretches.flatMap(([bytes, times]) => Array(times).fill(bytes)));
    expect((await run("zstd < f | zstd -d | cmp - f", { files: { f } })).exitCode).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("zstd notices a changed byte after the header", async () => {
  const sound = Buffer.from(PACKED, "base64");
  const property = fc.asyncProperty(fc.integer({ min: 6, max: sound.length - 1 }), async (at) => {
    const f = Buffer.from(sound);
    f[at] ^= 0xff;
    expect((await run("zstd -t f", { files: { f } })).stderr).toMatch(/corruption|checksum|end of file/);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
