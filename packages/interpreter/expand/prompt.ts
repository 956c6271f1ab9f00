import {
  type Awaitable,
  andThen,
  baseName,
  ensure,
  FOLLOWED,
  HOST_NAME,
  limitSetting,
  recover,
  USER,
} from "../../system/index.js";
import { byteToText, strftime } from "../../text/index.js";
import { ParseError, ShellError } from "../errors.js";
import { getScalar } from "../state/access.js";
import type { State } from "../state/state.js";
import { abbreviateHome } from "./tilde.js";

const FIXED: Readonly<Record<string, string>> = {
  a: "\x07",
  e: "\x1b",
  n: "\n",
  r: "\r",
  h: HOST_NAME,
  H: HOST_NAME,
  u: USER.name,
  l: "tty",
  v: FOLLOWED.bash.slice(0, 3),
  V: FOLLOWED.bash.replace(/\(.*/, ""),
  $: "$",
  "[": "",
  "]": "",
};
const CLOCKS: Readonly<Record<string, string>> = {
  d: "%a %b %d",
  t: "%H:%M:%S",
  T: "%I:%M:%S",
  "@": "%I:%M %p",
  A: "%H:%M",
};

function escapeValue(shell: State, code: string): string | undefined {
  const clock = code.startsWith("D{") ? code.slice(2).replace(/}$/, "") || "%X" : CLOCKS[code];
  if (clock !== undefined) return strftime(clock, shell.process.machine.clock.now(), shell.exported().TZ ?? "UTC");
  const directory = abbreviateHome(shell, getScalar(shell, "PWD") ?? shell.logicalCwd);
  if (code === "w" || code === "W") return code === "w" ? directory : baseName(directory);
  if (code === "s") return baseName(shell.scriptName);
  if (code === "j") return String(shell.jobs?.listed.length ?? 0);
  if (code === "#" || code === "!") return String(shell.line);
  return FIXED[code];
}

/** Expands text as PS1 and PS4 are: backslash codes first, then parameters and substitutions. */
export function expandPrompt(shell: State, prompt: string): Awaitable<string> {
  const { promptvars } = shell.options;
  limitSetting("PS1", prompt);
  const decoded = prompt.replace(/\\([0-7]{3}|D\{[^}]*\}?|.)/gs, (whole, code: string) => {
    if (/^[0-7]{3}$/.test(code)) return byteToText(Number.parseInt(code, 8) & 0xff);
    if (code === "\\") return code;
    const value = escapeValue(shell, code);
    // A directory's name is data, and must not be expanded in the second step.
    return value === undefined ? whole : promptvars ? value.replace(/[$`\\]/g, "\\$&") : value;
  });
  if (!promptvars || !/[$`\\]/.test(decoded)) return decoded;
  const { status, substitutionStatus, process } = shell;
  const restore = (): void => {
    process.depth--;
    Object.assign(shell, { status, substitutionStatus });
  };
  const unexpanded = (error: unknown): string => {
    if (!(error instanceof ShellError || error instanceof ParseError)) throw error;
    shell.warn(error.message);
    return decoded;
  };
  const expand = (): Awaitable<string> =>
    andThen(process.descend(), () => shell.language.compilePrompt(decoded)(shell));
  return ensure(() => recover(expand, unexpanded, undefined), restore, undefined);
}
