// Charges a job's memory to its run.
import { getHeapStatistics } from "node:v8";
import type { Kernel } from "../worker/kernel.js";

const STEP_BYTES = 2 ** 22;

class Meter {
  private kernel: Kernel | undefined = undefined;
  private allocated = 0;
  private charged = 0;
  private nextCheck = 0;

  /** A worker runs one job at a time. */
  start(kernel: Kernel): void {
    this.kernel = kernel;
    this.allocated = this.charged = 0;
    this.nextCheck = STEP_BYTES;
  }

  /** Notes an allocation. Most are soon garbage, so no more is charged than the worker's heap holds. */
  charge(bytes: number): void {
    this.allocated += bytes;
    if (this.allocated < this.nextCheck) return;
    this.nextCheck = this.allocated + STEP_BYTES;
    const used = Math.min(this.allocated, getHeapStatistics().used_heap_size + bytes);
    this.kernel?.charge(used - this.charged);
    this.charged = used;
  }

  /** Ends the run unless this much more would fit. Call it before a library builds something large. */
  admit(bytes: number): void {
    this.kernel?.charge(bytes);
    this.kernel?.charge(-bytes);
  }
}

export const meter = new Meter();
