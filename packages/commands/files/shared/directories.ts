import { type Context, failureOf, quoteValue, reasonFor } from "../../../kit/index.js";

/** `a` and `a/b` for `a/b/c`. */
export function ancestorsOf(path: string): string[] {
  return Array.from(path.matchAll(/[^/]\/+(?=[^/])/g), ({ index }) => path.slice(0, index + 1));
}

/** Makes a directory and those that lead to it, as far as they are missing. Reports a failure, and gives false. */
export function makeDirectories(ctx: Context, path: string, onCreate: (directory: string) => void): boolean {
  if (ctx.fs.tryStat(path)?.isDirectory()) return true;
  for (const directory of [...ancestorsOf(path), path]) {
    const stats = ctx.fs.tryStat(directory);
    if (stats?.isDirectory()) continue;
    const isInTheWay = stats !== undefined && directory !== path;
    const reason = isInTheWay ? reasonFor("ENOTDIR") : failureOf(() => ctx.fs.mkdirSync(directory))?.reason;
    if (reason !== undefined) {
      // On a mount, another process of the host may have made it just now.
      if (ctx.fs.tryStat(directory)?.isDirectory()) continue;
      ctx.fail(`cannot create directory ${quoteValue(directory)}: ${reason}`);
      return false;
    }
    // Whatever the umask, the user must be able to go on below an ancestor.
    if (directory !== path && ctx.umask & 0o300) ctx.fs.chmodSync(directory, (0o777 & ~ctx.umask) | 0o300);
    onCreate(directory);
  }
  return true;
}
