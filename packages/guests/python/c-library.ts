// The functions of the C library that WASI can only half support, done in full.

import { linuxErrno, strerror } from "../error-numbers.js";
import { writeStatus } from "../wasi/c-status.js";
import { type LocalTime, otherOffset } from "../wasi/local-time.js";
import type { Program } from "../wasi/program.js";
import { linuxCall } from "../wasm/errno.js";
import { CallError } from "../worker/kernel.js";
import { ADDRESSES, type HOOKS } from "./patch.js";

const NO_FOLLOW = 1;
const MAX_TEXT = 256;

/** A function in C's convention: if it fails, it sets `errno` and gives -1. */
export function cCall<Args extends unknown[]>(
  { heap }: Program,
  call: (...args: Args) => number | void,
): (...args: Args) => number {
  const guarded = linuxCall(call);
  return (...args) => {
    const result = guarded(...args);
    if (result < 0) heap.setWord(ADDRESSES.errno, -result);
    return Math.max(result, -1);
  };
}

export function cLibrary(
  program: Program,
  local: LocalTime,
): Record<keyof typeof HOOKS, (...args: never[]) => unknown> {
  const { heap, names, kernel } = program;
  const pathAt = (fd: number, path: number): string => program.path(fd, path, heap.bytes.indexOf(0, path) - path);
  /** Gives a C string, which the next call overwrites. */
  const newText = (text: string): number => {
    heap.setText(ADDRESSES.text, text.slice(0, MAX_TEXT));
    return ADDRESSES.text;
  };
  return {
    fstat: cCall(program, (fd: number, result: number) => writeStatus(heap, result, program.handle(fd).stat())),
    fstatat: cCall(program, (fd: number, path: number, result: number, flags: number) =>
      writeStatus(heap, result, names.stat(pathAt(fd, path), (flags & NO_FOLLOW) === 0)),
    ),
    faccessat: cCall(program, (fd: number, address: number, rights: number) => {
      const path = pathAt(fd, address);
      if (!names.exists(path, true)) return kernel.call("access", path, rights);
      if (rights & ~names.stat(path).mode) throw new CallError("EACCES");
    }),
    linuxErrno: () => linuxErrno(heap.word(ADDRESSES.errno)),
    strerror: (number: number) => newText(strerror(number)),
    zoneAt(seconds: bigint, isSummer: number, offset: number, _otherOffset: number, name: number) {
      const state = local.clock.stateAt(Number(seconds));
      heap.setWord(isSummer, Number(state.summerShift > 0));
      heap.setWord(offset, state.offset);
      heap.setWord(name, newText(state.abbreviation));
    },
    zoneOfWallTime(seconds: bigint, isSummer: number, offset: number, other: number) {
      const state = local.clock.stateOfWallTime(Number(seconds), false);
      heap.setWord(isSummer, Number(state.summerShift > 0));
      heap.setWord(offset, state.offset);
      heap.setWord(other, otherOffset(state));
    },
    setCreationMode(mode: number) {
      program.creationMode = mode < 0 ? undefined : mode & 0o7777;
    },
  };
}
