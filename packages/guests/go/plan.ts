// The planner, in ./planner, says what there is to compile. Its types are these; bytes travel in base 64.
import { decode, encode, toBytes } from "../../text/bytes.js";
import { MemoryFile, TreeDirectory } from "../wasi/index.js";
import type { GoRequest, GoTask } from "./request.js";
import { BuildError, type Toolchain, WORK } from "./toolchain.js";

export interface Unit {
  importPath: string;
  language?: string;
  sources: string[];
  /** Without the standard packages. */
  imports: string[] | null;
  embeds: Record<string, string[]>;
  assets: Record<string, string>;
}

export interface Target {
  importPath: string;
  directory: string;
  executable?: string;
  units: Unit[];
  error?: string;
}

export interface Plan {
  targets: Target[];
  files: string[];
  error?: string;
}

const MODES: Record<GoTask["kind"], string> = {
  run: "run",
  build: "build",
  test: "test",
  resolve: "test",
  format: "files",
};

export function makePlan(toolchain: Toolchain, { task, patterns, tags }: GoRequest): Plan {
  const source = task.kind === "run" && task.source ? toBytes(task.source).toString("base64") : undefined;
  const request = { mode: MODES[task.kind], patterns, tags, source, standard: toolchain.library.packages };
  const work = new TreeDirectory().add("request", new MemoryFile(encode(JSON.stringify(request))));
  const plan: Plan = JSON.parse(decode(toolchain.capture("planner", [`${WORK}/request`], work)));
  if (plan.error !== undefined) throw new BuildError(`${plan.error}\n`);
  return plan;
}
