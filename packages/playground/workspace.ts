// The playground's shell, with its files and history in the origin's private file system (OPFS).
// docs/playground.md describes the layout there, which every later release must open.
import { Shell, type ShellOptions } from "../shell/index.js";
import { directoryStorage } from "../storage/directory.js";
import { type Folder, reasonOf, scope, unlessMissing } from "./browser.js";
import { appendHistory, readHistory } from "./history.js";
import { withKeptListing } from "./listing.js";
import { withAnyNames } from "./names.js";

/** Of the folder, the lock and the channel. Other sites may share the origin. */
const NAME = "memsh-playground";
/** There while the sample is being written, during which nobody has a prompt. */
const UNFINISHED = "unfinished";
const KEPT_FOLDERS = { home: "/home/user", tmp: "/tmp" };
const CLOSED = { content: "", mode: 0o555 };

export interface Workspace {
  readonly shell: Shell;
  readonly history: string[];
  remember(entry: string): Promise<void>;
  /** Why nothing is kept, if that is so. */
  readonly fault?: string;
}

function makeShell(mounts?: ShellOptions["mounts"]): Shell {
  // The root cannot be a mount, so it refuses the files that it would lose. Ctrl-C takes the place of a deadline.
  return new Shell({ mounts, files: { "/": CLOSED, "/home/": CLOSED }, limits: { timeoutMs: Infinity } });
}

async function addSample(shell: Shell): Promise<void> {
  const response = await fetch(new URL("sample.tar", import.meta.url));
  if (!response.ok) throw new Error(`the sample project could not be fetched: HTTP status ${response.status}`);
  const { exitCode, stderr } = await shell.run("tar -xf -", { stdin: new Uint8Array(await response.arrayBuffer()) });
  if (exitCode !== 0) throw new Error(stderr.split("\n")[0].replace(/^memsh: /, ""));
}

async function isReady(root: Folder): Promise<boolean> {
  const folder = await root.getDirectoryHandle(NAME).catch(unlessMissing);
  const home = await folder?.getDirectoryHandle("home").catch(unlessMissing);
  return home !== undefined && (await folder?.getFileHandle(UNFINISHED).catch(unlessMissing)) === undefined;
}

async function openStored(erases: boolean): Promise<Workspace> {
  const root = await scope.navigator.storage.getDirectory();
  const others = new BroadcastChannel(NAME);
  const isNew = erases || !(await isReady(root));
  if (isNew) await root.removeEntry(NAME, { recursive: true }).catch(unlessMissing);
  const folder = await root.getDirectoryHandle(NAME, { create: true });
  if (isNew) await folder.getFileHandle(UNFINISHED, { create: true });
  const mounts = Object.entries(KEPT_FOLDERS).map(async ([name, path]) => {
    const storage = directoryStorage(await folder.getDirectoryHandle(name, { create: true }));
    return [path, { source: withKeptListing(withAnyNames(storage), others), mode: "rw" }] as const;
  });
  const shell = makeShell(Object.fromEntries(await Promise.all(mounts)));
  if (isNew) {
    await addSample(shell);
    await folder.removeEntry(UNFINISHED);
  }
  return { shell, history: await readHistory(folder), remember: (entry) => appendHistory(folder, entry) };
}

/** If the browser keeps nothing, the workspace is in memory and has a `fault`. */
export async function openWorkspace(erases: boolean): Promise<Workspace> {
  try {
    if (!scope.isSecureContext) throw new Error("a browser stores files only for pages from https or localhost");
    return await scope.navigator.locks.request(NAME, () => openStored(erases));
  } catch (error) {
    const shell = makeShell();
    await addSample(shell);
    return { shell, history: [], remember: async () => {}, fault: reasonOf(error) };
  }
}
