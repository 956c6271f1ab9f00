// Turns what the shell saw of a run into the operations that plugin-shell's users know.
import { posix } from "node:path";
import type { Change, Shell } from "../../shell/index.js";
import { unlessRefused } from "../saved-outputs.js";

export interface FileOperation {
  type: "create" | "write" | "read" | "delete" | "mkdir" | "move" | "copy";
  target: string;
  /** Where a move or a copy led. */
  secondaryTarget?: string;
}

/** For the reads of one command, and again for its changes. */
const MOST_OPERATIONS = 500;

interface Copy {
  readonly source: string;
  /** How the path that `cp` was given ends: with a slash before each name. */
  readonly destination: string;
}

function destinationOf(args: readonly string[]): string {
  const at = args.findIndex((arg) => /^(-[a-zA-Z]*t|--target-directory)$/.test(arg));
  const joined = args.find((arg) => arg.startsWith("--target-directory="))?.replace(/^.*?=/, "");
  const given = joined ?? (at >= 0 ? args[at + 1] : args.findLast((arg) => !arg.startsWith("-")));
  return posix.resolve("/", given ?? "").replace(/\/$/, "");
}

function leadsTo({ source, destination }: Copy, path: string): boolean {
  if (destination !== "" && path.endsWith(destination)) return true;
  return path.includes(`${destination}/`) && posix.basename(path) === posix.basename(source);
}

function afterMoves(path: string, changes: readonly Change[]): string {
  return changes.reduce(
    (now, { path: from, to }) => (to && `${now}/`.startsWith(`${from}/`) ? to + now.slice(from.length) : now),
    path,
  );
}

/** Watches one run. A copy is a file that `cp` read, together with a change at the place where it was told to put it. */
export class FileWatch {
  isIncomplete = false;
  private readonly reads = new Set<string>();
  private readonly copies: Copy[] = [];
  private destination: string | undefined = undefined;

  constructor(private readonly shell: Shell) {}

  onCommand([name, ...args]: readonly string[]): void {
    this.destination = name === "cp" ? destinationOf(args) : undefined;
  }

  onRead(source: string): void {
    const { destination, reads, copies } = this;
    if (reads.size + copies.length >= MOST_OPERATIONS) this.isIncomplete ||= !reads.has(source);
    else if (destination === undefined) reads.add(source);
    else copies.push({ source, destination });
  }

  /** The reads, and then the changes in their order. */
  operations(allChanges: readonly Change[]): FileOperation[] {
    const changes = allChanges.slice(0, MOST_OPERATIONS);
    this.isIncomplete ||= changes.length < allChanges.length;
    const changed = changes.flatMap((change, index) => this.translate(change, changes.slice(index + 1)));
    const read = new Set([...this.reads, ...this.copies.map(({ source }) => source)]);
    return [...[...read].map((target): FileOperation => ({ type: "read", target })), ...changed];
  }

  private translate({ type, path: target, to }: Change, later: readonly Change[]): FileOperation[] {
    if (type === "attributes") return [];
    if (type === "move") return [{ type, target, secondaryTarget: to }];
    if (type === "delete") return [{ type, target }];
    const stats = unlessRefused(() => this.shell.fs.lstatSync(afterMoves(target, later)));
    if (stats?.isDirectory()) return [{ type: "mkdir", target }];
    const index = this.copies.findIndex((copy) => leadsTo(copy, target));
    if (index >= 0) return [{ type: "copy", target: this.copies.splice(index, 1)[0].source, secondaryTarget: target }];
    const isFilled = type === "create" && stats?.isFile() && stats.size > 0;
    return isFilled
      ? [
          { type, target },
          { type: "write", target },
        ]
      : [{ type, target }];
  }
}
