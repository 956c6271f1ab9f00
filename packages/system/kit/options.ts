// GNU's getopt_long, driven by a command's option table.

import { quoteValue } from "../../text/index.js";
import { UsageError } from "../errors.js";
import { limitWords } from "../limits.js";
import type { ValueType } from "./values.js";

export interface Option {
  /** Each character is a short name: "rR" gives -r and -R. */
  readonly short?: string;
  /** By default, the key in kebab-case. */
  readonly long?: string | readonly string[] | false;
  /** Without this the option is a switch. */
  readonly value?: ValueType<unknown>;
  /** Makes the value optional, as in `--color[=WHEN]`, and stands for it when it is left out. */
  readonly implied?: unknown;
  readonly default?: unknown;
  /** Collects every use: an array of values, or for a switch their number. */
  readonly many?: boolean;
  /** Takes two words, as in `--arg NAME VALUE`. The flag holds `[first word, value]`. */
  readonly pair?: boolean;
  readonly help: string;
}

export type OptionTable = Readonly<Record<string, Option>>;

type Implied<O> = O extends { implied: infer I } ? I : never;
type Value<O, T> = O extends { pair: true } ? [string, T] : T | Implied<O>;
type Flag<O> = O extends { value: ValueType<infer T> }
  ? O extends { many: true }
    ? readonly Value<O, T>[]
    : Value<O, T> | (O extends { default: infer D } ? D : undefined)
  : O extends { many: true }
    ? number
    : boolean;

export type Flags<Table extends OptionTable> = { readonly [Key in keyof Table]: Flag<Table[Key]> };

export interface Syntax<Table extends OptionTable = OptionTable> {
  readonly options?: Table;
  readonly operands?: {
    /** What help calls them: "FILE", or a whole synopsis such as "SOURCE... DEST". */
    readonly name: string;
    readonly min?: number;
    /** By default 1, or no limit with `many`. */
    readonly max?: number;
    readonly many?: boolean;
    readonly complete?: "path" | "command";
  };
  /** Groups of options in which each cancels those given before it. */
  readonly lastWins?: readonly (readonly (keyof Table & string)[])[];
  /** The option that `-5` sets. */
  readonly bareNumber?: keyof Table & string;
  /** Options end at the first operand, as for a command that runs another. */
  readonly stopAtOperand?: boolean;
  /** Long options may start with one dash. */
  readonly singleDash?: boolean;
  /** Picks out operands that look like options, such as negative numbers. */
  isOperand?(arg: string): boolean;
}

export interface Arguments<Table extends OptionTable = OptionTable> {
  readonly flags: Flags<Table>;
  readonly operands: string[];
  /** The options in the order given, each with the number of operands before it. */
  readonly given: { key: keyof Table & string; value: unknown; position: number }[];
}

interface Known {
  key: string;
  option: Option;
  cancels: string[];
}

const NONE: readonly never[] = Object.freeze([]);

export function longNames(key: string, { long }: Option): readonly string[] {
  if (long === undefined) return [key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)];
  return long === false ? NONE : typeof long === "string" ? [long] : long;
}

/** Thrown out of parsing by `--help` and `--version`, unless the table has options of those names. */
export class InformationRequest {
  constructor(readonly topic: "help" | "version") {}
}

export class OptionParser {
  private readonly shorts = new Map<string, Known>();
  private readonly longs = new Map<string, Known | InformationRequest>([
    ["help", new InformationRequest("help")],
    ["version", new InformationRequest("version")],
  ]);
  private readonly defaults: Record<string, unknown> = {};
  private readonly bareNumber: Known | undefined;

  constructor(private readonly syntax: Syntax) {
    for (const [key, option] of Object.entries(syntax.options ?? {})) {
      const cancels = (syntax.lastWins ?? []).filter((group) => group.includes(key)).flat();
      const known = { key, option, cancels: cancels.filter((other) => other !== key) };
      for (const letter of option.short ?? "") this.shorts.set(letter, known);
      for (const name of longNames(key, option)) this.longs.set(name, known);
      if (key === syntax.bareNumber) this.bareNumber = known;
      if (option.value === undefined) this.defaults[key] = option.many ? 0 : false;
      else this.defaults[key] = option.many ? NONE : option.default;
    }
  }

  parse(args: readonly string[]): Arguments {
    // Inheriting the defaults costs the same however many options there are.
    const parsed: Arguments = { flags: Object.create(this.defaults), operands: [], given: [] };
    const { syntax } = this;
    let at = 0;
    while (at < args.length) {
      const arg = args[at];
      if (arg.length < 2 || arg[0] !== "-" || syntax.isOperand?.(arg)) {
        if (syntax.stopAtOperand) break;
        parsed.operands.push(args[at++]);
      } else if (arg === "--") {
        at++;
        break;
      } else if (arg[1] === "-") at = this.parseLong(parsed, args, at, 2);
      else if (syntax.singleDash && this.longs.has(arg.slice(1).split("=")[0]))
        at = this.parseLong(parsed, args, at, 1);
      else at = this.parseShorts(parsed, args, at);
    }
    // A command that runs another passes on arguments of any length, but its own options are words.
    if (syntax.operands?.complete === "command") limitWords(args.slice(0, at));
    while (at < args.length) parsed.operands.push(args[at++]);
    this.checkOperands(parsed.operands);
    return parsed;
  }

  private checkOperands(operands: readonly string[]): void {
    const rules = this.syntax.operands;
    const max = rules === undefined ? 0 : (rules.max ?? (rules.many ? Infinity : 1));
    if (operands.length > max) throw new UsageError(`extra operand ${quoteValue(operands[max])}`);
    if (operands.length >= (rules?.min ?? 0)) return;
    const last = operands.at(-1);
    throw new UsageError(last === undefined ? "missing operand" : `missing operand after ${quoteValue(last)}`);
  }

  private findLong(name: string, arg: string): Known {
    let found = this.longs.get(name);
    if (found === undefined) {
      const names = [...this.longs.keys()].filter((long) => long.startsWith(name));
      if (new Set(names.map((long) => this.longs.get(long))).size > 1) {
        throw new UsageError(
          `option '${arg}' is ambiguous; possibilities:${names.map((long) => ` '--${long}'`).join("")}`,
        );
      }
      found = this.longs.get(names[0]);
    }
    if (found === undefined) throw new UsageError(`unrecognized option '${arg}'`);
    if (found instanceof InformationRequest) throw found;
    return found;
  }

  /** The methods that parse an option give the index of the next argument. */
  private parseLong(parsed: Arguments, args: readonly string[], at: number, dashes: number): number {
    const arg = args[at];
    const equals = arg.indexOf("=");
    const known = this.findLong(arg.slice(dashes, equals < 0 ? undefined : equals), arg);
    const name = equals < 0 ? arg : arg.slice(0, equals);
    if (known.option.value === undefined && equals >= 0)
      throw new UsageError(`option '${name}' doesn't allow an argument`);
    return this.take(parsed, known, name, equals < 0 ? undefined : arg.slice(equals + 1), args, at + 1);
  }

  private parseShorts(parsed: Arguments, args: readonly string[], at: number): number {
    const arg = args[at];
    for (let column = 1; column < arg.length; column++) {
      const letter = arg[column];
      const known = this.shorts.get(letter);
      if (known?.option.value !== undefined) {
        return this.take(parsed, known, `-${letter}`, arg.slice(column + 1) || undefined, args, at + 1);
      }
      if (known !== undefined) {
        if (column === 1) limitWords([arg]);
        this.set(parsed, known, true);
        continue;
      }
      const digits = /^\d+/.exec(arg.slice(column))?.[0];
      if (digits === undefined || this.bareNumber === undefined) throw new UsageError(`invalid option -- '${letter}'`);
      this.take(parsed, this.bareNumber, `-${digits}`, digits, args, at);
      column += digits.length - 1;
    }
    return at + 1;
  }

  private take(
    parsed: Arguments,
    known: Known,
    name: string,
    attached: string | undefined,
    args: readonly string[],
    from: number,
  ): number {
    const { option } = known;
    if (option.value === undefined || (attached === undefined && "implied" in option)) {
      this.set(parsed, known, option.value === undefined ? true : option.implied);
      return from;
    }
    let next = from;
    const first = attached ?? args[next++];
    const last = option.pair ? args[next++] : first;
    if (last === undefined) {
      throw new UsageError(
        name.length > 2 ? `option '${name}' requires an argument` : `option requires an argument -- '${name[1]}'`,
      );
    }
    const value = option.value.parse(last, name);
    this.set(parsed, known, option.pair ? [first, value] : value);
    return next;
  }

  private set({ flags, given, operands }: Arguments, { key, option, cancels }: Known, value: unknown): void {
    const values = flags as Record<string, unknown>;
    for (const other of cancels) if (values[other] !== this.defaults[other]) values[other] = this.defaults[other];
    given.push({ key, value, position: operands.length });
    if (!option.many) values[key] = value;
    else if (option.value === undefined) values[key] = (values[key] as number) + 1;
    else if (values[key] === NONE) values[key] = [value];
    else (values[key] as unknown[]).push(value);
  }
}
