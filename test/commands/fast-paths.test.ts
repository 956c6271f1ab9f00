// Each shortcut of the text tools against a way to the same result that cannot take it.
import fc from "fast-check";
import pako from "pako";
import { expect, test } from "vitest";
import { run } from "../support/run.js";

const line = fc.oneof(
  { weight: 9, arbitrary: fc.string({ unit: fc.constantFrom(..."aabbcAx1 _é🙂"), maxLength: 8 }) },
  { weight: 1, arbitrary: fc.constantFrom("", "x".repeat(300), "a\x01b") },
);

/** A sample of lines, repeated to a size, in which \x01 stands for a byte that is not UTF-8. */
function files(...sizes) {
  const sample = fc.array(line, { minLength: 1, maxLength: 12 });
  return fc.tuple(sample, fc.constantFrom(...sizes), fc.constantFrom("", "ab")).map(([lines, size, tail]) => {
    const text = `${lines.join("\n")}\n`;
    return Buffer.from(text.repeat(Math.ceil(size / text.length)) + tail).map((byte) => (byte === 1 ? 0xff : byte));
  });
}

const pattern = fc.string({
  unit: fc.constantFrom("a", "ab", "b*", ".", ".*", "[^a]+", "[a-c]+", "^", "$", "\\s", "\\b", "(a|ab)", "é", "x?"),
  minLength: 1,
  maxLength: 3,
});

async function outcome(script, content) {
  const { stdoutBytes, stderr, exitCode } = await run(script, { files: { f: content } });
  return { stdout: Buffer.from(stdoutBytes).toString("latin1"), stderr, exitCode };
}

function agree(scripts, contents, numRuns) {
  const property = fc.asyncProperty(scripts, contents, async ([quick, plain], content) => {
    expect(await outcome(quick, content)).toEqual(await outcome(plain, content));
  });
  return fc.assert(property, { seed: 11, numRuns });
}

const grepOptions = fc.subarray(["-v", "-i", "-o", "-w", "-x", "-c", "-a"], { maxLength: 3 });

test("grep gives the same by sweeping as line by line", () => {
  const scripts = fc.tuple(pattern, grepOptions, fc.constantFrom("<f", "cat f |", "LC_ALL=C <f"));
  // A limit rules out the sweep.
  const both = ([source, options, feed]) =>
    ["", "-m 999999"].map((limit) => `${feed} grep -E ${limit} ${options.join(" ")} '${source}'`);
  return agree(scripts.map(both), files(1, 1, 1, 600, 600, 70_000), 250);
});

test("grep gives the same from bytes as from text", () => {
  const source = fc.constantFrom("a", "ab", "^b", "[a-c]+1", "x$", "ab|A", "aa*b", "aa.b", "aé", "é🙂?", "\\bab");
  const extra = fc.constantFrom("", "-n", "-H", "-nA1", "-B2", "-m2", "-l", "--color=always");
  // A variable's value reaches grep as text.
  const both = ([source, options, more]) =>
    ["cat f", 'printf %s "${text%.}"'].map(
      (feed) => `text=$(cat f; echo .); ${feed} | grep -E ${more} ${options.join(" ")} '${source}'`,
    );
  return agree(fc.tuple(source, grepOptions, extra).map(both), files(1, 600, 600, 70_000), 120);
});

test("grep gives the same by trying only the lines that hold a pattern's fixed text", () => {
  const parts = fc.tuple(
    fc.constantFrom("", "", "^", ".", "\\b"),
    fc.constantFrom("a", "ab", "aa", "aé", "🙂"),
    fc.constantFrom("", "", "$", ".+b"),
  );
  // With a choice at the top, no text is required.
  const both = ([source, options, more]) =>
    ["", "|zzz"].map((choice) => `grep -E ${more} ${options.join(" ")} '${source.join("")}${choice}' f`);
  return agree(
    fc.tuple(parts, grepOptions, fc.constantFrom("", "-n", "-w", "-nw")).map(both),
    files(1, 1, 600, 600, 70_000),
    250,
  );
});

test("grep numbers lines as awk does, across blocks", () => {
  const both = (word) => [`grep -an ${word} f; :`, `awk '/${word}/ { print NR ":" $0 }' f`];
  return agree(fc.constantFrom("ab", "1", "xx").map(both), files(1, 140_000), 12);
});

test("sed gives the same by sweeping as by its cycle", () => {
  const replacement = fc.constantFrom("", "x", "<&>", "ü");
  const command = fc.oneof(
    fc.tuple(pattern, replacement, fc.constantFrom("", "g", "I", "Mg")).map((parts) => `s/${parts.join("/")}`),
    fc.tuple(pattern, fc.constantFrom("d", "!d", "Id")).map(([source, rest]) => `/${source}/${rest}`),
    fc.constant("y/ab/ba/"),
  );
  const last = fc.oneof(
    command,
    fc.tuple(pattern, fc.constantFrom("p", "!p")).map(([source, rest]) => `/${source}/${rest}`),
    fc.tuple(pattern, replacement, fc.constantFrom("p", "gp")).map((parts) => `s/${parts.join("/")}`),
  );
  const scripts = fc.tuple(fc.array(command, { maxLength: 2 }), last, fc.constantFrom("", "-n"));
  // No shortcut applies to a script that tests every line for any character.
  const both = ([commands, last, option]) =>
    ["", "/./{};"].map((guard) => `sed -E ${option} '${guard}${[...commands, last].join(";")}' f`);
  // Sweeping begins after 4 KiB.
  return agree(scripts.map(both), files(4200), 300);
});

test("sed gives the same by skipping lines, and by leaving them undecoded, as by its plain cycle", () => {
  const address = fc.constantFrom(
    "3",
    "$",
    "/ab/",
    "/b$/",
    "2,5",
    "/ab/,/c/",
    "9,+2",
    "700,/a/",
    "5,3",
    "/c/,$",
    "/^.b/",
    "/é/",
  );
  const command = fc.constantFrom(
    "p",
    "d",
    "=",
    "s/b/[&]/g",
    "y/abc/cab/",
    "{N;P;D}",
    "{h;G}",
    "{q}",
    "{n;p}",
    "s/./-/2",
    "s/a/é/",
  );
  const scripts = fc.tuple(fc.array(fc.tuple(address, command), { minLength: 1, maxLength: 2 }), fc.boolean());
  // A last step that may act on any line rules out skipping, and a first that looks for é rules out bytes.
  const both = ([parts, isQuiet], decodes) =>
    [["", ""], decodes ? ["/éé1é/{};", ""] : ["", ";{}"]].map(
      ([first, last]) =>
        `{ sed ${isQuiet ? "-n" : ""} '${first}${parts.map((part) => part.join("")).join(";")}${last}'; cat; } <f`,
    );
  return agree(
    fc.tuple(scripts, fc.boolean()).map(([script, decodes]) => both(script, decodes)),
    files(1, 600, 9000),
    200,
  );
});

test("join gives the same from slices of lines as from their fields", () => {
  const options = fc.subarray(["-a1", "-a2", "-i", "-ta", "-1 2", "-2 3", "-v2"]);
  // A filler needs the fields one by one.
  const both = (chosen) =>
    ["", "-e '~'"].map((filler) => `sort f | join --nocheck-order ${filler} ${chosen.join(" ")} - f | tr -d '~'`);
  return agree(options.map(both), files(1, 60), 150);
});

test.for([
  // Short text is translated as a string, and the rest four bytes at a time unless some may be dropped.
  ["tr a-c x-z <f", 'while IFS= read -r -n7 -d \'\' t || [ "$t" ]; do printf %s "$t" | tr a-c x-z; done <f'],
  ["tr a-c x-z <f", "LC_ALL=C sed y/abc/xyz/ f"],
  // Widths rule out the loop for ASCII, and a pipe the size of the file.
  ["wc -wm <f | xargs", "wc -wmL <f | xargs | cut -d' ' -f1,2"],
  ["wc -c <f", "cat f | wc -c"],
  ["wc -l <f", "tr -dc '\\n' <f | wc -c"],
  ["tail -n 1 f; tail -n 7 f; tail -n 900 f", "for n in 1 7 900; do cat f | tail -n $n; done"],
  // A tab in the input rules out the search for spaces alone.
  ["awk '{ print NF, $1, $3 }' f", "tr ' ' '\\t' <f | awk '{ print NF, $1, $3 }'"],
  ["cut -da -f2- f", "cut -da -f2-999 f"],
  ["cut -c2-99 f", "LC_ALL=C sed -E 's/^.?(.{0,98}).*/\\1/' f | awk 1"],
  // Merging compares whole keys, two at a time.
  [
    "sort -tb -k2 -k1r f",
    "split -l 99 f; touch x; for x in x*; do sort -tb -k2 -k1r -o $x $x; done; sort -m -tb -k2 -k1r x*",
  ],
  // A file is lent to another file, and to a checksum.
  ["cp f g; cat f >>g; echo >f; md5sum <g", "cat f f | md5sum"],
])("%s gives what %s gives", (pair) => agree(fc.constant(pair), files(1, 600, 3000), 15));

test("gzip's narrow window for a small input changes no byte", () => {
  const property = fc.asyncProperty(
    files(1, 250, 1786, 3000, 7000),
    fc.integer({ min: 1, max: 9 }),
    async (f, level) => {
      fc.pre(f.length <= 8192);
      const { stdoutBytes } = await run(`gzip -${level} <f`, { files: { f } });
      expect([...stdoutBytes.subarray(10, -8)]).toEqual([...pako.deflateRaw(f, { level })]);
    },
  );
  return fc.assert(property, { seed: 11, numRuns: 60 });
});

test("sort orders so many lines that it takes groups apart as it orders few", async () => {
  const numbers = fc.sample(fc.noBias(fc.nat(400_000)), { seed: 11, numRuns: 140_000 }).map(String);
  const { stdout } = await run("sort f", { files: { f: numbers.join("\n") } });
  expect(stdout === `${numbers.sort().join("\n")}\n`).toBe(true);
});
