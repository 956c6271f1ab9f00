// What was typed at the prompt. Each session has a file of its own, so sessions at once never write to the same one.
import { randomBytes } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { visible } from "../terminal/index.js";
import { CliError } from "./arguments.js";
import { reasonOf } from "./host-files.js";
import { Journal } from "./journal.js";
import { homePath, warn } from "./startup.js";
import type { Subcommand } from "./subcommand.js";

const RECALLED_ENTRIES = 1000;

function journalOf(id: string): Journal {
  return new Journal(homePath("history", `${id}.jsonl`), "memsh-history", warn);
}

/** The one written last comes last. */
function sessionIds(): string[] {
  const folder = homePath("history");
  try {
    return readdirSync(folder)
      .filter((name) => /^[\da-f]+\.jsonl$/.test(name))
      .map((name) => ({ id: name.split(".")[0], time: statSync(`${folder}/${name}`).mtimeMs }))
      .sort((a, b) => a.time - b.time)
      .map(({ id }) => id);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") warn(`cannot read ${folder}: ${reasonOf(error)}`);
    return [];
  }
}

/** The latest entries of earlier sessions, and a place for this one's. */
export function openHistory(): { history: string[]; onEntry(text: string): void } {
  let history: string[] = [];
  for (const ids = sessionIds(); ids.length > 0 && history.length < RECALLED_ENTRIES; ) {
    const entries = journalOf(ids.pop() as string).read();
    history = [...entries.map(({ text }) => text), ...history];
  }
  const journal = journalOf(randomBytes(8).toString("hex"));
  return { history: history.slice(-RECALLED_ENTRIES), onEntry: (text) => journal.append({ text }) };
}

function list(): string[] {
  return sessionIds().flatMap((id) => {
    const entries = journalOf(id).read();
    if (entries.length === 0) return [];
    return [`${id}  ${visible(entries[0].ts)}  ${entries.length} command${entries.length === 1 ? "" : "s"}`];
  });
}

function show(start: string): string[] {
  const ids = sessionIds().filter((id) => id.startsWith(start));
  if (ids.length === 0) throw new CliError(`no session starts with "${start}"; see memsh history list`, 1);
  if (ids.length > 1) throw new CliError(`several sessions start with "${start}": ${ids.join(", ")}`, 1);
  return journalOf(ids[0])
    .read()
    .map(({ text }, index) => `${String(index + 1).padStart(5)}  ${visible(text, "\n\t")}`);
}

export const subcommand: Subcommand = {
  usage: `Usage: memsh history list      list the terminal sessions, the latest last
       memsh history show ID   print what was typed in one; the start of its ID will do`,
  flags: {},
  async run({ operands: [action, ...rest] }) {
    if (!(action === "list" && rest.length === 0) && !(action === "show" && rest.length === 1))
      throw new CliError("history needs list, or show ID");
    process.stdout.write((action === "list" ? list() : show(rest[0])).map((line) => `${line}\n`).join(""));
    return 0;
  },
};
