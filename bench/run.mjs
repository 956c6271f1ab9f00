// Times memsh beside its peers, and prints Markdown. docs/performance.md gives the method.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { Inputs } from "./inputs.mjs";
import { INTERFACE_NAMES, timeInterface } from "./interfaces.mjs";
import { onHost, repositoryScripts, timeRepository } from "./repository.mjs";
import { folderWith, installPeers, PEER_VERSIONS } from "./shells.mjs";

const USAGE = `Usage: npm run bench -- [OPTION]...
  --only REGEX      run the workloads whose names match
  --seed NUM        of the inputs (1)
  --scale NUM       multiply their size (1)
  --ms NUM          how long to repeat a workload for each figure (700)
  --growth          time memsh alone, at the scale and at ten times that
  --repo FOLDER     time memsh beside the real tools, in a mount of this git repository
  --interfaces      time the whole jobs, or those of --repo, through each way to call memsh
  --workloads FILE  take them from this module's export, workloads
  --peers FOLDER    where the peers are installed (~/.cache/memsh-bench)`;
const PEERS = Object.keys(PEER_VERSIONS);
const TIMEOUT_MS = 20_000;

function readOptions() {
  const text = (fallback) => ({ type: "string", default: fallback });
  const { values } = parseArgs({
    options: {
      only: text(""),
      seed: text("1"),
      scale: text("1"),
      ms: text("700"),
      growth: { type: "boolean" },
      interfaces: { type: "boolean" },
      repo: { type: "string" },
      workloads: text(fileURLToPath(new URL("workloads/index.mjs", import.meta.url))),
      peers: text(join(homedir(), ".cache", "memsh-bench")),
      help: { type: "boolean" },
    },
  });
  const positive = (name) => {
    const value = Number(values[name]);
    if (!(value > 0 && value < Infinity)) throw new Error(`--${name} needs a positive number, not "${values[name]}"`);
    return value;
  };
  const [seed, scale, ms] = ["seed", "scale", "ms"].map(positive);
  return { ...values, seed, scale, ms, peers: resolve(values.peers), source: pathToFileURL(values.workloads).href };
}

/** Undefined if the shell crashed or took too long. */
function measure(job, shell) {
  const scratch = mkdtempSync(join(tmpdir(), "memsh-bench-"));
  const script = fileURLToPath(new URL("measure.mjs", import.meta.url));
  const args = ["--expose-gc", script, JSON.stringify({ ...job, shell, scratch })];
  const timeout = TIMEOUT_MS * Math.max(1, job.scale) + 3 * job.ms;
  const run = spawnSync(process.execPath, args, { encoding: "utf8", timeout, killSignal: "SIGKILL" });
  rmSync(scratch, { recursive: true, force: true });
  return run.status === 0 ? JSON.parse(run.stdout) : undefined;
}

/** Each shell's result, or in its place the reason why it gets no time. */
function contest(job, shells) {
  const truth = measure(job, "bash");
  if (truth?.complaint !== "") {
    console.error(`${job.name} is left out, since the host's bash cannot run it: ${truth?.complaint ?? "it failed"}`);
    return undefined;
  }
  return shells.map((shell) => {
    const result = measure(job, shell);
    if (shell === "memsh" && result?.answer !== truth.answer) process.exitCode = 1;
    return result === undefined ? "failed" : result.answer === truth.answer ? result : "wrong";
  });
}

function figure(value) {
  return value.toFixed(value < 100 ? 1 : 0);
}

function time(result) {
  return typeof result === "string" ? result : figure(result.ms);
}

function printRow([name, ...cells]) {
  console.log(`| ${name.padEnd(26)} | ${cells.map((cell) => cell.padStart(9)).join(" | ")} |`);
}

function printHeading(titles) {
  console.log();
  printRow(titles);
  printRow(titles.map((_, column) => (column === 0 ? "-".repeat(26) : "--------:")));
}

function meanOf(ratios) {
  return Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
}

function times(ratio) {
  return ratio < Infinity ? `${ratio.toFixed(ratio < 1 ? 2 : 1)}x` : "";
}

function printSummary(rows) {
  printHeading(["Kind", "workloads", "first run", "worst", "warm", "worst"]);
  for (const kind of [...new Set(rows.map(({ name }) => name.split("/")[0])), "all"]) {
    const some = rows.filter(({ name }) => kind === "all" || name.split("/")[0] === kind);
    const columns = [some.map(({ first }) => first), some.map(({ warm }) => warm)];
    printRow([kind, String(some.length), ...columns.flatMap((all) => [meanOf(all), Math.min(...all)].map(times))]);
  }
}

/** The fastest right peer's time over memsh's. */
function ratioOf(results, field) {
  const [ours, ...theirs] = results.map((result) => result[field] ?? Infinity);
  return Math.min(...theirs) / ours;
}

function compare(jobs) {
  const rows = [];
  const programs = [];
  printHeading(["Library, warm ms", "memsh", ...PEERS, "warm", "first run"]);
  for (const job of jobs) {
    const results = contest(job, ["memsh", ...PEERS]);
    if (results === undefined) continue;
    const cells = [job.name, ...results.map(time)];
    if (results.some((result) => result.isProgram)) {
      programs.push([...cells, time(measure(job, "node") ?? "failed")]);
      continue;
    }
    const [warm, first] = [ratioOf(results, "ms"), ratioOf(results, "firstMs")];
    if (warm < Infinity) rows.push({ name: job.name, warm, first });
    printRow([...cells, times(warm), times(first)]);
  }
  if (rows.length > 0) printSummary(rows);
  if (programs.length > 0) printHeading(["Whole process, ms", "memsh", ...PEERS, "node -e 0"]);
  programs.forEach(printRow);
}

function showRepository(folder, only) {
  printHeading(["Repository, ms", "memsh", "real", "factor"]);
  for (const { name, ours, real } of timeRepository(folder, only)) {
    if (typeof ours === "string") process.exitCode = 1;
    printRow([name, time(ours), time(real), times(ours.ms / real.ms)]);
  }
}

async function showInterfaces(jobs) {
  printHeading(["Cold / warm ms", "real", ...INTERFACE_NAMES]);
  for (const [name, script, folder] of jobs) {
    const real = onHost(folder, script);
    const cells = [];
    for (const way of INTERFACE_NAMES) {
      const result = await timeInterface(way, folder, script, real.stdout);
      if (result === "wrong") process.exitCode = 1;
      cells.push(result === "wrong" ? result : `${result.cold.toFixed(0)} / ${figure(result.warm)}`);
    }
    printRow([name, time(real), ...cells]);
  }
}

/** Each with a folder of its files, which lasts until the next is asked for. */
function* onDisk(workloads, names, { seed, scale }) {
  for (const name of names.filter((each) => /^(task|bulk)\//.test(each))) {
    const { files, script } = workloads[name](new Inputs(seed, scale));
    const folder = folderWith(files, tmpdir());
    try {
      yield [name, script, folder];
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}

function showGrowth(jobs) {
  printHeading(["memsh", "ms", "ms at 10x", "growth", "MB", "MB at 10x"]);
  for (const job of jobs) {
    const [small] = contest(job, ["memsh"]) ?? [];
    if (small === undefined) continue;
    // Only the smaller answer is checked, since bash itself is quadratic on some of these.
    const grown = measure({ ...job, scale: 10 * job.scale, ms: 10 * job.ms }, "memsh");
    const large = grown?.complaint === "" ? grown : "failed";
    const results = [small, large];
    const memory = results.map((result) => (result.isProgram === false ? result.megabytes.toFixed(0) : ""));
    printRow([
      job.name,
      ...results.map(time),
      small.ms && large.ms ? `${figure(large.ms / small.ms)}x` : "",
      ...memory,
    ]);
  }
}

async function main({ help, only, growth, repo, interfaces, ...settings }) {
  if (help) return console.log(USAGE);
  if (repo !== undefined && interfaces)
    return showInterfaces(repositoryScripts(repo, new RegExp(only)).map((job) => [...job, resolve(repo)]));
  if (repo !== undefined) return showRepository(resolve(repo), new RegExp(only));
  const { workloads } = await import(settings.source);
  const names = Object.keys(workloads).filter((name) => new RegExp(only).test(name));
  if (names.length === 0) throw new Error(`no workload's name matches ${only}`);
  const jobs = names.map((name) => ({ ...settings, name }));
  const machine = `Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model}`;
  console.log(`${machine}; seed ${settings.seed}, scale ${settings.scale}.`);
  if (interfaces) return showInterfaces(onDisk(workloads, names, settings));
  if (growth) return showGrowth(jobs);
  installPeers(settings.peers);
  console.log(`The peers are ${PEERS.map((peer) => `${peer} ${PEER_VERSIONS[peer]}`).join(", ")}.`);
  compare(jobs);
}

try {
  await main(readOptions());
} catch (error) {
  console.error(`bench: ${error.message}`);
  process.exitCode = 2;
}
