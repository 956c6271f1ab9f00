// WebAssembly's instructions, as far as C compilers use them. One that is not known here is refused, since it might
// hide a loop or a call.
import { encodeNumber, type Reader } from "../wasm/sections.js";

export const [I32, I64, F32, F64, VOID] = [0x7f, 0x7e, 0x7d, 0x7c, 0x40];
export const [UNREACHABLE, NOP, BLOCK, LOOP, IF, ELSE, END] = [0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x0b];
export const [BR, BR_IF, BR_TABLE, RETURN, CALL, CALL_INDIRECT] = [0x0c, 0x0d, 0x0e, 0x0f, 0x10, 0x11];
export const [DROP, SELECT, LOCAL_GET, LOCAL_SET, LOCAL_TEE] = [0x1a, 0x1b, 0x20, 0x21, 0x22];
export const [GLOBAL_GET, GLOBAL_SET, I32_CONST, I64_CONST, F32_CONST, F64_CONST] = [
  0x23, 0x24, 0x41, 0x42, 0x43, 0x44,
];
export const [I32_EQZ, I32_LT_S, I32_ADD, I32_SUB, I32_OR, I32_SHR_U] = [0x45, 0x48, 0x6a, 0x6b, 0x72, 0x76];
/** An instruction that starts with the prefix has it in the upper byte of its opcode here. */
const PREFIX = 0xfc;
export const [MEMORY_COPY, MEMORY_FILL] = [0xfc0a, 0xfc0b];

/** Stands for a block, a loop or an `if`. Branches name it, so code can move without their being counted again. */
export interface Label {
  /** The type of its result, or VOID. */
  readonly type: number;
}

export interface Instruction {
  readonly opcode: number;
  /** Of a local, a global, a function or a function's type. */
  readonly index?: number;
  /** What it opens, continues or ends. */
  readonly label?: Label;
  readonly targets?: readonly Label[];
  /** The rest of its operands, as they are encoded. */
  readonly rest?: ArrayLike<number>;
}

/** How many values an instruction takes from the stack, and the type of what it leaves there, or VOID. */
export type Effect = readonly [taken: number, type: number];

type Row = [first: number, last: number, taken: number, type: number, operands?: number];

// biome-ignore format: a table
const ROWS: Row[] = [
  [NOP, NOP, 0, VOID], [DROP, DROP, 1, VOID],
  // Loads, stores, the size of memory, and constants.
  [0x28, 0x28, 1, I32, 2], [0x29, 0x29, 1, I64, 2], [0x2a, 0x2a, 1, F32, 2], [0x2b, 0x2b, 1, F64, 2],
  [0x2c, 0x2f, 1, I32, 2], [0x30, 0x35, 1, I64, 2], [0x36, 0x3e, 2, VOID, 2], [0x3f, 0x3f, 0, I32, 1],
  [0x41, 0x41, 0, I32, 1], [0x42, 0x42, 0, I64, 1], [0x43, 0x43, 0, F32], [0x44, 0x44, 0, F64],
  // Comparisons and arithmetic.
  [0x45, 0x45, 1, I32], [0x46, 0x4f, 2, I32], [0x50, 0x50, 1, I32], [0x51, 0x66, 2, I32],
  [0x67, 0x69, 1, I32], [0x6a, 0x78, 2, I32], [0x79, 0x7b, 1, I64], [0x7c, 0x8a, 2, I64],
  [0x8b, 0x91, 1, F32], [0x92, 0x98, 2, F32], [0x99, 0x9f, 1, F64], [0xa0, 0xa6, 2, F64],
  // Conversions.
  [0xa7, 0xab, 1, I32], [0xac, 0xb1, 1, I64], [0xb2, 0xb6, 1, F32], [0xb7, 0xbb, 1, F64],
  [0xbc, 0xbc, 1, I32], [0xbd, 0xbd, 1, I64], [0xbe, 0xbe, 1, F32], [0xbf, 0xbf, 1, F64],
  [0xc0, 0xc1, 1, I32], [0xc2, 0xc4, 1, I64], [0xfc00, 0xfc03, 1, I32], [0xfc04, 0xfc07, 1, I64],
  [MEMORY_COPY, MEMORY_COPY, 3, VOID, 2], [MEMORY_FILL, MEMORY_FILL, 3, VOID, 1],
];

/** The instructions whose effect depends on nothing but their opcode. `operands` counts the numbers that follow. */
export const PLAIN = new Map<number, { effect: Effect; operands: number }>();
for (const [first, last, taken, type, operands = 0] of ROWS)
  for (let opcode = first; opcode <= last; opcode++) PLAIN.set(opcode, { effect: [taken, type], operands });

export const opens = ({ opcode }: Instruction): boolean => opcode === BLOCK || opcode === LOOP || opcode === IF;

/** Whether the next instruction is never reached from it. */
export const leaves = ({ opcode }: Instruction): boolean =>
  opcode === UNREACHABLE || opcode === BR || opcode === BR_TABLE || opcode === RETURN;

/** An `i32` that is not negative. */
export function constant(value: number): Instruction {
  const bytes = encodeNumber(value);
  const last = bytes.length - 1;
  // The encoding is signed.
  return { opcode: I32_CONST, rest: bytes[last] < 64 ? bytes : [...bytes.with(last, bytes[last] | 128), 0] };
}

function readInstruction(reader: Reader, open: readonly Label[]): Instruction {
  const first = reader.byte();
  const opcode = first === PREFIX ? (PREFIX << 8) | reader.number() : first;
  const target = (): Label => open[open.length - 1 - reader.number()];
  if (opens({ opcode })) {
    const type = reader.byte();
    if (![VOID, I32, I64, F32, F64].includes(type)) throw new Error("cannot rewrite a block of several values");
    return { opcode, label: { type } };
  }
  if (opcode === ELSE || opcode === END) return { opcode, label: open.at(-1) };
  if (opcode === BR || opcode === BR_IF) return { opcode, targets: [target()] };
  if (opcode === BR_TABLE) return { opcode, targets: Array.from({ length: reader.number() + 1 }, target) };
  if (opcode === CALL || (opcode >= LOCAL_GET && opcode <= GLOBAL_SET)) return { opcode, index: reader.number() };
  if (opcode === CALL_INDIRECT) return { opcode, index: reader.number(), rest: reader.takeNumbers(1) };
  if (opcode === UNREACHABLE || opcode === RETURN || opcode === SELECT) return { opcode };
  if (opcode === F32_CONST || opcode === F64_CONST) return { opcode, rest: reader.take(opcode === F32_CONST ? 4 : 8) };
  const plain = PLAIN.get(opcode);
  if (plain === undefined) throw new Error(`cannot rewrite instruction 0x${opcode.toString(16)}`);
  return plain.operands === 0 ? { opcode } : { opcode, rest: reader.takeNumbers(plain.operands) };
}

/** Reads a function's code as one block, and leaves out what follows a jump and so can never run. */
export function readCode(reader: Reader, result: number): Instruction[] {
  const open: Label[] = [{ type: result }];
  const code: Instruction[] = [{ opcode: BLOCK, label: open[0] }];
  let deadIn: Label | undefined;
  while (open.length > 0) {
    const instruction = readInstruction(reader, open);
    if (instruction.label === deadIn) deadIn = undefined;
    if (deadIn === undefined) code.push(instruction);
    if (opens(instruction)) open.push(instruction.label as Label);
    else if (instruction.opcode === END) open.pop();
    else if (leaves(instruction)) deadIn ??= open.at(-1);
  }
  return code;
}

export function writeCode(code: readonly Instruction[]): number[] {
  const bytes: number[] = [];
  const depths = new Map<Label | undefined, number>();
  for (const instruction of code) {
    const { opcode, index, label, targets = [], rest = [] } = instruction;
    if (opcode > 0xff) bytes.push(PREFIX);
    bytes.push(opcode & 0xff);
    if (opens(instruction)) {
      bytes.push((label as Label).type);
      depths.set(label, depths.size + 1);
    } else if (opcode === END) depths.delete(label);
    if (index !== undefined) bytes.push(...encodeNumber(index));
    if (opcode === BR_TABLE) bytes.push(...encodeNumber(targets.length - 1));
    for (const target of targets) bytes.push(...encodeNumber(depths.size - (depths.get(target) as number)));
    for (let at = 0; at < rest.length; at++) bytes.push(rest[at]);
  }
  bytes.push(END);
  return bytes;
}

/** Code that runs `body` if the value on the stack is not zero. */
export function when(body: readonly Instruction[]): Instruction[] {
  const label = { type: VOID };
  return [{ opcode: IF, label }, ...body, { opcode: END, label }];
}
