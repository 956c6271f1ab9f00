import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { ErrorCode } from "../../system/index.js";
import { encode, toBytes } from "../../text/bytes.js";
import type { SystemCalls } from "../host/system-calls.js";
import type { OutputRing } from "../output-ring.js";
import {
  ANSWERED,
  CANCELLED,
  type CallName,
  isolated,
  type Job,
  MAX_WRITE_BYTES,
  type Reply,
  WAITING,
  type WorkerMessage,
} from "../protocol.js";

/** A system call failed. The message is the text of `strerror`. */
export class CallError {
  constructor(
    readonly code: ErrorCode,
    readonly reason: string = code,
  ) {}
}

/** The process was killed, or its run has ended. Code that catches errors must let this pass. */
export class Cancelled {}

/** How many calls may be posted in a row, so that they cannot flood the host. */
const MOST_POSTS = 128;
const READ_BYTES = 2 ** 20;
/** Memory is charged in steps of at least this, to save calls. The first is free. */
const MEMORY_STEP = 2 ** 20;

/** A guest's only way to its process. Calls are synchronous: the worker sleeps until the host has answered. */
export class Kernel {
  cwd: string;
  readonly memoryBytes: number;
  private unconfirmed = 0;
  private credit = MEMORY_STEP;

  constructor(
    private readonly port: MessagePort,
    private readonly state: Int32Array,
    private readonly output: OutputRing,
    job: Job,
  ) {
    this.cwd = job.cwd;
    this.memoryBytes = job.memoryBytes;
  }

  /** Throws a CallError if the call fails. */
  call<Name extends CallName>(
    name: Name,
    ...args: Parameters<SystemCalls[Name]>
  ): Awaited<ReturnType<SystemCalls[Name]>> {
    this.send({ kind: "call", name, args });
    // A wake-up may be the late notice of an answer that was already taken.
    while (Atomics.load(this.state, 0) === WAITING) Atomics.wait(this.state, 0, WAITING);
    if (Atomics.compareExchange(this.state, 0, ANSWERED, WAITING) === CANCELLED) throw new Cancelled();
    this.unconfirmed = 0;
    const reply: Reply = receiveMessageOnPort(this.port)?.message;
    if ("code" in reply) throw new CallError(reply.code, reply.reason);
    return reply.value as never;
  }

  /** `call`, which gives undefined if the call fails. */
  attempt<Name extends CallName>(
    name: Name,
    ...args: Parameters<SystemCalls[Name]>
  ): Awaited<ReturnType<SystemCalls[Name]>> | undefined {
    try {
      return this.call(name, ...args);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return undefined;
    }
  }

  /** Makes a call without waiting for it. If it fails, the command ends. */
  post<Name extends CallName>(name: Name, ...args: Parameters<SystemCalls[Name]>): void {
    if (++this.unconfirmed < MOST_POSTS) this.send({ kind: "post", name, args });
    else this.call(name, ...args);
  }

  /** The rest of a stream. Each byte is charged `weight` times, and stays so. */
  readAll(fd: number, weight: number): Buffer {
    const chunks: Uint8Array[] = [];
    for (let chunk = this.call("read", fd, READ_BYTES); chunk.length > 0; chunk = this.call("read", fd, READ_BYTES)) {
      this.charge(weight * chunk.length);
      chunks.push(chunk);
    }
    return chunks.length === 1 ? toBytes(chunks[0]) : Buffer.concat(chunks);
  }

  /** Writes to a descriptor. A write to stdout is not waited for: if it fails, the command ends. */
  write(fd: number, data: string | Uint8Array): void {
    const bytes = typeof data === "string" ? encode(data) : data;
    if (fd === 1) return this.print(bytes);
    for (let at = 0; at < bytes.length; at += MAX_WRITE_BYTES)
      this.call("write", fd, isolated(bytes.subarray(at, at + MAX_WRITE_BYTES)));
  }

  private print(bytes: Uint8Array): void {
    for (let at = this.output.put(bytes); at < bytes.length; at += this.output.put(bytes.subarray(at)))
      this.call("sync");
    if (this.output.announce()) this.send({ kind: "output" });
  }

  /** Charges memory that is about to be used, or, if negative, that has been freed. Past the limit, the run ends. */
  charge(bytes: number): void {
    this.credit -= bytes;
    if (this.credit >= 0 && this.credit <= 8 * MEMORY_STEP) return;
    const change = MEMORY_STEP - this.credit;
    this.call(change > 0 ? "hold" : "release", Math.abs(change));
    this.credit = MEMORY_STEP;
  }

  private send(message: WorkerMessage): void {
    if (Atomics.load(this.state, 0) === CANCELLED) throw new Cancelled();
    this.port.postMessage(message);
  }
}
