// Choosing changes by their content: -S, for a change in how often a pattern occurs, and -G, for a changed line with it.
import { compileRegex, decode, encode, type Regex } from "../../../kit/index.js";
import type { Session } from "../session.js";
import type { Version } from "../store/formats.js";
import { Recent } from "../store/recent.js";
import type { Change } from "./changes.js";
import { addedLines, compare, removedLines, shownContent } from "./comparison.js";
import { DiffDriver } from "./drivers.js";
import type { DiffFlags } from "./options.js";

export class Pickaxe {
  private readonly pattern: Regex;
  /** Bytes that every match contains. Content without them need not be decoded. */
  private readonly required: Buffer;
  /** By the ids of blobs, since one commit's old version is the new version of an earlier one. */
  private readonly counts: Recent<string, number>;

  constructor(
    private readonly git: Session,
    private readonly flags: DiffFlags,
    source: string,
  ) {
    const isRegex = flags.changedLines !== undefined || flags.pickaxeRegex;
    this.pattern = compileRegex(source, {
      dialect: isRegex ? "extended" : "fixed",
      withinLines: isRegex,
      ignoreCase: flags.regexpIgnoreCase,
    });
    this.required = encode(this.pattern.required);
    this.counts = new Recent(git.ctx);
  }

  /** For -G it only tells whether there is a match, as 1 or 0. */
  private countIn(content: Buffer): number {
    const { pattern } = this;
    if (!content.includes(this.required)) return 0;
    const text = decode(content);
    if (this.flags.changedLines !== undefined) return pattern.test(text) ? 1 : 0;
    let count = 0;
    for (let match = pattern.exec(text); match !== null; match = pattern.next(text, match))
      if (match[0] !== "") count++;
    return count;
  }

  private async count(version: Version | undefined, driver: DiffDriver): Promise<number> {
    const converts = !this.flags.noTextconv && Boolean(driver.setting("textconv"));
    const key = converts ? undefined : version?.oid;
    const known = key === undefined ? undefined : this.counts.get(key);
    if (known !== undefined) return known;
    const count = this.countIn(await shownContent(this.git, version, driver, converts));
    return key === undefined ? count : this.counts.keep(key, count, 0);
  }

  private async isHit(change: Change): Promise<boolean> {
    const { git, flags, pattern } = this;
    const driver = await DiffDriver.of(git, change.path);
    const [before, after] = [await this.count(change.before, driver), await this.count(change.after, driver)];
    if (flags.changedLines === undefined) return before !== after;
    if (before + after === 0) return false;
    const comparison = await compare(git, change, flags, !flags.noTextconv);
    return [...removedLines(comparison), ...addedLines(comparison)].some((line) =>
      pattern.test(line.replace(/\n$/, "")),
    );
  }

  async select(changes: Change[]): Promise<Change[]> {
    const hits: Change[] = [];
    for (const change of changes) {
      if (!(await this.isHit(change))) continue;
      if (this.flags.pickaxeAll) return changes;
      hits.push(change);
    }
    return hits;
  }
}
