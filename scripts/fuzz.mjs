// Runs the generators of test/fuzz against the bundle, and prints each script that goes wrong.
//
//   node scripts/fuzz.mjs [--oracle FILE] [--seed N] [--runs N] [--seconds N] [CAMPAIGN...]
//
// Hangs and internal errors always count. FILE is a module whose `runReal({ script, files })` runs a script with the real
// tools in a sandbox and gives `{ stdout }` as bytes; with it, a difference in stdout or status counts too.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { build } from "esbuild";
import fc from "fast-check";
import { Shell } from "../dist/index.js";

const BATCH = 100;
const TIMEOUT_MS = 1000;
const HANG_MS = 4000;
const MARK = "\n=====status ";

/** Scripts run on another thread, so that one that never yields can be stopped. */
function serve() {
  parentPort.on("message", async ({ script, name }) => {
    const shell = new Shell({ limits: { timeoutMs: TIMEOUT_MS } });
    const { stdout, stderr, exitCode } = await shell.run(script, { name });
    await shell.close();
    parentPort.postMessage({ stdout, stderr, exitCode });
  });
}

const scriptPath = (index) => `/tmp/${index}.sh`;

let worker;

async function runOurs(script, name) {
  worker ??= new Worker(new URL(import.meta.url));
  worker.postMessage({ script, name });
  try {
    return (await once(worker, "message", { signal: AbortSignal.timeout(HANG_MS) }))[0];
  } catch (error) {
    await worker.terminate();
    worker = undefined;
    return { fault: error.name === "AbortError" ? "hang" : `crash: ${error.stack}` };
  }
}

/** One sandbox runs the whole batch, because starting it costs more than most scripts do. */
function runTheirs(oracle, scripts) {
  const files = Object.fromEntries(scripts.map((script, index) => [scriptPath(index), script]));
  const script = `for i in {0..${scripts.length - 1}}; do
    mkdir ~/$i; cd ~/$i; timeout 1 bash /tmp/$i.sh 2>/dev/null </dev/null; echo "${MARK}$?"
  done`;
  const parts = oracle
    .runReal({ script, files })
    .stdout.toString()
    .split(new RegExp(`${MARK}(\\d+)\n`));
  return Array.from({ length: parts.length >> 1 }, (_, at) => ({
    stdout: parts[2 * at],
    exitCode: Number(parts[2 * at + 1]),
  }));
}

function describeFault(ours, theirs, internalError) {
  if (ours.fault) return ours.fault;
  if (internalError.test(ours.stderr)) return `internal error: ${ours.stderr.slice(0, 300)}`;
  if (!theirs || (ours.stdout === theirs.stdout && ours.exitCode === theirs.exitCode)) return undefined;
  const show = ({ exitCode, stdout }) => `${exitCode} ${JSON.stringify(stdout.slice(0, 300))}`;
  return `real  ${show(theirs)}\nmemsh ${show(ours)} ${ours.stderr.slice(0, 150).trim()}`;
}

async function loadCampaigns() {
  const outfile = "dist/fuzz-campaigns.mjs";
  await build({ entryPoints: ["test/fuzz/campaigns.ts"], outfile, bundle: true, format: "esm", packages: "external" });
  return import(pathToFileURL(outfile)).finally(() => rmSync(outfile));
}

async function main() {
  const setting = (value) => ({ type: "string", default: value });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { oracle: { type: "string" }, seed: setting("1"), runs: setting("500"), seconds: setting("60") },
  });
  const oracle = values.oracle && (await import(pathToFileURL(values.oracle)));
  const { wellFormed, badInput, oddOptions, INTERNAL_ERROR } = await loadCampaigns();
  const campaigns = { ...wellFormed, ...badInput, ...(await oddOptions(new Shell())) };
  for (const name of positionals.length > 0 ? positionals : Object.keys(campaigns)) {
    if (!Object.hasOwn(campaigns, name)) throw new Error(`choose from: ${Object.keys(campaigns).join(" ")}`);
    const waiting = fc.sample(campaigns[name], { seed: Number(values.seed), numRuns: Number(values.runs) });
    const end = Date.now() + 1000 * Number(values.seconds);
    let [ran, faults] = [0, 0];
    while (waiting.length > 0 && Date.now() < end) {
      const scripts = waiting.splice(0, BATCH);
      const real = oracle ? runTheirs(oracle, scripts) : [];
      for (const [index, script] of scripts.entries()) {
        const fault = describeFault(await runOurs(script, scriptPath(index)), real[index], INTERNAL_ERROR);
        ran++;
        if (fault === undefined) continue;
        console.log(`--- ${name} ${++faults}\n${script}\n${fault}`);
        process.exitCode = 1;
      }
    }
    console.log(`${name}: ${faults} faults in ${ran} scripts`);
  }
  await worker?.terminate();
}

await (isMainThread ? main() : serve());
