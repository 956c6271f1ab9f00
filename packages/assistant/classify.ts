// Tells a command from a request in words.
import type { Shell } from "../shell/index.js";

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

/** Options, operators, expansions and quotes, other than an apostrophe inside a word. */
const SHELL_SYNTAX = /[|&;<>$`\\=*{}[\]"\n]|(^|\s)([-+]\S|['(#])|\(\)/;
/** A start that names no command by itself: a path, an assignment, a function, an expansion or an operator. */
const SYNTACTIC_START = /^([\w.~-]*\/|\w+(\[.*\])?\+?=|[\w:.-]+\s*\(\s*\)|\d*[<>]|[$`\\"'({[!#])/;
/** A quoted name or a pattern, which a sentence may mention as well as a command. */
const MENTION = /(?<=\s)("[^"$`]*"|'[^']*'|[\w./]*\*[\w./*]*)(?=\s|$)/g;
const KEYWORDS = words("if for while until case select function time coproc");
/** Any words at all are good arguments for these. */
const TAKES_TEXT = words("echo printf command builtin eval :");
/** Words that name no file are no good arguments for these. */
const TAKES_FILES = words("cat cd cmp cp diff du file find head less ls more mv rm sort split stat tail tree uniq wc");
/** Common in sentences and rare as arguments. The commands' names are English, so what follows one mostly is too. */
const SENTENCE_WORDS = words(
  "the an all any every each this that these those my me our it its them here there is are was were do does can " +
    "of to for from with without by into and than what which how many much please everything " +
    "il gli questa questo tutti tutte della nella los las todos esta este les des tous cette dans une " +
    "der das alle diese und",
);

function readsAsSentence([name, ...rest]: readonly string[], files: readonly string[]): boolean {
  const strays = rest.filter((word) => !files.includes(word) && !/[/~]|^\.+$/.test(word));
  if (strays.length < 2) return false;
  if (/\p{L}[?？]$/u.test(rest.at(-1) as string) || strays.some((word) => SENTENCE_WORDS.has(word.toLowerCase())))
    return true;
  return TAKES_FILES.has(name) && strays.filter((word) => /^\p{L}{2,}$/u.test(word)).length >= 3;
}

/** `files` are the names in the shell's directory. */
export function isQuestion(shell: Shell, entry: string, files: readonly string[]): boolean {
  const text = entry.trim();
  if (text.startsWith("?")) return true;
  if (text === "" || SYNTACTIC_START.test(text)) return false;
  const [name] = text.split(/[\s;&|<>()]/, 1);
  const bare = text.replace(MENTION, ".");
  const isPlain = !SHELL_SYNTAX.test(bare);
  if (KEYWORDS.has(name)) {
    if (!isPlain || /^(for|select|case) \S+( in( |$)|$)/.test(text)) return false;
    const { syntaxError, isComplete } = shell.outline(text);
    return (isComplete && syntaxError !== undefined) || isQuestion(shell, text.slice(name.length, 1000), files);
  }
  if (name !== "" && !shell.outline(name).commands[0]?.isKnown) return true;
  return isPlain && !TAKES_TEXT.has(name) && readsAsSentence(bare.split(/\s+/), files);
}
