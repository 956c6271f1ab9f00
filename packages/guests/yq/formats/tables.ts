// CSV and TSV.
import { RecordReader } from "../../csv.js";
import { map, type Node, plain, seq, str, YqError } from "../node.js";
import { parseValue } from "./read-yaml.js";

function records(text: string, separator: string): string[][] {
  const rows: string[][] = [];
  const refuse = (reason: string): never => {
    throw new YqError(`record ${rows.length + 1}: ${reason}`);
  };
  const dialect = { separator, terminator: "\n", quoted: true };
  const reader = new RecordReader(dialect, () => refuse('extraneous or missing " in quoted field'));
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const row = reader.add(line)?.fields;
    if (row === undefined || line === "\n") continue;
    if (row.length !== (rows[0] ?? row).length) refuse("wrong number of fields");
    rows.push(row);
  }
  reader.finish();
  return rows;
}

function cell(text: string, parsesCells: boolean): Node {
  const scalar = plain(text.trim());
  if (scalar.tag !== "!!str" && scalar.value !== "") return scalar;
  if (!parsesCells || !/^[[{]|^- |: /.test(text)) return plain(text);
  try {
    return parseValue(text);
  } catch (error) {
    if (!(error instanceof YqError)) throw error;
    return str(text);
  }
}

export function readTable(text: string, separator: string, parsesCells: boolean): Node[] {
  const [names, ...rows] = records(text.replace(text.includes("\n") ? /\r\n/g : /\r/g, "\n"), separator);
  if (names === undefined) return [];
  const table = seq();
  for (const row of rows) {
    const record = table.add(map());
    for (const [at, name] of names.entries()) record.add(cell(row[at], parsesCells), plain(name));
  }
  return [table];
}

function writeRow(cells: readonly (Node | undefined)[], separator: string): string {
  const fields = cells.map((node, at) => {
    if (node === undefined) return "";
    if (node.kind !== "scalar") {
      throw new YqError(
        `csv encoding only works for arrays of scalars (string/numbers/booleans), child[${at}] is a ${node.tag}`,
      );
    }
    const { value } = node;
    return value.includes(separator) || /^\s|["\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
  });
  return `${fields.join(separator)}\n`;
}

export function writeTable(node: Node, separator: string): string {
  if (node.kind === "scalar") return `${node.value}\n`;
  if (node.kind !== "seq") throw new YqError(`csv encoding only works for arrays, got: ${node.tag}`);
  const [first] = node.children;
  if (first === undefined) return "";
  if (first.kind === "scalar") return writeRow(node.children, separator);
  const stray = node.children.findIndex(({ kind }) => kind !== first.kind);
  if (stray >= 0)
    throw new YqError(`csv encoding needs rows of one kind, child[${stray}] is a ${node.children[stray].tag}`);
  if (first.kind === "seq") return node.children.map((row) => writeRow(row.children, separator)).join("");
  const rows = node.children.map((row) => first.children.map(({ name }) => row.get(name)));
  return [first.children.map(({ key }) => key), ...rows].map((row) => writeRow(row, separator)).join("");
}
