// The entry point of a worker.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { GUESTS, type Guest } from "../catalog.js";
import { OutputRing } from "../output-ring.js";
import type { Job, Reply, SharedMemory, WorkerMessage } from "../protocol.js";
import { Cancelled, Kernel } from "./kernel.js";

// A worker is given no variables. Each look at the real object is a call into Node, and `yaml` looks for every token.
process.env = {};

const port = parentPort as MessagePort;
const shared: SharedMemory = workerData;
const output = new OutputRing(shared.output);
const loaded = new Map<string, Guest<never, unknown>>();

async function perform(job: Job): Promise<WorkerMessage> {
  try {
    const guest = loaded.get(job.guest) ?? (await GUESTS[job.guest]());
    loaded.set(job.guest, guest);
    return {
      kind: "result",
      value: await guest.run(new Kernel(port, shared.state, output, job), job.request as never),
    };
  } catch (error) {
    if (error instanceof Cancelled) return { kind: "result", value: undefined };
    return { kind: "crash", message: describeCrash(error) };
  }
}

function describeCrash(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.includes("call stack") ? "stack overflow: nested too deeply" : `aborted: ${message}`;
}

port.on("message", async (message: Job | Reply) => {
  // The reply to a call that was cancelled meanwhile arrives here.
  if ("guest" in message) port.postMessage(await perform(message));
});
