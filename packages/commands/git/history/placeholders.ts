// The `%` placeholders of `log --format`.

import { displayWidth } from "../../../kit/formats.js";
import { decode } from "../../../kit/index.js";
import { byteToText, memoize, normalizeBytes } from "../../../kit/low-level.js";
import { type Paint, PLAIN, RESET, styleCode } from "../colors.js";
import { address, type Person } from "../store/formats.js";
import { shortName } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { unsupported } from "../unsupported.js";
import { formatDate } from "./dates.js";
import type { Decorations } from "./decorations.js";
import { mapIdentity } from "./mailmap.js";
import { slugOf, splitMessage, trailersOf, wrapText } from "./message.js";
import type { LogEntry } from "./selection.js";

export interface FormatContext {
  readonly repo: Repository;
  readonly paint: Paint;
  readonly date?: string;
  readonly abbrev?: number;
  readonly decorations?: Decorations;
  readonly notes?: ReadonlyMap<string, string>;
  /** What each `(describe...)` stands for in the commit about to be printed. */
  readonly descriptions?: ReadonlyMap<string, string>;
}

const PLACEHOLDER =
  /%([-+ ]?)(x[0-9a-fA-F]{2}|C\([^)]*\)|C(?:red|green|blue|reset)|(?:><|>>?|<)\|?\([^)]*\)|w\([\d, ]*\)|\((?:trailers|describe)(?::[^)]*)?\)|[ac][nNeElLdDrtiIsh]|g[dDsnNeE]|G[?GSK]|[%nHhTtPpdDsSfbBemN])/g;
const DATE_MODES = new Map(
  Object.entries({ D: "rfc", r: "relative", t: "unix", i: "iso", I: "iso-strict", s: "short", h: "human" }),
);
const AUTO_STYLED = "Hh";

function personField({ repo, date }: FormatContext, given: Person, letter: string): string {
  const person = "NEL".includes(letter) ? mapIdentity(repo, given) : given;
  if ("nN".includes(letter)) return person.name;
  if ("eE".includes(letter)) return person.email;
  if ("lL".includes(letter)) return person.email.split("@")[0];
  return formatDate(repo.git, person, DATE_MODES.get(letter) ?? date);
}

/** Such as `HEAD@{2}`. */
export function reflogSelector({ repo, date }: FormatContext, { reflog }: LogEntry, isShort = false): string {
  if (reflog === undefined) return "";
  const ref = isShort ? shortName(reflog.ref) : reflog.ref;
  return `${ref}@{${date === undefined ? reflog.position : formatDate(repo.git, reflog.who, date)}}`;
}

function trailers(message: string, options: string[]): string {
  const values = (name: string): string[] =>
    options.filter((option) => option.startsWith(`${name}=`)).map((option) => option.slice(name.length + 1));
  const keys = values("key").map((key) => key.toLowerCase().replace(/:$/, ""));
  const separator = values("separator")[0]
    ?.replace(/%x(..)/g, (_, hex) => byteToText(Number.parseInt(hex, 16)))
    .replaceAll("%n", "\n");
  const isOn = (name: string): boolean => options.includes(name) || options.includes(`${name}=true`);
  const lines = trailersOf(message)
    .filter(({ key }) => keys.length === 0 || keys.includes(key.toLowerCase()))
    .map(({ key, value }) => (isOn("valueonly") ? value : isOn("keyonly") ? key : `${key}: ${value}`));
  return separator === undefined ? lines.map((line) => `${line}\n`).join("") : lines.join(separator);
}

function field(context: FormatContext, entry: LogEntry, name: string, paint: Paint): string {
  const { commit, reflog } = entry;
  const short = (oid: string): string => context.repo.abbreviate(oid, context.abbrev);
  switch (name[0]) {
    case "H":
      return commit.oid;
    case "h":
      return short(commit.oid);
    case "T":
      return commit.tree;
    case "t":
      return short(commit.tree);
    case "P":
      return commit.parents.join(" ");
    case "p":
      return commit.parents.map(short).join(" ");
    case "a":
      return personField(context, commit.author, name[1]);
    case "c":
      return personField(context, commit.committer, name[1]);
    case "d":
    case "D":
      return context.decorations?.format(commit.oid, paint, name === "D") ?? "";
    case "s":
      return splitMessage(commit.message).subject;
    case "b":
      return splitMessage(commit.message).body;
    case "B":
      return commit.message;
    case "f":
      return slugOf(commit);
    case "N":
      return context.notes?.get(commit.oid) ?? "";
    case "m":
      return entry.mark ?? ">";
    case "n":
      return "\n";
    case "%":
      return "%";
    case "x":
      return byteToText(Number.parseInt(name.slice(1), 16));
    case "S":
      return entry.source ?? "";
    case "(":
      if (name.startsWith("(describe")) return context.descriptions?.get(name) ?? "";
      return trailers(commit.message, name.slice("(trailers:".length, -1).split(/,(?=[a-z])/));
    case "G":
      if (commit.isSigned) unsupported(`%${name} for a signed commit`, "it cannot check signatures");
      return name === "G?" ? "N" : "";
    case "g":
      if (reflog === undefined || "dD".includes(name[1])) return reflogSelector(context, entry, name === "gd");
      return name === "gs" ? reflog.message : personField(context, reflog.who, name[1]);
    default:
      return "";
  }
}

function visibleWidth(text: string): number {
  return displayWidth(text.replace(/\x1b\[[\d;]*m/g, ""));
}

/** Applies a directive such as `<(20,trunc)` to the value that follows it. */
function align(context: FormatContext, directive: string, value: string, before: string): string {
  const [, side, bar, size, cut] = /^([<>]+)(\|?)\(\s*(\d*)\s*,?\s*(\w*)/.exec(directive) ?? [];
  const width = Number(size) - (bar ? visibleWidth(before.slice(before.lastIndexOf("\n") + 1)) : 0);
  context.repo.git.ctx.admit(width);
  const room = width - visibleWidth(value);
  if (room >= 0) {
    const left = side === "<" ? 0 : side === "><" ? room >> 1 : room;
    return " ".repeat(left) + value + " ".repeat(room - left);
  }
  if (cut === "") return value;
  const characters = [...value];
  const kept = Math.max(0, width - 2);
  const head = cut === "trunc" ? kept : cut === "ltrunc" ? 0 : kept >> 1;
  return `${characters.slice(0, head).join("")}..${characters.slice(characters.length - (kept - head)).join("")}`;
}

function colorDirective(name: string, isColored: boolean): string {
  const [, when, style] = /^C\(?(?:(auto|always),)?([^)]*)/.exec(name) ?? [];
  return isColored || when === "always" ? styleCode(style) : "";
}

const placeholdersIn = memoize((format) => [...format.matchAll(PLACEHOLDER)]);

export function expandFormat(context: FormatContext, format: string, entry: LogEntry): string {
  let done = "";
  let text = "";
  let wrap = (part: string): string => part;
  let padding: string | undefined;
  let automatic = PLAIN;
  let at = 0;
  for (const { 0: whole, 1: sign, 2: name, index } of placeholdersIn(format)) {
    text += format.slice(at, index);
    at = index + whole.length;
    if (name === "C(auto)") {
      automatic = context.paint;
      if (automatic !== PLAIN && text !== "") text += RESET;
    } else if (name[0] === "C") {
      automatic = PLAIN;
      text += colorDirective(name, context.paint !== PLAIN);
    } else if (name[0] === "<" || name[0] === ">") padding = name;
    else if (name[0] === "w") {
      const [width = 0, first = 0, rest = 0] = name
        .slice(2, -1)
        .split(",")
        .map((number) => Math.min(Number(number) || 0, 16384));
      [done, text] = [done + wrap(text), ""];
      wrap = (part) => wrapText(part, width, first, rest);
    } else {
      let value = field(context, entry, name, automatic);
      if (AUTO_STYLED.includes(name)) value = automatic("yellow", value);
      if (padding !== undefined) value = align(context, padding, value, done + text);
      padding = undefined;
      if (value === "") text = sign === "-" ? text.replace(/(?<!\n)\n+$/, "") : text;
      else text += (sign === "+" ? "\n" : sign === " " ? " " : "") + value;
    }
  }
  return normalizeBytes(done + wrap(text + format.slice(at)));
}

/** What each `%(describe)` of a format stands for. As in git, that is what the command prints. */
export async function descriptionsFor({ git }: Repository, format: string, oid: string): Promise<Map<string, string>> {
  const descriptions = new Map<string, string>();
  for (const [name, list = ""] of format.matchAll(/(?<=%[-+ ]?)\(describe(?::([^)]*))?\)/g)) {
    const options = list
      .split(",")
      .filter((option) => /^(tags(=(true|yes|on|1))?$|(abbrev|match|exclude)=)/.test(option));
    const args = options.map((option) => `--${option.replace(/^tags.*/, "tags")}`);
    const output = await git.captureShell("git describe 2>/dev/null", [...args, oid], {});
    descriptions.set(name, output === undefined ? "" : decode(output).trimEnd());
  }
  return descriptions;
}

export function mappedAddress(repo: Repository, person: Person): string {
  return address(repo.config.flag("log.mailmap") === false ? person : mapIdentity(repo, person));
}
