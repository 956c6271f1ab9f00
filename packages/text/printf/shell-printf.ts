// The printf command, as bash's builtin and as the program of coreutils.

import { byteLength } from "../bytes.js";
import { memoize } from "../cache.js";
import { TextError } from "../errors.js";
import { type EscapeDialect, expandEscapes, expandValueEscapes, type Unescaped } from "../escapes.js";
import { limitSyntax } from "../limits.js";
import { assemble, type Meter, normalize } from "../pieces.js";
import { backslashQuoted, quoteValue, shellEscape } from "../quote.js";
import { strftime } from "../time/strftime.js";
import { costOfMoving } from "../work.js";
import { PrintfArguments, type PrintfDialect } from "./arguments.js";
import { firstBytes, formatInteger, formatString } from "./fields.js";
import { formatFloat } from "./float.js";
import { type Conversion, parseFormat, requestedSize, resolveStars } from "./format.js";

export interface PrintfOptions {
  dialect: PrintfDialect;
  /** The value of TZ, for `%(FORMAT)T`. */
  timeZone: string;
  /** In milliseconds since 1970, the present or the shell's start: what -1 and -2 stand for there. */
  time(atStart: boolean): number;
  /** Charged for the work and for the size of the output. */
  meter: Meter;
  /** Stores the count of `%n`. */
  assign?(name: string, value: string): void;
}

export interface PrintfResult {
  text: string;
  /** Messages for stderr, without the command's name. Warnings are among them, and do not set `failed`. */
  errors: string[];
  failed: boolean;
}

/** Expanded text, a directive, or a message; the last may end the output. */
type Step = string | Conversion | { message?: string; stops: boolean };

const SMALL_OUTPUT = 16_384;
/** bash formats a time into a buffer of this size, and prints nothing if it does not fit. */
const TIME_BUFFER = 128;
const MISSING_DIGIT = /(?<!\\)(?:\\\\)*\\(x|u|U)(?![0-9a-fA-F])/;
const COREUTILS_DIRECTIVE =
  /^%(?:[bq]|[-+ ]*(?!0)[*\d]*(?:[hjlLtz]*c|(?:\.[*\d]*)?[hjlLtz]*s)|[^#]*[diu]|[^']*[oxXaAeE]|.*[fFgG])$/;

function literalSteps(literal: string, dialect: EscapeDialect): Step[] {
  try {
    const { text, stopped } = expandEscapes(literal, dialect);
    if (stopped) return [text, { stops: true }];
    const letter = /\\[xuU]/.test(literal) ? MISSING_DIGIT.exec(literal)?.[1] : undefined;
    if (!letter) return [text];
    return [text, { message: `missing ${letter === "x" ? "hex" : "unicode"} digit for \\${letter}`, stops: false }];
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    return [{ message: error.message, stops: true }];
  }
}

function bashSteps(conversion: Conversion): Step[] {
  const { letter, source } = conversion;
  if (letter === "") return [{ message: `\`${source}': missing format character`, stops: true }];
  if (letter === "(") return [{ message: "warning: invalid time format specification", stops: false }, source];
  if (conversion.timeFormat !== undefined || "diouxXeEfFgGaAcsbqQn".includes(letter)) return [conversion];
  return [{ message: `\`${letter}': invalid format character`, stops: true }];
}

function coreutilsSteps(conversion: Conversion): Step[] {
  if (COREUTILS_DIRECTIVE.test(conversion.source)) return [conversion];
  return [{ message: `${conversion.source}: invalid conversion specification`, stops: true }];
}

function compiler(escapes: EscapeDialect, directive: (conversion: Conversion) => Step[]): (format: string) => Step[] {
  return memoize((format) =>
    parseFormat(format).flatMap((part) => (typeof part === "string" ? literalSteps(part, escapes) : directive(part))),
  );
}

const compileBash = compiler("printf", bashSteps);
const compileCoreutils = compiler("gnu-printf", coreutilsSteps);

/** Applies `format` to `args`, again and again until they are used up. Only the meter makes it asynchronous. */
export function shellPrintf(
  format: string,
  args: readonly string[],
  options: PrintfOptions,
): PrintfResult | Promise<PrintfResult> {
  const steps = options.dialect === "bash" ? compileBash(format) : compileCoreutils(format);
  const input = new PrintfArguments(args, options.dialect);
  const printer = new Printer(steps, input, options);
  const finish = (text: string): PrintfResult => ({ text, errors: input.errors, failed: input.failed });
  const proceed = (): PrintfResult | Promise<PrintfResult> => {
    const pause = printer.proceed();
    if (pause !== undefined) return pause.then(proceed);
    if (options.dialect === "coreutils" && !printer.stopped && !input.exhausted) {
      input.errors.push(`warning: ignoring excess arguments, starting with ${quoteValue(args[0])}`);
    }
    const text = normalize(printer.text, options.meter);
    return typeof text === "string" ? finish(text) : text.then(finish);
  };
  return proceed();
}

function formatLater(conversion: Conversion, text: string | Promise<string>): string | Promise<string> {
  return typeof text === "string"
    ? formatString(conversion, text)
    : text.then((whole) => formatString(conversion, whole));
}

class Printer {
  text = "";
  stopped = false;
  private passStart = 0;
  private nextStep = 0;

  constructor(
    private readonly steps: readonly Step[],
    private readonly input: PrintfArguments,
    private readonly options: PrintfOptions,
  ) {}

  /** Prints until all is done, or until it must wait for the promise that it then gives. */
  proceed(): Promise<void> | undefined {
    const { steps, input } = this;
    while (!this.stopped) {
      if (this.nextStep === steps.length) {
        if (input.exhausted || input.used === 0) break;
        this.nextStep = 0;
        this.passStart = this.text.length;
      }
      const pause = this.take(steps[this.nextStep++]);
      if (pause !== undefined) return pause;
    }
    return undefined;
  }

  private take(step: Step): Promise<void> | undefined {
    if (typeof step === "string") return void this.append(step);
    if ("letter" in step) {
      const field = this.convert(resolveStars(step, this.input));
      if (typeof field !== "string") return field.then((text) => this.append(text));
      this.append(field);
      return this.options.meter.tick(1 + costOfMoving(field.length));
    }
    if (step.message && step.stops) this.input.fail(step.message);
    else if (step.message) this.input.errors.push(step.message);
    this.stopped = step.stops;
    return undefined;
  }

  private reserve(size: number): void {
    if (this.text.length + size > SMALL_OUTPUT) this.options.meter.admit(this.text.length + size);
  }

  private append(piece: string): void {
    this.reserve(piece.length);
    this.text += piece;
  }

  private convert(conversion: Conversion): string | Promise<string> {
    const { input } = this;
    this.reserve(requestedSize(conversion));
    switch (conversion.letter) {
      case "s":
        return formatString(conversion, input.string());
      case "d":
      case "i":
        return formatInteger(conversion, input.integer(true));
      case "u":
      case "o":
      case "x":
      case "X":
        return formatInteger(conversion, input.integer(false));
      case "c":
        return formatString({ ...conversion, precision: 1 }, input.string() || "\0");
      case "b":
        return formatLater(conversion, this.expanded());
      case "q":
        return formatLater(conversion, this.quoted());
      case "Q": {
        const word = conversion.precision < 0 ? input.string() : firstBytes(input.string(), conversion.precision);
        return formatLater({ ...conversion, precision: -1 }, assemble(backslashQuoted(word), this.options.meter));
      }
      case "T":
        return formatString(conversion, this.time(conversion.timeFormat || "%X"));
      case "n":
        this.storeCount(input.string());
        return "";
      default:
        return formatFloat(conversion, input.float());
    }
  }

  private expanded(): string | Promise<string> {
    const dialect = this.options.dialect === "bash" ? "printf-b" : "gnu-printf-b";
    const expanded = expandValueEscapes(this.input.string(), dialect, this.options.meter);
    const finish = ({ text, stopped }: Unescaped): string => {
      this.stopped = stopped;
      return text;
    };
    return expanded instanceof Promise ? expanded.then(finish) : finish(expanded);
  }

  private quoted(): string | Promise<string> {
    if (this.options.dialect === "bash") return assemble(backslashQuoted(this.input.string()), this.options.meter);
    if (this.input.exhausted) return "";
    const word = this.input.string();
    limitSyntax(word, /[^ -&(-~]/, "the argument of %q");
    return shellEscape(word);
  }

  private time(format: string): string {
    const seconds = this.input.exhausted ? -1 : Number(this.input.integer(true));
    const ms = seconds === -1 || seconds === -2 ? this.options.time(seconds === -2) : seconds * 1000;
    const text = strftime(format, ms, this.options.timeZone);
    return byteLength(text) < TIME_BUFFER ? text : "";
  }

  private storeCount(name: string): void {
    if (/^[A-Za-z_]\w*$/.test(name)) {
      this.options.assign?.(name, String(byteLength(this.text.slice(this.passStart))));
    } else if (name !== "") {
      this.input.fail(`\`${name}': not a valid identifier`);
      this.stopped = true;
    }
  }
}
