// Copying and pasting, and the row of keys that a phone lacks.
const SEQUENCES = { Escape: "\x1b", Tab: "\t", Up: "\x1b[A", Down: "\x1b[B", Right: "\x1b[C", Left: "\x1b[D" };

/** Passes what is typed to `send`. */
export function followKeys(terminal, send) {
  const [row, control] = ["keys", "control"].map((id) => document.getElementById(id));
  const isHeld = () => control.getAttribute("aria-pressed") === "true";
  terminal.onData((input) => {
    send(isHeld() && /^[@-_a-z]$/.test(input) ? String.fromCharCode(input.charCodeAt(0) & 0x1f) : input);
    control.setAttribute("aria-pressed", "false");
  });
  // False leaves the key to the browser.
  terminal.attachCustomKeyEventHandler(({ type, ctrlKey, altKey, shiftKey, key }) => {
    // Tab completes, so this is the keyboard's way out of the terminal.
    if (shiftKey && key === "Tab") return false;
    if (type !== "keydown" || !ctrlKey || altKey) return true;
    const letter = key.toLowerCase();
    return letter !== "v" && !(letter === "c" && terminal.hasSelection());
  });
  // So that the next Ctrl-C interrupts.
  terminal.element.addEventListener("copy", () => terminal.clearSelection());
  // A phone puts its keyboard away if the terminal loses the focus.
  row.addEventListener("mousedown", (event) => event.preventDefault());
  const press = ({ target }) => {
    if (target === control) control.setAttribute("aria-pressed", String(!isHeld()));
    else if (target.value) terminal.input(SEQUENCES[target.value]);
    terminal.focus();
  };
  // After a quick scroll, the first tap makes no click. A keyboard makes a click that has no pointer.
  row.addEventListener("pointerup", press);
  row.addEventListener("click", (event) => event.detail === 0 && press(event));
}
