import { describe, expect, test } from "vitest";
import { Shell } from "../../../packages/shell/index.js";
import { run, scripts } from "../../support/run.js";
import { hostPrints, likeTheRealThing } from "./real.js";

const program = (code, name = "main.js", before = "") => `cat > ${name} <<'END'\n${code}\nEND\n${before} node ${name}`;

describe("js", () => {
  likeTheRealThing(
    {
      formatting: program(`
        class Point { constructor() { this.x = 1; } }
        const loop = { name: "a" }; loop.self = loop;
        console.log({ a: 1, b: "two", c: [1, 2, { d: { e: { f: 1 } } }], g: null, h: undefined }, new Point(), loop);
        console.log(new Map([["k", { v: 1 }]]), new Set([1, "a"]), -0, 10n, Symbol("s"), /x/g, new Date(0), [, 1]);
        console.log(() => {}, function named() {}, Point, async function go() {}, Object.create(null), "text");
        console.log(Array.from({ length: 120 }, (_, i) => i * 7), Buffer.from("hé"), new Uint8Array(2));
        console.log("%s is %d, %j %o%%", "x", 4.5, { a: 1 }, 5, "more", 0, 1e21);
        console.log(Promise.resolve(4), new Promise(() => {}), { get a() { return 1; } });
        console.log([{ id: 1, name: "a".repeat(40) }, { id: 2, name: "b".repeat(40) }], "a\\0b".length, "a\\0b");
        console.log(new Map([[1, 2]]).keys().next(), [..."é😀"], new Boolean(true));
        console.table([{ a: 1, b: "x" }, { a: 22 }]);
        console.group("g"); console.log("a\\nb"); console.groupEnd(); console.count(); console.count();`),
      "the order of events": program(`
        const fs = require("fs");
        setTimeout(() => console.log("300"), 300);
        setTimeout((x) => { console.log(x); setImmediate(() => console.log("immediate")); }, 0, "zero");
        clearTimeout(setTimeout(() => console.log("never"), 1));
        setTimeout(() => console.log("never"), 5000).unref();
        Promise.resolve().then(() => console.log("promise"));
        process.nextTick(() => console.log("tick"));
        queueMicrotask(() => console.log("microtask"));
        process.on("exit", (code) => console.log("exit", code));
        setTimeout(() => { let n = 0; const t = setInterval(() => { console.log(n); if (++n > 1) clearInterval(t); }, 2); }, 400);
        process.exitCode = 4;`),
      failures: `node -e 'throw new Error("x")'; echo $?; node -e 'async function f() { await 0; null.x } f()'; echo $?
        node -e 'Promise.reject(1).catch(console.log)'; node -e 'setTimeout(() => { throw 1 })'; echo $?
        node -e 'process.on("unhandledRejection", console.log); Promise.reject(2)'; node -e 'let ('; echo $?
        node -e 'process.on("uncaughtException", (e) => console.log(e.message)); throw Error("m")'
        node -e 'try { process.exit(3) } finally { console.log("no") }'; echo $?; node none.js; echo $?
        node -e 'try { (function f() { f() })() } catch (e) { console.log("deep") }'; node --bad; echo $?
        node -e 'try { JSON.parse("[".repeat(1e6)) } catch (e) { console.log("deep") }'
        node -e 'class E extends Error {}; const e = new E("m"); console.log(e instanceof Error, e.stack.split("\\n")[0], TypeError("x").constructor === TypeError)'
        node --input-type=module -e 'await new Promise(() => {})'; echo $?
        node --input-type=module -e 'await 1; throw 2'; echo $?`,
      "ways to give code": `node -p '1 + 1'; node -pe '[process.argv.slice(1)]' a b; echo 'console.log(process.argv.slice(1))' | node - x
        printf '#!/usr/bin/env node\\nconsole.log(process.argv.slice(2), process.env.A, require.main === module)' > s; chmod +x s; A=1 ./s -x y
        node -p 'path.join("a", "..", "b")'; echo 'console.log(1)' > ok.mjs; node -c ok.mjs; echo $?; echo 'let (' > bad.js; node -c bad.js; echo $?
        echo '{"v": 3}' > p.json; node -p 'require("./p").v'; node -e 'import("./ok.mjs").then(() => console.log(2))'`,
      modules: `mkdir -p lib node_modules/pkg/src; echo '{"n": 5}' > data.json
        echo '{"exports": {".": {"import": "./src/m.mjs", "require": "./src/c.js"}}}' > node_modules/pkg/package.json
        echo 'export default "esm"' > node_modules/pkg/src/m.mjs; echo 'module.exports = "cjs"' > node_modules/pkg/src/c.js
        echo 'exports.a = 1; exports.b = require("./b").seen' > lib/index.js; echo 'exports.seen = require("./").a' > lib/b.js
        echo 'throw new Error("broken")' > bad.mjs
        node -p '[require("./lib"), require("pkg"), require("./data.json")]'
        ${program(
          `import fs, { readFileSync } from "node:fs"; import { readFile } from "fs/promises"; import pkg from "pkg";
          import { a } from "./lib/index.js"; import data from "./data.json" with { type: "json" };
          import { fileURLToPath } from "url"; import path from "path"; import { createRequire } from "module";
          console.log(pkg, a, data, fs.readFileSync === readFileSync, await readFile(new URL("./data.json", import.meta.url), "utf8"));
          console.log(path.basename(fileURLToPath(import.meta.url)), createRequire(import.meta.url)("pkg"));
          await import("./none.js").catch((e) => console.log(e.code));
          await import("./bad.mjs").catch((e) => console.log(e.message));`,
          "main.mjs",
        )}`,
      files: program(`
        const fs = require("fs"), { pipeline } = require("stream/promises");
        fs.mkdirSync("d/e", { recursive: true }); fs.writeFileSync("d/a", "héllo\\n"); fs.appendFileSync("d/a", Buffer.from([255]));
        fs.copyFileSync("d/a", "d/e/b"); fs.symlinkSync("a", "d/l"); fs.cpSync("d/e", "f", { recursive: true });
        console.log(fs.readFileSync("f/b"), fs.readFileSync("d/l", "utf8"), fs.readdirSync("d", { recursive: true }).sort());
        console.log(fs.readdirSync("d", { withFileTypes: true }).map((e) => [e.name, e.isDirectory()]), fs.statSync("d/a").size);
        const fd = fs.openSync("d/a", "r+"), b = Buffer.alloc(3); fs.writeSync(fd, "J", 0);
        console.log(fs.readSync(fd, b, 0, 3, 0), b.toString(), fs.existsSync("no")); fs.closeSync(fd);
        for (const bad of [() => fs.readFileSync("no"), () => fs.mkdirSync("d"), () => fs.renameSync("x", "y"), () => fs.readFileSync("d")])
          try { bad(); } catch (e) { console.log(e.message, { ...e }); }
        fs.readFile("no", async (e) => {
          console.log(e.code, await require("util").promisify(fs.readFile)("d/a", "hex"));
          await pipeline(fs.createReadStream("d/a", { start: 1, end: 2 }), fs.createWriteStream("g"));
          const h = await fs.promises.open("g"); console.log(await h.readFile("utf8")); await h.close();
          await fs.promises.rm("d", { recursive: true }); console.log(await fs.promises.readdir("."));
        });`),
      stdin: `seq 3 | node -e 'let s = ""; process.stdin.on("data", (c) => s += c).on("end", () => console.log([s]))'
        seq 3 | node -p 'fs.readFileSync(0, "utf8") + 1'; seq 2 | node -p 'fs.readFileSync("/dev/stdin").length'
        seq 50000 | node -e 'process.stdin.pipe(process.stdout)' | tail -1
        printf 'a\\r\\nb' | node -e 'readline.createInterface({ input: process.stdin }).on("line", (l) => console.log([l])).on("close", () => console.log("end"))'
        seq 50000 | node -e '(async () => { let n = 0; for await (const l of readline.createInterface({ input: process.stdin })) n += +l; console.log(n) })()'
        echo Ann | node -e 'const r = readline.createInterface(process.stdin, process.stdout); r.question("? ", (a) => { console.log(a); r.close() })'
        yes | node -e '(async () => { for await (const c of process.stdin) { console.log(c[0]); break } })()'
        { sleep 0.4; echo late; } | node -e 'setTimeout(() => console.log("timer"), 1); process.stdin.setEncoding("utf8").on("data", console.log)'`,
      libraries: program(`
        const assert = require("assert"), util = require("util"), crypto = require("crypto"), { EventEmitter, once } = require("events");
        assert.deepStrictEqual({ a: [new Set([1])] }, { a: [new Set([1])] }); assert.throws(() => assert.strictEqual(1, 2), { code: "ERR_ASSERTION" });
        try { assert.strictEqual(1, 2); } catch (e) { console.log(e.message); }
        console.log(util.isDeepStrictEqual([1], ["1"]), util.inspect({ a: { b: { c: { d: 1 } } } }, { depth: null }), util.types.isDate(new Date()));
        console.log(util.parseArgs({ args: ["-vn3", "x"], options: { v: { type: "boolean", short: "v" }, n: { type: "string", short: "n" } }, allowPositionals: true }));
        console.log(crypto.createHash("sha256").update("a").digest("hex"), crypto.createHmac("md5", "k").update("a").digest("base64"), crypto.randomUUID().length);
        console.log(Buffer.from("aGk_", "base64url"), Buffer.byteLength("é"), btoa("hi"), atob("aGk="), new TextEncoder().encode("é"));
        const d = new TextDecoder(); console.log([d.decode(Uint8Array.of(97, 195), { stream: true }), d.decode(Uint8Array.of(169))]);
        const u = new URL("../c?x=1#h", "https://example.com/a/b/"); u.searchParams.set("y", "a b"); console.log(u.href, u.host, [...u.searchParams]);
        console.log((1234567.891).toLocaleString(), ["b", "A", "a"].sort((a, b) => a.localeCompare(b)), new Date(0).toLocaleDateString("en-GB"));
        console.log(structuredClone({ d: new Date(0), m: new Map([[1, [2]]]) }), [3, 1].toSorted(), require("os").EOL);
        const e = new EventEmitter(); once(e, "go").then(console.log); e.emit("go", 1);`),
      "child commands": program(`
        const { execSync, spawnSync, exec } = require("child_process");
        console.log(execSync("tr a-z A-Z", { input: "abc", encoding: "utf8" }), spawnSync("no-such-program").error.code);
        try { execSync("echo out; exit 3"); } catch (e) { console.log(e.status, String(e.stdout), e.message); }
        try { execSync("seq 9", { maxBuffer: 4 }); } catch (e) { console.log(e.code, e.message); }
        process.env.B = 2; execSync("echo $B", { stdio: "inherit" });
        require("util").promisify(exec)("echo a; echo b >&2").then(console.log);`),
      "children that are killed": program(`
        const { execSync, spawnSync, exec } = require("child_process");
        const show = ({ status, signal, error, stdout }) => console.log(status, signal, error?.message, String(stdout));
        show(spawnSync("sh", ["-c", "echo a; exec sleep 100"], { timeout: 500 })); show(spawnSync("sh", ["-c", "kill -9 $$"]));
        show(spawnSync("sleep", ["100"], { timeout: 10, killSignal: "SIGKILL" })); show(spawnSync("sh", ["-c", "exit 124"], { timeout: 50000 }));
        try { execSync("exec sleep 100", { timeout: 10 }); } catch (e) { console.log(e.code, e.signal, e.status, e.message); }
        exec("exec sleep 100", { timeout: 10 }, (e) => console.log(e.killed, e.signal, e.code, e.message));`),
      signals: `mkfifo ready; wait_for='setTimeout(() => {}, 1e5); fs.writeFileSync("ready", "")'
        node -e 'process.on("SIGTERM", (...a) => { console.log(a); process.exit(3) });'"$wait_for" & cat ready; kill $!; wait $!; echo $?
        node -e 'const f = () => {}; process.on("SIGTERM", f).off("SIGTERM", f);'"$wait_for" & cat ready; kill $!; wait $!; echo $?
        node -e 'const t = setTimeout(() => {}, 1e5); process.once("SIGUSR2", () => console.log(clearTimeout(t))); process.kill(process.pid, "SIGUSR2")'
        node -e 'for (const a of [[2 ** 22 + 1, 0], [1, "SIGNO"]]) try { process.kill(...a) } catch (e) { console.log(e.code, e.message) }'
        node -p 'try { process.on("SIGKILL", () => {}) } catch (e) { [e.code, os.constants.signals.SIGHUP] }'`,
      iterators: program(`
        const m = new Map([["a", [1, 2]], ["b", { c: 1 }]]), s = new Set([1, "x"]), keys = m.keys();
        console.log(m.keys(), m.values(), m.entries(), s.values(), s.entries(), new Map().keys(), new Map([[1, 0], [2, 0]]).values());
        keys.next(); console.log(keys, keys, [...keys], keys, { a: { b: { c: s.keys() } } });
        console.log(new Set(Array.from({ length: 30 }, (_, i) => "word" + i)).keys());`),
      "the names of errors": program(`
        class A extends Error { constructor(m) { super(m); this.name = "A"; } }
        class B extends TypeError { name = "Bee"; }
        class C extends Error { constructor() { super(); Error.captureStackTrace(this, C); this.name = "C"; this.message = "late"; } }
        for (const e of [new A("m"), new B("m"), new C()]) console.log(e.stack.split("\\n")[0], require("util").inspect(e).split("\\n")[0], Object.keys(e));
        const e = new Error("a"); e.stack; e.message = "b"; console.log(e.stack.split("\\n")[0]); e.stack = "set"; console.log(e.stack);
        try { (function f() { f(); })(); } catch (e) { console.log(e.name, e instanceof RangeError); }`),
      "paths of Windows": `node -p 'w = path.win32; [w.join("a", "b"), w.parse("C:/x/y.z"), w.relative("C:/a", "c:/b"), require("path/win32") === w, w.posix === path, path.posix === path]'`,
      "a program of some size": program(`
        function* tokens(text) { for (const [token] of text.matchAll(/\\d+|[-+*()]/g)) yield token; }
        class Parser {
          #tokens; constructor(text) { this.#tokens = [...tokens(text)]; }
          sum() { let v = this.product(); while (/[-+]/.test(this.#tokens[0] ?? "")) v += (this.#tokens.shift() === "+" ? 1n : -1n) * this.product(); return v; }
          product() { let v = this.atom(); while (this.#tokens[0] === "*") { this.#tokens.shift(); v *= this.atom(); } return v; }
          atom() { const t = this.#tokens.shift(); if (t !== "(") return BigInt(t); const v = this.sum(); this.#tokens.shift(); return v; }
        }
        const sieve = new Uint8Array(3e7), primes = [];
        for (let i = 2; i < 1e5; i++) if (!sieve[i]) { primes.push(i); for (let j = i * i; j < 1e5; j += i) sieve[j] = 1; }
        const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
        console.log(primes.length, depth(8000), new Parser("(" + primes.slice(0, 30).join("*") + ")-2*(3+4)").sum());`),
    },
    hostPrints("node -v", /^v/),
  );

  scripts(
    [
      ["has three names", "js -p 1; goja -p 2; node -p 3", "1\n2\n3\n"],
      ["streams to a reader that leaves", "js -e 'for (;;) console.log(1)' | head -2", "1\n1\n"],
      ["takes a module by its syntax", `js -e 'import os from "os"; console.log(await os.hostname())'`, "memsh\n"],
      ["follows TZ", "TZ=Asia/Tokyo js -p 'new Date(0).getHours()'; js -p 'new Date(0).getHours()'", "9\n0\n"],
      ["sees only the shell's environment", "env -i A=1 js -p 'process.env'", "{ A: '1' }\n"],
      ["sees only the volume", `js -p 'fs.existsSync(${JSON.stringify(import.meta.filename)})'`, "false\n"],
      ["forgets an earlier program", "js -e 'Array.prototype.x = 1'; js -p '[].x'", "undefined\n"],
      ["seeds each program", "for i in 1 2 3; do js -p 'Math.random()'; done | sort -u | wc -l", "3\n"],
      [
        "keeps many timers in order",
        `js -e 'const seen = [], all = Array.from({ length: 5000 }, (_, i) => setTimeout(() => seen.push(i * 7 % 13), 1 + i * 7 % 13));
      all.forEach((timer, i) => i % 5 || clearTimeout(timer));
      process.on("exit", () => console.log(seen.length, String(seen) === String(seen.toSorted((a, b) => a - b))))'`,
        "4000 true\n",
      ],
      ["counts its memory", "js -p 'a = new Array(1e5).fill(1.5); process.memoryUsage().heapUsed > 8e5'", "true\n"],
      [
        "is under the policy",
        `js -e 'fs.writeFile("f", "", (e) => console.log(e.code)); child_process.spawnSync("rm", ["f"], { stdio: "inherit" })'`,
        { stdout: "EROFS\n", stderr: expect.stringContaining("refused by policy") },
        { policy: { readOnly: true, deny: ["rm"] } },
      ],
      ["runs commands in the shell", `js -p 'String(child_process.execSync("hostname"))'`, "memsh\n\n"],
      [
        "has no network",
        `js -e 'require("net").connect(1)'`,
        { exitCode: 1, stderr: expect.stringContaining("not available") },
      ],
      [
        "reads files as Windows saves them",
        "js a.js",
        "1\n",
        { files: { "a.js": '\ufeffconsole.log(require("./b.json").n)\r\n', "b.json": '\ufeff{"n": 1}\r\n' } },
      ],
      [
        "names the place of an error",
        "js a.js",
        { exitCode: 1, stderr: expect.stringMatching(/^ReferenceError: .*missing.*\n +at .*\/home\/user\/a\.js:2/) },
        { files: { "a.js": "\nmissing();\n" } },
      ],
      ["obeys permissions", `touch f; chmod 0 f; js -e 'fs.readFile("f", (e) => console.log(e.code))'`, "EACCES\n"],
    ],
    { own: "js is memsh's command" },
  );

  test.for(["for (;;);", "setInterval(() => {}, 5)", "(function f() { Promise.resolve().then(f) })()"])(
    "the deadline stops %s",
    async (code) => {
      const sh = new Shell();
      await sh.run("js -e 0");
      const result = await sh.run(`js -e 'console.log(1); ${code}'`, { timeoutMs: 500 });
      expect(result).toMatchObject({ stdout: "1\n", limit: "timeoutMs" });
      expect((await sh.run("js -p 2")).stdout).toBe("2\n");
    },
  );

  test.for(["new Uint8Array(1e6)", '"x".repeat(1e6) + a.length', 'fs.readFileSync("/dev/zero")'])(
    "the memory limit stops a hoard of %s",
    async (item) => {
      const result = await run(`js -e 'for (const a = []; ; ) a.push(${item})'`, { limits: { memoryBytes: 2 ** 25 } });
      expect(result.limit).toBe("memoryBytes");
    },
  );
});
