// Opening the archive, through a compressing program if there is one.

import { escapeUnprintable } from "../../../kit/formats.js";
import {
  type Context,
  type Input,
  LaunchError,
  type Output,
  openOperand,
  SIGPIPE,
  SystemError,
  signalStatus,
} from "../../../kit/index.js";
import { BLOCK, isHeader } from "./header.js";
import type { TarFlags } from "./options.js";
import { FatalError } from "./reader.js";

const PROGRAMS = [
  { name: "gzip", option: "-z", magic: "1f8b", suffix: /\.(t?gz|taz)$/ },
  { name: "bzip2", option: "-j", magic: "425a68", suffix: /\.(bz2|tbz2?|tz2)$/ },
  { name: "xz", option: "-J", magic: "fd377a585a00", suffix: /\.t?xz$/ },
  { name: "zstd", option: "--zstd", magic: "28b52ffd", suffix: /\.t?zst$/ },
] as const;

export function orFatal<T>(name: string, verb: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw error instanceof SystemError
      ? new FatalError(`${escapeUnprintable(name)}: Cannot ${verb}: ${error.reason}`)
      : error;
  }
}

export function chosenProgram(flags: TarFlags): string | undefined {
  return flags.useCompressProgram ?? PROGRAMS.find(({ name }) => flags[name])?.name;
}

export async function detectProgram(input: Input): Promise<(typeof PROGRAMS)[number] | undefined> {
  const start = await input.readBytes(BLOCK);
  input.unread(start);
  return isHeader(start) ? undefined : PROGRAMS.find(({ magic }) => start.toString("hex", 0, 8).startsWith(magic));
}

/** Gives a function that waits for the program, and throws unless it succeeded. */
function startFilter(ctx: Context, command: string, stdin: Input, stdout: Output): () => Promise<void> {
  const argv = /^[\w -]+$/.test(command) ? command.split(" ").filter(Boolean) : ["/bin/sh", "-c", command];
  const { status } = ctx.spawn(argv, { stdin, stdout });
  return async () => {
    try {
      // When the archive's reader has gone, tar ends as quietly as the program did.
      if ((await status) === signalStatus(SIGPIPE)) ctx.raise(SIGPIPE);
      if ((await status) !== 0) throw new FatalError(`Child returned status ${await status}`);
    } catch (error) {
      throw error instanceof LaunchError ? new FatalError(`${argv[0]}: Cannot exec: ${error.reason}`) : error;
    }
  };
}

export async function readArchive(
  ctx: Context,
  name: string,
  flags: TarFlags,
  use: (input: Input) => Promise<void>,
): Promise<void> {
  const source = orFatal(name, "open", () => openOperand(ctx, name));
  let program = chosenProgram(flags);
  if (program === undefined) {
    const detected = await detectProgram(source);
    if (detected === undefined) return use(source);
    if (name === "-") throw new FatalError(`Archive is compressed. Use ${detected.option} option`);
    program = detected.name;
  }
  const { input, output } = ctx.pipe();
  const finish = startFilter(ctx, `${program} -d`, source, output);
  output.close();
  await use(input);
  // The program checks its data only at the very end.
  while ((await input.readChunk()) !== null);
  await finish();
}

export async function writeArchive(
  ctx: Context,
  name: string,
  flags: TarFlags,
  file: Output,
  use: (output: Output) => Promise<void>,
): Promise<void> {
  const suggested = flags.autoCompress ? PROGRAMS.find(({ suffix }) => suffix.test(name))?.name : undefined;
  const program = suggested ?? chosenProgram(flags);
  if (program === undefined) return use(file);
  const { input, output } = ctx.pipe();
  const finish = startFilter(ctx, program, input, file);
  // tar keeps its own reading end until the program is done, so that it learns of a failure by more than a SIGPIPE.
  const done = finish();
  await Promise.all([done, use(output).finally(() => output.close())]);
  input.close();
}
