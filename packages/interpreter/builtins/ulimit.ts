import { CommandError, type Limits, type Process, type ResourceLimit } from "../../system/index.js";
import { MAX_FDS } from "../execute/redirect.js";
import type { Builtin, Invocation } from "./builtin.js";

interface Resource {
  readonly description: string;
  readonly unit: string;
  readonly soft: number;
  readonly hard: number;
  /** The least value that the application's limits already keep a run within. Nothing enforces a lower one. */
  readonly least: (limits: Limits) => number;
}

const KIB = 1024;
const LARGEST = 2n ** 64n - 1n;

function resource(
  description: string,
  unit: string,
  least: Resource["least"] = () => 0,
  soft = Infinity,
  hard = soft,
): Resource {
  return { description, unit, least, soft, hard };
}

const memory: Resource["least"] = ({ memoryBytes }) => memoryBytes / KIB;

/** Those with no least value limit things that do not exist here, except for open files, which redirections heed. */
const RESOURCES: ReadonlyMap<string, Resource> = new Map([
  ["R", resource("real-time non-blocking time", "microseconds")],
  ["c", resource("core file size", "blocks", undefined, 0, Infinity)],
  ["d", resource("data seg size", "kbytes", memory)],
  ["e", resource("scheduling priority", "", undefined, 0)],
  ["f", resource("file size", "blocks", ({ fileSystemBytes }) => fileSystemBytes / KIB)],
  ["i", resource("pending signals", "")],
  ["l", resource("max locked memory", "kbytes", undefined, 8192)],
  ["m", resource("max memory size", "kbytes")],
  ["n", resource("open files", "", undefined, MAX_FDS)],
  ["p", resource("pipe size", "512 bytes", () => 8, 8)],
  ["q", resource("POSIX message queues", "bytes", undefined, 819_200)],
  ["r", resource("real-time priority", "", undefined, 0)],
  ["s", resource("stack size", "kbytes", undefined, 8192, Infinity)],
  ["t", resource("cpu time", "seconds", ({ timeoutMs }) => timeoutMs / 1000)],
  ["u", resource("max user processes", "", ({ jobs }) => jobs)],
  ["v", resource("virtual memory", "kbytes", memory)],
  ["x", resource("file locks", "")],
]);

function limitOf(process: Process, letter: string): ResourceLimit {
  return process.resourceLimits?.get(letter) ?? (RESOURCES.get(letter) as Resource);
}

function parseLimit(text: string, current: ResourceLimit, unit: string): bigint | number {
  if (text === "unlimited") return Infinity;
  if (text === "soft" || text === "hard") return current[text];
  if (!/^\d{1,30}$/.test(text)) throw new CommandError(`${text}: invalid number`);
  const scale = unit === "blocks" || unit === "kbytes" ? KIB : 1;
  if (BigInt(text) * BigInt(scale) > LARGEST) throw new CommandError(`${text}: limit out of range`);
  return BigInt(text);
}

function setLimit(invocation: Invocation, letter: string, text: string): void {
  const { process } = invocation.shell;
  const { description, unit, least } = RESOURCES.get(letter) as Resource;
  const current = limitOf(process, letter);
  const value = parseLimit(text, current, unit);
  const soft = invocation.has("H") && !invocation.has("S") ? current.soft : value;
  const hard = invocation.has("S") && !invocation.has("H") ? current.hard : value;
  const refuse = (reason: string): never => {
    throw new CommandError(`${description}: cannot modify limit: ${reason}`);
  };
  if (soft > hard) refuse("Invalid argument");
  if (hard > current.hard) refuse("Operation not permitted");
  if (soft < least(process.budget.limits)) refuse("only the application can set one so low");
  process.resourceLimits = new Map(process.resourceLimits).set(letter, { soft, hard });
}

export const ulimit: Builtin = {
  name: "ulimit",
  usage: "[-SHacdefilmnpqrstuvxR] [limit]",
  summary: "Show or set resource limits",
  options: `SHa${[...RESOURCES.keys()].join("")}`,
  run(invocation, { process }) {
    const given = [...(invocation.has("a") ? RESOURCES : invocation.flags).keys()].filter((letter) =>
      RESOURCES.has(letter),
    );
    const letters = given.length === 0 ? ["f"] : given;
    const [text] = invocation.operands;
    if (text !== undefined && !invocation.has("a")) return setLimit(invocation, letters[letters.length - 1], text);
    const lines = letters.map((letter) => {
      const { description, unit } = RESOURCES.get(letter) as Resource;
      const label = `${description.padEnd(20)} ${`(${unit && `${unit}, `}-${letter}) `.padStart(20)}`;
      const value = limitOf(process, letter)[invocation.has("H") && !invocation.has("S") ? "hard" : "soft"];
      return (letters.length > 1 ? label : "") + (value === Infinity ? "unlimited" : value);
    });
    return invocation.printLines(lines);
  },
};
