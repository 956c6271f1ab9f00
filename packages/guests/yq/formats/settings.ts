import { YqError } from "../node.js";

export type FormatName = "yaml" | "json" | "props" | "csv" | "tsv" | "xml" | "toml" | "shell" | "base64" | "uri";

/** What the options say about reading and writing. */
export interface Settings {
  indent: number;
  /** A scalar is written bare. */
  unwrap: boolean;
  compactSequences: boolean;
  keepsPreamble: boolean;
  mergesBySpec: boolean;
  csvSeparator: string;
  /** Whether cells that look like YAML collections are read as such. */
  parsesCells: boolean;
  propertiesSeparator: string;
  propertiesBrackets: boolean;
  shellSeparator: string;
  xmlAttributePrefix: string;
  xmlContentName: string;
}

const MAX_DEPTH = 1000;

export function checkDepth(depth: number): void {
  if (depth >= MAX_DEPTH) throw new YqError(`exceeded max depth of ${MAX_DEPTH}`);
}
