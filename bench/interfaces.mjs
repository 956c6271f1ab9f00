// The ways to call memsh. Each starts on a folder of the host, and gives `run(script)`, for its output, and `close()`.
import { fork, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const PROGRAM = path("../dist/memsh.js");
const mountOf = (folder) => ["--mount", `${folder}:/work`, "--cwd", "/work"];

function library(folder) {
  const child = fork(path("library-process.mjs"), [folder]);
  return { run: async (script) => child.send(script) && (await once(child, "message"))[0], close: () => child.kill() };
}

function program(folder) {
  const start = (script) => spawnSync(process.execPath, [PROGRAM, ...mountOf(folder), "-c", script]);
  return { run: (script) => start(script).stdout.toString(), close() {} };
}

async function http(folder) {
  const server = spawn(process.execPath, [PROGRAM, "serve", "--addr", "127.0.0.1:0", ...mountOf(folder)]);
  const [line] = await once(server.stderr, "data");
  const url = new URL("run", /http:\S+/.exec(line)[0]);
  const headers = { "X-Session-ID": "0123456789abcdef" };
  const post = (script) => fetch(url, { method: "POST", headers, body: JSON.stringify({ script }) });
  return { run: async (script) => (await (await post(script)).json()).output, close: () => server.kill() };
}

async function mcp(folder) {
  const server = spawn(process.execPath, [PROGRAM, "mcp", ...mountOf(folder)]);
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  const ask = async (method, params) => send({ id: ++id, method, params }) && JSON.parse((await lines.next()).value);
  const clientInfo = { name: "bench", version: "1" };
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  const call = (command) => ask("tools/call", { name: "memsh", arguments: { command } });
  return { run: async (script) => (await call(script)).result.structuredContent.stdout, close: () => server.kill() };
}

/** A page cannot mount a folder, so it is given the files. Only what it does with them is timed. */
async function prepareChromium(folder) {
  const [{ build }, { chromium }] = await Promise.all([import("esbuild"), import("playwright-core")]);
  const options = { bundle: true, splitting: true, format: "esm", minify: true, write: false, outdir: "/" };
  const { outputFiles } = await build({ ...options, entryPoints: [path("../dist/browser/index.js")] });
  const programs = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
  const browser = await chromium.launch({
    executablePath: programs.find(existsSync),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  const page = await browser.newPage();
  await page.route("**", (route) => {
    const file = outputFiles.find((output) => route.request().url().endsWith(output.path));
    return route.fulfill(file ? { body: file.text, contentType: "text/javascript" } : { contentType: "text/html" });
  });
  await page.goto("http://localhost/");
  const names = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const files = names.filter((name) => statSync(name).isFile());
  await page.evaluate(
    (entries) => {
      const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
      globalThis.files = Object.fromEntries(
        entries.map(([name, mode, text]) => [name, { mode, content: bytes(text) }]),
      );
    },
    files.map((name) => [relative(folder, name), statSync(name).mode & 0o777, readFileSync(name, "base64")]),
  );
  const run = async (script) => {
    globalThis.shell ??= new (await import("/index.js")).Shell({ cwd: "/work", files: globalThis.files });
    return (await globalThis.shell.run(script)).stdout;
  };
  return () => ({ run: (script) => page.evaluate(run, script), close: () => browser.close() });
}

const atOnce = (start) => (folder) => () => start(folder);
/** Each does what is not to be timed, and gives the start. */
const INTERFACES = {
  library: atOnce(library),
  program: atOnce(program),
  HTTP: atOnce(http),
  MCP: atOnce(mcp),
  Chromium: prepareChromium,
};
const REPEATS = 5;

export const INTERFACE_NAMES = Object.keys(INTERFACES);

/** The times from the start to the first answer, and of a later one. "wrong" if any output is not `expected`. */
export async function timeInterface(name, folder, script, expected) {
  const start = await INTERFACES[name](folder);
  const moments = [performance.now()];
  const { run, close } = await start();
  try {
    for (let turn = 0; turn <= REPEATS; turn++) {
      if ((await run(`${script}\n# ${turn}`)) !== expected) return "wrong";
      moments.push(performance.now());
    }
  } finally {
    await close();
  }
  const [cold, ...later] = moments.slice(1).map((moment, index) => moment - moments[index]);
  return { cold, warm: later.sort((a, b) => a - b)[REPEATS >> 1] };
}
