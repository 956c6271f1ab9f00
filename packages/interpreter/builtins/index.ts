import { compareText } from "../../text/index.js";
import type { Builtin } from "./builtin.js";
import { completionBuiltins } from "./completion.js";
import { controlBuiltins } from "./control.js";
import { declareBuiltins } from "./declare.js";
import { directoryBuiltins } from "./directories.js";
import { historyBuiltins } from "./history.js";
import { jobBuiltins } from "./jobs.js";
import { lookupBuiltins } from "./lookup.js";
import { parameterBuiltins } from "./parameters.js";
import { printBuiltins } from "./print.js";
import { readBuiltins } from "./read.js";
import { resourceBuiltins } from "./resources.js";
import { testBuiltins } from "./test.js";

let table: ReadonlyMap<string, Builtin> | undefined;

/** Built on first use, because builtins and the executor import each other. */
export function builtins(): ReadonlyMap<string, Builtin> {
  table ??= new Map(
    [
      completionBuiltins,
      controlBuiltins,
      declareBuiltins,
      directoryBuiltins,
      historyBuiltins,
      jobBuiltins,
      lookupBuiltins,
      parameterBuiltins,
      printBuiltins,
      readBuiltins,
      resourceBuiltins,
      testBuiltins,
    ]
      .flatMap((group) => group())
      .sort((a, b) => compareText(a.name, b.name))
      .map((builtin) => [builtin.name, builtin]),
  );
  return table;
}
