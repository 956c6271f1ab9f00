// Prints commits as log and show do.

import { count, type Flags, named, oneOf } from "../../../kit/index.js";
import { expandTabs } from "../../shared/display.js";
import type { Paint } from "../colors.js";
import { fatal } from "../errors.js";
import { type Commit, type Person, personText } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { checkSupported } from "../unsupported.js";
import { formatDate } from "./dates.js";
import { Decorations } from "./decorations.js";
import { Graph } from "./graph.js";
import { mailText } from "./mail.js";
import { subjectOf } from "./message.js";
import { notesRef, noteTexts, USUAL_NOTES } from "./notes.js";
import { descriptionsFor, expandFormat, type FormatContext, mappedAddress, reflogSelector } from "./placeholders.js";
import type { LogEntry } from "./selection.js";

export const prettyOptions = {
  pretty: {
    long: ["pretty", "format"],
    value: named("FORMAT"),
    implied: "medium",
    help: "a named format, or text with % placeholders",
  },
  oneline: { help: "a short id and the subject" },
  abbrevCommit: { help: "shorten commit ids" },
  noAbbrevCommit: { help: "show whole commit ids" },
  abbrev: { value: count, implied: undefined, help: "shorten ids to NUM digits" },
  noAbbrev: { help: "show whole ids" },
  date: { value: named("FORMAT"), help: "relative, local, iso, iso-strict, rfc, short, raw, unix or format:..." },
  relativeDate: { help: "the same as --date=relative" },
  decorate: {
    value: oneOf("STYLE", ["short", "full", "auto", "no"]),
    implied: "short",
    help: "name the refs at each commit",
  },
  noDecorate: { help: "name no refs" },
  source: { help: "show the revision that each commit was reached from" },
  parents: { help: "show each commit's parents" },
  notes: { help: "show notes, as is the default with no format" },
  noNotes: { help: "show no notes" },
  graph: { help: "draw the lines of history" },
} as const;

export type PrettyFlags = Partial<Flags<typeof prettyOptions>> & { readonly leftRight?: boolean; readonly z?: boolean };

interface Format {
  /** A built-in format's name, or "custom". */
  readonly name: string;
  readonly template: string;
  /** Whether a newline ends each commit, rather than separating two. */
  readonly terminates: boolean;
}

const BUILT_IN = ["oneline", "short", "medium", "full", "fuller", "raw", "email"];

function parseFormat(repo: Repository, text: string, depth = 0): Format {
  const [, kind, template] = /^(t?format):(.*)/s.exec(text) ?? [];
  if (kind !== undefined) return { name: "custom", template, terminates: kind === "tformat" };
  if (text === "" || text.includes("%")) return { name: "custom", template: text, terminates: true };
  if (text === "reference") return parseFormat(repo, "%C(auto)%h (%s, %ad)");
  if (BUILT_IN.includes(text)) return { name: text, template: "", terminates: text === "oneline" };
  const alias = depth < BUILT_IN.length ? repo.config.get(`pretty.${text}`) : undefined;
  return parseFormat(repo, alias ?? fatal(`invalid --pretty format: ${text}`), depth + 1);
}

export class CommitPrinter {
  readonly graph: Graph | undefined;
  private hasPrinted = false;
  private endedLine = true;

  private constructor(
    public context: FormatContext,
    private readonly flags: PrettyFlags,
    readonly format: Format,
    private readonly decorates: boolean,
  ) {
    this.graph = flags.graph ? new Graph() : undefined;
  }

  static async create(repo: Repository, flags: PrettyFlags, paint: Paint): Promise<CommitPrinter> {
    const { config } = repo;
    checkSupported(repo, "showing commits");
    const name = flags.pretty ?? (flags.oneline ? "oneline" : (config.get("format.pretty") ?? "medium"));
    const format = parseFormat(repo, name);
    const style = flags.noDecorate ? "no" : (flags.decorate ?? config.choice("log.decorate") ?? "auto");
    const decorates = style === "auto" ? repo.git.ctx.stdout.isTerminal : style !== "no" && style !== "false";
    const decorations =
      decorates || /%[-+ ]?[dD]/.test(format.template) ? await Decorations.load(repo, style === "full") : undefined;
    const date = flags.relativeDate
      ? "relative"
      : (flags.date ?? (name === "reference" ? "short" : config.get("log.date")));
    const showsNotes =
      flags.notes || (!flags.noNotes && (format.name === "custom" || (flags.pretty === undefined && !flags.oneline)));
    const notes = showsNotes ? await noteTexts(repo) : undefined;
    const context = { repo, paint, date, decorations, notes, abbrev: flags.noAbbrev ? 40 : flags.abbrev };
    return new CommitPrinter(context, flags, format, decorates);
  }

  /** Call this before `text` or `print`. */
  async prepare({ oid }: Commit): Promise<void> {
    const { context, format } = this;
    if (format.template.includes("(describe"))
      this.context = { ...context, descriptions: await descriptionsFor(context.repo, format.template, oid) };
  }

  /** Whether a blank line stands between a commit and its changes. */
  get separatesChanges(): boolean {
    return this.format.name !== "oneline" && !this.isSilent;
  }

  private get isSilent(): boolean {
    return this.format.name === "custom" && this.format.template === "";
  }

  /** Notes that something other than a commit was printed, and gives the line that must precede it. */
  separate(): string {
    const gap = this.hasPrinted ? "\n" : "";
    this.hasPrinted = true;
    return gap;
  }

  /** The header lines about an author or tagger in the current format. */
  personLines(role: string, person: Person): string {
    const { repo, date } = this.context;
    const { name } = this.format;
    if (name === "oneline") return "";
    const [who, when] = [mappedAddress(repo, person), formatDate(repo.git, person, date)];
    if (name === "fuller") return `${role}:     ${who}\n${role}Date: ${when}\n`;
    return `${role}: ${who}\n${name === "medium" ? `Date:   ${when}\n` : ""}`;
  }

  private heading(entry: LogEntry, against: string | undefined): string {
    const { repo, paint, abbrev, decorations } = this.context;
    const { commit } = entry;
    const { flags } = this;
    const isShort = (flags.abbrevCommit || flags.oneline) && !flags.noAbbrevCommit;
    const ids = [commit.oid, ...(flags.parents ? commit.parents : [])];
    const id = (oid: string): string => (isShort ? repo.abbreviate(oid, abbrev) : oid);
    const lead =
      (this.format.name === "oneline" ? "" : "commit ") + (flags.leftRight && !this.graph ? `${entry.mark} ` : "");
    const names = this.decorates ? decorations?.format(commit.oid, paint) : "";
    return (
      paint("yellow", lead + ids.map(id).join(" ") + (against === undefined ? "" : ` (from ${id(against)})`)) +
      (flags.source && entry.source ? `\t${entry.source}` : "") +
      names
    );
  }

  text(entry: LogEntry, against?: string): string {
    const { context, format } = this;
    const { commit, reflog } = entry;
    if (commit.isSigned) checkSupported(context.repo, "showing a signed commit");
    if (format.name === "custom") return expandFormat(context, format.template, entry);
    if (format.name === "email") return mailText(context.repo.git, commit, "[PATCH] ");
    const heading = this.heading(entry, against);
    const selector = reflogSelector(context, entry);
    if (format.name === "oneline") return `${heading} ${reflog ? `${selector}: ${reflog.message}` : subjectOf(commit)}`;
    let text = `${heading}\n`;
    if (reflog)
      text += `Reflog: ${selector} (${mappedAddress(context.repo, reflog.who)})\nReflog message: ${reflog.message}\n`;
    if (format.name === "raw") {
      text += `tree ${commit.tree}\n${commit.parents.map((parent) => `parent ${parent}\n`).join("")}`;
      text += `author ${personText(commit.author)}\ncommitter ${personText(commit.committer)}\n`;
    } else {
      const parents = commit.parents.map((parent) => context.repo.abbreviate(parent, context.abbrev));
      if (parents.length > 1) text += `Merge: ${parents.join(" ")}\n`;
      text += this.personLines("Author", commit.author);
      if (format.name.startsWith("full")) text += this.personLines("Commit", commit.committer);
    }
    const message = commit.message.replace(/^\s*\n/, "");
    const lines = (format.name === "short" ? message.split(/\n\s*\n/)[0] : message)
      .split("\n")
      .map((line) => line.trimEnd());
    const expands = format.name !== "raw" && format.name !== "short";
    text = `${text}\n${lines.map((line) => `    ${expands ? expandTabs(line, 8) : line}\n`).join("")}`.trimEnd();
    const note = context.notes?.get(commit.oid)?.trimEnd().replace(/^/gm, "    ");
    if (note === undefined) return `${text}\n`;
    const ref = notesRef(context.repo);
    return `${text}\n\nNotes${ref === USUAL_NOTES ? "" : ` (${ref.replace(/^refs\/(notes\/)?/, "")})`}:\n${note}\n`;
  }

  /** `parents` are those that the graph leads to. `against` is the parent whose differences follow, under `-m`. */
  print(entry: LogEntry, parents: readonly string[] = [], against?: string): void {
    const { graph, format } = this;
    const end = this.flags.z ? "\0" : "\n";
    const isSeparated = this.hasPrinted && !format.terminates;
    const symbol = this.flags.leftRight ? (entry.mark ?? "*") : "*";
    const rows = graph?.advance(entry.commit.oid, parents, symbol, isSeparated && this.endedLine);
    let output = isSeparated ? (this.endedLine ? (rows?.separator ?? "") : "") + end : "";
    const text = this.text(entry, against);
    this.hasPrinted = true;
    this.endedLine = text.endsWith("\n");
    output += (rows?.lead ?? []).map((row) => `${row}\n`).join("") + (this.prefixLines(text) || (graph?.next() ?? ""));
    while (graph?.isUnfinished) output += this.endedLine ? `${graph.next()}\n` : `\n${graph.next()}`;
    if (format.terminates && !this.isSilent) output += (this.endedLine ? (graph?.next() ?? "") : "") + end;
    this.context.repo.git.print(output);
  }

  /** Continues the graph beside lines that belong to the last commit. */
  prefixLines(text: string): string {
    const { graph } = this;
    return graph === undefined ? text : text.replace(/[^\n]*\n|[^\n]+/g, (line) => graph.next() + line);
  }
}
