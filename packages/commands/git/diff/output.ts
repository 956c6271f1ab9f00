// Applies the options that choose changes, and prints what is left in each format that was asked for.

import { decode } from "../../../kit/index.js";
import { COLORED, type Paint, painter } from "../colors.js";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import { modeText, NULL_ID } from "../store/formats.js";
import { pathLine, quotePath } from "../tree/names.js";
import { checkSupported } from "../unsupported.js";
import { byPath, type Change, changeOf, checkSubmodules } from "./changes.js";
import { compare, contentsOf, ignoresChanges } from "./comparison.js";
import { directoryStat } from "./dirstat.js";
import { DiffDriver } from "./drivers.js";
import { type DiffFlags, preferences } from "./options.js";
import { PatchWriter, shortId } from "./patch.js";
import { Pickaxe } from "./pickaxe.js";
import { findRenames } from "./renames.js";
import { type FileStat, numericStat, statChart, statOf, summaryLines, totalsLine } from "./stat.js";
import { checkWhitespace } from "./whitespace.js";

export type Emit = (text: string) => void;

export class DiffOutput {
  readonly paint: Paint;
  readonly showsPatch: boolean;
  readonly showsStat: boolean;
  readonly printsAnything: boolean;
  /** Whether --check has found anything. */
  hasComplained = false;
  /** Whether the chosen format is one that excludes all others. */
  private readonly isExclusive: boolean;
  private readonly pickaxe: Pickaxe | undefined;

  constructor(
    private readonly git: Session,
    readonly flags: DiffFlags,
    defaultsToPatch = false,
  ) {
    this.paint = flags.colorWords !== undefined || flags.wordDiff === "color" ? COLORED : painter(git, "diff", flags);
    const source = flags.changedLines ?? flags.occurrences;
    this.pickaxe = source === undefined ? undefined : new Pickaxe(git, flags, source);
    if (flags.nameOnly && flags.nameStatus)
      fatal("options '--name-only', '--name-status', '--check', and '-s' cannot be used together");
    this.isExclusive = Boolean(flags.nameOnly || flags.nameStatus || flags.check || flags.noPatch);
    this.showsStat =
      !this.isExclusive && ((flags.stat ?? flags.statWidth) !== undefined || Boolean(flags.compactSummary));
    const hasOther = Boolean(
      this.showsStat || flags.dirstat !== undefined || flags.raw || flags.numstat || flags.shortstat || flags.summary,
    );
    this.showsPatch =
      !this.isExclusive &&
      (flags.patch || flags.binary || flags.unified !== undefined || (defaultsToPatch && !hasOther));
    this.printsAnything = !flags.noPatch && (this.isExclusive || hasOther || this.showsPatch);
  }

  /** Whether the options leave out some changes by their kind or content. */
  get filters(): boolean {
    return (this.flags.diffFilter ?? this.flags.occurrences ?? this.flags.changedLines) !== undefined;
  }

  async refine(found: Change[]): Promise<Change[]> {
    const { flags, git } = this;
    const swapped = (change: Change): Change =>
      change.status === "U"
        ? change
        : { ...changeOf(change.oldPath, change.after, change.before), oldPath: change.path };
    let changes = flags.swap ? found.map(swapped).sort(byPath) : found;
    if (flags.relative !== undefined) {
      const prefix = flags.relative === "." ? git.repo.prefix : flags.relative.replace(/\/?$/, "/");
      const within = changes.filter(({ path }) => path.startsWith(prefix));
      changes = within.map((change) => ({
        ...change,
        path: change.path.slice(prefix.length),
        oldPath: change.path.slice(prefix.length),
      }));
    }
    const least = flags.findCopies ?? flags.findRenames;
    const policy = preferences(git, flags).choice("diff.renames") ?? "true";
    if (!flags.noRenames && (least !== undefined || policy !== "false")) {
      const copies = flags.findCopies !== undefined || (least === undefined && policy.startsWith("cop"));
      changes = await findRenames(git, changes, least, copies);
    }
    checkSubmodules(git, changes, "comparing a submodule");
    const letters = flags.diffFilter ?? "";
    const isWanted = ({ status }: Change): boolean =>
      !letters.includes(status.toLowerCase()) && (letters.includes(status) || letters === letters.toLowerCase());
    return this.pickaxe?.select(changes.filter(isWanted)) ?? changes.filter(isWanted);
  }

  /** Leaves out files that differ only in what is ignored. */
  async significant(changes: readonly Change[]): Promise<readonly Change[]> {
    if (!ignoresChanges(this.flags)) return changes;
    const kept: Change[] = [];
    for (const change of changes) {
      const { edits, binarySizes } = await compare(this.git, change, this.flags);
      if (edits.length > 0 || binarySizes || change.status !== "M" || change.before?.mode !== change.after?.mode)
        kept.push(change);
    }
    return kept;
  }

  private nameLine(change: Change): string {
    const { git, flags } = this;
    const { status, score, oldPath, path, before, after } = change;
    const name = pathLine(git, status === "M" && flags.nameStatus ? oldPath : path, flags.z ?? false);
    if (flags.nameOnly) return name;
    const fields =
      score === undefined
        ? [status]
        : [status + String(score).padStart(3, "0"), flags.z ? oldPath : quotePath(git, oldPath)];
    const line = [...fields, name].join(flags.z ? "\0" : "\t");
    if (flags.nameStatus) return line;
    const ids = [before, after].map((version) =>
      shortId(git, version?.file === undefined ? version : undefined, flags.abbrev),
    );
    return `:${modeText(before?.mode ?? 0)} ${modeText(after?.mode ?? 0)} ${ids.join(" ")} ${line}`;
  }

  /** Everything that comes before the patch. */
  async figures(changes: readonly Change[]): Promise<string> {
    const { git, flags } = this;
    if (this.isExclusive) return "";
    const stats: FileStat[] = [];
    if (this.showsStat || flags.numstat || flags.shortstat) {
      for (const change of await this.significant(changes)) stats.push(statOf(await compare(git, change, flags)));
    }
    let text = flags.numstat ? stats.map((stat) => numericStat(git, stat, flags.z ?? false)).join("") : "";
    if (this.showsStat && stats.length > 0)
      text += statChart(
        git,
        stats,
        flags.stat || String(flags.statWidth ?? ""),
        flags.compactSummary ?? false,
        this.paint,
        flags.isPlumbing ? undefined : git.config.number("diff.statGraphWidth"),
      );
    if (flags.shortstat && stats.length > 0) text += totalsLine(stats);
    if (flags.dirstat !== undefined) text += await directoryStat(git, changes, flags);
    return flags.summary ? text + changes.map((change) => summaryLines(git, change)).join("") : text;
  }

  async write(changes: readonly Change[], emit: Emit = (text) => this.git.print(text)): Promise<void> {
    const { git, flags } = this;
    if (!this.printsAnything) return;
    checkSupported({ git, config: git.config }, "showing changes");
    const listsNames = flags.nameOnly || flags.nameStatus || (flags.raw && !flags.check);
    const lead =
      (listsNames ? changes.map((change) => this.nameLine(change)).join("") : "") + (await this.figures(changes));
    emit(lead !== "" && this.showsPatch ? `${lead}\n` : lead);
    for (const change of flags.check ? changes : []) {
      const report = await checkWhitespace(git, await compare(git, change, flags), this.paint);
      this.hasComplained ||= report !== "";
      emit(report);
    }
    if (!this.showsPatch) return;
    if (!flags.isPlumbing) checkSubmodules(git, changes, "showing a submodule");
    const writer = new PatchWriter(git, flags, this.paint);
    for (const [at, change] of changes.entries()) {
      if (flags.extDiff && (await this.runExternal(change, at, changes.length, emit))) continue;
      const { status, path, before, after } = change;
      if (status === "U") emit(`* Unmerged path ${path}\n`);
      const parts = status === "T" ? [changeOf(path, before, undefined), changeOf(path, undefined, after)] : [change];
      for (const part of status === "U" ? [] : parts)
        await writer.write(await compare(git, part, flags, !flags.noTextconv), emit);
    }
  }

  /** Tells whether the user has a program that compares this file. */
  private async runExternal(change: Change, at: number, total: number, emit: Emit): Promise<boolean> {
    const { git } = this;
    const { path, oldPath, before, after } = change;
    const driver = await DiffDriver.of(git, path);
    const command = driver.setting("command") ?? git.env.GIT_EXTERNAL_DIFF ?? git.config.get("diff.external");
    if (!command || change.status === "U") return false;
    const env = { GIT_DIFF_PATH_COUNTER: String(at + 1), GIT_DIFF_PATH_TOTAL: String(total) };
    const output = await driver.withFiles(await contentsOf(git, change, driver, false), (files) => {
      const sides = [before, after].flatMap((version, side) => {
        if (version === undefined) return ["/dev/null", ".", "."];
        return [...(version.file === undefined ? [files[side], version.oid] : [path, NULL_ID]), modeText(version.mode)];
      });
      const args = [
        oldPath,
        ...sides,
        ...(oldPath === path ? [] : [path, `rename from ${oldPath}\nrename to ${path}\n`]),
      ];
      return git.captureShell(command, args, { cwd: git.findRepository()?.root, env });
    });
    emit(decode(output ?? fatal(`external diff died, stopping at ${path}`)));
    return true;
  }
}

/** Prints changes in one go. */
export async function printChanges(git: Session, changes: Change[], flags: DiffFlags): Promise<void> {
  const output = new DiffOutput(git, flags);
  await output.write(await output.refine(changes));
}
