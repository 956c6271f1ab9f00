import { parse, TomlError } from "smol-toml";
import { meter } from "../meter.js";
import { map, Node, plain, seq, str, YqError } from "../node.js";

/** About what the library's values take for each character. */
const BYTES_PER_CHARACTER = 16;

function convert(value: unknown): Node {
  if (typeof value === "string") return str(value);
  if (typeof value === "number")
    return new Node("scalar", "!!float", Number.isInteger(value) ? value.toFixed(1) : String(value));
  if (value instanceof Date) return plain(value.toISOString().replace(".000", ""));
  if (typeof value !== "object" || value === null) return plain(String(value));
  const node = Array.isArray(value) ? seq() : map();
  for (const [name, child] of Object.entries(value))
    node.add(convert(child), node.kind === "map" ? str(name) : undefined);
  return node;
}

export function readToml(text: string): Node[] {
  meter.admit(text.length * BYTES_PER_CHARACTER);
  try {
    return [convert(parse(text, { integersAsBigInt: true }))];
  } catch (error) {
    throw error instanceof TomlError ? new YqError(`toml: line ${error.line}: ${error.message.split("\n")[0]}`) : error;
  }
}

function keyOf({ name }: Node): string {
  return /^[\w-]+$/.test(name) ? name : JSON.stringify(name);
}

function inline(node: Node): string {
  if (node.kind === "seq") return `[${node.children.map(inline).join(", ")}]`;
  if (node.kind === "map") return node.children.length === 0 ? "{}" : `{ ${node.children.map(pair).join(", ")} }`;
  if (node.isNull) throw new YqError("TOML has no null");
  if (node.isNumber) return node.value.replace(/\.?(inf|nan)(?:inity)?$/i, (_, word) => word.toLowerCase());
  if (node.type === "!!bool") return String(node.isTruthy);
  return node.type === "!!timestamp" ? node.value : JSON.stringify(node.value);
}

const pair = (node: Node): string => `${keyOf(node)} = ${inline(node)}`;
const isTable = (node: Node): boolean => node.kind === "map";
const isSection = (node: Node): boolean => isTable(node) || (node.children.length > 0 && node.children.every(isTable));

function sections(table: Node, path: string, header: string): string[] {
  const values = table.children.filter((child) => !isSection(child) && !child.isNull);
  const nested = table.children.filter(isSection).flatMap((child) => {
    const name = path + keyOf(child);
    if (isTable(child)) return sections(child, `${name}.`, `[${name}]\n`);
    return [child.children.flatMap((item) => sections(item, `${name}.`, `[[${name}]]\n`)).join("")];
  });
  const isImplied = values.length === 0 && nested.length > 0 && !header.startsWith("[[");
  return isImplied ? nested : [header + values.map((value) => `${pair(value)}\n`).join(""), ...nested];
}

export function writeToml(root: Node): string {
  if (root.kind === "scalar") return `${root.value}\n`;
  if (root.kind === "seq") throw new YqError("TOML needs a map at the top; use -o yaml or -o json for an array");
  return sections(root, "", "").join("\n");
}
