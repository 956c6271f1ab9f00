import {
  type Awaitable,
  andThen,
  type Channel,
  type Child,
  Collector,
  ContentSource,
  Context,
  detach,
  type ExecOptions,
  Input,
  LaunchError,
  type LockKind,
  NULL_DEVICE,
  OpenFile,
  type OpenMode,
  type Output,
  openChannel,
  Pipe,
  PipeEnd,
  type Process,
  recover,
  type Stats,
  SystemError,
  withStartTime,
} from "../../system/index.js";
import { mapInSteps, perform, toBytes } from "../../text/index.js";
import { isolated, MAX_DESCRIPTORS } from "../protocol.js";
import { SignalInbox } from "./signals.js";

export interface StandardStreams {
  stdin?: Input;
  stdout?: Output;
  stderr?: Output;
}

export type FileStatus = Pick<
  Stats,
  "dev" | "ino" | "mode" | "nlink" | "uid" | "gid" | "size" | "atimeMs" | "mtimeMs" | "ctimeMs"
> & { isFile?: boolean; isDirectory?: boolean };

/** Where a command's output goes: back to the guest, nowhere, to one of the guest's streams, or after its stdout. */
export type Route = "keep" | "drop" | "stdout" | "stderr" | "merge";
interface Surroundings extends Pick<ExecOptions, "cwd" | "env"> {
  /** The signals that the child starts out ignoring, if not the guest's own. */
  ignoredSignals?: number[];
}

/** The most that one call reads, so that it never holds the event loop. */
const MAX_READ_BYTES = 2 ** 22;

export function statusOf(stats: Stats): FileStatus {
  const { dev, ino, mode, nlink, uid, gid, size, atimeMs, mtimeMs, ctimeMs } = stats;
  const kind = { isFile: stats.isFile(), isDirectory: stats.isDirectory() };
  return { dev, ino, mode, nlink, uid, gid, size, atimeMs, mtimeMs, ctimeMs, ...kind };
}

function checkOffset(offset: number): number {
  if (!Number.isSafeInteger(offset) || offset < 0) throw new SystemError("EINVAL", "read");
  return offset;
}

/** All that a guest can ask of its process: each method is a call, for `Kernel.call`. Times are in milliseconds. */
export class SystemCalls {
  readonly #process: Process;
  readonly #channels: (Channel | undefined)[];
  readonly #children = new Map<number, Child>();
  readonly #signals: SignalInbox;
  #held = 0;
  #hasWritten = false;

  constructor(process: Process, { stdin, stdout, stderr }: StandardStreams) {
    this.#process = process;
    this.#signals = new SignalInbox(process);
    this.#channels = [stdin, stdout, stderr].map((stream, fd) => (stream ? stream.channel : process.fds[fd]));
    for (const channel of this.#channels) channel?.retain();
  }

  #channel(fd: number): Channel {
    const channel = this.#channels[fd];
    if (channel === undefined) throw new SystemError("EBADF", "read");
    return channel;
  }

  #file(fd: number): OpenFile {
    const channel = this.#channel(fd);
    if (!(channel instanceof OpenFile)) throw new SystemError("ESPIPE", "read");
    return channel;
  }

  #freeDescriptor(path: string): number {
    const free = this.#channels.indexOf(undefined, 3);
    const fd = free < 0 ? this.#channels.length : free;
    if (fd >= MAX_DESCRIPTORS) throw new SystemError("EMFILE", { path });
    return fd;
  }

  #adopt(channel: Channel): number {
    const fd = this.#freeDescriptor("pipe");
    channel.retain();
    this.#channels[fd] = channel;
    return fd;
  }

  /** A directory may be opened for reading. Up to `ahead` bytes of a regular file are read at once, as `start`. */
  open(
    path: string,
    mode: OpenMode,
    permissions = 0o666,
    ahead = 0,
  ): Awaitable<{ fd: number; status: FileStatus; start: Uint8Array }> {
    const fd = this.#freeDescriptor(path);
    const channel = openChannel(this.#process, path, mode, permissions, !mode.write);
    channel.retain();
    this.#channels[fd] = channel;
    const describe = (): { fd: number; status: FileStatus; start: Uint8Array } => {
      const status = statusOf(withStartTime(channel.stat(), this.#process.machine.clock));
      return {
        fd,
        status,
        start: ahead > 0 && status.isFile ? (this.read(fd, ahead) as Uint8Array) : new Uint8Array(),
      };
    };
    const abandon = (error: unknown): never => {
      this.close(fd);
      throw error;
    };
    // A guest reads a file without waiting, so one from an async source is fetched now.
    const fetch = (): Awaitable<void> => (channel instanceof OpenFile ? channel.connected(this.#process) : undefined);
    return recover(() => andThen(fetch(), () => this.#process.fs.patiently(describe)), abandon, undefined);
  }

  close(fd: number): void {
    const channel = this.#channel(fd);
    if (channel instanceof OpenFile) channel.lock("none", 0, Infinity);
    this.#channels[fd] = undefined;
    channel.release();
  }

  /** Makes `to` a second descriptor for what `from` is open on. */
  duplicate(from: number, to: number): void {
    if (!(to >= 0 && to < MAX_DESCRIPTORS)) throw new SystemError("EBADF", "read");
    const channel = this.#channel(from);
    channel.retain();
    this.#channels[to]?.release();
    this.#channels[to] = channel;
  }

  /** Gives the descriptors of the end to read and of the end to write. */
  pipe(): number[] {
    return Pipe.open().map((end) => this.#adopt(end));
  }

  /** Gives a descriptor from which these bytes can be read. */
  source(bytes: Uint8Array): number {
    return this.#adopt(new ContentSource(toBytes(bytes)));
  }

  /** Gives a descriptor that keeps all that is written to it, for `collect`. */
  collector(): number {
    return this.#adopt(new Collector(this.#process));
  }

  /** Closes a collector, and gives its bytes once every other writer has closed it too. */
  collect(fd: number): Awaitable<Uint8Array> {
    const channel = this.#channel(fd);
    if (!(channel instanceof Collector)) throw new SystemError("EINVAL", "read");
    this.close(fd);
    return andThen(channel.finished(), () => isolated(channel.bytes()));
  }

  /** Frees all that the guest held. */
  closeAll(): void {
    for (const [fd, channel] of this.#channels.entries()) if (channel !== undefined) this.close(fd);
    this.release(this.#held);
  }

  /** Up to `length` bytes, and none at the end. */
  read(fd: number, length: number): Awaitable<Uint8Array> {
    const channel = this.#channel(fd);
    if (channel instanceof OpenFile) {
      const bytes = this.readAt(fd, channel.position, length);
      channel.position += bytes.length;
      return bytes;
    }
    const input = new Input(this.#process, channel);
    return andThen(input.takeBytes(length).pull(), (bytes) => isolated(bytes ?? new Uint8Array()));
  }

  readAt(fd: number, position: number, length: number): Uint8Array {
    return isolated(this.#file(fd).readAt(checkOffset(position), Math.min(length, MAX_READ_BYTES)));
  }

  /** Gives back the end of what was read, for the next process that reads the stream. */
  unread(fd: number, bytes: Uint8Array): void {
    this.#channel(fd).unread(toBytes(bytes));
  }

  write(fd: number, bytes: Uint8Array): Awaitable<void> {
    this.#hasWritten = true;
    return this.#process.writeTo(this.#channels[fd], toBytes(bytes));
  }

  /** A write that does not wait for a pipe's reader. Fails with EAGAIN while the pipe is full. */
  offer(fd: number, bytes: Uint8Array): Awaitable<void> {
    const channel = this.#channel(fd);
    if (!(channel instanceof PipeEnd)) return this.write(fd, bytes);
    if (this.describe(fd).isFull) throw new SystemError("EAGAIN", "write");
    detach(this.write(fd, bytes));
  }

  /** Returns once the guest's output so far has been written, as every call does. */
  sync(): void {}

  writeAt(fd: number, position: number, bytes: Uint8Array): void {
    this.#file(fd).writeAt(checkOffset(position), toBytes(bytes));
  }

  /**
   * Sets a file's size and writes pieces within it, all or nothing. Fails if the file has been removed. On the host's
   * disk that takes several calls, so SQLite's `journal` stands beside the file meanwhile, to undo half of them.
   * Tells whether another process has been refused a lock since the last patch.
   */
  patch(fd: number, size: number, pieces: [position: number, bytes: Uint8Array][], journal?: Uint8Array): boolean {
    const file = this.#file(fd);
    const { fs } = this.#process;
    // Looking it up finds out whether the host has removed it.
    if (file.isOnDisk) fs.tryStat(file.path);
    if (file.stat().nlink === 0) throw new SystemError("ENOENT", { path: file.path });
    if (journal !== undefined) fs.writeFile(`${file.path}-journal`, journal, file.stat().mode & 0o666);
    this.truncate(fd, size);
    for (const [position, bytes] of pieces) this.writeAt(fd, position, bytes);
    if (journal !== undefined) fs.unlinkSync(`${file.path}-journal`);
    return file.takeContention();
  }

  seek(fd: number, offset: number, from: "start" | "current" | "end"): number {
    const file = this.#file(fd);
    file.position = checkOffset(offset + { start: 0, current: file.position, end: file.size }[from]);
    return file.position;
  }

  truncate(fd: number, size: number): void {
    this.#file(fd).truncate(checkOffset(size));
  }

  /** Gives the file's size and its first `ahead` bytes, as they are under the lock. Fails with EAGAIN rather than wait. */
  lock(
    fd: number,
    kind: LockKind,
    start: number,
    end: number,
    ahead = 0,
  ): { size: number; start: Uint8Array; isOnDisk: boolean } {
    const file = this.#file(fd);
    if (!file.lock(kind, start, end)) throw new SystemError("EAGAIN", { path: file.path });
    return {
      size: file.size,
      start: ahead > 0 ? this.readAt(fd, 0, ahead) : new Uint8Array(),
      isOnDisk: file.isOnDisk,
    };
  }

  fstat(fd: number): FileStatus {
    return statusOf(withStartTime(this.#channel(fd).stat(), this.#process.machine.clock));
  }

  /** `path` is set for a file or a directory, and `isReady` tells whether a read would return at once. */
  describe(fd: number): { path: string | undefined; isTerminal: boolean; isReady: boolean; isFull: boolean } {
    const channel = this.#channel(fd);
    const { isTerminal, isReady } = channel;
    const isFull = channel instanceof PipeEnd && channel.pipe.isFull && channel.pipe.readers > 0;
    return { path: channel instanceof OpenFile ? channel.path : undefined, isTerminal, isReady, isFull };
  }

  /** The size of a file that comes from an async function has to be waited for. */
  stat(path: string, follow = true): Awaitable<FileStatus> {
    const { fs } = this.#process;
    return fs.patiently(() => statusOf(follow ? fs.statSync(path) : fs.lstatSync(path)));
  }

  /** `rights` is a mask of R_OK, W_OK and X_OK. */
  access(path: string, rights: number): void {
    if (!this.#process.fs.statSync(path).allows(rights)) throw new SystemError("EACCES", { path });
  }

  async readdir(path: string): Promise<{ name: string; status: FileStatus }[]> {
    const entries = await this.#process.fs.entries(path);
    return perform(
      mapInSteps(entries, ({ name, stats }) => ({ name, status: statusOf(stats) })),
      this.#process,
    );
  }

  mkdir(path: string, mode = 0o777, recursive = false): void {
    this.#process.fs.mkdirSync(path, { mode, recursive });
  }

  rmdir(path: string): void {
    this.#process.fs.rmdirSync(path);
  }

  unlink(path: string): void {
    this.#process.fs.unlinkSync(path);
  }

  rename(from: string, to: string): void {
    this.#process.fs.renameSync(from, to);
  }

  link(target: string, path: string): void {
    this.#process.fs.linkSync(target, path);
  }

  symlink(target: string, path: string): void {
    this.#process.fs.symlinkSync(target, path);
  }

  readlink(path: string): string {
    return this.#process.fs.readlinkSync(path);
  }

  realpath(path: string): string {
    return this.#process.fs.realpathSync(path);
  }

  /** Gives the new working directory. */
  chdir(path: string): string {
    this.#process.fs.chdir(path);
    return this.#process.cwd;
  }

  chmod(path: string, mode: number): void {
    this.#process.fs.chmodSync(path, mode);
  }

  /** A time that is undefined stays as it is. */
  utimes(path: string, atime: number | undefined, mtime: number | undefined, follow = true): void {
    const date = (time: number | undefined): Date | undefined => (time === undefined ? undefined : new Date(time));
    this.#process.fs.utimesSync(path, date(atime), date(mtime), follow);
  }

  /** Gives the mask that was in force. */
  umask(mask = this.#process.umask): number {
    const previous = this.#process.umask;
    this.#process.umask = mask & 0o777;
    return previous;
  }

  /** A light sleep ends early when a child ends, or when there is something for `takeSignals`. */
  sleep(ms: number, isLight = false): Promise<void> {
    return isLight ? this.#signals.doze(ms) : this.#process.sleep(ms);
  }

  /** A light sleep between two looks at a stream or a lock. */
  async poll(everyMs: number, mostMs: number): Promise<void> {
    // Another guest may be polling for what this one wrote, and looks again only when a process has had a turn.
    const turn = this.#hasWritten ? this.#process.requeue() : undefined;
    this.#hasWritten = false;
    await (turn ?? this.#signals.doze(mostMs, everyMs));
  }

  /** For `Kernel.now`. */
  now(): number {
    return this.#process.machine.clock.now();
  }

  elapsedMs(): number {
    return this.#process.machine.clock.elapsedMs();
  }

  /** Keeps these signals, and no others, for `takeSignals`. One that is left for `patienceMs` has its usual effect. */
  catchSignals(signals: number[], patienceMs = Infinity): void {
    this.#signals.catch(signals, patienceMs);
  }

  /** Children inherit this. */
  ignoreSignal(signal: number, isIgnored: boolean): void {
    const others = [...(this.#process.ignoredSignals ?? [])].filter((other) => other !== signal);
    this.#process.ignoredSignals = new Set(isIgnored ? [...others, signal] : others);
  }

  takeSignals(): number[] {
    return this.#signals.take();
  }

  /** A negative `pid` includes that process's descendants. Gives false if there is no such process. */
  kill(pid: number, signal: number): boolean {
    const target = this.#process.machine.findProcess(Math.abs(pid));
    if (signal !== 0) target?.[pid < 0 ? "killGroup" : "kill"](signal);
    return target !== undefined || this.#children.has(Math.abs(pid));
  }

  ids(): { pid: number; parent: number } {
    return { pid: this.#process.pid, parent: this.#process.parent?.pid ?? 1 };
  }

  /** Starts a command of the shell with some of the guest's descriptors as its own, in order, and gives its pid. */
  spawn(argv: string[], stdio: number[], options: Surroundings = {}): number {
    const channels = stdio.map((fd) => this.#channels[fd]);
    return this.#start(argv, channels, options);
  }

  #start(argv: string[], stdio: (Channel | undefined)[], options: Surroundings): number {
    const prepare = (child: Process): void => {
      if (options.ignoredSignals) child.ignoredSignals = new Set(options.ignoredSignals);
      for (let fd = 0; fd < Math.max(3, stdio.length); fd++) child.setFd(fd, stdio[fd]);
    };
    const child = new Context(this.#process, argv[0]).spawn(argv, { ...options, prepare });
    const wake = (): void => this.#signals.wake();
    this.#children.set(child.process.pid, child);
    Promise.resolve(child.status).then(wake, wake);
    return child.process.pid;
  }

  isRunning(child: number): boolean {
    return this.#children.get(child)?.process.exited === false;
  }

  /** `wait`, which also tells which signal ended the command. Gives nothing if it still runs after a light sleep. */
  async reap(child: number, ms: number): Promise<{ status: number; signal: number | undefined } | undefined> {
    const process = this.#children.get(child)?.process;
    if (ms > 0 && this.isRunning(child)) await this.sleep(ms, true);
    return this.isRunning(child) ? undefined : { status: await this.wait(child), signal: process?.killedBy };
  }

  /** Runs a command of the shell to its end, on `input` or else the guest's stdin. Fails if it could not be started. */
  async capture(
    argv: string[],
    input: Uint8Array | undefined,
    routes: [stdout: Route, stderr: Route],
    options: Surroundings,
  ): Promise<{ status: number; stdout: Uint8Array; stderr: Uint8Array }> {
    const kept = routes.map((route) => (route === "keep" ? new Collector(this.#process) : undefined));
    const target = (index: number): Channel | undefined => {
      const route = routes[index];
      if (route === "merge" && index > 0) return target(0);
      return kept[index] ?? (route === "drop" ? NULL_DEVICE : this.#channels[route === "stderr" ? 2 : 1]);
    };
    const source = input === undefined ? this.#channels[0] : new ContentSource(toBytes(input));
    const status = await this.wait(this.#start(argv, [source, target(0), target(1)], options));
    for (const collector of kept) await collector?.finished();
    const [stdout, stderr] = kept.map((collector) => isolated(collector?.bytes() ?? new Uint8Array()));
    return { status, stdout, stderr };
  }

  /** Gives a command's status. Fails if it could not be started. */
  async wait(child: number): Promise<number> {
    const status = this.#children.get(child)?.status;
    this.#children.delete(child);
    if (status === undefined) throw new SystemError("EINVAL", "read");
    try {
      return await this.#process.oversee(Promise.resolve(status));
    } catch (error) {
      if (!(error instanceof LaunchError)) throw error;
      throw new SystemError(error.status === 127 ? "ENOENT" : "EACCES", "read");
    }
  }

  /** Charges memory to the run, which ends if there is not that much. */
  hold(bytes: number): void {
    this.#process.hold(bytes);
    this.#held += bytes;
  }

  release(bytes: number): void {
    this.#process.release(bytes);
    this.#held -= bytes;
  }
}
