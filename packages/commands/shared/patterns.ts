import { compileGlob, type GlobOptions } from "../../text/index.js";

export type Matcher = (text: string) => boolean;

export function anyPattern(patterns: readonly string[], options?: GlobOptions): Matcher {
  const globs = patterns.map((pattern) => compileGlob(pattern, options));
  return (text) => globs.some((glob) => glob.test(text));
}
