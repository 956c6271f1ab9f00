// xterm.js, fitted to its element.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { displayWidth } from "../../text/width.js";

/** xterm.js has the widths of Unicode 6, in which an emoji takes one column. These are the line editor's. */
const WIDTHS = {
  version: "memsh",
  wcwidth: (point) => displayWidth(String.fromCodePoint(point)),
  /** Bit 0 joins the character to the cell before, and the next two are the cell's width. */
  charProperties(point, preceding) {
    const width = this.wcwidth(point);
    return width === 0 && (preceding & 6) !== 0 ? preceding | 1 : width << 1;
  },
};

/** A finger scrolls what has gone by. A program that has the whole screen gets arrow keys instead. */
function followTouches(terminal, element) {
  let last = 0;
  element.addEventListener("pointerdown", ({ clientY }) => {
    last = clientY;
  });
  element.addEventListener("pointermove", ({ pointerType, isPrimary, clientY }) => {
    if (pointerType !== "touch" || !isPrimary) return;
    const rowHeight = element.clientHeight / terminal.rows;
    const rows = Math.trunc((last - clientY) / rowHeight);
    last -= rows * rowHeight;
    if (terminal.buffer.active.type === "normal") terminal.scrollLines(rows);
    else terminal.input((rows < 0 ? "\x1b[A" : "\x1b[B").repeat(Math.abs(rows)));
  });
}

export function openScreen(element) {
  const terminal = new Terminal({
    allowProposedApi: true,
    cursorBlink: true,
    fontFamily: '"DejaVu Sans Mono", Menlo, Consolas, monospace',
    fontSize: matchMedia("(width < 600px)").matches ? 12 : 14,
    minimumContrastRatio: 4.5,
    scrollback: 10_000,
    theme: { background: "#14161b", foreground: "#d7dae0" },
  });
  const fit = new FitAddon();
  terminal.unicode.register(WIDTHS);
  terminal.unicode.activeVersion = WIDTHS.version;
  terminal.loadAddon(fit);
  terminal.open(element);
  fit.fit();
  new ResizeObserver(() => fit.fit()).observe(element);
  followTouches(terminal, element);
  return terminal;
}
