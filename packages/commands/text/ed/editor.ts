// ed's commands.

import { escapeUnprintable } from "../../../kit/formats.js";
import {
  byteLength,
  type Context,
  costOfMoving,
  costOfVisiting,
  LONGEST_PARSED_LINE,
  SystemError,
  TextError,
} from "../../../kit/index.js";
import { splitIntoBytes } from "../../../kit/low-level.js";
import { Cursor, EdError, type Line, type LineBuffer, limitLine } from "./buffer.js";
import { type Substitution, substitute, takeSubstitution } from "./substitute.js";

export const MODIFIED = "Warning: buffer modified";
const CONTINUED = /(?<!\\)(\\\\)*\\$/;
const LIST_WIDTH = 72;

function listed(text: string): string {
  let column = 0;
  const fold = (token: string): string => {
    column += token.length;
    if (column <= LIST_WIDTH) return token;
    column = token.length;
    return `\\\n${token}`;
  };
  return `${escapeUnprintable(splitIntoBytes(text))
    .replaceAll("$", "\\$")
    .replace(/\\\d{3}|\\?./gsu, fold)}$`;
}

export class Editor {
  file = "";
  lastError = "";
  explains = false;
  isPrompting = false;
  /** Set by the warning that the buffer is modified, so that the next command may discard it. */
  isWarned = false;
  private cut: Line[] = [];
  private substitution: Substitution | undefined = undefined;
  /** The rest of a global command's list, from which text is then read. */
  private script: string[] | undefined = undefined;

  constructor(
    private readonly ctx: Context,
    private readonly buffer: LineBuffer,
    private readonly isSilent: boolean,
  ) {}

  private async nextLine(): Promise<string | null> {
    return this.script === undefined ? this.ctx.stdin.readLine() : (this.script.shift() ?? null);
  }

  private async say(text: string | number): Promise<void> {
    await this.ctx.stdout.write(`${text}\n`);
  }

  private async print(first: number, last: number, style: string): Promise<void> {
    const { buffer, ctx } = this;
    if (first < 1) throw new EdError("Invalid address");
    for (buffer.current = first; ; buffer.current++) {
      const { text } = buffer.lines[buffer.current - 1];
      await ctx.stdout.write(
        `${style.includes("n") ? `${buffer.current}\t` : ""}${style.includes("l") ? listed(text) : text}\n`,
      );
      if (buffer.current >= last) return;
    }
  }

  /** Replaces lines by those that follow the command, up to a lone dot. */
  private async insert(after: number, count: number): Promise<void> {
    const { buffer } = this;
    buffer.begin();
    const added: Line[] = [];
    let bytes = 0;
    for (let text = await this.nextLine(); text !== null && text !== "."; text = await this.nextLine()) {
      bytes += text.length + 64;
      this.ctx.admit(bytes);
      added.push({ text });
    }
    buffer.splice(after, count, added);
  }

  private takeFile(cursor: Cursor, remembers: boolean): string {
    if (/^\S/.test(cursor.rest)) throw new EdError("Unexpected command suffix");
    const name = cursor.take(/^.*/s).trimStart() || this.file;
    if (name === "") throw new EdError("No current filename");
    if (name[0] !== "!" && (remembers || this.file === "")) this.file = name;
    return name;
  }

  private shell(command: string): string[] {
    return ["/bin/sh", "-c", command.replace(/\\?%/g, (mark) => (mark === "%" ? this.file : "%"))];
  }

  /** Reads a file, or the output of `!command`. */
  async read(name: string, after: number): Promise<void> {
    const { ctx, buffer } = this;
    const added: Line[] = [];
    let size = 0;
    const pipe = name[0] === "!" ? ctx.pipe() : undefined;
    const child = pipe && ctx.spawn(this.shell(name.slice(1)), { stdout: pipe.output });
    pipe?.output.close();
    const input = pipe?.input ?? ctx.fs.openInput(name);
    input.longestLine = LONGEST_PARSED_LINE;
    for await (const batch of input.batches()) {
      for (const text of batch) {
        added.push({ text });
        size += byteLength(text) + 1;
      }
      ctx.admit(size + 64 * added.length);
    }
    const isUnended = input.file !== undefined && input.file.size < size;
    input.close();
    await child?.status;
    buffer.splice(after, 0, added);
    if (isUnended) await this.say("Newline appended");
    if (!this.isSilent) await this.say(size);
  }

  private async write(name: string, first: number, last: number, appends: boolean): Promise<void> {
    const { ctx, buffer } = this;
    const lines = buffer.lines.slice(first - 1, last);
    ctx.admit(lines.reduce((sum, { text }) => sum + 2 * text.length, 0));
    const text = lines.map((line) => `${line.text}\n`).join("");
    if (name[0] === "!") await ctx.exec(this.shell(name.slice(1)), { stdin: text });
    else await (appends ? ctx.fs.appendFile(name, text) : ctx.fs.writeFile(name, text));
    if (name[0] !== "!" && lines.length === buffer.lines.length) buffer.isModified = false;
    if (!this.isSilent) await this.say(byteLength(text));
  }

  private async global(first: number, last: number, cursor: Cursor, wantsMatch: boolean): Promise<boolean> {
    const { buffer, ctx } = this;
    if (this.script !== undefined) throw new EdError("Cannot nest global commands");
    const regex = buffer.takeRegex(cursor);
    const list = [cursor.take(/^.*/s)];
    for (let size = 0; CONTINUED.test(list[list.length - 1]); size += list[list.length - 1].length + 1) {
      limitLine(size);
      list.push((list.pop() as string).slice(0, -1), (await this.nextLine()) ?? "");
    }
    const pending = new Set<Line>();
    for (const line of buffer.lines.slice(first - 1, last)) {
      if (regex.test(line.text) === wantsMatch) pending.add(line);
      await ctx.tick(1 + costOfMoving(line.text.length));
    }
    buffer.begin();
    buffer.pending = pending;
    try {
      let index = 0;
      for (const line of pending) {
        index = buffer.lines.indexOf(line, index);
        if (index < 0) index = buffer.lines.indexOf(line);
        buffer.current = index + 1;
        this.script = list.length === 1 && list[0] === "" ? ["p"] : [...list];
        while (this.script.length > 0) if (await this.execute(this.script.shift() as string)) return true;
      }
      return false;
    } finally {
      this.script = buffer.pending = undefined;
    }
  }

  requireSaved(): void {
    if (this.buffer.isModified && !this.isWarned) throw new EdError(MODIFIED);
  }

  /** Runs one command. Tells whether ed is to quit. */
  async execute(line: string): Promise<boolean> {
    try {
      await this.ctx.tick(1 + costOfVisiting(line.length) + costOfMoving(this.buffer.lines.length));
      return await this.dispatch(new Cursor(line));
    } catch (error) {
      if (error instanceof TextError) throw new EdError(error.message);
      if (!(error instanceof SystemError) || typeof error.subject === "string") throw error;
      await this.ctx.stderr.write(`${error.message}\n`);
      throw new EdError(/^[^a-z]*w/i.test(line) ? "Cannot open output file" : "Cannot open input file");
    }
  }

  private async dispatch(cursor: Cursor): Promise<boolean> {
    const { buffer } = this;
    const addresses = await buffer.takeAddresses(cursor);
    const { current, lines } = buffer;
    const command = cursor.take(/^(wq|.)/s);
    const address = addresses.at(-1);
    const range = (from = current, to = from): [number, number] => {
      const [first, last] = address === undefined ? [from, to] : [addresses[0], address];
      if (first < 1 || first > last || last > lines.length) throw new EdError("Invalid address");
      return [first, last];
    };
    let suffix = "";
    const end = (): void => {
      suffix += cursor.take(/^[pnl]*/);
      if (cursor.rest !== "") throw new EdError("Invalid command suffix");
    };
    if (address !== undefined && /^[eEfhHPqQu]$/.test(command)) throw new EdError("Unexpected address");
    if (/^[acdhHijlnpPqQuxy=]$/.test(command)) end();
    switch (command) {
      case "a":
        await this.insert(address ?? current, 0);
        break;
      case "i":
        await this.insert(Math.max((address ?? current) - 1, 0), 0);
        buffer.current = Math.max(buffer.current, address ?? current);
        break;
      case "c":
      case "d":
      case "y": {
        const [first, last] = range();
        this.cut = lines.slice(first - 1, last);
        if (command === "c") await this.insert(first - 1, this.cut.length);
        if (command !== "d") break;
        buffer.begin();
        buffer.splice(first - 1, this.cut.length, []);
        break;
      }
      case "x":
        if (this.cut.length === 0) throw new EdError("Nothing to put");
        buffer.begin();
        buffer.splice(
          address ?? current,
          0,
          this.cut.map(({ text }) => ({ text })),
        );
        break;
      case "j": {
        const [first, last] = range(current, current + 1);
        const texts = lines.slice(first - 1, last).map(({ text }) => text);
        limitLine(texts.reduce((sum, { length }) => sum + length, 0));
        buffer.begin();
        if (first < last) buffer.splice(first - 1, texts.length, [{ text: texts.join("") }]);
        break;
      }
      case "m":
      case "t": {
        const [first, last] = range();
        const to = (await buffer.takeAddresses(cursor)).at(-1) ?? current;
        const taken = lines.slice(first - 1, last);
        end();
        if (command === "m" && to >= first && to < last) throw new EdError("Invalid destination");
        buffer.begin();
        if (command === "t")
          buffer.splice(
            to,
            0,
            taken.map(({ text }) => ({ text })),
          );
        else {
          buffer.splice(first - 1, taken.length, []);
          buffer.splice(to < first ? to : to - taken.length, 0, taken);
        }
        break;
      }
      case "k": {
        const name = cursor.take(/^[a-z]/);
        if (name === "") throw new EdError("Invalid mark character");
        end();
        buffer.marks.set(name, lines[range()[1] - 1]);
        break;
      }
      case "s": {
        const [first, last] = range();
        this.substitution = await takeSubstitution(this.ctx, buffer, cursor, this.substitution, () => this.nextLine());
        end();
        if (await substitute(this.ctx, buffer, first, last, this.substitution)) suffix += this.substitution.suffix;
        else if (this.script === undefined) throw new EdError("No match");
        break;
      }
      case "g":
      case "v":
        return this.global(...range(1, lines.length), cursor, command === "g");
      case "u":
        buffer.undo();
        await this.ctx.tick(costOfVisiting(lines.length));
        break;
      case "l":
      case "n":
      case "p":
        await this.print(...range(), command + suffix);
        return false;
      case "":
      case "z": {
        const first = address ?? current + 1;
        const count = command === "" ? 1 : Number(cursor.take(/^\d*/) || 22);
        end();
        if (first > lines.length) throw new EdError("Invalid address");
        await this.print(first, Math.min(first + count - 1, lines.length), suffix);
        return false;
      }
      case "=":
        await this.say(address ?? lines.length);
        break;
      case "e":
      case "E": {
        if (command === "e") this.requireSaved();
        const name = this.takeFile(cursor, true);
        buffer.splice(0, lines.length, []);
        buffer.forget();
        await this.read(name, 0).finally(() => (buffer.isModified = false));
        break;
      }
      case "r": {
        const name = this.takeFile(cursor, false);
        buffer.begin();
        await this.read(name, address ?? lines.length);
        break;
      }
      case "f":
        await this.say(this.takeFile(cursor, true));
        break;
      case "w":
      case "W":
      case "wq": {
        const [first, last] = address === undefined ? [1, lines.length] : range();
        await this.write(this.takeFile(cursor, false), first, last, command === "W");
        if (command === "wq") this.requireSaved();
        return command === "wq";
      }
      case "q":
      case "Q":
        if (command === "q") this.requireSaved();
        return true;
      case "h":
      case "H":
        if (command === "H") this.explains = !this.explains;
        if (this.lastError !== "" && (command === "h" || this.explains)) await this.say(this.lastError);
        break;
      case "P":
        this.isPrompting = !this.isPrompting;
        break;
      case "!":
        if (address !== undefined) throw new EdError("Unexpected address");
        await this.ctx.exec(this.shell(cursor.rest));
        if (!this.isSilent) await this.say("!");
        break;
      case "#":
        break;
      default:
        throw new EdError("Unknown command");
    }
    if (suffix !== "") await this.print(buffer.current, buffer.current, suffix);
    return false;
  }
}
