// Reading a file of the host's whole, without giving it a node. Undefined means that it has to be opened in the usual way,
// which also gives any error.
import { CHUNK_BYTES, type Channel } from "../io/channel.js";
import { ContentSource } from "../io/memory.js";
import type { Process } from "../process.js";
import { glanceAt, locate } from "./lookup.js";
import { Glimpse } from "./mount/glimpse.js";
import { requireAlive } from "./operations.js";
import { R_OK, type Stats } from "./stats.js";
import type { Store } from "./store.js";

interface Reading {
  readonly content: Buffer;
  readonly file: Glimpse;
}

export function readInPassing(process: Process, path: string, mostBytes: number): Reading | undefined {
  const { store } = process.machine;
  if (!store.hasMounts) return undefined;
  requireAlive(process);
  const location = locate(process, path, true, glanceAt);
  if (typeof location === "string") return undefined;
  // Outside the policy's root, `locate` gives no glimpse.
  const { entry, directory, name } = location;
  if (!(entry instanceof Glimpse) || entry.getSize() > mostBytes || !store.allows(entry, R_OK)) return undefined;
  process.budget.admit(entry.getSize());
  const content = entry.read();
  if (content === undefined) return undefined;
  store.onRead?.(`${directory.getPath()}/${name}`);
  return { content, file: entry };
}

class ScannedFile extends ContentSource {
  private readonly file: Glimpse;

  constructor(
    private readonly store: Store,
    { content, file }: Reading,
  ) {
    super(content);
    this.file = file;
  }

  override stat(): Stats {
    return this.store.stat(this.file);
  }
}

/** For a file that an open one too would give in a single chunk. */
export function scanInPassing(process: Process, path: string): Channel | undefined {
  const reading = readInPassing(process, path, CHUNK_BYTES);
  return reading && new ScannedFile(process.machine.store, reading);
}
