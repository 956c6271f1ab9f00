// Each script must print what the real sqlite3 prints, and each program must read the other's files.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Shell } from "../../../packages/shell/index.js";
import { hasProgram, runOnHost } from "../../support/real.js";
import { run } from "../../support/run.js";

const files = {
  "t.sql": `CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT, "the name" TEXT, price REAL, data);
INSERT INTO t VALUES (1, 'Zoë "Z", <b>', 19.99, x'41ff'), (2, 'two' || char(10) || 'lines', 3, NULL),
  (9223372036854775807, 'it''s' || char(9) || 'tabbed', 1e-7, '');
CREATE TABLE "order"(a, b AS (a + 1)); INSERT INTO "order" VALUES (1); -- a comment
CREATE INDEX by_price ON t(price);
CREATE VIEW v AS SELECT id, price FROM t;
CREATE TRIGGER g AFTER INSERT ON t BEGIN
  SELECT ';';
END;
`,
  "sheet.csv": '\ufeffname,note,n\r\n"a,b","line\r\nbreak ""q""",1\r\nshort\r\n,,\r\nx,y,z,extra\r\nlast,"",3',
};
const QUERY = `'SELECT id, "the name", price, typeof(data), NULL AS n FROM t'`;
const MODES = "ascii box column csv html json line list markdown quote table tabs".split(" ");

const SCRIPTS = [
  ...MODES.map((mode) => `sqlite3 -${mode} db ${QUERY}; sqlite3 -${mode} -header -nullvalue - db ${QUERY}`),
  ...[...MODES, "tcl", "insert", "insert 'a b'", "qbox", "box --wrap 6", "table --wrap 8 --ww", "count", "off"].map(
    (mode) => `sqlite3 db ".mode ${mode}" ${QUERY} .mode '.headers on' ${QUERY}`,
  ),
  "sqlite3 db '.schema --indent'",
  "sqlite3 'file:d%62?mode=ro' .tables 'DELETE FROM t'; echo $?; sqlite3 'file:m?mode=memory' 'CREATE TABLE m(a)'; ls",
  "sqlite3 db .dump; sqlite3 db '.dump t' '.dump --data-only' '.dump --preserve-rowids order'",
  "sqlite3 db .schema '.schema v' .tables '.tables t%' .indexes '.indexes t' .show",
  `sqlite3 db '.mode column' '.width -4 5' ${QUERY}`,
  "sqlite3 db '.import --csv sheet.csv s' '.schema s' '.mode quote' 'SELECT * FROM s' 2>&1",
  "sqlite3 db '.mode csv' '.import sheet.csv s' '.import --skip 1 sheet.csv s' 'SELECT count(*), 1 FROM s' 2>/dev/null",
  "echo a,b,a,,e,f > d.csv; sqlite3 db '.import --csv d.csv d' '.schema d' 2>/dev/null",
  "sqlite3 db 'SELECT 0.1 + 0.2, 1e100, 1.0 / 3, CAST(2.0 / 3 AS TEXT), 1e15, 100.0, avg(price) FROM t'",
  "sqlite3 db 'INSERT INTO t(id) VALUES (1)' 'SELECT 1' 2>&1; echo $?; sqlite3 db 'SELECT * FROM no' 2>&1; echo $?",
  "printf 'SELECT 1;\\n\\nSELECT *\\nFROM no;\\nINSERT INTO t(id) VALUES (1);\\n.no\\nSELECT 2' | sqlite3 db 2>&1; echo $?",
  "printf '.bail on\\nSELECT * FROM no;\\nSELECT 2;\\n' | sqlite3 db 2>&1; echo $?; sqlite3 db '.exit 7'; echo $?",
  `sqlite3 db '.parameter set :a 9007199254740993' ".param set @b \\"'x y'\\"" '.param set $c word' '.param list' 'SELECT :a, @b, $c, :no'`,
  "printf '%s\\n' '.once o' 'SELECT 1;' 'SELECT 2;' '.output p' 'SELECT 3;' 'SELECT 4;' .output 'SELECT 5;' | sqlite3; cat o p",
  `sqlite3 db "SELECT writefile('d/f', x'00ff'), hex(readfile('d/f')), readfile('no') IS NULL, 'abc' REGEXP 'b+c$'"`,
  "sqlite3 db '.backup b' 'DELETE FROM t' '.restore b' 'SELECT count(*) FROM t' '.open b' .tables",
  "sqlite3 db 'PRAGMA journal_mode=WAL' 'DELETE FROM t'; sqlite3 db 'PRAGMA journal_mode' 'PRAGMA journal_mode=delete'",
  "sqlite3 db 'EXPLAIN QUERY PLAN SELECT * FROM t WHERE price = 1'",
  "sqlite3 db 'SELECT * FROM generate_series(1, 10, 4)' 'SELECT sum(s.value) FROM generate_series(1, (SELECT 4)) s'",
  `sqlite3 db "ATTACH 'o' AS o; CREATE TABLE o.x(a); BEGIN; INSERT INTO x VALUES (1); DELETE FROM t; COMMIT; VACUUM" .tables; sqlite3 o 'SELECT * FROM x'`,
  "sqlite3 -readonly db 'DELETE FROM t' 2>&1; echo $?; sqlite3 -readonly no 'SELECT 1' 2>&1; sqlite3 t.sql .tables 2>&1",
  "printf '.changes on\\n.echo on\\nDELETE FROM t;\\n.print a  \"b c\"\\n' | sqlite3 db",
];

describe.skipIf(!hasProgram("sqlite3", /^3\.40\./))("beside sqlite3 3.40", () => {
  test.for(SCRIPTS)("%s", async (commands) => {
    const script = `sqlite3 db < t.sql; ${commands}`;
    const { stdoutBytes } = await run(script, { files });
    expect(stdoutBytes.toString("latin1")).toBe(runOnHost(script, files).toString("latin1"));
  });

  test.skipIf(process.arch !== "x64")("reals have the same 20 digits", async () => {
    const cents = fc.integer({ min: -1e9, max: 1e9 });
    const values = fc.sample(fc.tuple(cents, fc.constantFrom(1, 3, 100, 1e6, 1e15)), { seed: 1, numRuns: 200 });
    const script = `sqlite3 -json :memory: 'SELECT ${values.map(([a, b], index) => `${a}.0 / ${b} AS c${index}`)}'`;
    expect((await run(script)).stdout).toBe(runOnHost(script).toString());
  });
});

describe.skipIf(!hasProgram("sqlite3"))("database files", () => {
  const check = "sqlite3 db 'PRAGMA integrity_check; SELECT id, hex(data) FROM t'";
  const rows = "ok\n1|41FF\n2|\n9223372036854775807|\n";

  test.for(["", "PRAGMA journal_mode=WAL", "PRAGMA page_size=512; VACUUM"])("go both ways: %s", async (sql) => {
    const make = `sqlite3 db < t.sql; sqlite3 db '${sql}' > /dev/null; cat db`;
    const ours = (await run(make, { files })).stdoutBytes;
    expect(runOnHost(check, { db: ours }).toString()).toBe(rows);
    expect((await new Shell({ files: { db: runOnHost(make, files) } }).run(check)).stdout).toBe(rows);
  });
});
