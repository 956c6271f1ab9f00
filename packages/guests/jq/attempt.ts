// Most calls of jq take less time than handing them to a worker does. So one whose input is at hand is first tried on
// this thread, with fuel for a few milliseconds. It can do nothing but collect its output, so if it wants more of
// anything it is simply dropped, and a worker starts it again.
import { toBytes } from "../../text/bytes.js";
import { addFuel } from "../wasm/fuel.js";
import { Engine, type JqRequest } from "./engine.js";
import { engineBinary } from "./module.js";
import type { Host } from "./streams.js";

const FUEL = 1_000_000;
/** Fuel does not count the time of imports, such as those for dates. */
const MOST_IMPORT_CALLS = 1000;
const MOST_OUTPUT_BYTES = 65_536;

export interface Outcome {
  readonly status: number;
  readonly writes: readonly { fd: number; bytes: Buffer }[];
}

class GiveUp {}

function giveUp(): never {
  throw new GiveUp();
}

class Recorder implements Host {
  readonly writes: { fd: number; bytes: Buffer }[] = [];
  readonly call = giveUp;
  readonly post = giveUp;
  readonly charge = giveUp;
  private size = 0;

  constructor(
    readonly cwd: string,
    readonly memoryBytes: number,
  ) {}

  write(fd: number, data: string | Uint8Array): void {
    const bytes = toBytes(data);
    this.size += bytes.length;
    if (this.size > MOST_OUTPUT_BYTES) giveUp();
    this.writes.push({ fd, bytes });
  }
}

let engine: Engine | undefined;
let callsLeft = 0;

function countCall(): void {
  if (--callsLeft < 0) giveUp();
}

/** Undefined if it takes a worker, which is also what reports a crash. */
export function attemptJq(request: JqRequest, cwd: string, memoryBytes: number): Outcome | undefined {
  engine ??= new Engine(new WebAssembly.Module(addFuel(engineBinary())), countCall);
  const recorder = new Recorder(cwd, memoryBytes);
  (engine.exports as unknown as { fuel: { value: number } }).fuel.value = FUEL;
  callsLeft = MOST_IMPORT_CALLS;
  try {
    return { status: engine.run(recorder, request), writes: recorder.writes };
  } catch (error) {
    if (error instanceof GiveUp || error instanceof WebAssembly.RuntimeError || error instanceof RangeError)
      return undefined;
    throw error;
  }
}
