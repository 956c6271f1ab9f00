// Loads `memsh serve` on the loopback with sessions that each run `echo` over and over, first alone and then beside a
// session that spins. It starts the server itself and stops by itself. Run it after a build:
//   node bench/server.mjs [--seconds 5] [--sessions 200] [--rate RUNS_A_SECOND] [-- FLAGS_FOR_THE_SERVER]
// Without --rate, each session asks again as soon as it has its answer, so latency is mostly time spent in line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { availableParallelism, cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const HOST = "127.0.0.1";
const WARM_UP_SECONDS = 3;
const { values, positionals } = parseArgs({
  options: { seconds: { type: "string" }, sessions: { type: "string" }, rate: { type: "string" } },
  allowPositionals: true,
});

function bounded(name, fallback, most) {
  if (values[name] === undefined) return fallback;
  const value = Number(values[name]);
  if (!(value >= 1 && value <= most)) throw new Error(`--${name} must be from 1 to ${most}`);
  return value;
}

const seconds = bounded("seconds", 5, 60);
const sessionCount = bounded("sessions", 200, 1000);
const rate = bounded("rate", Infinity, 100_000);

/** One connection, with just enough HTTP: Node's own client would take more of the machine than the server does. */
async function openSession(port, index) {
  const socket = connect({ host: HOST, port, noDelay: true }).setEncoding("latin1");
  const id = index.toString(16).padStart(16, "0");
  let received = "";
  let waiter;
  socket.on("data", (text) => {
    received += text;
    const start = received.indexOf("\r\n\r\n") + 4;
    if (start < 4 || received.length < start + Number(/content-length: (\d+)/i.exec(received)[1])) return;
    waiter.resolve(JSON.parse(received.slice(start)));
    received = "";
  });
  socket.on("close", () => waiter?.reject(new Error("the server closed the connection")));
  await once(socket, "connect");
  const run = (script) =>
    new Promise((resolve, reject) => {
      const body = JSON.stringify({ script });
      const headers = `Host: ${HOST}\r\nX-Session-ID: ${id}\r\nContent-Length: ${body.length}`;
      waiter = { resolve, reject };
      socket.write(`POST /run HTTP/1.1\r\n${headers}\r\n\r\n${body}`);
    });
  return { run, close: () => socket.destroy() };
}

/** With a rate, latency counts from when a request was due, so a stall is not hidden by the requests that it held back. */
async function load(sessions, duration) {
  const latencies = [];
  const start = performance.now();
  const gap = (1000 * sessions.length) / rate;
  const drive = async (session, index) => {
    for (let turn = 0; performance.now() - start < 1000 * duration; turn++) {
      const due = gap > 0 ? start + gap * (turn + index / sessions.length) : performance.now();
      if (due > performance.now()) await sleep(due - performance.now());
      const { output, error } = await session.run(`echo ${index} ${turn}`);
      if (output !== `${index} ${turn}\n`) throw new Error(`wrong answer: ${error ?? output}`);
      latencies.push(performance.now() - due);
    }
  };
  await Promise.all(sessions.map(drive));
  const perSecond = (1000 * latencies.length) / (performance.now() - start);
  latencies.sort((a, b) => a - b);
  const at = (share) => latencies[Math.ceil(share * latencies.length) - 1].toFixed(1);
  return `${perSecond.toFixed(0)} requests/s, p50 ${at(0.5)} ms, p99 ${at(0.99)} ms`;
}

async function portOf(server) {
  let log = "";
  for await (const text of server.stderr.iterator({ destroyOnReturn: false })) {
    log += text;
    const port = /listening on http:.*:(\d+)\n/.exec(log)?.[1];
    if (port !== undefined) return Number(port);
  }
  throw new Error(`the server did not start: ${log}`);
}

const program = fileURLToPath(new URL("../dist/memsh.js", import.meta.url));
const flags = ["--addr", `${HOST}:0`, "--rate-limit", "0", "--max-sessions", "0", "--timeout", `${seconds + 30}`];
const server = spawn(process.execPath, [program, "serve", ...positionals, ...flags], {
  stdio: ["ignore", "inherit", "pipe"],
  timeout: 1000 * Math.ceil(2 * seconds + 60),
  killSignal: "SIGKILL",
});
const sessions = [];
try {
  const port = await portOf(server);
  server.stderr.pipe(process.stderr);
  for (let index = 0; index <= sessionCount; index++) sessions.push(await openSession(port, index));
  const [spinner, ...others] = sessions;
  console.log(
    `${others.length} sessions, ${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}`,
  );
  await load(others, WARM_UP_SECONDS);
  console.log(`alone:            ${await load(others, seconds)}`);
  const spinning = spinner.run("while :; do :; done").then(({ error }) => {
    throw new Error(`the spinner ended early: ${error}`);
  });
  console.log(`beside a spinner: ${await Promise.race([load(others, seconds), spinning])}`);
} finally {
  for (const session of sessions) session.close();
  server.kill();
}
