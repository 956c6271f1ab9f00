import { scripts } from "../../support/run.js";

scripts([
  ["paste fills short columns", "seq 3 > f; echo a | paste f - f", "1\ta\t1\n2\t\t2\n3\t\t3\n"],
  ["paste shares stdin between columns", "seq 5 | paste -d ',\\0' - - -", "1,23\n4,5\n"],
  ["paste joins each file", "seq 3 | paste -sd+", "1+2+3\n"],
  [
    "paste refuses a lone backslash",
    "paste -d '\\'",
    { stdout: "", stderr: "paste: delimiter list ends with an unescaped backslash: \\\n", exitCode: 1 },
  ],
  [
    "comm prints three columns",
    "printf 'a\\nb\\n' > f; printf 'b\\nc\\n' | comm --total f -; comm -12 f f",
    "a\n\t\tb\n\tc\n1\t1\t1\ttotal\na\nb\n",
  ],
  [
    "comm reports disorder",
    "printf 'b\\na\\n' > f; echo c | comm f -",
    {
      stdout: "b\na\n\tc\n",
      stderr: "comm: file 1 is not in sorted order\ncomm: input is not in sorted order\n",
      exitCode: 1,
    },
  ],
  ["join pairs every match", "printf 'a 1\\na 2\\nb 3\\n' > f; printf 'a x\\nc y\\n' | join f -", "a 1 x\na 2 x\n"],
  [
    "join fills what is missing",
    "printf 'a,1\\nb,2\\n' > f; printf 'x,a\\ny,c\\n' | join -t, -2 2 -a1 -a2 -e- -o 0,1.2,2.1 f -",
    "a,1,x\nb,2,-\nc,-,y\n",
  ],
  [
    "join keeps headings and ignores case",
    "printf 'id n\\nA 1\\nb 2\\n' > f; printf 'id m\\na 3\\n' | join --header -i -o auto -a1 -e0 f -",
    "id n m\nA 1 3\nb 2 0\n",
  ],
  ["join prints only what has no match", "printf 'a\\nb\\n' > f; echo a | join -v1 f -", "b\n"],
  [
    "join reports disorder",
    "printf 'a\\nd\\nb\\n' > f; printf 'c\\ne\\n' | join f -",
    { stdout: "", stderr: "join: f:3: is not sorted: b\njoin: input is not in sorted order\n", exitCode: 1 },
  ],
  ["tsort orders pairs", "echo c d b c a c e e | tsort", "a\nb\ne\nc\nd\n"],
  [
    "tsort reports a loop and goes on",
    "echo a b b c c a c d | tsort",
    { stdout: "a\nb\nc\nd\n", stderr: "tsort: -: input contains a loop:\ntsort: a\ntsort: b\ntsort: c\n", exitCode: 1 },
  ],
  [
    "tsort refuses half a pair",
    "echo a | tsort",
    { stdout: "", stderr: "tsort: -: input contains an odd number of tokens\n", exitCode: 1 },
  ],
]);
