import type { Heap } from "./heap.js";

/**
 * The static data of an Emscripten module that has not yet run. Putting it back gives a call clean memory for far less
 * than a new instance costs.
 */
export class Image {
  readonly data: Buffer;
  private readonly initialSize: number;
  /** Where `sbrk` keeps the end of the C heap: the one word that starts out as the top of the stack. */
  private readonly breakAddress: number;

  /** Memory holds the data, then the stack, whose top is where the C heap starts. */
  constructor(
    private readonly heap: Heap,
    dataEnd: number,
    private readonly stackTop: number,
  ) {
    this.data = Buffer.from(heap.bytes.subarray(0, dataEnd));
    this.initialSize = heap.bytes.length;
    this.breakAddress = 4 * new Int32Array(heap.memory.buffer, 0, dataEnd / 4).lastIndexOf(stackTop);
    if (this.breakAddress < 0) throw new Error("the engine's memory is not laid out as expected");
  }

  /** Memory never shrinks, so an instance that has grown is not worth keeping. */
  get isOutgrown(): boolean {
    return this.heap.bytes.length > this.initialSize;
  }

  /** Also clears the C heap, which starts at `heapStart`. */
  restore(heapStart = this.stackTop): void {
    const { heap } = this;
    heap.bytes.fill(0, heapStart, Math.max(heapStart, heap.word(this.breakAddress)));
    heap.bytes.set(this.data);
  }

  /** Makes the C heap start at another address. */
  moveHeap(address: number): void {
    this.heap.setWord(this.breakAddress, (address + 15) & ~15);
  }
}
