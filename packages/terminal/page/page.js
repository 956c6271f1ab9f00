// A terminal in a browser. It draws what a session sends and passes on the keys; editing and history are the session's.
import "@xterm/xterm/css/xterm.css";
import "./page.css";
import { Connection } from "./connection.js";
import { offerFiles } from "./files.js";
import { followKeys } from "./keys.js";
import { openScreen } from "./screen.js";

/** Undoes the modes that a command or the editor was cut off in. */
const USUAL_MODES = "\x1b[m\x1b[?25h\x1b[?2004l";
const USUAL_SCREEN = "\x1b[?1049l";

const [status, reconnect, fresh, screen] = ["status", "reconnect", "fresh", "screen"].map((id) =>
  document.getElementById(id),
);

export class Page {
  terminal = openScreen(screen);
  #connection;
  /** The session whose output is on the screen. */
  #shown;

  /**
   * `home` is where the shell lives: on a server, or in this browser. It has
   * - `connect()`, which reaches the shell and calls `attach`;
   * - `renew()`, which starts again, and `labels` for the buttons of those two;
   * - `files()`, which gives `put(path, file, replaces)` and `get(path)`. Their errors have an HTTP `status`.
   */
  constructor(home) {
    followKeys(this.terminal, (input) => {
      if (input === "\r" && !reconnect.hidden) home.connect();
      else this.#connection?.type(input);
    });
    offerFiles(this.terminal, home.files);
    this.terminal.onResize(() => this.#connection?.resize());
    reconnect.textContent = home.labels.connect;
    reconnect.addEventListener("click", () => home.connect());
    fresh.textContent = home.labels.renew;
    fresh.addEventListener("click", () => home.renew());
  }

  show(text, canConnect = false) {
    status.textContent = text;
    reconnect.hidden = !canConnect;
  }

  /** Gives the keys to a session through `post`. What the session sends goes to `receive` of the result. */
  attach(post, onOpen) {
    this.#connection = new Connection(this.terminal, post, {
      onOpen: (id) => {
        this.#prepareFor(id);
        onOpen(id);
      },
      onEnd: (reason) => this.show(reason, true),
    });
    return this.#connection;
  }

  #prepareFor(id) {
    const { terminal } = this;
    const { type, cursorX } = terminal.buffer.active;
    if (id !== this.#shown) terminal.reset();
    else terminal.write(USUAL_MODES + (type === "alternate" ? USUAL_SCREEN : cursorX > 0 ? "\r\n" : ""));
    this.#shown = id;
    terminal.focus();
  }
}
