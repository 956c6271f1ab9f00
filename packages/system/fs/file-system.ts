import {
  compareText,
  decode,
  mapInSteps,
  perform,
  STRIDE_MASK,
  sortInSteps,
  toBytes,
  type Work,
} from "../../text/index.js";
import { type Awaitable, andThen, detach, ensure } from "../awaitable.js";
import { Input } from "../io/input.js";
import { Output } from "../io/output.js";
import type { Process } from "../process.js";
import { chargeOf } from "./body.js";
import { fetchEntries, fetchPaths, fetchTree, type Need, patiently } from "./fetching.js";
import { allows, find, glance, glanceAt, isDirectory, locate } from "./lookup.js";
import { isDots, type Link, type Node } from "./memfs.js";
import { time } from "./moment.js";
import type { Glimpse } from "./mount/glimpse.js";
import { MountedChildren } from "./mount/mirror.js";
import {
  createEntry,
  existing,
  fail,
  glanced,
  OPEN_MODES,
  type OpenFlags,
  openChannel,
  ownedLink,
  removable,
  rename,
  requireInside,
  vacancy,
} from "./operations.js";
import { readInPassing, scanInPassing } from "./passing.js";
import { dirName } from "./path.js";
import { R_OK, S_IFDIR, S_IFIFO, S_IFLNK, SOME_FILE, type Stats, withStartTime, X_OK } from "./stats.js";
import type { Store } from "./store.js";
import { type Entry, VirtualEntry, virtualNames } from "./virtual.js";

type Utf8 = "utf8" | "utf-8";
type Data = string | Uint8Array;

interface Listing {
  directory: Entry;
  names: string[];
  /** The names that are known to be those of regular files, if nothing more is needed of such files. */
  files?: ReadonlyMap<string, boolean>;
}

/** What a caller wants to know of a directory's entries. With "types", a regular file's status may tell nothing else. */
export type ListingNeed = "types" | Exclude<Need, "content">;

export interface DirectoryEntry {
  name: string;
  /** Of the entry itself: a link is not followed. */
  stats: Stats;
}

/**
 * The files as one process sees them: relative to its cwd, under its umask and with POSIX's rules. Methods are named
 * as in `node:fs`, and throw a SystemError. Those that move content are awaitable, since a path may name a pipe.
 */
export class BasicFileSystem {
  /** @internal */
  protected readonly process: Process;
  private readonly store: Store;

  /** @internal */
  constructor(process: Process) {
    this.process = process;
    this.store = process.machine.store;
  }

  private statOf(entry: Entry | Glimpse): Stats {
    return entry instanceof VirtualEntry ? withStartTime(entry.stat(), this.store.clock) : this.store.stat(entry.node);
  }

  statSync(path: string): Stats {
    return this.statOf(glanced(this.process, path, true));
  }

  lstatSync(path: string): Stats {
    return this.statOf(glanced(this.process, path, false));
  }

  /** `statSync`, or `lstatSync` if not `follow`, that gives undefined on any failure. */
  tryStat(path: string, follow = true): Stats | undefined {
    const entry = glance(this.process, path, follow);
    return typeof entry === "string" ? undefined : this.statOf(entry);
  }

  existsSync(path: string): boolean {
    return typeof glance(this.process, path, true) !== "string";
  }

  /** Whether `lstatSync` would fail with ENOENT. Asking costs far less than that error. */
  isVacant(path: string): boolean {
    return glance(this.process, path, false) === "ENOENT";
  }

  private list(path: string, need?: ListingNeed): Listing {
    const directory = existing(this.process, path, true);
    if (!isDirectory(directory)) fail("ENOTDIR", path);
    if (!allows(this.process, directory, R_OK)) fail("EACCES", path);
    requireInside(this.process, directory, path);
    const names: string[] = [];
    const { children } = directory;
    const files = need === "types" && children instanceof MountedChildren ? children.list() : undefined;
    for (const name of (files ?? children)?.keys() ?? []) if (!isDots(name)) names.push(name);
    for (const name of virtualNames(this.process, directory)) if (!children?.has(name)) names.push(name);
    this.process.budget.fuel -= names.length;
    return { directory, names, files };
  }

  /** The names in a directory, in byte order, without `.` and `..`. */
  readdirSync(path: string): string[] {
    return this.list(path).names.sort(compareText);
  }

  /** @internal */
  protected namesInSteps(path: string): Work<string[]> {
    return sortInSteps(this.list(path).names, compareText);
  }

  /** `readdirSync` with each entry's status, at the cost of one look-up. */
  readEntries(path: string): DirectoryEntry[] {
    return this.entriesOf(this.listSearchable(path));
  }

  /** `readEntries` for a directory that may be huge. What is removed meanwhile is left out. */
  *readEntriesInSteps(path: string): Work<DirectoryEntry[]> {
    return yield* this.entriesInSteps(this.listSearchable(path));
  }

  /** `readEntries` that lets others run, and waits for what is needed of files from an async source. */
  entries(path: string, need: ListingNeed = "sizes"): Awaitable<DirectoryEntry[]> {
    const listing = this.listSearchable(path, need);
    if (need !== "sizes" || !this.hasRemoteFiles) return this.pacedEntries(listing);
    const entries = listing.names.map((name) => listing.directory.children?.get(name));
    return andThen(fetchEntries(this.process, entries, need), () => this.pacedEntries(listing));
  }

  private pacedEntries(listing: Listing): Awaitable<DirectoryEntry[]> {
    if (listing.names.length <= STRIDE_MASK) return this.entriesOf(listing);
    return perform(this.entriesInSteps(listing), this.process);
  }

  private entriesOf(listing: Listing): DirectoryEntry[] {
    return listing.names
      .sort(compareText)
      .map((name) => this.entryIn(listing, name))
      .filter((entry) => entry !== undefined);
  }

  private *entriesInSteps(listing: Listing): Work<DirectoryEntry[]> {
    const names = yield* sortInSteps(listing.names, compareText);
    const entries = yield* mapInSteps(names, (name) => this.entryIn(listing, name));
    return entries.filter((entry) => entry !== undefined);
  }

  private listSearchable(path: string, need?: ListingNeed): Listing {
    const listing = this.list(path, need);
    if (listing.names.length > 0 && !allows(this.process, listing.directory, X_OK)) fail("EACCES", path);
    return listing;
  }

  private entryIn({ directory, files }: Listing, name: string): DirectoryEntry | undefined {
    if (files?.get(name)) return { name, stats: SOME_FILE };
    const entry = glanceAt(this.process, directory, name);
    return entry && { name, stats: this.statOf(entry) };
  }

  readlinkSync(path: string): string {
    return existing(this.process, path, false).node.symlink ?? fail("EINVAL", path);
  }

  realpathSync(path: string): string {
    return existing(this.process, path, true).getPath() || "/";
  }

  /** The name of the registered command that a path such as /bin/ls leads to. */
  commandAt(path: string): string | undefined {
    const entry = find(this.process, path, true);
    return entry instanceof VirtualEntry && entry.isCommand ? entry.name : undefined;
  }

  /** Changes the cwd of this process alone. */
  chdir(path: string): void {
    const directory = existing(this.process, path, true);
    if (!isDirectory(directory)) fail("ENOTDIR", path);
    if (!allows(this.process, directory, X_OK)) fail("EACCES", path);
    const { root } = this.process.machine.policy;
    // With a root, the virtual directories too are no place to stay.
    if (root !== undefined)
      requireInside(this.process, directory instanceof VirtualEntry ? this.store.root : directory, path);
    this.process.cwd = directory.getPath() || "/";
  }

  mkdirSync(path: string, { recursive = false, mode = 0o777 }: { recursive?: boolean; mode?: number } = {}): void {
    if (recursive) {
      const found = find(this.process, path, true);
      if (typeof found !== "string" && isDirectory(found)) return;
      const parent = dirName(path);
      if (locate(this.process, path, false) === "ENOENT" && parent !== path) {
        this.mkdirSync(parent, { recursive });
        // A path that ends in `.` or `..` came to exist with its parent.
        if (this.tryStat(path)?.isDirectory()) return;
      }
    }
    try {
      createEntry(this.process, path, S_IFDIR | (mode & 0o7777));
    } catch (error) {
      // Another process of the host may have made it just now.
      time.moment++;
      if (!recursive || !this.tryStat(path)?.isDirectory()) throw error;
    }
  }

  mkfifoSync(path: string, mode = 0o666): void {
    createEntry(this.process, path, S_IFIFO | (mode & 0o777));
  }

  symlinkSync(target: string, path: string): void {
    if (target === "") fail("ENOENT", path);
    if (find(this.process, target, false) === "ENAMETOOLONG") fail("ENAMETOOLONG", path);
    const { directory, name } = vacancy(this.process, path, false);
    this.store.create(directory, name, S_IFLNK | 0o777, path, target);
  }

  linkSync(target: string, path: string): void {
    const entry = existing(this.process, target, false);
    const { directory, name } = vacancy(this.process, path, false);
    if (isDirectory(entry)) fail("EPERM", target);
    if (entry instanceof VirtualEntry || this.store.mountOf(entry) !== this.store.mountOf(directory))
      fail("EXDEV", path);
    this.store.addLink(directory, name, entry, path);
  }

  unlinkSync(path: string): void {
    const link = removable(this.process, path, false);
    this.store.remove(link);
    // The file may still be open, and its content then counts as memory.
    this.process.budget.grow(chargeOf(link.node));
  }

  rmdirSync(path: string): void {
    this.store.remove(removable(this.process, path, true));
  }

  renameSync(from: string, to: string): void {
    rename(this.process, from, to);
  }

  chmodSync(path: string, mode: number): void {
    this.store.setAttributes(ownedLink(this.process, path, true), { permissions: mode & 0o7777 });
  }

  /** A time that is undefined stays as it is. */
  utimesSync(path: string, atime: Date | undefined, mtime: Date | undefined, follow = true): void {
    const entry = existing(this.process, path, follow);
    // Devices keep no times, and anyone may touch them.
    if (entry instanceof VirtualEntry && entry.channel !== undefined) return;
    this.store.setAttributes(ownedLink(this.process, path, follow), { atime, mtime });
  }

  truncateSync(path: string, size = 0): void {
    const output = this.openOutput(path, "r+");
    try {
      (output.file ?? fail("EINVAL", path)).truncate(size);
    } finally {
      output.close();
    }
  }

  /** Whether any file comes from an async source, so that the synchronous methods may fail until it is fetched. */
  get hasRemoteFiles(): boolean {
    return this.store.commons.hasRemoteFiles;
  }

  /** Runs an operation that may safely be repeated, until nothing that it reads has to be fetched first. */
  patiently<T>(operation: () => Awaitable<T>): Awaitable<T> {
    return patiently(this.process, operation);
  }

  /** Makes files ready for the synchronous methods, as is done for those that a command's arguments name. */
  fetch(paths: readonly string[], need: Need = "content"): Awaitable<void> {
    return fetchPaths(this.process, paths, need);
  }

  /** Fetches the sizes of the files in a tree, and the content of those that `isRead` picks by their real paths. */
  fetchTree(path: string, depth: number, isRead?: (path: string) => boolean): Awaitable<void> {
    return fetchTree(this.process, path, depth, isRead);
  }

  /** Opens anything but a directory for reading. It is closed when the command ends, if not before. */
  openInput(path: string): Input {
    const channel = openChannel(this.process, path, OPEN_MODES.r, 0, false);
    this.process.own(channel);
    return new Input(this.process, channel, path);
  }

  /**
   * `openInput` for reading from the start, at once and only once. That is cheaper for a small file on the host's disk,
   * whose input then has no `file`.
   */
  openToScan(path: string): Input {
    const channel = scanInPassing(this.process, path);
    return channel === undefined ? this.openInput(path) : new Input(this.process, channel, path);
  }

  /** `flags` are those of `node:fs`, and "c", which creates without truncating. */
  openOutput(path: string, flags: Exclude<OpenFlags, "r"> = "w", mode = 0o666): Output {
    const channel = openChannel(this.process, path, OPEN_MODES[flags], mode, false);
    this.process.own(channel);
    return new Output(this.process, channel);
  }

  readFile(path: string): Awaitable<Buffer>;
  readFile(path: string, encoding: Utf8): Awaitable<string>;
  readFile(path: string, encoding?: Utf8): Awaitable<Buffer | string> {
    const bytes = readInPassing(this.process, path, Infinity)?.content ?? this.openAndRead(path);
    return encoding === undefined ? bytes : andThen(bytes, (ready) => decode(ready));
  }

  private openAndRead(path: string): Awaitable<Buffer> {
    const input = this.openInput(path);
    const read = (): Awaitable<Buffer> => {
      const { file } = input;
      if (file !== undefined) this.process.budget.admit(file.size);
      return file?.readAt(0, file.size) ?? input.bytes();
    };
    return ensure(
      () => andThen(input.fetch(), read),
      () => input.close(),
      undefined,
    );
  }

  /** `readFile` for what is not a pipe. */
  readFileSync(path: string): Buffer;
  readFileSync(path: string, encoding: Utf8): string;
  readFileSync(path: string, encoding?: Utf8): Buffer | string {
    this.refusePipe(path);
    const entry = this.hasRemoteFiles ? find(this.process, path, true) : "ENOENT";
    if (typeof entry !== "string" && !(entry instanceof VirtualEntry)) (entry.node as Node).body?.require(path);
    const content = encoding === undefined ? this.readFile(path) : this.readFile(path, encoding);
    return content instanceof Promise ? abandon(content, path) : content;
  }

  /** Makes or replaces a file's content. If there is no space for the new content, the old stays whole. */
  writeFile(path: string, data: Data, mode = 0o666): Awaitable<void> {
    const output = this.openOutput(path, "c", mode);
    const link: Link | undefined = output.file?.link;
    if (link === undefined) return writeAndClose(output, data);
    try {
      return this.store.contents.replace(link, typeof data === "string" ? data : toBytes(data));
    } finally {
      output.close();
    }
  }

  appendFile(path: string, data: Data): Awaitable<void> {
    return writeAndClose(this.openOutput(path, "a"), data);
  }

  /** `writeFile` for what is not a FIFO. */
  writeFileSync(path: string, data: Data): void {
    this.refusePipe(path);
    this.writeFile(path, data);
  }

  appendFileSync(path: string, data: Data): void {
    this.refusePipe(path);
    this.appendFile(path, data);
  }

  private refusePipe(path: string): void {
    if (this.tryStat(path)?.isFIFO()) fail("EAGAIN", path);
  }

  /** What the volume holds and may hold. */
  usage(): { bytes: number; files: number; maxBytes: number; maxFiles: number } {
    const { fileSystemBytes, fileCount } = this.store.limits;
    const { quota } = this.store;
    quota.recount();
    return { bytes: quota.bytes, files: quota.files, maxBytes: fileSystemBytes, maxFiles: fileCount };
  }
}

function writeAndClose(output: Output, data: Data): Awaitable<void> {
  const writing = ensure(
    () => output.write(data),
    () => output.close(),
    undefined,
  );
  return detach(writing);
}

function abandon(reading: Promise<unknown>, path: string): never {
  detach(reading);
  return fail("EAGAIN", path);
}
