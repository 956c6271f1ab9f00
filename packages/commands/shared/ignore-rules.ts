// The rules of .gitignore and its like. They run on the bounded glob matcher, never as native regexes.
import { type Context, costOfHandling, TextError } from "../../kit/index.js";
import { compileWildcard, type Matcher } from "./patterns.js";

export interface IgnoreRule {
  readonly source: string;
  readonly line: number;
  readonly text: string;
  readonly isNegated: boolean;
  readonly test: (path: string, isDirectory: boolean) => boolean;
}

/** A file is compiled in one piece. The largest in common use have about 10,000 characters. */
const LONGEST_FILE = 262_144;
const RULE_BYTES = 256;

/** A test of whole paths for one pattern of a file in the directory `base`, as in .gitignore and .gitattributes. */
export function compilePathPattern(pattern: string, base: string, ignoreCase = false): Matcher {
  const pathname = pattern.includes("/");
  const glob = compileWildcard(pattern.replace(/^\//, ""), { pathname, ignoreCase });
  return pathname ? (path) => glob(path.slice(base.length)) : (path) => glob(path.slice(path.lastIndexOf("/") + 1));
}

/** `source` names the file. `base` is empty, or the start of every path that will be tested, up to a slash. */
export function parseIgnoreRules(
  ctx: Context,
  content: string,
  source: string,
  base = "",
  ignoreCase = false,
): IgnoreRule[] {
  if (content.length > LONGEST_FILE)
    throw new TextError(`${source}: an ignore file may have at most ${LONGEST_FILE} characters`);
  const rules: IgnoreRule[] = [];
  for (const [at, raw] of content
    .replace(/^\ufeff/, "")
    .split(/\r?\n/)
    .entries()) {
    let end = raw.length;
    while (raw[end - 1] === " " && raw[end - 2] !== "\\") end--;
    const text = raw.slice(0, end);
    if (text === "" || text.startsWith("#")) continue;
    ctx.hold(RULE_BYTES + text.length);
    const needsDirectory = text.endsWith("/");
    const matches = compilePathPattern(text.replace(/^!|\/$/g, ""), base, ignoreCase);
    const test = (path: string, isDirectory: boolean): boolean => (isDirectory || !needsDirectory) && matches(path);
    rules.push({ source, line: at + 1, text, isNegated: text.startsWith("!"), test });
  }
  return rules;
}

/** The last rule that speaks of a path. The work is charged to the command's next tick. */
export function decidingRule(
  ctx: Context,
  rules: readonly IgnoreRule[],
  path: string,
  isDirectory: boolean,
): IgnoreRule | undefined {
  ctx.charge(costOfHandling(rules.length));
  return rules.findLast((rule) => rule.test(path, isDirectory));
}
