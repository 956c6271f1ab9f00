import { parse, TomlError } from "smol-toml";
import type { ShellOptions } from "../shell/index.js";
import { CliError } from "./arguments.js";
import { readHostText } from "./host-files.js";

interface Config {
  shell?: { wasm?: boolean };
  plugins?: { wasm?: string[]; disable?: string[] };
}

type Check = [expected: string, test: (value: unknown) => boolean];

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
const TABLE: Check = ["a table", isTable];
const NAMES: Check = [
  'a list of names, such as ["a", "b"]',
  (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
];
const KEYS = new Map<string, Check>([
  ["shell", TABLE],
  ["shell.wasm", ["true or false", (value) => typeof value === "boolean"]],
  ["plugins", TABLE],
  ["plugins.wasm", NAMES],
  ["plugins.disable", NAMES],
]);

/** The parser keeps no positions, so this finds the shortest start of the text that has the key. */
function lineOf(text: string, key: readonly string[]): number {
  const lines = text.split(/(?<=\n)/);
  let lastWithout = 0;
  for (let count = 1; count <= lines.length; count++) {
    try {
      const start: unknown = parse(lines.slice(0, count).join(""));
      if (key.reduce((table, name) => (isTable(table) ? table[name] : undefined), start) !== undefined) break;
      lastWithout = count;
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
    }
  }
  return lastWithout + 1;
}

function check(table: object, outer: readonly string[], refuse: (key: string[], problem: string) => never): void {
  for (const [name, value] of Object.entries(table)) {
    const key = [...outer, name];
    const rule = name.includes(".") ? undefined : KEYS.get(key.join("."));
    if (rule === undefined)
      refuse(key, `is not known; the keys are ${[...KEYS.keys()].filter((known) => known.includes(".")).join(", ")}`);
    if (!rule[1](value)) refuse(key, `must be ${rule[0]}`);
    if (isTable(value)) check(value, key, refuse);
  }
}

function readConfig(path: string): Config {
  const text = readHostText(path);
  try {
    const config = parse(text);
    check(config, [], (key, problem) => {
      throw new CliError(`${path}:${lineOf(text, key)}: ${JSON.stringify(key.join("."))} ${problem}`);
    });
    return config;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = JSON.stringify(text.split(/\r?\n/)[error.line - 1] ?? "");
    throw new CliError(`${path}:${error.line}: ${error.message.split("\n")[0]}, in ${line}`);
  }
}

/** `options.plugins` are the installed ones, all of which are WebAssembly. */
export function applyConfig(options: ShellOptions, path: string): ShellOptions {
  const { shell, plugins: { wasm = [], disable } = {} } = readConfig(path);
  const isAllowed = (name: string): boolean =>
    shell?.wasm !== false &&
    (wasm.length === 0 || wasm.includes(name) || wasm.includes(name.replace(/^(python)3$/, "$1")));
  return { ...options, plugins: options.plugins?.filter(({ name }) => isAllowed(name)), disable };
}
