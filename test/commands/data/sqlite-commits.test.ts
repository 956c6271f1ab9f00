// Commits that follow each other closely gather in the guest. Nothing outside it may be able to tell.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Completion, TOKEN } from "../../../packages/guests/sqlite/syntax.js";
import { Shell } from "../../../packages/shell/index.js";
import { run, scripts } from "../../support/run.js";

const ENDLESS = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)";
/** Enough to take the job to a worker, where there are any. */
const LONG = `${ENDLESS} SELECT 1 FROM (SELECT n FROM c LIMIT 40000) WHERE n < 0;`;
const SETUP = `sqlite3 db 'CREATE TABLE t(a)'; inserts() { echo '${LONG}'; seq $1 | sed 's/.*/INSERT INTO t VALUES (&);/'; };`;
const CHECK = "sqlite3 db 'PRAGMA integrity_check; SELECT count(*) FROM t'";

scripts([
  [
    "a signal in a later statement loses no commit",
    `${SETUP} { inserts 100; echo '${ENDLESS} SELECT count(*) FROM c;'; } | sqlite3 db &
     until [ "$(sqlite3 db 'SELECT count(*) FROM t')" = 100 ]; do sleep 0.02; done; kill -9 $!; wait $! 2> /dev/null; ${CHECK}`,
    "ok\n100\n",
    { own: "memsh waits for a lock, where sqlite3 fails" },
  ],
  [
    "what was printed has been committed",
    `${SETUP} { inserts 100; echo 'SELECT 1;'; inserts 2000; } | sqlite3 db | { read; cp db copy; }
     sqlite3 copy 'SELECT count(*) >= 100 FROM t'`,
    "1\n",
    { own: "sqlite3 syncs a disk for each of its 2,100 commits" },
  ],
  [
    "no lock is kept while input is awaited, or a command runs",
    `${SETUP} { inserts 20; echo '.shell sqlite3 -cmd ".timeout 0" db "DELETE FROM t WHERE a > 10"'; inserts 20
       until [ "$(sqlite3 db 'SELECT count(*) FROM t')" = 30 ]; do sleep 0.02; done; } | sqlite3 db; ${CHECK}`,
    "ok\n30\n",
    { own: "memsh waits for a lock, where sqlite3 fails" },
  ],
  [
    "two writers and a reader share a database",
    `${SETUP} inserts 600 | sqlite3 db & inserts 600 | sqlite3 db &
     for i in {1..10}; do sqlite3 db 'PRAGMA integrity_check'; done | uniq; wait; ${CHECK}`,
    "ok\nok\n1200\n",
    { own: "memsh waits for a lock, where sqlite3 fails" },
  ],
  [
    "a transaction that is left open undoes only itself",
    `${SETUP} { inserts 50; echo 'BEGIN; DELETE FROM t;'; } | sqlite3 db; ${CHECK}`,
    "ok\n50\n",
  ],
]);

test("running out of memory loses no earlier commit", async () => {
  const shell = new Shell({ limits: { memoryBytes: 2 ** 25 } });
  const result = await shell.run(`${SETUP} { inserts 50; echo 'SELECT length(randomblob(1e8));'; } | sqlite3 db`);
  expect(result.limit).toBe("memoryBytes");
  expect((await shell.run(CHECK)).stdout).toBe("ok\n50\n");
});

test("a full volume fails the very statements that do not fit", async () => {
  const script = `${SETUP} inserts 3000 | sqlite3 db 2>&1 | wc -l; ${CHECK}`;
  const [failed, verdict, kept] = (await run(script, { limits: { fileSystemBytes: 30_000 } })).stdout.split("\n");
  expect([verdict, Number(failed) + Number(kept)]).toEqual(["ok", 3000]);
  expect(Number(failed)).toBeGreaterThan(0);
});

test("gathered commits leave the file that single ones do", async () => {
  const statement = fc.oneof(
    { weight: 6, arbitrary: fc.nat(3000).map((size) => `INSERT INTO t VALUES (printf('%.*c', ${size}, 'x'));`) },
    fc.nat(9).map((n) => `DELETE FROM t WHERE rowid % 10 = ${n};`),
    fc.nat(9).map((n) => `UPDATE t SET a = ${n} WHERE rowid % 10 = ${n};`),
    fc.constantFrom("BEGIN;", "COMMIT;", "ROLLBACK;", "VACUUM;", "PRAGMA journal_mode=WAL;", "PRAGMA synchronous=0;"),
  );
  const layout = fc.constantFrom("page_size=512", "page_size=8192", "auto_vacuum=1", "cache_size=1");
  const outcome = async (pragma, lines) => {
    const stdin = [`PRAGMA ${pragma}; CREATE TABLE t(a);`, LONG, ...lines].join("\n");
    return (await run("sqlite3 db > /dev/null 2>&1; md5sum db", { stdin })).stdout;
  };
  const property = fc.asyncProperty(
    layout,
    fc.array(statement, { minLength: 40, maxLength: 60 }),
    async (pragma, all) => {
      // Output ends a gathering.
      const apart = all.map((sql) => `${sql} SELECT 1;`);
      expect(await outcome(pragma, all)).toBe(await outcome(pragma, apart));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test("a statement ends where reading every token says that it does", () => {
  const piece = fc.constantFrom(..."; ' \" ` [ ] - -- / * /* */ a 1 $b é".split(" "), " ", "\n");
  const property = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    const sql = `SELECT ${pieces.join("")}\n`;
    const completion = new Completion();
    for (const line of sql.split(/(?<=\n)/)) completion.add(line);
    const last = sql.match(TOKEN).findLast((token) => !/^(?:\s|--|\/\*[\s\S]*\*\/$)/.test(token));
    expect(completion.isComplete).toBe(last === ";");
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
