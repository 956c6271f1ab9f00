// Small changes to the functions of a pinned build.
import { editSection, encodeNumber } from "../wasm/sections.js";
import { ModuleError } from "./modules.js";

const CODE_SECTION = 10;

export type Code = number[];

function signed(value: number): Code {
  const isLast = value >= -64 && value < 64;
  return isLast ? [value & 127] : [(value & 127) | 128, ...signed(value >> 7)];
}

export const constant = (value: number): Code => [0x41, ...signed(value)];
export const local = (index: number): Code => [0x20, index];
export const tee = (index: number): Code => [0x22, index];
export const load = (offset = 0): Code => [0x28, 2, ...encodeNumber(offset)];
export const store = (offset = 0): Code => [0x36, 2, ...encodeNumber(offset)];
export const call = (index: number): Code => [0x10, ...encodeNumber(index)];
/** Calls the function at `slot` of the table, which has the type of that index. */
export const callTable = (slot: number, type: number): Code => [...constant(slot), 0x11, ...encodeNumber(type), 0];
export const [DROP, END, EQUAL, BELOW, AT_MOST, OR] = [0x1a, 0x0b, 0x46, 0x49, 0x4c, 0x72];
/** Runs `code` if the value on the stack is 0. */
export const ifZero = (code: Code): Code => [0x45, 0x04, 0x40, ...code, END];
export const STACK_POINTER = [0x23, 0];
export const SET_STACK_POINTER = [0x24, 0];
export const LOAD_BYTE = [0x2d, 0, 0];
export const RETURN = 0x0f;

export type Edit = (body: Buffer) => Buffer;

export const replaceBody = (code: Code): Edit => {
  return () => Buffer.from([0, ...code, END]);
};

/** Replaces the first occurrence. */
export function swap(before: Code, after: Code): Edit {
  return (body) => {
    const at = body.indexOf(Buffer.from(before));
    if (at < 0) throw new ModuleError("a patch found nothing to change");
    return Buffer.concat([body.subarray(0, at), Buffer.from(after), body.subarray(at + before.length)]);
  };
}

export const insertBefore = (place: Code, code: Code): Edit => swap(place, [...code, ...place]);
export const insertAfter = (place: Code, code: Code): Edit => swap(place, [...place, ...code]);

/**
 * For the C library's __wasilibc_find_relpath, which takes an empty path for the working directory. A program that
 * removes the tree at such a path would empty that.
 */
export const REFUSE_EMPTY_PATH = insertBefore(STACK_POINTER, [
  ...local(0),
  ...LOAD_BYTE,
  ...ifZero([...constant(-1), RETURN]),
]);

export function damaged(runtime: string): ModuleError {
  return new ModuleError(`its module is damaged; on the host, run: memsh plugin install --force ${runtime}`);
}

/** Indexes and addresses hold for the pinned build alone. */
export function requireSize(module: Uint8Array, bytes: number, runtime: string): void {
  if (module.length !== bytes) throw damaged(runtime);
}

/** A copy of a module with these edits, by the index of their function. Its `imported` functions come first. */
export function editFunctions(module: Uint8Array, imported: number, edits: ReadonlyMap<number, Edit[]>): Uint8Array {
  return editSection(module, CODE_SECTION, (section) => {
    const whole = section.rest();
    const pieces: Uint8Array[] = [];
    let copied = 0;
    const count = section.number();
    for (let index = imported; index < imported + count; index++) {
      const start = section.at;
      const body = section.take(section.number());
      const edited = edits.get(index)?.reduce<Buffer>((bytes, edit) => edit(bytes), Buffer.from(body));
      if (edited === undefined) continue;
      pieces.push(whole.subarray(copied, start), Buffer.from(encodeNumber(edited.length)), edited);
      copied = section.at;
    }
    return Buffer.concat([...pieces, whole.subarray(copied)]);
  });
}
