import type { Environment } from "../../system/index.js";
import { encode } from "../../text/bytes.js";
import type { Heap } from "./heap.js";

/** What the guest of an installed language is asked to run. */
export interface InterpreterRequest {
  /** The module, as a file of the host. */
  hostPath: string;
  /** With the program's name first. */
  args: string[];
  env: Environment;
}

/** Copies strings to a module's C heap, and gives the address of each. */
export function newTexts(heap: Heap, malloc: (size: number) => number, words: readonly string[]): number[] {
  return words.map((word) => {
    const address = malloc(encode(word).length + 1);
    heap.setText(address, word);
    return address;
  });
}
