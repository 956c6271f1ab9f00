// Files that one guest sees and that are not in the volume, such as a standard library.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { S_IFDIR, S_IFREG } from "../../system/fs/stats.js";
import type { OpenMode } from "../../system/index.js";
import type { FileStatus } from "../host/system-calls.js";
import { CallError } from "../worker/kernel.js";
import { type Description, Handle, plainStatus, type Whence } from "./handles.js";

let lastInode = 0;

export abstract class TreeFile {
  readonly ino = ++lastInode;
  abstract readonly size: number;
  abstract content(): Uint8Array;
}

class HostFile extends TreeFile {
  constructor(private readonly path: string) {
    super();
  }

  get size(): number {
    return statSync(this.path).size;
  }

  content(): Uint8Array {
    return readFileSync(this.path);
  }
}

export class MemoryFile extends TreeFile {
  size: number;

  /** Only a file with `charge`, which is told of its growth, can be written. */
  constructor(
    private bytes: Uint8Array = new Uint8Array(),
    readonly charge?: (bytes: number) => void,
  ) {
    super();
    this.size = bytes.length;
  }

  content(): Uint8Array {
    return this.bytes.subarray(0, this.size);
  }

  resize(size: number): void {
    if (size > this.bytes.length) {
      const capacity = Math.max(size, Math.floor(1.5 * this.bytes.length));
      this.charge?.(capacity - this.bytes.length);
      const grown = new Uint8Array(capacity);
      grown.set(this.content());
      this.bytes = grown;
    }
    this.bytes.fill(0, size, this.size);
    this.size = size;
  }
}

export type TreeNode = TreeFile | TreeDirectory;

export class TreeDirectory {
  readonly ino = ++lastInode;
  private listed: Map<string, TreeNode> | undefined = undefined;

  constructor(private readonly list: () => Iterable<[string, TreeNode]> = () => []) {}

  /** A directory of the host. Names are matched against its listing, never joined to its path, and links are left out. */
  static ofHost(path: string): TreeDirectory {
    return new TreeDirectory(function* () {
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        if (entry.isDirectory()) yield [entry.name, TreeDirectory.ofHost(join(path, entry.name))];
        else if (entry.isFile()) yield [entry.name, new HostFile(join(path, entry.name))];
      }
    });
  }

  get entries(): Map<string, TreeNode> {
    this.listed ??= new Map(this.list());
    return this.listed;
  }

  /** Puts a node at a relative path, with the directories that lead to it. */
  add(path: string, node: TreeNode): this {
    const slash = path.indexOf("/");
    if (slash < 0) this.entries.set(path, node);
    else {
      const name = path.slice(0, slash);
      const present = this.entries.get(name);
      const directory = present instanceof TreeDirectory ? present : new TreeDirectory();
      this.entries.set(name, directory.add(path.slice(slash + 1), node));
    }
    return this;
  }

  find(path: string): TreeNode {
    let node: TreeNode | undefined = this;
    for (const name of path.split("/")) {
      if (name === "") continue;
      if (!(node instanceof TreeDirectory)) throw new CallError("ENOTDIR");
      node = node.entries.get(name);
      if (node === undefined) throw new CallError("ENOENT");
    }
    return node;
  }
}

export function statusOfNode(node: TreeNode): FileStatus {
  return node instanceof TreeFile
    ? { ...plainStatus(S_IFREG | 0o444, node.ino, node.size), isFile: true }
    : { ...plainStatus(S_IFDIR | 0o555, node.ino), isDirectory: true };
}

export class TreeHandle extends Handle {
  private position = 0;
  private loaded: Uint8Array | undefined = undefined;

  constructor(
    private readonly node: TreeNode,
    private readonly path: string,
    mode: OpenMode,
  ) {
    super(mode);
    if (mode.exclusive) throw new CallError("EEXIST");
    if (mode.write || mode.truncate) this.writable();
    if (mode.truncate) this.truncate(0);
  }

  override read(length: number, position?: number): Uint8Array {
    if (!(this.node instanceof TreeFile)) throw new CallError("EISDIR");
    if (this.loaded === undefined || this.node instanceof MemoryFile) this.loaded = this.node.content();
    const start = position ?? this.position;
    const bytes = this.loaded.subarray(start, start + length);
    if (position === undefined) this.position += bytes.length;
    return bytes;
  }

  override write(bytes: Uint8Array, position?: number): void {
    const file = this.writable();
    const start = position ?? (this.mode.append ? file.size : this.position);
    file.resize(Math.max(file.size, start + bytes.length));
    file.content().set(bytes, start);
    if (position === undefined) this.position = start + bytes.length;
  }

  override seek(offset: number, from: Whence): number {
    const position = offset + (from === "end" ? this.stat().size : from === "current" ? this.position : 0);
    if (position < 0) throw new CallError("EINVAL");
    this.position = position;
    return position;
  }

  override truncate(size: number): void {
    this.writable().resize(size);
  }

  override stat(): FileStatus {
    return statusOfNode(this.node);
  }

  override describe(): Description {
    return { ...super.describe(), path: this.path };
  }

  private writable(): MemoryFile {
    if (this.node instanceof MemoryFile && this.node.charge !== undefined) return this.node;
    throw new CallError(this.node instanceof TreeDirectory ? "EISDIR" : "EROFS");
  }
}
