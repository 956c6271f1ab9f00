// The commands that a click puts on the prompt.
import { tell } from "../../terminal/page/files.js";

/** Ctrl-E and Ctrl-U, after which Ctrl-Y brings back what was there. */
const CLEAR_LINE = "\x05\x15";

export function offerSuggestions(terminal) {
  let waiting;
  // Only the line editor asks for marked pastes. A running command would take the text for its input.
  const deliver = () => {
    if (waiting === undefined || !terminal.modes.bracketedPasteMode) return;
    terminal.input(CLEAR_LINE);
    terminal.paste(waiting);
    waiting = undefined;
    tell("");
  };
  terminal.onWriteParsed(deliver);
  for (const button of document.querySelectorAll("#suggestions button")) {
    button.addEventListener("click", () => {
      waiting = button.querySelector("code").textContent;
      tell("that goes on the next prompt; Ctrl-C stops a running command");
      deliver();
      terminal.focus();
    });
  }
}
