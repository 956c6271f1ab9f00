/** The release of Node whose interface the runtime follows. */
export const NODE_VERSION = "20.19.0";

export interface JsRequest {
  /** A file to run, or code from `-e` or `-p`. With neither, the code is read from stdin. */
  script?: string;
  code?: string;
  args: string[];
  /** Whether to print the code's value. */
  prints: boolean;
  /** Whether only to check the syntax. */
  checks: boolean;
  inputType?: "commonjs" | "module";
  /** Modules to require first. */
  preloads: readonly string[];
  env: Readonly<Record<string, string | undefined>>;
  pid: number;
  memoryBytes: number;
}
