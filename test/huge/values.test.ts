// Values that are longer than one piece, or than a limit.
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  assembleAtOnce,
  backslashQuoted,
  compileGlob,
  decode,
  decodePieces,
  doubleQuoted,
  encode,
  expandEscapes,
  expandValueEscapes,
  LONGEST_PATTERN,
  PIECE_LENGTH,
  quotedForListing,
  quotedIfNeeded,
  reusablyQuoted,
} from "../../packages/text/index.js";
import { INTERNAL_ERROR } from "../fuzz/campaigns.js";
import { run, scripts } from "../support/run.js";

const SEEDED = { seed: 1, numRuns: 200 };
const meter = { admit() {}, tick: () => undefined };
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
const odd = textOf(..."a~#:=' \\\"$\n\x01é😀", "\udcff");

// The value is a sixth of the usual 60 MB, and the heap less than a sixth of the 1 GB that a run may take.
test.for(["syntax", "settings", "operands", "options", "files", "stdin"])(
  "a huge value aborts nothing: %s",
  { timeout: 300_000 },
  (kind) => {
    const args = ["--max-old-space-size=160", "test/huge/run.mjs", "--length=10000000", "--timeout=100", kind];
    const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 2 ** 26 });
    const records = stdout.trim().split("\n").map(JSON.parse);
    expect({ status, last: records.at(-1) }).toMatchObject({ status: 0, last: { stderr: expect.any(String) } });
    const isInternal = ({ stderr = "" }) => INTERNAL_ERROR.test(stderr.replace("f/0 is not defined", ""));
    expect(records.filter(isInternal)).toEqual([]);
  },
);

test.for([backslashQuoted, reusablyQuoted, quotedIfNeeded, quotedForListing, doubleQuoted])(
  "%o gives the same wherever a piece ends",
  (quoted) => {
    const padded = (length, text) => assembleAtOnce(quoted("x".repeat(length) + text)).replace(/x+/, "x");
    const isSame = (text, overlap) => void expect(padded(PIECE_LENGTH - overlap, text)).toBe(padded(1, text));
    fc.assert(fc.property(odd, fc.nat(8), isSame), SEEDED);
  },
);

test("escapes give the same in pieces", async () => {
  const isSame = async (unit) => {
    const text = `${unit}.`.repeat(PIECE_LENGTH / 2);
    expect(await expandValueEscapes(text, "echo", meter)).toEqual(expandEscapes(text, "echo"));
  };
  const escapes = textOf("\\", "\\\\", "\\xc3", "\\xa9", "\\0", "7", "n", "\\u00e9", "😀");
  await fc.assert(fc.asyncProperty(escapes, isSame), { ...SEEDED, numRuns: 40 });
});

test("bytes decode the same in pieces, and encode back", () => {
  const chunk = fc.array(fc.constantFrom(0x61, 0xc3, 0xa9, 0xe2, 0x82, 0xf0, 0x9f, 0x98, 0xff)).map(Buffer.from);
  const isSame = (chunks) => {
    const text = assembleAtOnce(decodePieces(chunks));
    expect(text).toBe(decode(Buffer.concat(chunks)));
    expect(encode(text)).toEqual(Buffer.concat(chunks));
  };
  fc.assert(fc.property(fc.array(chunk), isSame), SEEDED);
});

test("a long pattern of text and stars matches as a short one does", () => {
  const long = "x".repeat(LONGEST_PATTERN);
  const isSame = (pattern, text) =>
    void expect(compileGlob(`x${long}${pattern}`).test(`x${long}${text}`)).toBe(compileGlob(pattern).test(text));
  fc.assert(fc.property(textOf("a", "*", "\\*", "\\\\", "\\?", "😀"), textOf(..."a*\\?😀"), isSame), SEEDED);
});

test("a set is found as well far into a text", () => {
  const far = "x".repeat(20_000);
  const isSame = (pattern, text) => {
    const glob = compileGlob(`[ab]${pattern}`);
    const [near, prefixed] = [glob.find(text, 0), compileGlob(`*[ab]${pattern}`)];
    expect(glob.find(far + text, 0)?.start).toBe(near === null ? undefined : near.start + far.length);
    expect(prefixed.prefix(far + text, true) >= 0).toBe(near !== null);
  };
  fc.assert(fc.property(textOf("a", "?", "[!a]", "😀", "\udcff"), textOf(..."ab😀", "\udcff"), isSame), SEEDED);
});

const BIG = "x=$(seq -s ' (\"é\") ' 100000); y=$x$x; ";
const refused = (message, exitCode = 1) => ({ exitCode, stderr: expect.stringContaining(message) });

scripts(
  [
    [
      "quoted values read back",
      `${BIG}eval "a=\${y@Q} b=$(printf %q "$y")"; [[ $a == "$y" && $b == "$y" ]]; echo $?`,
      "0\n",
    ],
    ["a declaration reads back", `${BIG}z=$y; eval "$(declare -p y)"; [ "$z" = "$y" ]; echo $?`, "0\n"],
    ["case changes throughout", `${BIG}z=\${y^^}; [[ \${z,,} == "$y" && $z != *é* ]]; echo $?`, "0\n"],
    ["long text is found in longer", 'x=$(seq 300000); y=a${x}b; [[ $y == *"$x"* ]] && echo "${y/"$x"/-}"', "a-b\n"],
    ["long fields are read", "printf '%5000s%05000d\\\\ x%5000sb' '' 0 '' | { read a b; echo ${#a} $b; }", "5002 b\n"],
    ["xargs takes a long line of short words", "seq -s ' ' 400000 | xargs -n 1000 echo | wc -lw", "    400  400000\n"],
    ["jq takes a long argument", "jq -n --arg x \"$(printf %02000000d 0)\" '$x | length'", "2000000\n"],
    ["a long exported value hinders no command", "export x=$(printf %02000000d 0); printenv x | wc -c", "2000001\n"],
    ["a long name is refused", 'cat "$(printf %02000000d 0)"', refused("cat: Argument list too long", 126)],
    ["a long setting is refused", "PATH=$(printf %070000d 0)", refused("PATH: the value is too long")],
    ["a long format is refused", 'x=$(printf %0300000d 0); printf "${x//0/%}"', refused("the format is too long")],
    ["a long pattern is refused", "x=$(printf %0300000d 0); [[ a == ${x//0/?} ]]", refused("the pattern is too long")],
    [
      "a line of too many expansions is refused",
      'x=$(printf %0300000d 0); eval ": ${x//0/\\$a}"',
      refused("at most 262144", 2),
    ],
    ["a script of too many commands is refused", 'eval "$(yes : | head -1100000)"', { limit: "sourceBytes" }],
    ["long runs of spaces compare equal", "diff -b <(printf 'a%40000sb\\n') <(echo a b); echo $?", "0\n"],
    ["a long line is refused by column", "printf %02000000d 0 | column -t", refused("a line may have at most")],
  ],
  { own: "they pass Linux's limits, or memsh's" },
);

test("a message says how much of a value it leaves out", async () => {
  const { stderr } = await run('x=$(printf %02000000d 0); "$x"');
  expect(stderr).toMatch(/^memsh: line 1: 0{256}\[\d+ characters left out\]0+: command not found\n$/);
});

test("an application's plugin takes an argument of any length", async () => {
  const plugins = [{ name: "size", run: (ctx, [text]) => ctx.stdout.write(`${text.length}`) }];
  expect((await run('size "$(printf %02000000d 0)"', { plugins })).stdout).toBe("2000000");
});
