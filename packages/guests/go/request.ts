import type { Environment } from "../../system/index.js";

export type GoTask =
  /** `source` takes the place of the one file that the patterns name. */
  | { kind: "run"; args: string[]; source?: Uint8Array }
  | { kind: "build"; output?: string }
  | {
      kind: "test";
      /** For each test program. */
      args: string[];
      /** Shows output as it comes, and not only that of a failure. */
      isLive: boolean;
    }
  | { kind: "format" }
  /** Only checks that every import can be found. */
  | { kind: "resolve" };

export interface GoRequest {
  /** The host's directory that holds the installed tools. */
  directory: string;
  env: Environment;
  task: GoTask;
  /** Packages or files. */
  patterns: string[];
  tags: string[];
  /** `package.name=text`, for the linker's -X. */
  definitions: string[];
}
