// The entry point of a thread that runs sessions.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { messageOf, Refusal } from "../errors.js";
import { batching, type FromWorker, type Host, type Task, type ToWorker, type WorkerSetup } from "./protocol.js";
import type { TaskContext } from "./run.js";
import { Shells } from "./shells.js";

const port = parentPort as MessagePort;
const setup: WorkerSetup = workerData;
let { options } = setup;
for (const module of setup.modules) options = await (await import(module)).default(options);
const shells = new Shells(options);
const post = batching<FromWorker>(port);
const running = new Map<number, TaskContext>();
const calls = new Map<number, (value: never) => void>();
let lastCall = 0;

function hostFor(id: number, session: string | undefined): Host {
  const call = <T>(method: keyof Host, argument?: unknown): Promise<T> =>
    new Promise((resolve) => {
      calls.set(++lastCall, resolve);
      post({ type: "call", id, session, call: lastCall, method, argument });
    });
  return {
    write: (pieces) => call("write", pieces),
    read: () => call("read"),
    readKeys: (read) => call("readKeys", read),
    cancelRead: (read) => void call("cancelRead", read),
  };
}

async function start(id: number, task: Task): Promise<void> {
  const context = { controller: new AbortController(), host: hostFor(id, task.session?.id) };
  setup.started[0] = id;
  running.set(id, context);
  try {
    post({ type: "done", id, outcome: await shells.perform(task, context) });
  } catch (error) {
    post({ type: "failed", id, status: error instanceof Refusal ? error.status : 500, message: messageOf(error) });
  } finally {
    running.delete(id);
  }
}

function receive(message: ToWorker): void {
  switch (message.type) {
    case "task":
      return void start(message.id, message.task);
    case "abort":
      return running.get(message.id)?.controller.abort();
    case "interrupt":
      return running.get(message.id)?.shell?.interrupt();
    case "reply":
      calls.get(message.call)?.(message.value as never);
      return void calls.delete(message.call);
    case "evict":
      return shells.evict(message.session);
    case "ping":
      return post({ type: "pong" });
  }
}

port.on("message", (batch: ToWorker[]) => batch.forEach(receive));
