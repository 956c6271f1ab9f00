import type { Volume } from "memfs";
import {
  type Change,
  type Clock,
  type CoverageCollector,
  DEFAULT_LIMITS,
  isCidr,
  isDomainPattern,
  isHeaderScope,
  isToken,
  isUrlPrefix,
  isVolume,
  type Limits,
  type MountMode,
  type NetworkOptions,
  type PagerView,
  type Plugin,
  type Policy,
  type Secret,
  type Secrets,
  type Storage,
  type Terminal,
} from "../system/index.js";
import type { WebSink, WebSource } from "./web-streams.js";

export type FileContent = string | Uint8Array;
/** A function is called when the file is first read. */
export type FileSource = FileContent | (() => FileContent | PromiseLike<FileContent>);
/** A path that ends in a slash makes a directory. */
export type Files = Readonly<Record<string, FileSource | { content: FileSource; mode?: number }>>;

/** A directory of the host, or an application's own storage. */
export type MountSource = string | Storage;
/** Sources by their place in the volume. A bare source is an overlay. */
export type Mounts = Readonly<Record<string, MountSource | { source: MountSource; mode?: MountMode }>>;

/** Each mount in its long form. */
export function listMounts(mounts: Mounts = {}): { path: string; source: MountSource; mode: MountMode }[] {
  return Object.entries(mounts).map(([path, mount]) =>
    typeof mount === "string" || "list" in mount
      ? { path, source: mount, mode: "overlay" }
      : { path, source: mount.source, mode: mount.mode ?? "overlay" },
  );
}

/** What a run has changed. */
export interface Proposal {
  readonly changes: readonly Change[];
  /** A git patch, with paths from the root of the volume. */
  readonly diff: string;
}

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
  policy?: Policy;
  mounts?: Mounts;
  /** Where scripts may connect. Without it, the network is off. */
  network?: NetworkOptions;
  /** Values that scripts can send to their domains but not read, by the names of their variables. */
  secrets?: Secrets;
  /** From `virtualClock` of `memsh/testing`. By default the real time. */
  clock?: Clock;
  /** Makes all that is random in scripts repeat, and so easy to guess. */
  seed?: number | string;
  /** From `coverage` of `memsh/testing`. */
  coverage?: CoverageCollector;
  /** The default for each run. */
  throwOnError?: boolean;
}

export type Stdin = string | Uint8Array | AsyncIterable<string | Uint8Array> | WebSource;

/** The part of a Node stream that output needs. */
export interface Sink {
  write(bytes: Uint8Array, done: (error?: Error | null) => void): boolean;
  readonly writable?: boolean;
  readonly isTTY?: boolean;
}

export interface RunOptions {
  stdin?: Stdin;
  /** After the script, reads more commands from stdin, which those commands share, as `bash -s` does. */
  scriptOnStdin?: boolean;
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
  /** Rejects with a ScriptError if the status is not 0. */
  throwOnError?: boolean;
  /** Reports the output and changes, and then leaves everything as it was. */
  dryRun?: boolean;
  /** Undoes the run if its status is not 0. */
  atomic?: boolean;
  /** Asked after the script has run, if it changed any file. Any answer but true undoes it, as `dryRun` does. */
  approve?(proposal: Proposal): boolean | PromiseLike<boolean>;
  /** Called with the path of each file that is opened for reading. */
  onRead?(path: string): void;
  /** Called whenever the volume refuses something for lack of space. */
  onFull?(): void;
  /** Called when `less` or `more`, having no terminal, prints to the run's stdout. */
  onPage?(view: PagerView): void;
  /** Called with the text as it is written. */
  onStdout?(text: string): void;
  onStderr?(text: string): void;
  /** Takes the bytes instead of the result, with back-pressure and no limit on their number. */
  stdout?: Sink | WebSink;
  stderr?: Sink | WebSink;
  /**
   * Runs the script as if it were typed at a prompt, with this as stdin, stdout and stderr. Only `exit` and the like
   * end the shell, which sets `exited` in the result, and jobs go on writing to it after the run.
   */
  terminal?: Terminal;
}

export interface ApplyOptions {
  /** Overwrites what has changed in the source meanwhile. */
  force?: boolean;
  /** Only finds out whether it would be refused. */
  check?: boolean;
}

type Check = [expected: string, test: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string" && !value.includes("\0");
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isContent = (value: unknown): boolean => typeof value === "string" || value instanceof Uint8Array;

const isSource = (value: unknown): boolean => isContent(value) || typeof value === "function";
const isMountSource = (value: unknown): boolean =>
  isText(value) || (isObject(value) && typeof value.list === "function" && typeof value.read === "function");
const isMount = (value: unknown): boolean =>
  isMountSource(value) ||
  (isObject(value) &&
    isMountSource(value.source) &&
    [undefined, "overlay", "ro", "rw"].includes(value.mode as string) &&
    Object.keys(value).every((key) => key === "source" || key === "mode"));

const TEXT: Check = ["a string without NUL", isText];
const TEXTS: Check = ["an array of strings without NUL", (value) => Array.isArray(value) && value.every(isText)];
const TABLE: Check = [
  "an object of strings without NUL",
  (value) => isObject(value) && Object.values(value).every(isText),
];
const POSITIVE: Check = ["a positive number", (value) => typeof value === "number" && value > 0];
const FLAG: Check = ["a boolean", (value) => typeof value === "boolean"];
const CALLBACK: Check = ["a function", (value) => typeof value === "function"];
const has = (value: unknown, method: string | symbol): boolean =>
  isObject(value) && typeof Reflect.get(value, method) === "function";
const isFree = (stream: unknown): boolean => isObject(stream) && stream.locked !== true;
const SINK: Check = [
  "a writable stream that is not locked",
  (value) => isFree(value) && (has(value, "write") || has(value, "getWriter")),
];

const SHELL_CHECKS: Record<keyof ShellOptions, Check> = {
  files: [
    "an object of strings, bytes, functions or { content, mode }",
    (value) =>
      isObject(value) &&
      Object.values(value).every((file) => isSource(file) || (isObject(file) && isSource(file.content))),
  ],
  fs: ["a memfs Volume", isVolume],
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
  policy: ["an object", isObject],
  mounts: [
    'an object of host paths, storages with list and read, or { source, mode: "overlay" | "ro" | "rw" }',
    (value) => isObject(value) && Object.values(value).every(isMount),
  ],
  network: ['an object, such as { domains: ["example.com"] }', isObject],
  secrets: [
    "an object of { value, domains } whose keys are names of variables",
    (value) =>
      isObject(value) &&
      Object.entries(value).every(
        ([name, secret]) => /^[A-Za-z_]\w*$/.test(name) && isObject(secret) && secret.value !== undefined,
      ),
  ],
  clock: ["made by virtualClock of memsh/testing", (value) => isObject(value) && isObject(value.scheduler)],
  seed: ["a finite number or a string", (value) => typeof value === "string" || Number.isFinite(value)],
  coverage: ["made by coverage of memsh/testing", (value) => isObject(value) && "countersFor" in value],
  throwOnError: FLAG,
};

const RUN_CHECKS: Record<keyof RunOptions, Check> = {
  stdin: [
    "a string, bytes or a stream that is not locked",
    (value) => isContent(value) || (isFree(value) && (has(value, Symbol.asyncIterator) || has(value, "getReader"))),
  ],
  args: TEXTS,
  name: TEXT,
  env: TABLE,
  cwd: TEXT,
  signal: ["an AbortSignal", (value) => isObject(value) && "aborted" in value],
  timeoutMs: POSITIVE,
  waitForJobs: FLAG,
  throwOnError: FLAG,
  scriptOnStdin: FLAG,
  dryRun: FLAG,
  atomic: FLAG,
  approve: CALLBACK,
  onRead: CALLBACK,
  onFull: CALLBACK,
  onPage: CALLBACK,
  onStdout: CALLBACK,
  onStderr: CALLBACK,
  stdout: SINK,
  stderr: SINK,
  terminal: ["a Terminal", (value) => has(value, "write") && has(value, "read")],
};

const POLICY_CHECKS: Record<keyof Policy, Check> = {
  allow: TEXTS,
  deny: TEXTS,
  readOnly: FLAG,
  root: TEXT,
  beforeCommand: CALLBACK,
};

const listOf = (test: (text: string) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every((item) => typeof item === "string" && test(item));
const isHeader = ([name, value]: [string, unknown]): boolean =>
  isToken(name) &&
  !/^(content-length|transfer-encoding)$/i.test(name) &&
  typeof value === "string" &&
  !/\p{Cc}/u.test(value);

const isUrlRule = (rule: unknown): boolean => {
  const { prefix, methods = [], ...rest } = isObject(rule) ? rule : { prefix: rule };
  return listOf(isUrlPrefix)([prefix]) && listOf(isToken)(methods) && Object.keys(rest).length === 0;
};

/** A value is looked for in all that comes back, in many spellings. */
const LONGEST_SECRET = 8192;

const SECRET_CHECKS: Record<keyof Secret, Check> = {
  value: [
    `well-formed text of 1 to ${LONGEST_SECRET} characters`,
    (value) => typeof value === "string" && value !== "" && value.length <= LONGEST_SECRET && value.isWellFormed(),
  ],
  domains: ["an array of names such as example.com or *.example.com, with no port", listOf(isHeaderScope)],
};

const NETWORK_CHECKS: Record<keyof NetworkOptions, Check> = {
  domains: [
    "an array of names such as example.com, *.example.com or *; addresses go in cidrs",
    listOf(isDomainPattern),
  ],
  urls: [
    "an array of prefixes such as https://example.com/v1/, with no query, or of { prefix, methods }",
    (value) => Array.isArray(value) && value.every(isUrlRule),
  ],
  cidrs: ["an array of addresses or ranges such as 10.1.0.0/16", listOf(isCidr)],
  ports: [
    "an array of numbers from 1 to 65535",
    (value) => Array.isArray(value) && value.every((port) => Number.isInteger(port) && port > 0 && port < 65_536),
  ],
  methods: ["an array of HTTP methods", listOf(isToken)],
  headers: [
    'an object such as { "example.com": { Authorization: "..." } }, with no port in a key or line break in a value',
    (value) =>
      isObject(value) &&
      Object.entries(value).every(
        ([key, headers]) => isHeaderScope(key) && isObject(headers) && Object.entries(headers).every(isHeader),
      ),
  ],
  listen: FLAG,
  resolve: CALLBACK,
  fetch: CALLBACK,
  ca: ["certificates in PEM", (value) => typeof value === "string" && value.includes("-----BEGIN CERTIFICATE-----")],
  maxRequests: POSITIVE,
  maxBytesSent: POSITIVE,
  maxBytesReceived: POSITIVE,
  maxRuntimeMs: POSITIVE,
  maxSockets: POSITIVE,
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
  if (options.policy !== undefined) validate("policy setting", options.policy, POLICY_CHECKS);
  if (options.network !== undefined) validate("network option", options.network, NETWORK_CHECKS);
  for (const name in options.secrets) {
    validate(`setting of the secret ${name},`, options.secrets[name], SECRET_CHECKS);
    if (options.env?.[name] !== undefined) throw new TypeError(`${name} is both in env and in secrets`);
  }
}

export function validateRunOptions(options: RunOptions): void {
  validate("run option", options, RUN_CHECKS);
  if (options.terminal !== undefined && (options.stdin ?? options.stdout ?? options.stderr) !== undefined)
    throw new TypeError('the run option "terminal" takes the place of stdin, stdout and stderr');
}

export function validateApplyOptions(options: ApplyOptions): void {
  validate("apply option", options, { force: FLAG, check: FLAG });
}

export function withLimits(base: Readonly<Limits>, changes: Partial<Limits> | undefined): Readonly<Limits> {
  if (changes === undefined) return base;
  return { ...base, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}
