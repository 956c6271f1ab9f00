import { evaluateText } from "./arithmetic/evaluate.js";
import { BUILTINS } from "./builtins/index.js";
import { COMPILER } from "./execute/compile.js";
import { compileBraceResult, compilePrompt, evaluateSubscript } from "./execute/late-words.js";
import { runSource } from "./execute/script.js";
import type { Language } from "./recursion.js";

export const BASH: Language = {
  compiler: COMPILER,
  builtins: BUILTINS,
  runSource,
  evaluateText,
  evaluateSubscript,
  compilePrompt,
  compileBraceResult,
};
