// Snapshots as the routes give and take them.
import { Shell, type ShellOptions, type Snapshot } from "../../shell/index.js";
import { messageOf, Refusal } from "../errors.js";

const GO_DIRECTORY_BIT = 2 ** 31;

function forGo({ files, shell }: Snapshot): object {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const entries = files.map((file) => {
    const { path } = file;
    const { type, mode = 0, content } = (file.type === "hardlink" && byPath.get(file.target as string)) || file;
    if (type === "directory") return { path, mode: GO_DIRECTORY_BIT + (mode & 0o777), is_dir: true };
    if (type !== "file") throw new Refusal(422, `the Go format cannot hold ${path}, which is a ${type}`);
    return { path, mode: mode & 0o777, content: content || undefined };
  });
  return { version: 1, cwd: shell.cwd, files: entries.filter(({ path }) => path !== "/") };
}

/** Ours, with the two fields that clients of the Go memsh read and it lacks. */
function forAll(snapshot: Snapshot): object {
  const files = snapshot.files.map((file) => (file.type === "directory" ? { ...file, is_dir: true } : file));
  return { ...snapshot, cwd: snapshot.shell.cwd, files };
}

export function exportShell(shell: Shell, isForGo: boolean): Uint8Array {
  return new TextEncoder().encode(JSON.stringify((isForGo ? forGo : forAll)(shell.snapshot())));
}

export function importShell(bytes: Uint8Array, options: ShellOptions): Shell {
  try {
    return Shell.restore(JSON.parse(new TextDecoder().decode(bytes)), options);
  } catch (error) {
    if (error instanceof SyntaxError) throw new Refusal(400, `the body is not JSON: ${error.message}`);
    throw new Refusal(422, messageOf(error));
  }
}
