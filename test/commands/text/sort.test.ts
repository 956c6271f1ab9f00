import { expect, test } from "vitest";
import { run, scripts } from "../../support/run.js";

scripts([
  ["orders bytes", "printf 'é\\nb\\n\\nB\\na' | sort", "\nB\na\nb\né\n"],
  [
    "compares numbers of any length exactly",
    "printf '%s\\n' 100000000000000000001 100000000000000000000.5 -1.5 -1 x -0 .5 | sort -sn",
    "-1.5\n-1\nx\n-0\n.5\n100000000000000000000.5\n100000000000000000001\n",
  ],
  [
    "compares floating-point numbers",
    "printf '%s\\n' 1e3 -inf x nan 0x10 -2e-1 1e400 inf 0 | sort -g",
    "x\nnan\n-inf\n-2e-1\n0\n0x10\n1e3\n1e400\ninf\n",
  ],
  ["compares sizes", "printf '%s\\n' 1G 2000K 3M -1K 5 0M | sort -h", "-1K\n0M\n5\n2000K\n3M\n1G\n"],
  ["compares months", "printf '%s\\n' mar ' FEB' x January | sort -M", "x\nJanuary\n FEB\nmar\n"],
  [
    "compares versions",
    "printf '%s\\n' a-1.10.tar.gz a-1.9.tar.gz a-1.9~rc.tar.gz .z a-1.09 '' | sort -V",
    "\n.z\na-1.9~rc.tar.gz\na-1.09\na-1.9.tar.gz\na-1.10.tar.gz\n",
  ],
  ["folds case and skips punctuation", "printf '%s\\n' b-a B.B ba A | sort -df", "A\nb-a\nba\nB.B\n"],
  [
    "takes several keys, each with its own order",
    "printf '%s\\n' a,2 b,10 c,2 | sort -t, -k2,2n -k1,1r",
    "c,2\na,2\nb,10\n",
  ],
  [
    "counts blanks as part of a field unless told",
    "printf 'x  b\\nx a\\n' | sort -k2; printf 'x  b\\nx a\\n' | sort -k2b",
    "x  b\nx a\nx a\nx  b\n",
  ],
  ["takes characters within a field", "printf '%s\\n' xb1 ya2 za1 | sort -k1.2,1.2 -r", "xb1\nza1\nya2\n"],
  ["keeps the first of equal keys", "printf '%s\\n' 'b 1' 'a 1' 'c 0' | sort -u -k2n", "c 0\nb 1\n"],
  ["takes old keys", "printf 'a 2\\nb 1\\n' | sort +1 -2", "b 1\na 2\n"],
  ["keeps equal keys together in random order", "printf '%s\\n' a b a c b a | sort -R | uniq | wc -l", "3\n"],
  ["merges without sorting", "printf '1\\n10\\n3\\n' > f; printf '2\\n10\\n' | sort -mnu f -", "1\n2\n10\n3\n10\n"],
  [
    "names the first disorder",
    "printf 'a\\nc\\nb\\n' | sort -c",
    { stdout: "", stderr: "sort: -:3: disorder: b\n", exitCode: 1 },
  ],
  ["checks in silence, strictly with -u", "printf 'a\\na\\n' | sort -Cu", { stdout: "", stderr: "", exitCode: 1 }],
  ["writes over its input", "printf 'b\\na\\n' > f; sort -o f f; sort -m -o f f f; cat f", "a\na\nb\nb\n"],
  ["ends lines in NUL", "printf 'b\\nx\\0a\\0' | sort -z | tr '\\0' '|'", "a|b\nx|"],
  [
    "underlines keys",
    "printf 'a 10x\\nb\\n' | sort --debug -k2n 2> /dev/null",
    "b\n ^ no match for key\n_\na 10x\n  __\n_____\n",
  ],
  ["sorts many lines", "seq 50000 | sort -r | sort -n | tail -n 2", "49999\n50000\n"],
  [
    "refuses a bad key",
    "sort -k0; sort -k1.x; sort -k1z",
    {
      stdout: "",
      stderr:
        "sort: field number is zero: invalid field specification ‘0’\nsort: invalid number after '.': invalid count at start of ‘x’\nsort: stray character in field spec: invalid field specification ‘1z’\n",
      exitCode: 2,
    },
  ],
  [
    "refuses orders that conflict",
    "sort -nM",
    { stdout: "", stderr: "sort: options '-Mn' are incompatible\n", exitCode: 2 },
  ],
  [
    "stops at a missing file",
    "sort nope",
    { stdout: "", stderr: "sort: cannot read: nope: No such file or directory\n", exitCode: 2 },
  ],
]);

test("so many lines that groups are sorted apart keep every key, direction and tie", async () => {
  const rows = Array.from({ length: 150_000 }, (_, n) => [`k${(n * 7919) % 503}`, (n * 104_729) % 97, n]);
  const text = (sorted) => sorted.map((row) => `${row.join(",")}\n`).join("");
  const byKeys = rows.toSorted((a, b) => (a[0] === b[0] ? a[1] - b[1] : a[0] < b[0] ? 1 : -1));
  const firsts = byKeys.filter((row, at) => row[0] !== byKeys[at - 1]?.[0] || row[1] !== byKeys[at - 1][1]);
  const files = { f: text(rows), stable: text(byKeys), unique: text(firsts) };
  const script = "sort -t, -k1,1r -k2,2n -s f | cmp - stable; sort -t, -k1,1r -k2,2n -u f | cmp - unique";
  expect(await run(script, { files })).toMatchObject({ output: "", exitCode: 0 });
});
