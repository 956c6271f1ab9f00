// Ruby unwinds the whole stack to jump, to scan for garbage and to switch fibers, and its caller winds it up again.
// It has fixed room for each unwound stack, enough for some 60 nested blocks. Patched, it unwinds into one large room
// instead, and the stack is then moved to a place of its size.
import type { Heap } from "../wasm/heap.js";
import { type AddedFunction, ROOM_ADDRESS } from "./patch.js";

type Asyncify = `asyncify_${"get_state" | "stop_unwind" | "start_rewind"}`;

export type Api = Record<AddedFunction | Asyncify | "_initialize", (...args: number[]) => number> & {
  __indirect_function_table: WebAssembly.Table;
  /** Points to the top and the end of the stack being unwound, after which comes its own room. */
  asyncify_record: WebAssembly.Global;
};

const UNWINDING = 1;
const OWN_ROOM_BYTES = 24_576;
const ROOM_BYTES = 2 * 2 ** 20;

export class Unwinder {
  private readonly room: number;
  /** For the results that C gives through pointers. */
  private readonly cells: number;
  /** Places for stacks that outgrew their own room, by record. */
  private readonly annexes = new Map<number, { address: number; size: number }>();

  constructor(
    private readonly api: Api,
    private readonly heap: Heap,
  ) {
    this.cells = this.allocate(16);
    this.room = this.allocate(ROOM_BYTES);
    heap.setWord(ROOM_ADDRESS, this.room);
    heap.setWord(ROOM_ADDRESS + 4, this.room + ROOM_BYTES);
  }

  /** Calls a function of the module, as often as it takes for it to return. */
  call(main: () => number): number {
    const { api, cells, heap } = this;
    let entry = main;
    for (;;) {
      const result = entry();
      if (api.asyncify_get_state() !== UNWINDING) return result;
      this.stop(api.asyncify_record.value);
      let record = api.rb_wasm_handle_jmp_unwind() || api.rb_wasm_handle_scan_unwind();
      if (record === 0) {
        record = api.rb_wasm_handle_fiber_unwind(cells, cells + 4, cells + 8, cells + 12);
        const [pointer, first, second] = [0, 4, 8].map((at) => heap.word(cells + at));
        const fiber = api.__indirect_function_table.get(pointer) as (first: number, second: number) => number;
        entry = pointer === 0 ? main : () => fiber(first, second);
      }
      if (record !== 0) api.asyncify_start_rewind(record);
    }
  }

  private stop(record: number): void {
    const { heap, room } = this;
    const size = heap.word(record) - room;
    if (size > ROOM_BYTES) throw new RangeError("the call stack is too deep to unwind");
    this.api.asyncify_stop_unwind();
    const place = size <= OWN_ROOM_BYTES ? record + 8 : this.annex(record, size);
    heap.bytes.copyWithin(place, room, room + size);
    heap.setWord(record, place + size);
    heap.setWord(record + 4, place + size);
  }

  private annex(record: number, size: number): number {
    const present = this.annexes.get(record);
    if (present !== undefined && present.size >= size) return present.address;
    // Doubling keeps the outgrown ones, together, smaller than the last.
    const annex = { address: this.allocate(2 * size), size: 2 * size };
    this.annexes.set(record, annex);
    return annex.address;
  }

  private allocate(size: number): number {
    const address = this.api.malloc(size);
    if (address === 0) throw new WebAssembly.RuntimeError("out of memory");
    return address;
  }
}
