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

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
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
    .flat()
    .sort((a, b) => compareText(a.name, b.name))
    .map((builtin) => [builtin.name, builtin]),
);
