import minimist from "minimist";

/** A fault in how the program was called, or in what it was given. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly status = 2,
  ) {
    super(message);
  }
}

export interface FlagSpec {
  readonly short?: string;
  /** What help calls its value. Without this it is a switch. */
  readonly value?: string;
  readonly help: string;
}

/** By long name. */
export type FlagTable = Readonly<Record<string, FlagSpec>>;

export class Flags {
  constructor(
    private readonly parsed: minimist.ParsedArgs,
    readonly operands: string[],
  ) {}

  has(name: string): boolean {
    return this.parsed[name] !== undefined && this.parsed[name] !== false;
  }

  /** Every value that a flag was given. */
  all(name: string): string[] {
    return [this.parsed[name] ?? []].flat();
  }

  last(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  /** A number that is not negative. */
  number(name: string): number | undefined {
    const text = this.last(name);
    return text === undefined ? undefined : parseNumber(text, `--${name}`);
  }

  /** Seconds, or a duration such as 500ms, 30s or 1h30m. Gives milliseconds. */
  duration(name: string): number | undefined {
    const text = this.last(name);
    if (text === undefined) return undefined;
    if (!/^((\d*\.?\d+(ms|s|m|h))+|\d*\.?\d+)$/.test(text))
      throw new CliError(`--${name} needs a duration such as 30s, not "${text}"`);
    return [...text.matchAll(/([\d.]+)(ms|s|m|h|)/g)].reduce(
      (sum, [, count, unit]) => sum + Number(count) * UNITS[unit || "s"],
      0,
    );
  }
}

const UNITS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export function parseNumber(text: string, what: string): number {
  if (text.trim() === "" || !(Number(text) >= 0)) throw new CliError(`${what} needs a number, not "${text}"`);
  return Number(text);
}

/** With `stopEarly`, all that follows the first operand is operands too. */
export function parseFlags(argv: string[], table: FlagTable, stopEarly: boolean): Flags {
  const names = Object.keys(table);
  const valued = names.filter((name) => table[name].value !== undefined);
  const switches = names.filter((name) => table[name].value === undefined);
  // minimist reads `--no-x` as x turned off, so a switch of that name goes by another for it.
  const disguised = argv.map((word) =>
    word.startsWith("--no-") && switches.includes(word.slice(2)) ? `--\0${word.slice(2)}` : word,
  );
  const parsed = minimist(disguised, {
    string: [...valued, "_"],
    boolean: switches,
    alias: Object.fromEntries(names.map((name) => [name, [`\0${name}`, ...(table[name].short ?? "")]])),
    stopEarly,
    "--": true,
    unknown(word) {
      if (/^-./.test(word)) throw new CliError(`unknown option ${word}; see --help`);
      return true;
    },
  });
  const empty = valued.find((name) => [parsed[name]].flat().includes("") && !argv.includes(""));
  if (empty !== undefined) throw new CliError(`--${empty} needs a value`);
  // minimist takes out the first `--` wherever it is, though after an operand it is the script's.
  const dashes = stopEarly && parsed._.length > 0 && argv.includes("--") ? ["--"] : [];
  return new Flags(
    parsed,
    [...parsed._, ...dashes, ...(parsed["--"] ?? [])].map((word) => word.replace("\0", "")),
  );
}

export function describeFlags(table: FlagTable): string {
  const labels = Object.entries(table).map(
    ([name, { short, value }]) => `  ${short ? `-${short},` : "   "} --${name}${value ? ` ${value}` : ""}`,
  );
  const width = Math.max(...labels.map((label) => label.length)) + 2;
  return Object.values(table)
    .map(({ help }, index) => `${labels[index].padEnd(width)}${help}\n`)
    .join("");
}
