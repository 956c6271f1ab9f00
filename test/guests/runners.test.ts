// These run three times: as on Node, with no threads, and with guests that move to a worker early.
import { expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { scripts } from "../support/run.js";

const COUNTING = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)";
const SPINS = {
  jq: "jq -n 'until(false; .)'",
  "jq's regex": `jq -n '"a" * 40 | repeat(try test("(a*)*b") catch 0) | empty'`,
  sqlite3: `sqlite3 :memory: '${COUNTING} SELECT count(*) FROM c'`,
  lua: "lua -e 'while true do pcall(error) end'",
  js: "js -e 'for (;;) try { throw 1 } catch {}'",
};
const YQ_SPIN = `yq -n '[1,2,3,4,5,6,7,8,9] as $l | ${"$l[] as $x ireduce (0; ".repeat(12)}1${")".repeat(12)}'`;

const dialogue = (command, question) => `coproc ${command}
  for i in {1..300}; do echo "${question}" >&\${COPROC[1]}; read -r answer <&\${COPROC[0]}; ((sum += answer)); done
  echo $sum`;

scripts([
  ["jq ends when its reader does", "yes 1 | jq . | head -1; jq -n 'repeat(2)' | head -1", "1\n2\n"],
  ["sqlite3 ends when its reader does", `sqlite3 :memory: '${COUNTING} SELECT n FROM c' | head -1`, "1\n"],
  ["lua ends when its reader does", "lua -e 'while true do print(1) end' | head -1", "1\n"],
  [
    "js ends when its reader does",
    "js -e 'for (;;) console.log(1)' | head -1",
    "1\n",
    { own: "js is memsh's command" },
  ],
  ["jq holds a dialogue", dialogue("jq --unbuffered '. * 2'", "$i"), "90300\n"],
  ["sqlite3 holds a dialogue", dialogue("sqlite3", "SELECT $i * 2;"), "90300\n"],
  ["lua holds a dialogue", dialogue("lua -e 'for n in io.lines() do print(n * 2) end'", "$i"), "90300\n"],
  [
    "js holds a dialogue",
    dialogue(`js -e 'require("readline").createInterface(process.stdin).on("line", (n) => console.log(n * 2))'`, "$i"),
    "90300\n",
    { own: "js is memsh's command" },
  ],
  [
    "each command of lua's runs once, and an error after it is caught",
    `lua -e 'for i = 1, 50 do print(pcall(function() os.execute("sleep 0; echo " .. i .. " >> f") for _ = 1, 1e5 do end error(i) end)) end' | tail -1; cmp f <(seq 50)`,
    "false\t50\n",
  ],
  [
    "lua waits within a coroutine",
    `lua -e 'print(coroutine.wrap(function() coroutine.yield(io.popen("sleep 0.01; echo x"):read()) end)())'`,
    "x\n",
  ],
  [
    "each command of js's runs once, also from a module and a promise",
    `js main.mjs; cmp f <(seq 20)`,
    "done\n",
    {
      files: {
        "add.cjs":
          'module.exports = (n) => require("child_process").execSync(`sleep 0; echo ${n} >> f`); module.exports(1)',
        "main.mjs": 'import add from "./add.cjs"; for (let n = 2; n <= 20; n++) await add(n); console.log("done")',
      },
      own: "js is memsh's command",
    },
  ],
  [
    "chance and the time are the same throughout a long job",
    `lua -e 'local n = math.random(1e9) .. os.clock() print(n) for _ = 1, 2e7 do end print(n)' | uniq | wc -l
     sqlite3 db 'CREATE TABLE t AS SELECT random() n' 'SELECT n FROM t' '${COUNTING} SELECT 1 FROM c WHERE n = 3e5 LIMIT 1' 'SELECT n FROM t' | sort -u | wc -l`,
    "1\n2\n",
  ],
  [
    "yq's commands run once each",
    `printf 'a\\n---\\nb\\n' | yq --security-enable-system-operator 'system("sh"; ["-c", "sleep 0; tee -a f"])' > /dev/null; tr -d '\\n' < f`,
    "ab",
  ],
  [
    "yq waits for its input, and for what it loads",
    `{ sleep 0.01; echo 1; } | yq ". + load(\\"/dev/fd/7\\")" 7< <(sleep 0.03; echo 2)`,
    "3\n",
  ],
  [
    "sqlite3 waits for a lock",
    `sqlite3 db 'CREATE TABLE t(n)'; mkfifo locked
     sqlite3 db 'BEGIN EXCLUSIVE; INSERT INTO t VALUES(1)' '.shell echo > locked; sleep 0.1' COMMIT &
     read < locked; sqlite3 db 'SELECT n FROM t'`,
    "1\n",
    { own: "memsh waits for a lock, where sqlite3 fails" },
  ],
  [
    "what is written to a FIFO waits for its reader",
    `mkfifo p q; lua -e 'local f = io.open("p", "w") f:write("a") f:close()' & sqlite3 :memory: '.once q' "SELECT 'b'" & sleep 0.1; cat p q`,
    "ab\n",
  ],
  ["instances of one engine work side by side", `seq 20000 ${"| jq '. + 1' ".repeat(4)} | tail -1`, "20004\n"],
  [
    "more guests than may run at once take turns",
    "for i in {1..70}; do { sleep 0.05; echo 1; } | jq . & done | wc -l",
    "70\n",
  ],
  [
    "a script's recursion is deep, and its end can be caught",
    `js -e 'const f = (n) => n && 1 + f(n - 1); console.log(f(5000)); try { f(-1) } catch (e) { console.log(e.message) }'`,
    { stdout: expect.stringMatching(/^5000\n.*stack/) },
    { own: "js is memsh's command" },
  ],
  [
    "engines wait for files that are fetched when they are opened",
    `jq -L . -n 'include "m"; f'; lua -e 'print(io.open("a"):read())'; js -p 'fs.statSync("b").size + fs.readFileSync("b")'
     yq -n 'load("c")'; sqlite3 :memory: "SELECT readfile('d')" "ATTACH 'e' AS e" 'SELECT count(*) FROM e.sqlite_schema'`,
    "1\n2\n13\n4\n5\n0\n",
    {
      files: Object.fromEntries(
        Object.entries({ "m.jq": "def f: 1;", a: "2", b: "3", c: "4", d: "5", e: "" }).map(([name, text]) => [
          name,
          async () => text,
        ]),
      ),
      own: "js is memsh's command",
    },
  ],
  [
    "a value is escaped whole, however long",
    `sqlite3 -json :memory: "SELECT printf('%.*c', 50000, char(10)) || '😀' AS v" | jq '.[0].v | length'`,
    "50001\n",
  ],
  ...Object.entries(SPINS).map(([name, spin]) => [
    `a signal stops ${name}`,
    `timeout 0.2 ${spin}; echo $?`,
    "124\n",
    name === "js" ? { own: "js is memsh's command" } : {},
  ]),
]);

test.for([
  ...Object.entries({ ...SPINS, yq: YQ_SPIN }).map(([name, script]) => ["timeoutMs", name, script]),
  ["memoryBytes", "jq", "jq -n '[range(1e9)]'"],
  ["memoryBytes", "sqlite3", `sqlite3 :memory: '${COUNTING} SELECT group_concat(zeroblob(1e4) || n) FROM c'`],
  ["memoryBytes", "lua", "lua -e 'local s = \"x\" while true do pcall(function() s = s .. s end) end'"],
  ["memoryBytes", "js", "js -e 'for (const all = []; ; ) try { all.push(new Uint8Array(1e6)) } catch {}'"],
  ["memoryBytes", "yq", `yq -n '[1]${" | . + .".repeat(40)}'`],
])("%s stops %s, and the next call works", async ([limit, , script]) => {
  const shell = new Shell({ limits: { memoryBytes: limit === "memoryBytes" ? 2 ** 25 : Infinity } });
  expect((await shell.run(script, { timeoutMs: limit === "timeoutMs" ? 300 : 30_000 })).limit).toBe(limit);
  const next = "jq -n 1; sqlite3 :memory: 'SELECT 2'; lua -e 'print(3)'; js -p 4; yq -n 5";
  expect((await shell.run(next)).stdout).toBe("1\n2\n3\n4\n5\n");
});
