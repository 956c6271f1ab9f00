// Each shortcut of the text tools against a way to the same result that cannot take it.
import fc from "fast-check";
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
  const source = fc.constantFrom("a", "ab", "^b", "[a-c]+1", "x$", "ab|A", "aa*b");
  const extra = fc.constantFrom("", "-n", "-H", "-nA1", "-B2", "-m2", "-l");
  // A variable's value reaches grep as text.
  const both = ([source, options, more]) =>
    ["cat f", 'printf %s "${text%.}"'].map(
      (feed) => `text=$(cat f; echo .); ${feed} | grep -E ${more} ${options.join(" ")} '${source}'`,
    );
  return agree(fc.tuple(source, grepOptions, extra).map(both), files(1, 600, 600, 70_000), 120);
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
