import { escapeUnprintable } from "../../../kit/formats.js";
import { CHUNK_BYTES, type Context, costOfMoving, type OpenFile, type Output, R_OK, W_OK } from "../../../kit/index.js";
import { orFatal } from "./archive.js";

/**
 * Gives `write` the place for a new archive. It tells whether every file arrived. One from an async source may fail to
 * and be there a minute later, which must not cost the last good backup. So where there are such files, the new archive
 * is written after the old one and moved down once it is whole. Tells whether the new one stays.
 */
export async function replaceArchive(
  ctx: Context,
  name: string,
  write: (output: Output) => Promise<boolean>,
): Promise<boolean> {
  const old = ctx.fs.hasRemoteFiles && name !== "-" ? ctx.fs.tryStat(name) : undefined;
  if (!old?.isFile() || !old.allows(R_OK | W_OK) || old.size === 0) {
    await write(name === "-" ? ctx.stdout : orFatal(name, "open", () => ctx.fs.openOutput(name)));
    return true;
  }
  const output = orFatal(name, "open", () => ctx.fs.openOutput(name, "c+"));
  const path = ctx.fs.realpathSync(name);
  const file = output.file as OpenFile;
  await ctx.fs.openInput(name).fetch();
  file.position = old.size;
  let isWhole = false;
  try {
    isWhole = await write(output);
  } finally {
    if (!isWhole) {
      file.truncate(old.size);
      ctx.fs.utimesSync(path, undefined, old.mtime);
      ctx.fail(`${escapeUnprintable(name)}: Left as it was, since the new archive would be incomplete`);
    }
  }
  if (!isWhole) return false;
  for (let at = old.size; at < file.size; at += CHUNK_BYTES) {
    file.writeAt(at - old.size, file.readAt(at, CHUNK_BYTES));
    await ctx.tick(costOfMoving(CHUNK_BYTES));
  }
  file.truncate(file.size - old.size);
  return true;
}
