// What diff-tree, diff-index and diff-files share: raw output with whole ids, and no renames unless asked.
import { count, type Flags } from "../../../kit/index.js";
import type { Session } from "../session.js";
import type { Change } from "./changes.js";
import { diffOptions } from "./options.js";
import { DiffOutput } from "./output.js";

export const verdictOptions = {
  exitCode: { help: "exit with 1 if there are changes" },
  quiet: { help: "print nothing, and exit with 1 if there are changes" },
} as const;

export const plumbingOptions = {
  ...verdictOptions,
  ...diffOptions,
  abbrev: { value: count, implied: 7, help: "shorten ids to NUM digits" },
} as const;

export async function printPlumbing(
  git: Session,
  found: Change[],
  flags: Flags<typeof plumbingOptions>,
): Promise<number> {
  const raw = flags.raw || !new DiffOutput(git, flags).printsAnything;
  const noRenames = (flags.findRenames ?? flags.findCopies) === undefined;
  const output = new DiffOutput(git, {
    ...flags,
    raw,
    noRenames,
    isPlumbing: true,
    noTextconv: !flags.textconv,
    abbrev: flags.abbrev ?? (raw ? 40 : undefined),
    noPatch: flags.noPatch || flags.quiet,
  });
  const changes = await output.refine(found);
  await output.write(changes);
  return Number((flags.exitCode || flags.quiet) && changes.length > 0) | (output.hasComplained ? 2 : 0);
}
