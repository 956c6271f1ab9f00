// What WASI lacks and a language's library needs, permissions, locks, sleep and other programs, is offered through private files.
// The program writes NUL-separated words to `request`. Reading `reply` then performs it, and gives a number, which is a
// negated error number on failure. The same permissions and policy apply as to any command.

import type { LockKind } from "../../system/index.js";
import { decode } from "../../text/bytes.js";
import type { Route } from "../host/system-calls.js";
import { isolated } from "../protocol.js";
import { linuxCall } from "../wasm/errno.js";
import { CallError, type Kernel } from "../worker/kernel.js";
import { MemoryFile, TreeDirectory, TreeFile } from "./tree.js";

/** /dev is virtual, so this hides nothing of the volume. */
export const GATEWAY = "/dev/memsh";

class ComputedFile extends TreeFile {
  readonly size = 0;

  constructor(private readonly compute: () => string) {
    super();
  }

  content(): Uint8Array {
    return Buffer.from(this.compute());
  }
}

export function parseEnvironment(entries: string[]): Record<string, string> {
  return Object.fromEntries(entries.filter((entry) => entry.includes("=")).map((entry) => entry.split(/=(.*)/s, 2)));
}

/** Requests by their first word. Each takes the other words. */
export type Verbs = Record<string, (...words: string[]) => number | void>;

/** `sources` are further files, by name, and `verbs` are what one language alone may ask. */
export function gatewayTree(kernel: Kernel, sources: Record<string, string>, verbs: Verbs = {}): TreeDirectory {
  const [request, stdin, stdout, stderr] = [0, 1, 2, 3].map(
    () => new MemoryFile(undefined, (bytes) => kernel.charge(bytes)),
  );
  const fill = (file: MemoryFile, bytes: Uint8Array): void => {
    file.resize(bytes.length);
    file.content().set(bytes);
  };
  /** A route of "keep" stands for the file named after that stream. */
  const run = ([input, output, errors, cwd, count, ...words]: string[]): number => {
    const argv = words.splice(0, Number(count));
    if (argv.length === 0) throw new CallError("EINVAL");
    const routes = [output, errors] as [Route, Route];
    const given = input === "keep" ? isolated(stdin.content()) : undefined;
    const result = kernel.call("capture", argv, given, routes, { cwd, env: parseEnvironment(words) });
    fill(stdout, result.stdout);
    fill(stderr, result.stderr);
    return result.status;
  };
  const locked = new Map<string, number>();
  const lock = (path: string, kind: LockKind): void => {
    if (kind === "none" && !locked.has(path)) return;
    const fd = locked.get(path) ?? kernel.call("open", path, { read: true }).fd;
    locked.set(path, fd);
    if (kind !== "none") kernel.call("lock", fd, kind, 0, Infinity);
    else if (locked.delete(path)) kernel.call("close", fd);
  };
  const perform = linuxCall(() => {
    const [verb, ...words] = decode(Buffer.from(request.content())).split("\0");
    if (verb === "run") return run(words);
    if (verb === "sleep") return kernel.call("sleep", Number(words[0]));
    const [path = "", value] = words;
    if (verb === "mode") return kernel.call("stat", path, value === "follow").mode;
    if (verb === "chmod") return kernel.call("chmod", path, Number(value) & 0o7777);
    if (verb === "lock") return lock(path, value as LockKind);
    if (Object.hasOwn(verbs, verb)) return verbs[verb](...words);
    throw new CallError("EINVAL");
  });
  const reply = new ComputedFile(() => String(perform()));
  return new TreeDirectory(() => [
    ...Object.entries({ request, reply, stdin, stdout, stderr }),
    ...Object.entries(sources).map(([name, text]): [string, TreeFile] => [name, new MemoryFile(Buffer.from(text))]),
  ]);
}
