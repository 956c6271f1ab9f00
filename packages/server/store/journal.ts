// A shell as a whole snapshot and the increments after it, so that saving a run costs what the run changed.
import { isDeepStrictEqual } from "node:util";
import {
  applyIncrements,
  type Increment,
  isIncrement,
  numberingOf,
  track,
  writeIncrement,
} from "../../shell/increment.js";
import {
  type Change,
  DEFAULT_NETWORK_CAPS,
  type NetworkOptions,
  type NetworkUsage,
  Shell,
  type ShellOptions,
  type Snapshot,
  type SnapshotFile,
} from "../../shell/index.js";
import { messageOf, Refusal } from "../errors.js";
import { unreadable } from "./session.js";

/** A larger snapshot is written again less often: it may have a part for each `SLACK_BYTES`, within these bounds. */
const [FEW_PARTS, MOST_PARTS] = [64, 512];
/** Increments may take this much, or as much as the whole one, before a new whole one replaces them. */
const SLACK_BYTES = 2 ** 16;
/** All the parts together. Beyond 512 MiB, a snapshot is longer than a string can be, and could not be restored. */
const MOST_BYTES = 480 * 2 ** 20;

/** The most that an entry takes in a snapshot besides content, and what a character of its path and target may take. */
const [ENTRY_BYTES, CHARACTER_BYTES] = [300, 12];

export interface Checkpoint {
  readonly bytes: Uint8Array;
  /** Whether it replaces the earlier parts. */
  readonly isWhole: boolean;
}

function isAtOrBelow(path: string, roots: ReadonlySet<string>): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1))
    if (roots.has(path.slice(0, end))) return true;
  return false;
}

/** Sessions of version 1 have partial snapshots where later ones have increments. */
function merge(snapshots: readonly Snapshot[]): Snapshot {
  const files = new Map<string, SnapshotFile>();
  for (const snapshot of snapshots) {
    const replaced = new Set(snapshot.only);
    if (replaced.size > 0) for (const path of files.keys()) if (isAtOrBelow(path, replaced)) files.delete(path);
    for (const file of snapshot.files) files.set(file.path, file);
  }
  return { ...snapshots[0], files: [...files.values()], shell: snapshots[snapshots.length - 1].shell };
}

/** Undefined if it would be too long. */
function encode(make: () => Snapshot | Increment, mostBytes: number): Uint8Array | undefined {
  try {
    const bytes = new TextEncoder().encode(JSON.stringify(make()));
    return bytes.length <= mostBytes ? bytes : undefined;
  } catch (error) {
    if (error instanceof RangeError || (error as NodeJS.ErrnoException).code === "ERR_STRING_TOO_LONG")
      return undefined;
    throw error;
  }
}

export class Journal {
  /** The shell's state at the last checkpoint. */
  private state: Snapshot["shell"] | undefined = undefined;
  /** Without one, a change to the files takes a whole snapshot. */
  private tracker: ReturnType<typeof track> = undefined;

  constructor(
    readonly shell: Shell,
    /** Of the parts that are stored. */
    private sizes: number[] = [],
  ) {}

  /** With no parts, the shell is a new one. The last two are as for `laterOptions`. */
  static open(
    id: string,
    parts: readonly Uint8Array[],
    options: ShellOptions,
    used: NetworkUsage,
    enablesAliases = false,
  ): Journal {
    if (parts.length === 0) return new Journal(new Shell(options));
    try {
      const values: (Snapshot | Increment)[] = parts.map((bytes) => JSON.parse(new TextDecoder().decode(bytes)));
      const snapshots = values.filter((value): value is Snapshot => !isIncrement(value));
      const whole = snapshots.length === 1 ? snapshots[0] : merge(snapshots);
      const [snapshot, numbering] = applyIncrements(whole, values.filter(isIncrement));
      const sizes = parts.map(({ length }) => length);
      const journal = new Journal(Shell.restore(snapshot, laterOptions(options, used, enablesAliases)), sizes);
      journal.state = snapshot.shell;
      if (snapshots.length === 1) journal.tracker = track(journal.shell, numbering);
      return journal;
    } catch (error) {
      throw unreadable(id, messageOf(error));
    }
  }

  /** What must be stored after runs that made `changes`. Undefined if the shell is as it was. */
  checkpoint(changes: readonly Change[]): Checkpoint | undefined {
    const state = this.shell.snapshot([]).shell;
    const isKnown = this.sizes.length > 0 && changes.length === 0;
    const volume = this.tracker === undefined && isKnown ? { nodes: [], mounts: [] } : this.tracker?.take();
    const newState = isDeepStrictEqual(state, this.state) ? undefined : state;
    if (volume?.nodes.length === 0 && volume.mounts.length === 0 && newState === undefined) return undefined;
    this.state = state;
    const bytes = volume && !this.isDue ? encode(() => writeIncrement(volume, newState), this.room) : undefined;
    if (bytes === undefined) return this.startAfresh();
    this.sizes.push(bytes.length);
    return { bytes, isWhole: false };
  }

  private get storedBytes(): number {
    return this.sizes.reduce((sum, size) => sum + size, 0);
  }

  private get isDue(): boolean {
    const [whole] = this.sizes;
    const mostParts = Math.min(Math.max(FEW_PARTS, whole / SLACK_BYTES), MOST_PARTS);
    return this.sizes.length >= mostParts || this.storedBytes - whole > Math.max(whole, SLACK_BYTES);
  }

  /** For the next increment. A snapshot spells out every path, which increments do not. */
  private get room(): number {
    const { entryCount = 0, longestPath = 0 } = this.tracker?.extent ?? {};
    return MOST_BYTES - this.storedBytes - entryCount * (ENTRY_BYTES + CHARACTER_BYTES * longestPath);
  }

  private startAfresh(): Checkpoint {
    const bytes = encode(() => {
      const snapshot = this.shell.snapshot();
      this.tracker = track(this.shell, numberingOf(snapshot));
      return snapshot;
    }, MOST_BYTES);
    if (bytes === undefined)
      throw new Refusal(429, `session quota exceeded (${MOST_BYTES} bytes as a snapshot), so the run was undone`);
    this.sizes = [bytes.length];
    return { bytes, isWhole: true };
  }
}

/** What is left of the caps. Once one is used up, the network is off. */
function remaining(network: NetworkOptions, used: NetworkUsage): NetworkOptions | undefined {
  const left = (cap: keyof typeof DEFAULT_NETWORK_CAPS, spent: number): number =>
    Math.max(0, (network[cap] ?? DEFAULT_NETWORK_CAPS[cap]) - spent);
  const caps = {
    maxRequests: left("maxRequests", used.requests),
    maxBytesSent: left("maxBytesSent", used.bytesSent),
    maxBytesReceived: left("maxBytesReceived", used.bytesReceived),
    maxRuntimeMs: left("maxRuntimeMs", used.runtimeMs),
  };
  return Object.values(caps).includes(0) ? undefined : { ...network, ...caps };
}

/**
 * The options for a shell that is restored: without what would undo the work of scripts, or refill a cap. `used` is what
 * the session has had of the network, and `enablesAliases` turns on expand_aliases.
 */
export function laterOptions(options: ShellOptions, used: NetworkUsage, enablesAliases: boolean): ShellOptions {
  const network = options.network && remaining(options.network, used);
  return {
    ...options,
    network,
    files: undefined,
    cwd: undefined,
    env: undefined,
    aliases: enablesAliases ? {} : undefined,
  };
}
