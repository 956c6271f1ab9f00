import type { Volume } from "memfs";
import { DEFAULT_LIMITS, type Limits, type Plugin } from "../system/index.js";

export type FileContent = string | Uint8Array;
/** A path that ends in a slash makes a directory. */
export type Files = Readonly<Record<string, FileContent | { content: FileContent; mode?: number }>>;

export interface ShellOptions {
  /** Files to start with. Relative paths are in `cwd`. */
  files?: Files;
  /** A memfs volume to use instead of a new one. */
  fs?: Volume;
  /** Made if it is missing. By default /home/user. */
  cwd?: string;
  /** Added to HOME, USER, LANG, TZ and PATH. Nothing comes from the host. */
  env?: Readonly<Record<string, string>>;
  aliases?: Readonly<Record<string, string>>;
  /** Commands to add, or to use instead of those of the same name. */
  plugins?: readonly Plugin[];
  /** Names of commands and builtins to remove. */
  disable?: readonly string[];
  limits?: Partial<Limits>;
}

export type Stdin = string | Uint8Array | AsyncIterable<string | Uint8Array>;

/** The part of a Node stream that output needs. */
export interface Sink {
  write(bytes: Uint8Array, done: (error?: Error | null) => void): boolean;
  readonly writable?: boolean;
  readonly isTTY?: boolean;
}

export interface RunOptions {
  stdin?: Stdin;
  /** `$1` and on, for this run. */
  args?: readonly string[];
  /** `$0`, which also starts the shell's messages. By default "memsh". */
  name?: string;
  /** Exported variables for this run. */
  env?: Readonly<Record<string, string>>;
  /** The directory for this run. The shell's own stays as it is. */
  cwd?: string;
  signal?: AbortSignal;
  /** Replaces `limits.timeoutMs` for this run. */
  timeoutMs?: number;
  /** Resolves only when the background jobs that the script started have ended too. */
  waitForJobs?: boolean;
  /** Called with the text as it is written. */
  onStdout?(text: string): void;
  onStderr?(text: string): void;
  /** Takes the bytes instead of the result, with back-pressure and no limit on their number. */
  stdout?: Sink;
  stderr?: Sink;
}

type Check = [expected: string, test: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string" && !value.includes("\0");
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isContent = (value: unknown): boolean => typeof value === "string" || value instanceof Uint8Array;

const TEXT: Check = ["a string without NUL", isText];
const TEXTS: Check = ["an array of strings without NUL", (value) => Array.isArray(value) && value.every(isText)];
const TABLE: Check = [
  "an object of strings without NUL",
  (value) => isObject(value) && Object.values(value).every(isText),
];
const POSITIVE: Check = ["a positive number", (value) => typeof value === "number" && value > 0];
const CALLBACK: Check = ["a function", (value) => typeof value === "function"];
const SINK: Check = ["a writable stream", (value) => isObject(value) && typeof value.write === "function"];

const SHELL_CHECKS: Record<keyof ShellOptions, Check> = {
  files: [
    "an object of strings, bytes or { content, mode }",
    (value) =>
      isObject(value) &&
      Object.values(value).every((file) => isContent(file) || (isObject(file) && isContent(file.content))),
  ],
  fs: ["a memfs Volume", (value) => isObject(value) && isObject(value._core)],
  cwd: TEXT,
  env: TABLE,
  aliases: TABLE,
  plugins: [
    "an array of { name, run }",
    (value) =>
      Array.isArray(value) &&
      value.every((plugin) => typeof plugin?.run === "function" && /^[^/\0]+$/.test(plugin.name ?? "")),
  ],
  disable: TEXTS,
  limits: ["an object", isObject],
};

const RUN_CHECKS: Record<keyof RunOptions, Check> = {
  stdin: [
    "a string, bytes or a stream",
    (value) => isContent(value) || (isObject(value) && Symbol.asyncIterator in value),
  ],
  args: TEXTS,
  name: TEXT,
  env: TABLE,
  cwd: TEXT,
  signal: ["an AbortSignal", (value) => isObject(value) && "aborted" in value],
  timeoutMs: POSITIVE,
  waitForJobs: ["a boolean", (value) => typeof value === "boolean"],
  onStdout: CALLBACK,
  onStderr: CALLBACK,
  stdout: SINK,
  stderr: SINK,
};

const LIMIT_CHECKS = Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, POSITIVE]));

/** A misspelt option is refused, since one that is ignored could be a limit that the caller relies on. */
function validate(kind: string, given: object, checks: Readonly<Record<string, Check>>): void {
  for (const name in given) {
    const value = (given as Record<string, unknown>)[name];
    if (!Object.hasOwn(checks, name))
      throw new TypeError(`unknown ${kind} "${name}"; the known ones are ${Object.keys(checks).join(", ")}`);
    if (value !== undefined && !checks[name][1](value))
      throw new TypeError(`the ${kind} "${name}" must be ${checks[name][0]}`);
  }
}

export function validateShellOptions(options: ShellOptions): void {
  validate("Shell option", options, SHELL_CHECKS);
  if (options.limits !== undefined) validate("limit", options.limits, LIMIT_CHECKS);
}

export function validateRunOptions(options: RunOptions): void {
  validate("run option", options, RUN_CHECKS);
}

export function withLimits(base: Readonly<Limits>, changes: Partial<Limits> | undefined): Readonly<Limits> {
  if (changes === undefined) return base;
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}
