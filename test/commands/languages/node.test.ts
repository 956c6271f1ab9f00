// Node's modules and options, beyond the everyday ones of js.test.ts.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { run, scripts } from "../../support/run.js";
import { hostPrints, likeTheRealThing } from "./real.js";

const isNode20 = hostPrints("node -v", /^v20\./);
const failure = (text) => ({ exitCode: 1, stderr: expect.stringContaining(text) });

describe("node", () => {
  likeTheRealThing(
    {
      "captures the rejections of listeners": `node <<'END'
const E = require("events");
const a = new E({ captureRejections: true });
a.once("x", async () => { throw new Error("one") }).on("error", (e) => console.log("error", e.message)).emit("x");
class B extends E { [E.captureRejectionSymbol](e, name, arg) { console.log("method", e, name, arg) } }
E.captureRejections = true;
new B().on("y", () => Promise.reject("two")).emit("y", 3);
E.captureRejections = false;
process.on("unhandledRejection", (e) => console.log("unhandled", e));
setTimeout(() => new E().on("z", () => Promise.reject("four")).emit("z"));
END`,
      "runs test files": `
mkdir -p test/deep lib node_modules; echo 'throw 1' | tee b.test.js node_modules/x.test.js > lib/other.js; : > test/deep/empty.js
cat > a.test.js <<'END'
const { test, describe, it } = require("node:test"); const assert = require("assert");
console.log("hello");
test("one", (t) => t.diagnostic("note"));
describe("suite", () => { it("bad", () => assert.strictEqual(1, 2)); it.skip("skipped"); it("later", { todo: "why" }, () => { throw new Error("x") }) });
test("parent", async (t) => { await t.test("kid", () => {}); t.test("late", () => new Promise((done) => setTimeout(done, 500))) });
test("slow", { timeout: 5 }, () => new Promise((done) => setTimeout(done, 500)));
test("callback", (t, done) => setImmediate(done, new Error("no")));
test("uncaught", () => new Promise(() => setImmediate(() => { throw new Error("later") })));
test("planned", (t) => { t.plan(2); t.assert.ok(true) });
END
brief() { grep -E '^ *(not ok|ok|1\\.\\.|# (Subtest|hello|note|tests|suites|pass|fail|cancelled|skipped|todo))' | sed "s|[0-9]* - $PWD/||; s|$PWD/||"; }
node --test | brief; node --test > /dev/null; echo $?; node --test test > /dev/null; echo $?; node --test none.js; echo $?
node --test --test-name-pattern=bad a.test.js | brief; node a.test.js | brief
node --test --test-reporter=spec a.test.js | sed '/failing tests/,$d' | grep -E '^ *(✔|✖|▶|﹣|ℹ)' | sed 's/ ([0-9.]*ms)//; /duration/d'
node --test --test-reporter=dot --test-reporter-destination=out a.test.js; head -1 out`,
      "runs hooks in order": `
cat > h.mjs <<'END'
import { after, afterEach, before, beforeEach, describe, it } from "node:test"; import fs from "node:fs";
const log = (text) => () => fs.appendFileSync("log", text + "\\n");
const alive = setInterval(() => {}, 1000);
before(log("before")); after(() => { log("after")(); clearInterval(alive) }); beforeEach(log("each"));
describe("a", () => { before(log("a before")); afterEach(log("a after each")); after(log("a after")); it("1", log(1)); describe("b", async () => { await 0; it("2", log(2)) }) });
describe("broken", () => { before(() => { throw new Error("x") }); it("3", log(3)) });
it.only("4", { only: true }, log(4));
END
node --test --test-force-exit h.mjs | grep -E '^# (tests|suites|pass|fail|cancelled)'; cat log
echo 'require("node:test")("hangs", () => new Promise(() => {}))' > p.js; node p.js | grep -E '^(not ok|# cancelled)'`,
      "mocks functions and time": `
cat > m.mjs <<'END'
import { mock, test } from "node:test"; import { setTimeout as wait } from "node:timers/promises";
const say = (...all) => console.log("=", ...all);
const add = mock.fn((a, b) => a + b, (a, b) => a * b, { times: 1 }); say(add(2, 3), add(2, 3), add.mock.callCount(), add.mock.calls[0].arguments, add.length);
add.mock.mockImplementationOnce(() => 0); say(add(1, 1), add(1, 1)); add.mock.resetCalls(); say(add.mock.calls);
const object = { n: 1, get twice() { return 2 * this.n }, plus(x) { return this.n + x } };
await test("t", (t) => {
  t.mock.method(object, "plus"); t.mock.getter(object, "twice", () => 9); say(object.plus(1), object.plus.mock.calls[0].result, object.twice);
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"], now: 1000 });
  setTimeout(say, 50, "timeout"); setInterval(say, 40, "interval"); t.mock.timers.tick(45); t.mock.timers.tick(40); say(Date.now(), new Date().getTime());
});
say(object.twice, object.plus.mock, Date.now() > 1e12, await wait(1, "real"));
END
node --no-warnings m.mjs | grep ^=`,
      "runs children beside itself": `
cat > c.mjs <<'END'
import { exec, execFile, fork, spawn } from "node:child_process"; import { once } from "node:events"; import { promisify } from "node:util"; import { text } from "node:stream/consumers";
const run = promisify(exec);
await run("mkfifo f"); console.log(await Promise.all([run("cat f"), run("echo together > f")]));
const cat = spawn("cat"); cat.stdin.write("ping"); console.log(String(await once(cat.stdout, "data"))); cat.stdin.end("x".repeat(1e6));
console.log((await text(cat.stdout)).length);
const sleeper = spawn("sleep", ["20"]); await once(sleeper, "spawn"); sleeper.kill(); console.log(await once(sleeper, "close"), sleeper.killed);
console.log(await once(spawn("sh", ["-c", "echo $A; exit 3"], { stdio: "inherit", env: { ...process.env, A: 1 } }), "exit"));
console.log((await once(spawn("none"), "error"))[0].message);
const head = spawn("head", ["-c1"]); head.stdin.on("error", () => {}).end("y".repeat(1e6)); console.log(await text(head.stdout));
for (const [command, options] of [["echo a >&2; exit 2"], ["exec sleep 20", { timeout: 50 }], ["exec yes", { maxBuffer: 4 }], ["exec sleep 20", { signal: AbortSignal.timeout(20) }]])
  await run(command, options).catch(({ message, code, signal, stdout }) => console.log(message, code, signal, stdout));
await promisify(execFile)("none").catch(({ code }) => console.log(code));
const [first, second] = [spawn("seq", ["3"]), spawn("tac")]; first.stdout.pipe(second.stdin); console.log(await text(second.stdout));
END
node c.mjs`,
      compresses: `
cat > z.js <<'END'
const zlib = require("zlib"), fs = require("fs"), { pipeline } = require("stream/promises");
console.log(String(zlib.inflateSync(zlib.deflateSync("héllo", { level: 9 }))), String(zlib.unzipSync(fs.readFileSync("a.gz"))), zlib.crc32("a"), zlib.constants.Z_BEST_SPEED);
for (const bad of ["nonsense", zlib.gzipSync("abc").subarray(0, 12)]) try { zlib.gunzipSync(bad) } catch (e) { console.log(e.code, e.message) }
pipeline(fs.createReadStream("z.js"), zlib.createGzip(), fs.createWriteStream("z.gz")).then(() => require("util").promisify(zlib.deflateRaw)("a")).then(console.log)
  .then(() => pipeline(fs.createReadStream("z.js"), zlib.createGunzip(), fs.createWriteStream("no"))).catch((e) => console.log(e.code));
END
echo text | gzip > a.gz; node z.js; zcat z.gz | cmp - z.js`,
      "runs code in other contexts": `
node -e 'const box = vm.createContext({ n: 1 }); vm.runInContext("var v = n++; function f() { return n }; let l = 3; g = []", box); box.n = 7;
console.log(box.v, box.f(), vm.runInContext("l + v", box), box.g instanceof Array, vm.runInNewContext("typeof require"), new vm.Script("a * 2").runInNewContext({ a: 4 }));
try { vm.runInNewContext("for (;;) try { for (;;); } catch {}", {}, { timeout: 30 }) } catch (e) { console.log(e.code) }
try { new vm.Script("(") } catch (e) { console.log(e.name) } console.log(vm.compileFunction("return a", ["a"])(5), vm.runInThisContext("typeof process"))'`,
      "has the small modules": `
node -e 'console.log(querystring.parse("a=1&a=2&b=%C3%A9"), querystring.stringify({ a: [1, 2], b: "é " }), url.parse("http://u@h:1/p?q=1#x", true).query, url.resolve("/a/b", "c"), url.format({ host: "h", pathname: "p" }));
console.log(net.isIP("::1"), net.isIP("1.2.3.4"), net.isIP("1.2.3"), http.STATUS_CODES[404], worker_threads.isMainThread, os.constants.errno.ENOENT, util.getSystemErrorName(-2), util.styleText("red", "a", { validateStream: false }));
console.log(buffer.isAscii(Buffer.from("é")), buffer.isUtf8(Buffer.from([255])), new TextDecoder("shift_jis").decode(Buffer.from([0x82, 0xa0])), new TextDecoder("utf-16be").decode(Buffer.from([0, 65])), new TextDecoder("latin1").encoding);
new console.Console(process.stdout).log("%d", 1); performance.mark("a"); console.log(performance.measure("m", "a").entryType, process.umask(), String(process))'`,
      "hashes and derives keys": `
node -e 'console.log(crypto.pbkdf2Sync("p", "s", 2500, 40, "sha256").toString("hex"), Buffer.from(crypto.hkdfSync("sha1", "k", "s", "i", 30)).toString("hex"), crypto.hash("md5", "a"));
console.log(crypto.timingSafeEqual(Buffer.from("a"), Buffer.from("b")), crypto.randomFillSync(Buffer.alloc(4), 2)[1], crypto.createHash("sha1").update("a").copy().digest("base64url"));
crypto.subtle.digest("SHA-256", Buffer.from("a")).then((d) => console.log(Buffer.from(d).toString("hex"))).then(() => stream.promises.pipeline(["a"], crypto.createHmac("md5", "k").setEncoding("hex"), process.stdout))'`,
      "has events, aborting, blobs and web streams": `
cat > e.mjs <<'END'
import { EventEmitter, on, once } from "node:events"; import { setTimeout as wait } from "node:timers/promises"; import { Readable } from "node:stream";
class Bus extends EventTarget {} const bus = new Bus(); bus.addEventListener("x", (e) => { console.log(e.type, e.detail, e.target === bus); e.preventDefault() }, { once: true });
console.log(bus.dispatchEvent(new CustomEvent("x", { detail: 1, cancelable: true })), bus.dispatchEvent(new Event("x")));
const control = new AbortController(); setImmediate(() => control.abort("why")); await wait(9000, 0, control).catch((e) => console.log(e.name, e.code, e.cause));
console.log(AbortSignal.any([control.signal]).reason, AbortSignal.abort().reason.name);
const emitter = new EventEmitter(); setImmediate(() => emitter.emit("a", 1, 2)); for await (const args of on(emitter, "a")) { console.log(args); break }
await once(emitter, "never", { signal: AbortSignal.abort() }).catch((e) => console.log(e.name));
for await (const text of new Blob(["é", new Uint8Array([33])]).stream().pipeThrough(new TextDecoderStream())) process.stdout.write(text);
for await (const chunk of Readable.fromWeb(Readable.toWeb(Readable.from([Buffer.from("a")])))) console.log(String(chunk));
END
node e.mjs`,
      "has the rest of fs": `
mkdir d; touch d/a; node --input-type=module -e 'import fs from "fs"; import { promisify } from "util";
for await (const entry of await fs.promises.opendir("d")) console.log(entry.name, entry.isFile()); const dir = fs.opendirSync("d"); console.log(dir.readSync().name, dir.readSync()); dir.closeSync();
const fd = fs.openSync("f", "w+"); fs.writevSync(fd, [Buffer.from("ab"), Buffer.from("c")]); fs.fchmodSync(fd, 0o700); fs.futimesSync(fd, 1, 2); const parts = [Buffer.alloc(1), Buffer.alloc(4)];
console.log(fs.readvSync(fd, parts, 0), parts, fs.statSync("f").mode & fs.constants.S_IXUSR, fs.statSync("f").mtimeMs, await promisify(fs.exists)("f"), fs.createReadStream("f") instanceof fs.ReadStream)'`,
      "resolves imports, conditions and queries": `
mkdir src; echo '{"name":"own","type":"module","exports":{".":{"dev":"./src/b.js","default":"./src/a.js"}},"imports":{"#a":"./src/a.js","#src/*":"./src/*.js","#fs":"fs"}}' > package.json
echo 'console.log("a"); export default 1' > src/a.js; echo 'export default 2' > src/b.js
echo 'import a from "#a"; import b from "#src/b"; import own from "own"; import p from "./package.json" with { type: "json" }; console.log(a, b, own, p.name); await import("./src/a.js?2");
for (const name of ["#none", "own/x", "node:none"]) await import(name).catch((e) => console.log(e.code))' > m.js; node m.js; node -C dev --import ./src/b.js m.js`,
      "lets libraries change how modules load": `
echo 'module.exports = module.parent.id' > a.js; echo text > b.txt; cat > m.js <<'END'
const Module = require("module"); require.extensions[".txt"] = (m, file) => m._compile("exports.n = 1", file);
const load = Module._load; Module._load = (name, ...rest) => (name === "fake" ? 7 : load(name, ...rest));
console.log(require("./a"), require("./b.txt"), require("fake"), module.children.length, require.main === module, require.resolve("fs"));
Error.prepareStackTrace = (_, frames) => frames; const [frame] = new Error().stack; console.log(frame.getFileName() === __filename, frame.getLineNumber());
END
node m.js`,
      "reads files of variables, and takes V8's sizes": `
printf '# note\\r\\nA=1 # one\\r\\nexport B="x\\\\ny # z"\\r\\nC=\\r\\nD=file\\nE='"'two\\nlines'"'\\n' > .env; echo A=2 > b
D=own node --env-file=.env --env-file b -p '["A", "B", "C", "D", "E"].map((name) => process.env[name])'; node --env-file=none -e 1; echo $?
node --max-old-space-size=4096 --stack_size=900 -e 'console.log(1)'; node --no-warnings -C a -e 'child_process.spawn("true"); for (;;) fs.writeSync(1, "y\\n")' | head -1`,
      "takes NODE_OPTIONS, and tells what it waits for": `
echo 'globalThis.n = 1' > 'a b.js'; NODE_OPTIONS='--no-warnings -r "./a b.js"' node -e 'process.emitWarning("w"); console.log(n)' 2>&1
node -e 'setTimeout(() => {}, 1); console.log(process.getActiveResourcesInfo().includes("Timeout"))'`,
      encrypts: `
node -e 'const key = crypto.scryptSync("p", "s", 32, { N: 1024 }), iv = Buffer.alloc(16, 7);
for (const mode of ["cbc", "ctr", "gcm"]) {
  const [seal, open] = [crypto.createCipheriv, crypto.createDecipheriv].map((make) => make(\`aes-256-\${mode}\`, key, iv));
  if (mode === "gcm") for (const side of [seal, open]) side.setAAD(Buffer.from("head"));
  const text = seal.update("é".repeat(10), "utf8", "base64") + seal.update("more", "utf8", "base64") + seal.final("base64");
  if (mode === "gcm") console.log(open.setAuthTag(seal.getAuthTag()) && seal.getAuthTag());
  console.log(text, open.update(text, "base64", "utf8") + open.final("utf8"));
}
const forged = crypto.createDecipheriv("aes-256-gcm", key, iv).setAuthTag(iv);
for (const bad of [() => forged.final(), () => crypto.createCipheriv("aes-128-cbc", key, iv), () => crypto.scryptSync("", "", 1, { N: 3 })]) try { bad() } catch (e) { console.log(e.code ?? e.message) }'`,
      "shows what differs in an assertion": `
node -e 'for (const pair of [[{ a: [1, 2] }, { a: [1, 3] }], [new Set([1]), new Set([2])]]) try { assert.deepStrictEqual(...pair) } catch (e) { console.log(e.message) }
console.log(new URL("http://a/b?c=1"), Error.isPrototypeOf(RangeError), structuredClone(new TypeError("x")) instanceof TypeError)'`,
      "formats for a locale": `
node -e 'console.log(new Intl.PluralRules("en").select(1), new Intl.ListFormat("en").format(["a", "b"]), new Intl.RelativeTimeFormat("en").format(-1, "day"), Intl.DateTimeFormat().resolvedOptions().timeZone);
console.log([...new Intl.Segmenter().segment("é👍🏽")].map(({ segment }) => segment), [10n ** 20n, NaN, 1234.5].map(new Intl.NumberFormat("de").format), new Intl.DateTimeFormat("en-US").formatToParts(new Date(0))[4])'`,
      "writes a file from pieces": `
node -e 'fs.promises.writeFile("w", stream.Readable.from(["a", "b"])).then(() => { const out = fs.createWriteStream("v"); out.end("abc", () => console.log(fs.statSync("w", { bigint: true }).size, out.bytesWritten)) })'`,
    },
    isNode20,
  );

  test.runIf(isNode20)("every export of every module can be imported", async () => {
    const list = `import { builtinModules } from "node:module";
      for (const name of [...builtinModules, "test", "test/reporters", "sea"])
        for (const key of Object.keys(await import("node:" + name))) console.log(name, key);`;
    const real = execFileSync(process.execPath, ["--input-type=module"], {
      input: list,
      encoding: "utf8",
      stdio: "pipe",
    });
    const ours = new Set((await run("node --input-type=module", { stdin: list })).stdout.split("\n"));
    expect(real.split("\n").filter((line) => !ours.has(line))).toEqual([]);
  });

  const typed = {
    "shape.ts":
      "export interface Shape { n: number }\nexport enum Kind { A, B }\nexport class Box<T> { constructor(public item: T) {} }",
    "main.ts": `import { Box, Kind, type Shape } from "./shape.js";\nconst s = { n: Kind.B } satisfies Shape;\nconsole.log(new Box<number>(s.n!));`,
    "a.test.ts": `import test from "node:test"; import { Kind } from "./shape.ts"; test("t", (t: any) => t.assert.equal(Kind.A, 0));`,
    "common.cts": "const n: number = require('./shape').Kind.B;\ntype A =\n 1;\nthrow new Error(`${n}`);",
    "bad.ts": "let a: = 1;",
  };
  scripts(
    [
      ["runs TypeScript", "node main.ts", "Box { item: 1 }\n", { files: typed }],
      [
        "finds its tests, also by a pattern",
        "{ node --test; node --test '**/*.test.{ts,js}'; } | grep '^ok'",
        "ok 1 - t\nok 1 - t\n",
        { files: typed },
      ],
      ["keeps its line numbers", "node common.cts", failure("common.cts:4"), { files: typed }],
      ["names the place of its bad syntax", "node bad.ts", failure("bad.ts: Unexpected token (1:8)"), { files: typed }],
      ["decodes windows-1252", `node -p 'new TextDecoder("windows-1252").decode(Buffer.from([0x80]))'`, "€\n"],
      ["refuses a server by name", "node -e 'http.createServer()'", failure("http.createServer is not available")],
      [
        "and a class",
        "node -e 'new (class extends worker_threads.Worker {})'",
        failure("worker_threads.Worker is not"),
      ],
      ["and a part of a module", `node -e 'crypto.createSign()'`, failure("crypto.createSign is not")],
      [
        "a child obeys the policy",
        `touch a; node -e 'child_process.spawn("rm", ["a"]).on("error", () => {})'; ls`,
        "a\n",
        { policy: { deny: ["rm"] } },
      ],
      [
        "a small archive cannot fill memory",
        `head -c 40000000 /dev/zero | gzip | node -e 'zlib.gunzipSync(fs.readFileSync(0))'`,
        failure("half the memory limit"),
        { limits: { memoryBytes: 2 ** 26 } },
      ],
      [
        "the deadline ends the derivation of a key",
        `node -e 'crypto.pbkdf2Sync("a", "b", 1e9, 8, "sha1")'`,
        { limit: "timeoutMs" },
        { limits: { timeoutMs: 1000 } },
      ],
    ],
    { own: "these differ from Node 20 on purpose" },
  );
});
