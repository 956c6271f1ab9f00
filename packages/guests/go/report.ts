import type { Kernel } from "../worker/kernel.js";
import { BuildError } from "./toolchain.js";

/** Runs steps of a build. If one fails, prints why, with paths as short as the go command makes them, and gives false. */
export function succeeds(kernel: Kernel, steps: () => void): boolean {
  try {
    steps();
    return true;
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    const lines = error.message.split("\n").map((line) =>
      line.replace(/^(\t*)(\/[^:]*)(?=:\d)/, (_, indent: string, path: string) => {
        const short = shortPath(kernel, path);
        return indent + (short.includes("/") ? short : `./${short}`);
      }),
    );
    kernel.write(2, lines.join("\n"));
    return false;
  }
}

export function shortPath({ cwd }: Kernel, path: string): string {
  const prefix = cwd === "/" ? cwd : `${cwd}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : path;
}
