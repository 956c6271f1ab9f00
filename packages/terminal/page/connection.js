// The page's end of a link to a session. ../page-link.ts is the other.
/** How many characters may be on their way. The rest of a paste waits here until the session has taken them. */
const WINDOW = 2 ** 14;
/** A line that is redrawn for a size which has changed again leaves rows behind, so a size must last this long. */
const SETTLING_MS = 100;

export class Connection {
  #terminal;
  #post;
  #events;
  #isOpen = false;
  #unsent = "";
  #untaken = 0;
  #settling;
  hasEnded = false;

  /** `post` sends a text. `onOpen` is told the session's id, and `onEnd` why the terminal has ended. */
  constructor(terminal, post, events) {
    this.#terminal = terminal;
    this.#post = post;
    this.#events = events;
  }

  receive(data) {
    if (typeof data !== "string")
      return this.#terminal.write(new Uint8Array(data), () => this.#send({ drawn: data.byteLength }));
    const { session_id: id, taken = 0, ended } = JSON.parse(data);
    this.#untaken -= taken;
    if (id !== undefined) {
      this.#isOpen = true;
      this.#events.onOpen(id);
      this.#sendSize();
    }
    if (ended !== undefined) {
      this.hasEnded = true;
      this.#events.onEnd(ended);
    }
    this.#flush();
  }

  type(input) {
    if (this.#settling !== undefined) this.#sendSize();
    this.#unsent = input === "\x03" ? input : this.#unsent + input;
    this.#flush();
  }

  resize() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#sendSize(), SETTLING_MS);
  }

  #sendSize() {
    clearTimeout(this.#settling);
    this.#settling = undefined;
    this.#send({ columns: this.#terminal.cols, rows: this.#terminal.rows });
  }

  #flush() {
    if (this.#unsent === "" || this.#untaken >= WINDOW || !this.#isOpen) return;
    const splitsPair = this.#unsent.codePointAt(WINDOW - 1) > 0xffff;
    const input = this.#unsent.slice(0, WINDOW + Number(splitsPair));
    this.#unsent = this.#unsent.slice(input.length);
    this.#untaken += input.length;
    this.#send({ input });
  }

  #send(message) {
    if (this.#isOpen) this.#post(JSON.stringify(message));
  }
}
