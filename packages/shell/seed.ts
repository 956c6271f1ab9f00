// Lays out the files that a shell starts with.
import {
  applyImage,
  attachMount,
  Budget,
  ensureDirectory,
  type Image,
  type ImageEntry,
  isWithin,
  type Machine,
  namesOf,
  resolveLexically,
  S_IFDIR,
  S_IFREG,
  SuppliedBody,
  SystemError,
  USER,
  withoutSources,
} from "../system/index.js";
import { toBytes } from "../text/index.js";
import { spareProcess } from "./mounting.js";
import { type FileSource, type Files, listMounts, type ShellOptions } from "./options.js";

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
          ? new SuppliedBody(content, path)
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
  for (const { path, source, mode } of listMounts(mounts).sort((one, other) => (one.path < other.path ? -1 : 1))) {
    const directory = withoutSources(store, () => ensureDirectory(store, namesOf(resolveLexically("/", path)), path));
    attachMount(store, directory, source, mode);
  }
}

/** A storage has not been listed yet, so a directory in one is taken to be there, and is made if it proves not to be. */
function presumeDirectory({ store }: Machine, path: string): void {
  const mount = store.mounts.find(({ top, source }) => source.isRemote && isWithin(top.getPath(), path));
  if (mount === undefined) return;
  const directory = withoutSources(store, () => ensureDirectory(store, namesOf(path), path));
  if (directory !== mount.top) mount.presume(directory);
}

/** Makes the cwd and the root. A cwd that is only `remembered` may have been removed or locked, and is left so. */
function makePlaces(machine: Machine, cwd: string, isRemembered: boolean, givenRoot: string | undefined): Places {
  const process = spareProcess(new Budget(machine, machine.store.limits), machine);
  const { fs } = process;
  const directoryAt = (path: string): string => {
    presumeDirectory(machine, path);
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
    if (cwd === USER.home && root === undefined && !fs && saved === undefined) {
      presumeDirectory(machine, cwd);
      return AT_HOME;
    }
    return makePlaces(machine, cwd, given === undefined && cwd === saved, root);
  } catch (error) {
    throw error instanceof SystemError
      ? new Error(`cannot set up the shell's files: ${error.message}`, { cause: error })
      : error;
  } finally {
    store.logsChanges = true;
  }
}
