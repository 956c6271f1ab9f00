// The dot-commands that read and write other files.
import { Connection } from "../engine/connection.js";
import { ShellError } from "../errors.js";
import { Sink, withFile } from "../io.js";
import type { Session } from "../session.js";
import { cannotOpen, type DotCommand, type DotCommands, parseOptions, type RunScript } from "./command.js";

const MAX_DEPTH = 25;

export function refusePipe(path: string): void {
  if (path.startsWith("|")) throw new ShellError("Error: pipes are not supported here; use the shell's own");
}

async function redirect(session: Session, args: string[], once: boolean): Promise<void> {
  const { options, operands } = parseOptions(args, ["bom"]);
  const [path = "stdout"] = operands;
  refusePipe(path);
  await session.redirect(session.stdout);
  if (path === "stdout") return;
  const sink = await Sink.open(session.kernel, path === "stderr" ? "/dev/stderr" : path === "off" ? "/dev/null" : path);
  await session.redirect(sink ?? cannotOpen(path), once);
  if (options.has("bom")) session.sink.write("\ufeff");
}

async function read(session: Session, [path]: string[], runScript: RunScript): Promise<void> {
  refusePipe(path);
  if (session.depth >= MAX_DEPTH) throw new ShellError(`Error: .read is nested more than ${MAX_DEPTH} deep`);
  session.depth++;
  const succeeded = await withFile(session.kernel, path, (fd) => runScript(session, fd));
  session.depth--;
  if (!(succeeded ?? cannotOpen(path))) throw new ShellError("");
}

async function copyDatabase({ db, engine }: Session, args: string[], direction: "out" | "in"): Promise<void> {
  const path = args[args.length - 1];
  const name = args.length > 1 ? args[0] : "main";
  if (direction === "in" && (await engine.kernel.tryRequest("stat", path)) === undefined) cannotOpen(path);
  const other = new Connection(engine, path);
  try {
    if (direction === "out") await other.copyFrom("main", db, name);
    else await db.copyFrom(name, other, "main");
  } finally {
    await other.close();
  }
}

async function open(session: Session, args: string[]): Promise<void> {
  const { options, operands } = parseOptions(args, ["new", "readonly"]);
  await session.closeDatabase();
  session.path = operands[0] ?? ":memory:";
  session.readonly = options.has("readonly");
  if (options.has("new")) session.kernel.attempt("unlink", session.path);
  await session.db.execute("");
}

async function system(session: Session, words: string[]): Promise<void> {
  const line = words.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ");
  session.stdout.flush();
  const status = await session.kernel.request("wait", session.kernel.call("spawn", ["/bin/sh", "-c", line], [0, 1, 2]));
  if (status !== 0) session.warn(`System command returns ${status << 8}`);
}

function changeDirectory({ kernel }: Session, [path]: string[]): void {
  const cwd = kernel.attempt("chdir", path);
  if (cwd === undefined) throw new ShellError(`Cannot change to directory "${path}"`);
  kernel.cwd = cwd;
}

function command(usage: string, help: string, count: [number, number], run: DotCommand["run"]): DotCommand {
  return { usage, help, count, run, reachesFiles: true };
}

const backup = command("?DB? FILE", "Copy the database to a file", [1, 2], (session, args) =>
  copyDatabase(session, args, "out"),
);
const shell = command("CMD ARGS...", "Run a shell command", [1, Infinity], system);

export const FILE_COMMANDS: DotCommands = {
  output: command("?FILE?", "Send results to a file, or to stdout again", [0, 2], (session, args) =>
    redirect(session, args, false),
  ),
  once: command("FILE", "Send the next command's results to a file", [1, 2], (session, args) =>
    redirect(session, args, true),
  ),
  open: command("?OPTIONS? ?FILE?", "Change to another database", [0, 3], open),
  read: command("FILE", "Run the commands in a file", [1, 1], read),
  backup,
  save: backup,
  restore: command("?DB? FILE", "Replace the database with a file's", [1, 2], (session, args) =>
    copyDatabase(session, args, "in"),
  ),
  cd: command("DIRECTORY", "Change the working directory", [1, 1], changeDirectory),
  shell,
  system: shell,
};
