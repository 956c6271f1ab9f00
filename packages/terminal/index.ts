export { type SessionOptions, type SessionShell, TerminalSession } from "./session.js";
export { visible } from "./visible.js";
