import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluateFilter } from "../../../packages/commands/data/jq/engine.js";
import { lowerFilter } from "../../../packages/guests/jq/grammar.js";
import { run, scripts } from "../../support/run.js";

const files = {
  a: '{"n":1}\n',
  b: '\ufeff{"n":2}\r\n',
  "f.jq": "\ufeff.n # double\r\n| . * 2\r\n",
  "lib/m.jq": "def f: [limit(1; 7, 8)];",
};

scripts([
  ["reads files in turn", "jq -c '[.n, input_filename]' a; jq .n b", '[1,"a"]\n2\n', { files }],
  ["takes its filter from a file", "jq -f f.jq a", "2\n", { files, own: "memsh reads a BOM and CRLF" }],
  ["loads modules", `jq -nc -L lib 'import "m" as m; m::f'`, "[7]\n", { files }],
  [
    "skips a BOM in each input file",
    "jq .n a b b; jq -n --slurpfile s b '$s[0].n'",
    "1\n2\n2\n2\n",
    { files, own: "memsh reads a BOM and CRLF" },
  ],
  ["keeps a BOM in raw input", "jq -Rs length a b f.jq; jq -n --rawfile r f.jq '$r | length'", "41\n23\n", { files }],
  [
    "loads a module that has a BOM and CRLF",
    `jq -n -L . 'include "m"; f'`,
    "1\n",
    { files: { "m.jq": "\ufeffdef f:\r\n  1;\r\n" }, own: "memsh reads a BOM and CRLF" },
  ],
  ["loads ~/.jq", "echo 'def two: [1, 1] | add;' > .jq; jq -n two", "2\n"],
  [
    "binds arguments",
    "jq -nc --arg s -x --argjson j 1 --slurpfile v a '[$s, $j, $v, $ARGS.positional]' --args p -- -q",
    '["-x",1,[{"n":1}],["p","-q"]]\n',
    { files },
  ],
  ["takes JSON operands", "jq -nc '$ARGS.positional' --jsonargs -1 '{}'", "[-1,{}]\n"],
  ["takes a negative filter", "jq -n -1", "-1\n"],
  ["formats", `echo '{"b":[],"a":"é"}' | jq -Sa --tab .`, '{\n\t"a": "\\u00e9",\n\t"b": []\n}\n'],
  ["streams events", "echo '[1]' | jq -c --stream .; jq -n --seq 1", "[[0],1]\n[[0]]\n\x1e1\n"],
  ["reads raw lines", "printf 'a\\nb' | jq -Rnj '[inputs] | join(\"+\")'", "a+b"],
  ["sees the shell's environment alone", "env -i X=1 jq -nc env", '{"X":"1"}\n'],
  [
    "keeps output before an error",
    "jq -n '1, error(\"x\")' 2>&1",
    { stdout: "1\njq: error (at <unknown>): x\n", exitCode: 5 },
    { own: "jq buffers its output" },
  ],
  [
    "has jq's statuses",
    "for f in null empty '(' halt_error; do jq -ne \"$f\" &>/dev/null; echo $?; done; jq . no 2>/dev/null; echo $?",
    "1\n4\n3\n5\n2\n",
  ],
  ["stops when its reader does", "yes 1 | jq '. + 1' | head -1", "2\n"],
  [
    "answers before its input ends",
    "mkfifo p; { echo 1; read -r x < p; echo $x; } | jq '. + 1' | { read -r y; echo $y > p; cat; }",
    "3\n",
    { own: "jq buffers its output" },
  ],
  ["converts dates", `jq -nr '"2024-02-29T12:00:00Z" | fromdate | ., todate'`, "1709208000\n2024-02-29T12:00:00Z\n"],
  ["parses other dates", `jq -nc '"5 march 99 1:02 PM" | strptime("%e %B %y %I:%M %p")'`, "[1999,2,5,13,2,0,5,63]\n"],
  ["follows the shell's time zone", `TZ=Asia/Tokyo jq -nr '0 | strflocaltime("%H %Z %z")'`, "09 JST +0900\n"],
  [
    "sorts by no key, one or several",
    "jq -nc '[[2, 0], [], [1]] | sort_by(.[]), group_by(length > 0)'",
    "[[],[1],[2,0]]\n[[[]],[[2,0],[1]]]\n",
  ],
  ["refuses a directory", "jq . /tmp", { exitCode: 2, stderr: expect.stringContaining("Is a directory") }],
  ["nests deeply", "jq -n 'reduce range(3000) as $i (0; [.]) | flatten[0]'", "0\n"],
  ["has room for all builtins", `jq -n 'builtins | contains(["trim/0", "walk/1"])'`, "true\n"],
  [
    "has 1.8's builtins",
    `jq -nc '[(" a " | trim, ltrim, rtrim), add(1, 2), [skip(1; 1, 2)], ("true" | toboolean), ("éa" | index("a")), ("%C3%A9+" | @urid)]'`,
    '["a","a "," a",3,[2],true,1,"é+"]\n',
  ],
  [
    "has 1.8's grammar",
    `jq -nc '{if: 1 + 1, end: .x // "\\({a: 1 * 3}.a)", c: if . then 1 else [4] end[0]}, (2 * 3 as $x | -$x)'`,
    '{"if":2,"end":"3","c":4}\n-6\n',
  ],
]);

test("lowering adds nothing but parentheses", () => {
  const token = fc.constantFrom(...'{ } ( ) [ ] : , | + .a 1 " \\( as $x if then end reduce # \n'.split(" "), " ");
  const bare = (text) => text.replace(/[()]/g, "");
  const property = fc.property(fc.array(token, { maxLength: 12 }), (tokens) => {
    expect(bare(lowerFilter(tokens.join(" ")))).toBe(bare(tokens.join(" ")));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("another command can evaluate a filter", async () => {
  const plugins = [
    {
      name: "each",
      run: async (ctx, [filter]) => ctx.stdout.write(`${await evaluateFilter(ctx, filter, ["[1,2]", '["a"]'])}`),
    },
  ];
  expect((await run("each '.[]'", { plugins })).stdout).toBe('1,2,"a"');
  expect(await run(`each '.[1] // empty | error("no")'`, { plugins })).toMatchObject({
    stderr: "each: no\n",
    exitCode: 5,
  });
});

// A small call is first tried on the host's thread. These outgrow that, each in its own way.
scripts([
  [
    "prints nothing twice when the work turns out long",
    `echo 1 | jq -c '., debug, ([range(100000)] | add)'`,
    { stdout: "1\n1\n4999950000\n", stderr: '["DEBUG:",1]\n', exitCode: 0 },
  ],
  ["prints much from little", "jq -n 'range(30000)' | sed -n '1p;$p;$='", "0\n29999\n30000\n"],
  ["takes much memory for little", `jq -n '"x" * 30000000 | length'`, "30000000\n"],
  ["reads stdin after -n", "echo 4 5 | jq -nc '[inputs]'", "[4,5]\n"],
  ["formats many dates", "jq -n '[range(1200) | gmtime] | length'", "1200\n"],
  ["works again after an attempt was cut short", "jq -n '[range(1e5)] | length'; jq -nc '[1]'", "100000\n[1]\n"],
  ["is stopped at the deadline", "jq -n 'def f: f; f'", { limit: "timeoutMs" }, { limits: { timeoutMs: 300 } }],
]);

test("a loop of small calls lets the host run", async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  const { limit } = await run("while :; do jq -n 1; done", { limits: { timeoutMs: 400 } });
  clearInterval(timer);
  expect(limit).toBe("timeoutMs");
  expect(turns).toBeGreaterThan(1);
});
