// The paths of a mount at which memory, not the source, decides what there is.
import type { Overlay } from "./mirror.js";
import { isDirectoryEntry, type SourceEntry } from "./source.js";

/** The version that the source had when a path was first changed: null if it had nothing, undefined if unknown. */
export type Base = string | null | undefined;

export interface PathChange {
  readonly base: Base;
  /** Whether the source's entry was removed, and with it all that the source has below it. */
  readonly wasRemoved: boolean;
}

/** A directory's own version changes with its entries, which are compared one by one. */
export function baseOf(entry: SourceEntry | undefined): Base {
  return entry === undefined ? null : isDirectoryEntry(entry) ? "directory" : entry.version || undefined;
}

export class Changes implements Overlay {
  readonly paths = new Map<string, PathChange>();
  /** Those that have changed since saving last began. */
  readonly recent = new Set<string>();
  /** Those whose failure to be saved has been told of, with whether that was a conflict. */
  readonly reported = new Map<string, boolean>();
  /** Whether there are changes that no run has tried to save. */
  isUntold = false;
  /** While it is set, it is given the way to take back each change. */
  onUndo: ((undo: () => void) => void) | undefined = undefined;
  /** Told of each path that is claimed or set. */
  onChange: ((path: string) => void) | undefined = undefined;
  private readonly removals = new Map<Base, number>();

  get isEmpty(): boolean {
    return this.paths.size === 0;
  }

  has(path: string): boolean {
    return this.paths.size > 0 && this.paths.has(path);
  }

  hidesBelow(path: string): boolean {
    return this.paths.size > 0 && this.paths.get(path)?.wasRemoved === true;
  }

  removedNames({ version }: SourceEntry): number {
    return this.removals.get(version) ?? 0;
  }

  private countRemoval(change: PathChange | undefined, step: number): void {
    if (!change?.wasRemoved) return;
    const count = (this.removals.get(change.base) ?? 0) + step;
    if (count === 0) this.removals.delete(change.base);
    else this.removals.set(change.base, count);
  }

  claim(path: string, base: SourceEntry | undefined): void {
    if (!this.paths.has(path)) this.set(path, { base: baseOf(base), wasRemoved: false });
    this.recent.add(path);
    this.onChange?.(path);
    this.isUntold = true;
  }

  /** Claims a directory that the source does not have. */
  keep(path: string): void {
    if (!this.paths.has(path)) this.set(path, { base: null, wasRemoved: false });
  }

  /** `seen` is what the source was last seen to have there. */
  remove(path: string, seen: SourceEntry | undefined): void {
    const { base } = this.paths.get(path) ?? { base: baseOf(seen) };
    // Giving up a version that is in conflict brings back the source's.
    this.set(path, base === null || this.reported.get(path) ? undefined : { base, wasRemoved: true });
    if (this.paths.has(path)) this.claim(path, seen);
  }

  set(path: string, change: PathChange | undefined): void {
    const [earlier, wasConflict] = [this.paths.get(path), this.reported.get(path)];
    this.onUndo?.(() => {
      this.set(path, earlier);
      if (wasConflict !== undefined) this.reported.set(path, wasConflict);
    });
    this.onChange?.(path);
    this.countRemoval(earlier, -1);
    this.countRemoval(change, 1);
    if (change !== undefined) this.paths.set(path, change);
    else for (const table of [this.paths, this.recent, this.reported]) table.delete(path);
  }
}
