// A WebAssembly module, taken apart so that it can be rewritten.
import { encodeNumber, Reader, TABLE_EXPORT } from "../wasm/sections.js";
import { CALL, constant, END, I32, I32_CONST, type Instruction, readCode, VOID, writeCode } from "./instructions.js";

const HEADER_BYTES = 8;
const [CUSTOM, TYPES, IMPORTS, FUNCTIONS, TABLES, MEMORIES, GLOBALS] = [0, 1, 2, 3, 4, 5, 6];
const [EXPORTS, START, ELEMENTS, CODE, DATA, DATA_COUNT] = [7, 8, 9, 10, 11, 12];
export const FUNCTION_KIND = 0;
const [TABLE_KIND, MEMORY_KIND, GLOBAL_KIND] = [1, 2, 3];
const [FUNCTION_TYPE, FUNCTION_REFERENCE, MUTABLE, HAS_MAXIMUM] = [0x60, 0x70, 1, 1];

export interface Signature {
  parameters: number[];
  /** A type, or VOID. */
  result: number;
}

export interface Routine {
  type: number;
  /** The types of its parameters, and then of its other locals. */
  locals: number[];
  /** Empty for an import. */
  code: Instruction[];
  imported?: { group: string; name: string };
}

interface Limits {
  initial: number;
  maximum?: number;
}

type Bytes = ArrayLike<number> & Iterable<number>;

const list = <T>(reader: Reader | undefined, read: (reader: Reader) => T): T[] =>
  reader === undefined ? [] : Array.from({ length: reader.number() }, () => read(reader));
const readText = (reader: Reader): string => Buffer.from(reader.take(reader.number())).toString();
const join = (parts: readonly Bytes[]): Buffer => Buffer.concat(parts.map((part) => Uint8Array.from(part)));
const counted = (parts: readonly Bytes[]): Buffer => join([encodeNumber(parts.length), ...parts]);
const sized = (bytes: Bytes): Buffer => join([encodeNumber(bytes.length), bytes]);
const writeText = (text: string): Buffer => sized(Buffer.from(text));

function insist(condition: boolean, what: string): void {
  if (!condition) throw new Error(`cannot rewrite a module with ${what}`);
}

function readLimits(reader: Reader): Limits {
  const flags = reader.number();
  return { initial: reader.number(), maximum: flags === HAS_MAXIMUM ? reader.number() : undefined };
}

function writeLimits({ initial, maximum }: Limits): number[] {
  return (maximum === undefined ? [0, initial] : [HAS_MAXIMUM, initial, maximum]).flatMap(encodeNumber);
}

export class Program {
  readonly signatures: Signature[];
  /** Code and the table name a function by its place here. Imports are moved to the front only on writing. */
  readonly routines: Routine[] = [];
  private readonly globals: Bytes[];
  private readonly exports: { name: string; kind: number; index: number }[];
  /** The functions in the table, from its second entry on. The first is C's null pointer. */
  readonly table: number[];
  /** One that was imported becomes the module's own. */
  private memory: Limits | undefined;
  private readonly sections = new Map<number, Uint8Array>();

  /** Custom sections, which hold names and debugging data, are dropped. */
  constructor(private readonly binary: Uint8Array) {
    for (const reader = new Reader(binary, HEADER_BYTES); reader.at < binary.length; ) {
      const [id, content] = [reader.byte(), reader.take(reader.number())];
      insist(id <= DATA_COUNT, `section ${id}`);
      if (id !== CUSTOM) this.sections.set(id, content);
    }
    this.signatures = this.entries(TYPES, (reader) => {
      reader.byte();
      const [parameters, results] = [0, 1].map(() => [...reader.take(reader.number())]);
      insist(results.length <= 1, "a function of several results");
      return { parameters, result: results[0] ?? VOID };
    });
    this.entries(IMPORTS, (reader) => this.readImport(reader));
    this.memory ??= this.entries(MEMORIES, readLimits)[0];
    this.globals = this.entries(GLOBALS, (reader) => {
      const start = reader.take(3);
      insist(start[2] === I32_CONST, "a global that is not an i32");
      return join([start, reader.takeNumbers(1), reader.take(1)]);
    });
    this.exports = this.entries(EXPORTS, (reader) => ({
      name: readText(reader),
      kind: reader.byte(),
      index: reader.number(),
    }));
    this.table = this.entries(ELEMENTS, (reader) => {
      insist(reader.take(4).join() === [0, I32_CONST, 1, END].join(), "a table that does not start at 1");
      return list(reader, () => reader.number());
    }).flat();
    const types = this.entries(FUNCTIONS, (reader) => reader.number()).values();
    this.entries(CODE, (reader) => this.readRoutine(new Reader(reader.take(reader.number())), types.next().value ?? 0));
  }

  private entries<T>(id: number, read: (reader: Reader) => T): T[] {
    const section = this.sections.get(id);
    return list(section && new Reader(section), read);
  }

  private readImport(reader: Reader): void {
    const imported = { group: readText(reader), name: readText(reader) };
    const kind = reader.byte();
    insist(kind === FUNCTION_KIND || kind === MEMORY_KIND, "an imported table or global");
    if (kind === MEMORY_KIND) this.memory = readLimits(reader);
    else this.routines.push({ type: reader.number(), locals: [], code: [], imported });
  }

  private readRoutine(reader: Reader, type: number): void {
    const { parameters, result } = this.signatures[type];
    const locals = list(reader, () => Array<number>(reader.number()).fill(reader.byte()));
    this.routines.push({ type, locals: [...parameters, ...locals.flat()], code: readCode(reader, result) });
  }

  /** Each of these gives the index of what it added. */
  addImport(name: string, parameters: number[], result: number): number {
    const type = this.signatures.push({ parameters, result }) - 1;
    return this.routines.push({ type, locals: [], code: [], imported: { group: "env", name } }) - 1;
  }

  /** The global is a mutable `i32`, which starts at 0. */
  addGlobal(exportedAs?: string): number {
    const index = this.globals.push([I32, MUTABLE, I32_CONST, 0, END]) - 1;
    if (exportedAs !== undefined) this.addExport(exportedAs, GLOBAL_KIND, index);
    return index;
  }

  /** Growing it at run time would count twice towards V8's next full collection of garbage. */
  enlargeMemory(pages: number): void {
    (this.memory as Limits).initial += pages;
  }

  /** Replaces any other export of the same thing. */
  addExport(name: string, kind: number, index: number): void {
    const existing = this.exports.find((other) => other.kind === kind && other.index === index);
    if (existing === undefined) this.exports.push({ name, kind, index });
    else existing.name = name;
  }

  /** The memory and the table are exported. The table can grow, so that it can take callbacks. */
  write(): Uint8Array {
    this.addExport(TABLE_EXPORT, TABLE_KIND, 0);
    if (this.memory !== undefined) this.addExport("memory", MEMORY_KIND, 0);
    const imports = this.routines.filter((routine) => routine.imported !== undefined);
    const own = this.routines.filter((routine) => routine.imported === undefined);
    const places = new Map([...imports, ...own].map((routine, place) => [routine, place]));
    const place = (index: number): number => places.get(this.routines[index]) as number;
    const element = [0, ...writeCode([constant(1)]), ...counted(this.table.map(place).map(encodeNumber))];
    const start = this.sections.get(START);
    const sections: [number, Bytes | undefined][] = [
      [TYPES, counted(this.signatures.map(writeSignature))],
      [IMPORTS, counted(imports.map(writeImport))],
      [FUNCTIONS, counted(own.map(({ type }) => encodeNumber(type)))],
      [TABLES, [1, FUNCTION_REFERENCE, ...writeLimits({ initial: 1 + this.table.length })]],
      [MEMORIES, this.memory && counted([writeLimits(this.memory)])],
      [GLOBALS, counted(this.globals)],
      [
        EXPORTS,
        counted(
          this.exports.map(({ name, kind, index }) =>
            join([writeText(name), [kind], encodeNumber(kind === FUNCTION_KIND ? place(index) : index)]),
          ),
        ),
      ],
      [START, start && encodeNumber(place(new Reader(start).number()))],
      [ELEMENTS, counted([element])],
      [CODE, counted(own.map((routine) => sized(this.writeRoutine(routine, place))))],
      [DATA, this.sections.get(DATA)],
    ];
    const written = sections.flatMap(([id, content]) => (content === undefined ? [] : [[id], sized(content)]));
    return join([this.binary.subarray(0, HEADER_BYTES), ...written]);
  }

  private writeRoutine({ type, locals, code }: Routine, place: (index: number) => number): Bytes {
    const declared = locals.slice(this.signatures[type].parameters.length);
    const starts = [...declared.keys()].filter((at) => declared[at] !== declared[at - 1]);
    const runs = starts.map((at, run) => [...encodeNumber((starts[run + 1] ?? declared.length) - at), declared[at]]);
    const renumber = (instruction: Instruction): Instruction =>
      instruction.opcode === CALL ? { opcode: CALL, index: place(instruction.index as number) } : instruction;
    return join([counted(runs), writeCode(code.map(renumber))]);
  }
}

function writeSignature({ parameters, result }: Signature): Bytes {
  return join([[FUNCTION_TYPE], sized(parameters), sized(result === VOID ? [] : [result])]);
}

function writeImport({ imported, type }: Routine): Bytes {
  const { group, name } = imported as NonNullable<Routine["imported"]>;
  return join([writeText(group), writeText(name), [FUNCTION_KIND], encodeNumber(type)]);
}
