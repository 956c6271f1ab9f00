// Lays out the files that a shell starts with.
import {
  type Awaitable,
  applyImage,
  Budget,
  type Deferred,
  ensureDirectory,
  type Image,
  type ImageEntry,
  isWithin,
  type Machine,
  Process,
  resolveLexically,
  S_IFDIR,
  S_IFREG,
  SystemError,
  USER,
} from "../system/index.js";
import { toBytes } from "../text/index.js";
import type { FileContent, FileSource, Files, ShellOptions } from "./options.js";

/** Calls the function once, unless it fails. */
function deferredFrom(supply: () => FileContent | PromiseLike<FileContent>, path: string): Deferred {
  let outcome: Awaitable<Buffer> | undefined;
  const fail = (error: unknown): never => {
    outcome = undefined;
    throw new SystemError("EIO", { path }, error instanceof Error ? error.message : String(error));
  };
  const accept = (content: FileContent): Buffer => {
    if (typeof content !== "string" && !(content instanceof Uint8Array))
      throw new Error("its function gave neither text nor bytes");
    outcome = toBytes(content);
    return outcome;
  };
  return {
    load() {
      if (outcome !== undefined) return outcome;
      try {
        const content = supply();
        outcome =
          typeof content === "object" && content !== null && "then" in content
            ? Promise.resolve(content).then(accept).catch(fail)
            : accept(content);
        return outcome;
      } catch (error) {
        return fail(error);
      }
    },
  };
}

function imageOf(files: Files, base: string): Image {
  const entries = Object.entries(files).map(([name, file]): ImageEntry => {
    const path = resolveLexically(base, name);
    const { content, mode }: { content: FileSource; mode?: number } =
      typeof file === "object" && "content" in file ? file : { content: file };
    if (name.endsWith("/")) return { path, mode: S_IFDIR | ((mode ?? 0o755) & 0o7777) };
    return {
      path,
      mode: S_IFREG | ((mode ?? 0o644) & 0o7777),
      content:
        typeof content === "function"
          ? deferredFrom(content, path)
          : typeof content === "string"
            ? content
            : toBytes(content),
    };
  });
  return { entries, removed: [] };
}

export interface Places {
  /** As it was given, and without links. */
  readonly cwd: string;
  readonly realCwd: string;
  /** The policy's root, without links. */
  readonly root: string | undefined;
}

const AT_HOME: Places = { cwd: USER.home, realCwd: USER.home, root: undefined };

function addMounts({ store }: Machine, mounts: NonNullable<ShellOptions["mounts"]>): void {
  for (const [at, mount] of Object.entries(mounts).sort()) {
    const { source, mode = "overlay" } = typeof mount === "string" ? { source: mount } : mount;
    const directory = ensureDirectory(store, resolveLexically("/", at).split("/").filter(Boolean), at);
    if (store.mountOf(directory) !== undefined || directory === store.root)
      throw new Error(`cannot mount at ${at}: it is the root or inside another mount`);
    store.mount(directory, source, mode);
  }
}

/** Makes the cwd and the root. A cwd that is only `remembered` may have been removed or locked, and is left so. */
function makePlaces(machine: Machine, cwd: string, isRemembered: boolean, givenRoot: string | undefined): Places {
  const process = new Process(machine, new Budget(machine, machine.store.limits), 0, {
    cwd: "/",
    umask: 0o022,
    fds: [],
    environment: { exported: () => ({}) },
  });
  const { fs } = process;
  const directoryAt = (path: string): string => {
    fs.mkdirSync(path, { recursive: true });
    return fs.realpathSync(path);
  };
  try {
    const root = givenRoot === undefined ? undefined : directoryAt(givenRoot);
    const realCwd = !isRemembered ? directoryAt(cwd) : fs.existsSync(cwd) ? fs.realpathSync(cwd) : cwd;
    if (root !== undefined && !isWithin(root, realCwd))
      throw new Error(`the cwd ${cwd} is outside the policy's root ${root}`);
    return { cwd, realCwd, root };
  } finally {
    process.exit();
  }
}

/** `saved` is where the shell of `image` was. */
export function seed(
  machine: Machine,
  { files, mounts, policy, fs, cwd: given }: ShellOptions,
  image?: Image,
  saved?: string,
): Places {
  const { store } = machine;
  const root = policy?.root === undefined ? undefined : resolveLexically("/", policy.root);
  const usual = saved ?? USER.home;
  const base = root === undefined || isWithin(root, usual) ? usual : root;
  const cwd = given === undefined && base === USER.home ? base : resolveLexically(base, given ?? "");
  store.logsChanges = false;
  try {
    if (mounts !== undefined) addMounts(machine, mounts);
    if (image !== undefined) applyImage(store, image);
    if (files !== undefined) applyImage(store, imageOf(files, cwd));
    if (cwd === USER.home && root === undefined && !fs && saved === undefined) return AT_HOME;
    return makePlaces(machine, cwd, given === undefined && cwd === saved, root);
  } catch (error) {
    throw error instanceof SystemError
      ? new Error(`cannot set up the shell's files: ${error.message}`, { cause: error })
      : error;
  } finally {
    store.logsChanges = true;
  }
}
