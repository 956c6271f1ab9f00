// Nothing can interrupt WebAssembly on the thread that runs it. So a module that is to run on the host's own thread is
// rewritten to count its work, and to trap when its fuel is gone.
import { addExports, addGlobal, editSection, encodeNumber, Reader } from "./sections.js";

const CODE_SECTION = 10;
const [UNREACHABLE, LOOP, IF, END, BR_TABLE, GLOBAL_GET, GLOBAL_SET] = [0x00, 0x03, 0x04, 0x0b, 0x0e, 0x23, 0x24];
const [I32_CONST, F32_CONST, F64_CONST, I32_LT_S, I32_SUB, I32_SHR_U] = [0x41, 0x43, 0x44, 0x48, 0x6b, 0x76];
const [PREFIX, LAST_CONVERSION, MEMORY_COPY, MEMORY_FILL] = [0xfc, 7, 10, 11];
const NO_RESULT = 0x40;

/** For each plain instruction, how many numbers follow it; -1 for the others. */
const OPERANDS = new Int8Array(256)
  .fill(-1)
  .fill(0, 0x00, 0x02) // unreachable, nop
  .fill(1, 0x02, 0x05) // block, loop, if
  .fill(0, 0x05, 0x06) // else
  .fill(0, 0x0b, 0x0c) // end
  .fill(1, 0x0c, 0x0e) // br, br_if
  .fill(0, 0x0f, 0x10) // return
  .fill(1, 0x10, 0x11) // call
  .fill(2, 0x11, 0x12) // call_indirect
  .fill(0, 0x1a, 0x1c) // drop, select
  .fill(1, 0x20, 0x25) // locals and globals
  .fill(2, 0x28, 0x3f) // loads and stores
  .fill(1, 0x3f, 0x43) // memory.size, memory.grow, integer constants
  .fill(0, 0x45, 0xc5); // arithmetic

/** What goes into the code: at the start of a function or a loop, and before an instruction on many bytes. */
interface Charges {
  readonly step: Uint8Array;
  readonly bulk: Uint8Array;
}

function chargesFor(fuelIndex: number, sizeIndex: number): Charges {
  const [fuel, size] = [encodeNumber(fuelIndex), encodeNumber(sizeIndex)];
  const spend = (amount: number[]): number[] => [
    ...[GLOBAL_GET, ...fuel, ...amount, I32_SUB, GLOBAL_SET, ...fuel],
    ...[GLOBAL_GET, ...fuel, I32_CONST, 0, I32_LT_S, IF, NO_RESULT, UNREACHABLE, END],
  ];
  const perSixteenBytes = spend([GLOBAL_GET, ...size, I32_CONST, 4, I32_SHR_U]);
  return {
    step: Uint8Array.from(spend([I32_CONST, 1])),
    bulk: Uint8Array.from([GLOBAL_SET, ...size, ...perSixteenBytes, GLOBAL_GET, ...size]),
  };
}

/** Gives whether the instruction works on many bytes. An unknown one might hide a loop, and is refused. */
function skipSpecial(opcode: number, reader: Reader): boolean {
  if (opcode === BR_TABLE) reader.skipNumbers(reader.number() + 1);
  else if (opcode === F32_CONST || opcode === F64_CONST) reader.at += opcode === F32_CONST ? 4 : 8;
  else {
    const kind = opcode === PREFIX ? reader.number() : Number.NaN;
    if (kind <= LAST_CONVERSION) return false;
    if (kind !== MEMORY_COPY && kind !== MEMORY_FILL) throw new Error(`cannot meter instruction ${opcode}`);
    reader.skipNumbers(kind === MEMORY_COPY ? 2 : 1);
    return true;
  }
  return false;
}

function meterFunction(body: Uint8Array, { step, bulk }: Charges): Uint8Array[] {
  const reader = new Reader(body);
  // Each group of locals is a count and a type.
  reader.skipNumbers(2 * reader.number());
  const parts = [body.subarray(0, reader.at), step];
  let copied = reader.at;
  while (reader.at < body.length) {
    const start = reader.at++;
    const opcode = body[start];
    const operands = OPERANDS[opcode];
    if (operands > 0) reader.skipNumbers(operands);
    if (opcode !== LOOP && (operands >= 0 || !skipSpecial(opcode, reader))) continue;
    const place = opcode === LOOP ? reader.at : start;
    parts.push(body.subarray(copied, place), opcode === LOOP ? step : bulk);
    copied = place;
  }
  parts.push(body.subarray(copied));
  return parts;
}

/**
 * A copy of a module that exports the global `fuel`. Each call, each turn of a loop and each 16 bytes copied or filled
 * take one from it, and the module traps when there is not enough.
 */
export function addFuel(module: Uint8Array): Uint8Array {
  const [withFuel, fuel] = addGlobal(module);
  const [withSize, size] = addGlobal(withFuel);
  const charges = chargesFor(fuel, size);
  return editSection(addExports(withSize, "global", { fuel }), CODE_SECTION, (code) => {
    const count = code.number();
    const pieces: Uint8Array[] = [Uint8Array.from(encodeNumber(count))];
    for (let index = 0; index < count; index++) {
      const parts = meterFunction(code.take(code.number()), charges);
      pieces.push(Uint8Array.from(encodeNumber(parts.reduce((sum, part) => sum + part.length, 0))), ...parts);
    }
    return Buffer.concat(pieces);
  });
}
