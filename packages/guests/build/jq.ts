// Changes to the code of jq.
import { FIRST_DEFINITION } from "../jq/definitions.js";
import { Reader } from "../wasm/sections.js";
import { CALL, CALL_INDIRECT, GLOBAL_GET, I32_CONST, type Instruction } from "./instructions.js";
import { Program } from "./program.js";

/**
 * The length of the source of jq's builtins is a constant in its code. This makes it the exported global `libraryLength`,
 * so that a shorter source need not be padded, which would take the lexer a quarter of a small call's time.
 */
export function exposeLibraryLength(program: Program, binary: Buffer): void {
  const start = binary.indexOf(FIRST_DEFINITION);
  const length = binary.indexOf(0, start) - start;
  const uses = program.routines.flatMap(({ code }) =>
    code.flatMap(({ opcode, rest = [] }, at) => {
      const isLastArgument = opcode === I32_CONST && code[at + 1].opcode === CALL;
      return isLastArgument && new Reader(Uint8Array.from(rest)).number() === length ? { code, at } : [];
    }),
  );
  if (start < 0 || uses.length !== 1)
    throw new Error("jq has changed: find where builtins_bind, in builtin.c, gives locfile_init the source's length");
  uses[0].code[uses[0].at] = { opcode: GLOBAL_GET, index: program.addGlobal("libraryLength") };
}

const FUNCTION_NAMES = 1;

function findFunction(binary: Buffer, name: string): number {
  const reader = new Reader(
    new Uint8Array(WebAssembly.Module.customSections(new WebAssembly.Module(binary), "name")[0]),
  );
  while (reader.byte() !== FUNCTION_NAMES) reader.take(reader.number());
  const names = new Reader(reader.take(reader.number()));
  for (let left = names.number(); left > 0; left--) {
    const index = names.number();
    if (Buffer.from(names.take(names.number())).toString() === name) return index;
  }
  throw new Error(`jq has changed: it has no function named ${name}`);
}

/** `patch` is merge-sort.wat, assembled. Its imports name functions of jq, and its last function becomes `qsort`. */
export function replaceSort(program: Program, binary: Buffer, patch: Uint8Array): void {
  const { routines, signatures } = new Program(patch);
  const firstType = program.signatures.push(...signatures) - signatures.length;
  const places = routines.map((routine) => {
    if (routine.imported !== undefined) return findFunction(binary, routine.imported.name);
    return routine === routines.at(-1) ? findFunction(binary, "qsort") : program.routines.push(routine) - 1;
  });
  const relink = (instruction: Instruction): Instruction => {
    const { opcode, index = 0 } = instruction;
    if (opcode === CALL) return { opcode, index: places[index] };
    return opcode === CALL_INDIRECT ? { ...instruction, index: firstType + index } : instruction;
  };
  for (const [at, { type, locals, code, imported }] of routines.entries()) {
    if (imported === undefined)
      program.routines[places[at]] = { type: firstType + type, locals, code: code.map(relink) };
  }
}
