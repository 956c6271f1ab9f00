// What an application forbids. Commands are checked at dispatch, after expansion, and paths in the file system, so it
// makes no difference how a script reaches either.
import { type Awaitable, andThen } from "./awaitable.js";
import { Interruption } from "./errors.js";
import type { Process } from "./process.js";

/** `true` or nothing lets the command run. `false` refuses it, and so does a string, which is the reason. */
export type Verdict = boolean | string | undefined | void;

export interface Policy {
  /** If given, only these commands and builtins run. */
  readonly allow?: readonly string[];
  readonly deny?: readonly string[];
  /** No file may be created, changed or removed. */
  readonly readOnly?: boolean;
  /** A directory of the volume that scripts cannot leave. */
  readonly root?: string;
  /** Called before each command that the lists let through, with its arguments expanded. */
  beforeCommand?(argv: readonly string[]): Verdict | PromiseLike<Verdict>;
}

export const NO_POLICY: Policy = Object.freeze({});
export const REFUSED = 126;

/** Builtins that are as good as syntax. Only `deny` applies to them. */
const CONTROL_FLOW = new Set([":", "true", "false", "break", "continue", "return", "exit", "shift", "local"]);

export function denial({ deny }: Policy, name: string): string | undefined {
  return deny?.includes(name) ? "the command is on the deny list" : undefined;
}

function reasonOf(verdict: Verdict): string | undefined {
  return verdict === true || verdict === undefined
    ? undefined
    : (typeof verdict === "string" && verdict) || "the application said no";
}

/** Why a command may not run, if it may not. `argv[0]` is its own name, whatever path or link led to it. */
function objection(process: Process, argv: readonly string[]): Awaitable<string | undefined> {
  const { policy } = process.machine;
  const [name] = argv;
  const denied = denial(policy, name);
  if (denied !== undefined || CONTROL_FLOW.has(name)) return denied;
  if (policy.allow?.includes(name) === false) return "the command is not on the allow list";
  if (policy.beforeCommand === undefined) return undefined;
  // A hook that fails must not let the command through.
  const asking = new Promise<Verdict>((resolve) => resolve(policy.beforeCommand?.([...argv]))).catch((error) =>
    error instanceof Interruption ? false : `beforeCommand threw: ${error instanceof Error ? error.message : error}`,
  );
  return andThen(process.waitFor(asking), reasonOf);
}

/** Tells stderr of a refusal, and gives its status. */
export function refuse(process: Process, name: string, reason: string): number {
  process.writeQuietly(2, `${name}: refused by policy: ${reason}\n`);
  return REFUSED;
}

/** Runs `command` unless the policy objects to `argv`. */
export function permitted(
  process: Process,
  argv: readonly string[],
  command: () => Awaitable<number>,
): Awaitable<number> {
  return andThen(objection(process, argv), (reason) =>
    reason === undefined ? command() : refuse(process, argv[0], reason),
  );
}
