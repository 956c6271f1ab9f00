// Seeded inputs for the workloads. `scale` multiplies their size.

const ASCII = [..."abcdefghijklmnopqrstuvwxyz"];
const OTHER_LETTERS = [..."aeéèßñøжщыλπ日本語🙂"];

export class Inputs {
  #state;

  constructor(seed, scale) {
    this.#state = Math.imul(seed, 0x9e3779b1) | 1;
    this.scale = scale;
    this.words = this.#vocabulary(ASCII);
    this.foreignWords = this.#vocabulary(OTHER_LETTERS);
  }

  #vocabulary(letters) {
    const word = () => Array.from({ length: 3 + this.below(6) }, () => this.pick(letters)).join("");
    return Array.from({ length: 500 }, word);
  }

  /** Xorshift. */
  below(limit) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) % limit;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  word() {
    return this.pick(this.words);
  }

  size(count) {
    return Math.ceil(count * this.scale);
  }

  times(count, make) {
    return Array.from({ length: this.size(count) }, (_, index) => make(index));
  }

  lines(count, make) {
    return this.times(count, (index) => `${make(index)}\n`).join("");
  }

  /** Address, method, path, status and size. A third of the paths are not ASCII. */
  log(count) {
    return this.lines(count, () =>
      [
        `10.${this.below(4)}.${this.below(16)}.${this.below(16)}`,
        this.pick(["GET", "GET", "POST", "PUT"]),
        `/${this.pick(["api", "assets", "menü"])}/${this.word()}/${this.below(10_000)}`,
        this.pick([200, 200, 200, 302, 404, 503]),
        this.below(100_000),
      ].join(" "),
    );
  }

  /** Number, name, region and amount. */
  csv(count) {
    const regions = ["north", "south", "east", "west"];
    return this.lines(count, (id) => [id, this.word(), this.pick(regions), this.below(1000)].join());
  }

  prose(count, words = this.words) {
    return this.lines(count, () => Array.from({ length: 4 + this.below(8) }, () => this.pick(words)).join(" "));
  }

  foreignProse(count) {
    return this.prose(count, this.foreignWords);
  }

  json(count) {
    return JSON.stringify(this.times(count, (id) => ({ id, name: this.word(), amount: this.below(1000) })));
  }

  yaml(count) {
    return this.lines(count, (id) => `- id: ${id}\n  name: x${this.word()}\n  ports: [80, ${this.below(9000)}]`);
  }

  /** One file of forty lines, whatever the scale. */
  source() {
    const line = () => `${this.below(60) ? "const" : "// TODO"} ${this.word()} = ${this.word()}(${this.below(99)});\n`;
    return Array.from({ length: 40 }, line).join("");
  }

  /** Exactly `count` source files, whatever the scale. */
  tree(count) {
    const name = (n) => `src/d${n % 20}/e${n % 7}/f${n}.${n % 3 ? "ts" : "md"}`;
    return Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), this.source()]));
  }
}
