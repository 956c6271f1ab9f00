import { type Chunk, type Context, costOfMoving, toBytes } from "../../kit/index.js";

/** Writes to stdout, or else to a file that may also be an input, and so keeps its content until the new is whole. */
export async function deliver(
  ctx: Context,
  blocks: AsyncIterable<Chunk> | Iterable<Chunk>,
  path?: string,
): Promise<void> {
  const output = path === undefined ? ctx.stdout : ctx.fs.openOutput(path, "c");
  if (path === undefined || output.file === undefined) {
    for await (const block of blocks) await output.write(block);
    return;
  }
  const parts: Buffer[] = [];
  for await (const block of blocks) {
    const bytes = toBytes(block);
    ctx.hold(bytes.length);
    parts.push(bytes);
    await ctx.tick(costOfMoving(bytes.length));
  }
  await ctx.fs.writeFile(path, Buffer.concat(parts));
}
