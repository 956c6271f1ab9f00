import { withCode } from "./host.js";
import { process } from "./process.js";

interface OptionConfig {
  type: "string" | "boolean";
  short?: string;
  multiple?: boolean;
  default?: unknown;
}

interface Config {
  args?: string[];
  options?: Record<string, OptionConfig>;
  strict?: boolean;
  allowPositionals?: boolean;
  tokens?: boolean;
}

/** Code from `-e` or `-p` has no script among its arguments. */
export const commandLine = { args: process.argv.slice(2) };

function refuse(code: string, message: string): never {
  throw withCode(new TypeError(message), `ERR_PARSE_ARGS_${code}`);
}

/** `util.parseArgs`. */
export function parseArgs(config: Config = {}): { values: Record<string, unknown>; positionals: string[] } {
  const { args = commandLine.args, options = {}, strict = true, allowPositionals = !strict } = config;
  if (config.tokens) refuse("INVALID_OPTION_VALUE", "The tokens of parseArgs are not available");
  const known = new Map(Object.entries(options));
  const values: Record<string, unknown> = Object.create(null);
  const positionals: string[] = [];
  const rest = [...args];

  function store(name: string, given: string, inline: string | undefined): void {
    const option = known.get(name);
    const takesValue = option?.type === "string";
    const value = inline ?? (takesValue ? rest.shift() : undefined);
    if (strict && option === undefined) refuse("UNKNOWN_OPTION", `Unknown option '${given}'`);
    if (strict && takesValue && (value === undefined || (inline === undefined && /^-./.test(value)))) {
      refuse("INVALID_OPTION_VALUE", `Option '${given} <value>' argument missing`);
    }
    if (strict && !takesValue && value !== undefined) {
      refuse("INVALID_OPTION_VALUE", `Option '${given}' does not take an argument`);
    }
    values[name] = option?.multiple ? [...((values[name] as unknown[]) ?? []), value ?? true] : (value ?? true);
  }

  function storeShort(letters: string): void {
    const [name, option] = [...known].find(([, { short }]) => short === letters[0]) ?? [letters[0]];
    const tail = letters.slice(1) || undefined;
    store(name, `-${letters[0]}`, option?.type === "string" ? tail : undefined);
    if (tail !== undefined && option?.type !== "string") storeShort(tail);
  }

  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    const long = /^--([^=]+)(?:=(.*))?$/s.exec(arg);
    if (arg === "--") positionals.push(...rest.splice(0));
    else if (long !== null) store(long[1], `--${long[1]}`, long[2]);
    else if (/^-./.test(arg)) storeShort(arg.slice(1));
    else positionals.push(arg);
  }
  if (positionals.length > 0 && !allowPositionals) {
    const message = `Unexpected argument '${positionals[0]}'. This command does not take positional arguments`;
    refuse("UNEXPECTED_POSITIONAL", message);
  }
  for (const [name, option] of known) if (option.default !== undefined) values[name] ??= option.default;
  return { values, positionals };
}
