import { expect, test } from "vitest";
import { Shell } from "../../../packages/shell/index.js";
import { scripts } from "../../support/run.js";

const ENDLESS = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)";
const SETUP = "sqlite3 db 'CREATE TABLE t(a); INSERT INTO t VALUES (1)';";
const CHECK = "sqlite3 db 'PRAGMA integrity_check; SELECT count(*) FROM t'";

scripts([
  [
    "keeps 64-bit integers and blobs exact",
    `sqlite3 -quote :memory: "SELECT 9223372036854775807, x'00ff'"`,
    "9223372036854775807,X'00ff'\n",
  ],
  ["prints reals with 15 digits", "sqlite3 :memory: \"SELECT 0.1 + 0.2, (1.0 / 3) || ''\"", "0.3|0.333333333333333\n"],
  [
    "reads a script with a BOM and CRLF",
    "sqlite3 < s.sql",
    "a\n1\n",
    { files: { "s.sql": "\ufeff.headers on\r\nSELECT 1 AS a;\r\n" }, own: "memsh reads a BOM and CRLF" },
  ],
  [
    "imports CSV as a spreadsheet saves it",
    "sqlite3 -json :memory: '.import --csv s.csv s' 'SELECT * FROM s'",
    '[{"a":"x\\r\\ny","b":"say \\"hi\\""},\n{"a":"é","b":""}]\n',
    {
      files: { "s.csv": '\ufeffa,b\r\n"x\r\ny","say ""hi"""\r\né,' },
      own: "sqlite3 3.40 makes a last empty field NULL",
    },
  ],
  [
    "drops a transaction that is not committed",
    `${SETUP} cp db was; sqlite3 db 'BEGIN; DELETE FROM t'; cmp db was; ls`,
    "db\nwas\n",
  ],
  [
    "keeps what came before a failure",
    `${SETUP} sqlite3 db 'INSERT INTO t VALUES (2); no' 2>/dev/null; ${CHECK}`,
    "ok\n2\n",
  ],
  [
    "loses no row of concurrent writers",
    `${SETUP} for w in 1 2 3 4; do yes 'INSERT INTO t VALUES (2);' | head -25 | sqlite3 db & done; wait; ${CHECK}`,
    "ok\n101\n",
    { own: "memsh waits for a lock, where sqlite3 fails" },
  ],
  [
    "shows another process nothing uncommitted, and locks it out",
    `${SETUP} sqlite3 db 'BEGIN; INSERT INTO t VALUES (2)' ".shell sh other" COMMIT; ${CHECK}`,
    "ok\n1\nError: stepping, database is locked (5)\nok\n2\n",
    { files: { other: `${CHECK}; sqlite3 db '.timeout 0' 'DELETE FROM t' 2>&1; true` } },
  ],
  ["stops when its reader does", `sqlite3 :memory: '${ENDLESS} SELECT n FROM c' | head -1`, "1\n"],
  [
    "follows the shell's time zone",
    `TZ=Asia/Tokyo sqlite3 :memory: "SELECT datetime(0, 'unixepoch', 'localtime')"`,
    "1970-01-01 09:00:00\n",
  ],
  [
    "reports a write to a removed file",
    `${SETUP} sqlite3 db .tables '.shell rm db' 'DELETE FROM t'`,
    { exitCode: 1, stderr: expect.stringContaining("cannot save") },
    { own: "the wording is memsh's" },
  ],
  [
    "refuses a log that is not checkpointed",
    `${SETUP} echo x > db-wal; sqlite3 db .tables`,
    { exitCode: 1, stderr: expect.stringContaining("checkpoint") },
    { own: "sqlite3 can read the log" },
  ],
  [
    "sees what another process commits",
    `${SETUP} sqlite3 db 'SELECT count(*) FROM t' '.shell sqlite3 db "DELETE FROM t"' 'SELECT count(*) FROM t'`,
    "1\n0\n",
  ],
  ["respects permissions", `${SETUP} chmod 444 db; sqlite3 db 'DELETE FROM t'`, { exitCode: 8 }],
  [
    "reaches no file in safe mode",
    "sqlite3 -safe :memory: \"ATTACH 'x' AS x\" || sqlite3 -safe :memory: '.once y'; ls",
    { stdout: "" },
  ],
  [
    "bounds the nesting of .read",
    "echo .read s > s; sqlite3 < s",
    { exitCode: 1, stderr: expect.stringContaining("nested") },
    { own: "the wording is memsh's" },
  ],
  [
    "sorts more than its cache holds",
    `sqlite3 db 'SELECT count(*) FROM (${ENDLESS} SELECT DISTINCT printf("%0200d", n) FROM c LIMIT 30000)'; ls`,
    "30000\ndb\n",
  ],
]);

test.for([
  ["the deadline", { timeoutMs: 1000 }, `${ENDLESS} INSERT INTO t SELECT zeroblob(900) FROM c WHERE n < 5000 OR n < 0`],
  ["the memory limit", { memoryBytes: 2 ** 24 }, `${ENDLESS} INSERT INTO t SELECT zeroblob(900) FROM c`],
  ["a full volume", { fileSystemBytes: 2 ** 16 }, "INSERT INTO t VALUES (zeroblob(100000))"],
  [
    "a full volume, unsynced",
    { fileSystemBytes: 2 ** 16 },
    "PRAGMA synchronous=0; PRAGMA journal_mode=off; INSERT INTO t VALUES (zeroblob(100000))",
  ],
])("%s leaves the file as it was", async ([, limits, sql]) => {
  const setup = new Shell();
  await setup.run(SETUP);
  const before = setup.fs.readFileSync("/home/user/db");
  const limited = new Shell({ fs: setup.fs, limits });
  expect((await limited.run(`sqlite3 db '${sql}'`)).exitCode).not.toBe(0);
  expect(setup.fs.readFileSync("/home/user/db").equals(before)).toBe(true);
  expect((await setup.run(`sqlite3 db 'INSERT INTO t VALUES (2)'; ${CHECK}; ls`)).output).toBe("ok\n2\ndb\n");
});

scripts([
  [
    "a CSV whose rows end in CR alone is refused",
    "printf 'a,b\\r1,2\\r' >s.csv; sqlite3 :memory: '.import --csv s.csv s'",
    { exitCode: 1, stderr: expect.stringContaining("end in CR alone") },
    { own: "sqlite3 imports no rows, in silence" },
  ],
]);
