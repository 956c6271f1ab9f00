const DEGREE = 63;
const SHUFFLE_SIZE = 512;
const RANGE = 2 ** 31;

/** gawk's generator, so that a seed gives the same numbers: BSD's additive feedback, drawn through a shuffle table. */
export class Random {
  private readonly state = new Uint32Array(DEGREE);
  private readonly shuffle = new Uint32Array(SHUFFLE_SIZE);
  private rear = 0;
  private last: number;

  constructor(readonly seed: number) {
    const { state, shuffle } = this;
    state[0] = seed;
    for (let at = 1; at < DEGREE; at++) {
      const previous = state[at - 1] | 0 || 123_459_876;
      const next = 16_807 * (previous % 127_773) - 2836 * Math.trunc(previous / 127_773);
      state[at] = next < 0 ? next + RANGE - 1 : next;
    }
    for (let at = 0; at < SHUFFLE_SIZE; at++) shuffle[at] = this.feedBack();
    this.last = this.feedBack();
    for (let round = 0; round < 10 * DEGREE; round++) this.draw();
  }

  private feedBack(): number {
    const front = (this.rear + 1) % DEGREE;
    this.state[front] += this.state[this.rear];
    this.rear = front;
    return this.state[front] >>> 1;
  }

  private draw(): number {
    const slot = this.last % SHUFFLE_SIZE;
    this.last = this.shuffle[slot];
    this.shuffle[slot] = this.feedBack();
    return this.last;
  }

  /** At least 0 and less than 1. */
  next(): number {
    const value = 0.5 + (this.draw() / RANGE + this.draw()) / RANGE - 0.5;
    return value < 1 ? value : this.next();
  }
}
