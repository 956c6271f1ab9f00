// What the tool takes and gives. Each schema is made afresh, since frameworks amend the one they get.
import type { Change, LimitName } from "../shell/index.js";

export type ObjectSchema = {
  type: "object";
  properties: Record<string, object>;
  required: string[];
  additionalProperties?: boolean;
};

export type ToolInput = { command: string };

export type ToolOutput = {
  stdout: string;
  stderr: string;
  exitCode: number;
  cwd: string;
  changes: Change[];
  /** How many changes there were beyond those listed. */
  omittedChanges?: number;
  limit?: LimitName;
  /** Whether the output was too long to show whole. */
  truncated: boolean;
  /** The file of the volume that then holds it. */
  outputFile?: string;
};

export function inputSchema(): ObjectSchema {
  return {
    type: "object",
    properties: { command: { type: "string", description: "A bash command, or a script of many lines" } },
    required: ["command"],
    additionalProperties: false,
  };
}

export function outputSchema(): ObjectSchema {
  const change = {
    type: "object",
    properties: {
      type: { type: "string", enum: ["create", "write", "move", "delete", "attributes"] },
      path: { type: "string" },
      to: { type: "string", description: "Where a move led" },
    },
    required: ["type", "path"],
  };
  return {
    type: "object",
    properties: {
      stdout: { type: "string" },
      stderr: { type: "string" },
      exitCode: { type: "integer" },
      cwd: { type: "string", description: "The working directory afterwards" },
      changes: { type: "array", items: change, description: "What happened to the files, in order" },
      omittedChanges: { type: "integer", description: "How many changes there were beyond those listed" },
      limit: { type: "string", description: "The limit that ended the command, if one did" },
      truncated: { type: "boolean", description: "Whether the output was too long to show whole" },
      outputFile: { type: "string", description: "The file that then holds all of stdout and stderr" },
    },
    required: ["stdout", "stderr", "exitCode", "cwd", "changes", "truncated"],
  };
}

/** What is wrong with a model's input, in words that let it try again. */
export function inputProblem(input: unknown): string | undefined {
  if (typeof (input as Partial<ToolInput> | null)?.command !== "string")
    return 'the input must be a JSON object with a string "command", such as {"command": "ls"}';
  const extra = Object.keys(input as object).find((key) => key !== "command");
  return extra === undefined ? undefined : `unknown input ${JSON.stringify(extra)}; the only one is "command"`;
}
