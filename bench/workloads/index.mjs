// A workload makes, from the inputs, `files` and either one `script` or many `scripts`, each of which is a call of
// its own. With `fresh`, each call gets a new shell, whose making is timed too. With `program`, it gets a new process.
import { calls } from "./calls.mjs";
import { data } from "./data.mjs";
import { files } from "./files.mjs";
import { language } from "./language.mjs";
import { often } from "./often.mjs";
import { tasks } from "./tasks.mjs";
import { text } from "./text.mjs";

export const workloads = { ...language, ...text, ...files, ...data, ...often, ...calls, ...tasks };
