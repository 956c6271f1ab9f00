import type { Subcommand } from "../subcommand.js";

/** Each module exports a Subcommand of the name under which it is listed. */
const LOADERS = new Map<string, () => Promise<object>>([
  ["add", () => import("./add.js")],
  ["am", () => import("./am.js")],
  ["apply", () => import("./apply.js")],
  ["archive", () => import("./archive.js")],
  ["bisect", () => import("./bisect.js")],
  ["blame", () => import("./blame.js")],
  ["branch", () => import("./branch.js")],
  ["cat-file", () => import("./cat-file.js")],
  ["check-attr", () => import("./check-attr.js")],
  ["check-ignore", () => import("./check-ignore.js")],
  ["check-ref-format", () => import("./check-ref-format.js")],
  ["checkout", () => import("./checkout.js")],
  ["cherry", () => import("./cherry.js")],
  ["cherry-pick", () => import("./cherry-pick.js")],
  ["clean", () => import("./clean.js")],
  ["clone", () => import("./clone.js")],
  ["commit", () => import("./commit.js")],
  ["commit-tree", () => import("./commit-tree.js")],
  ["config", () => import("./config.js")],
  ["count-objects", () => import("./count-objects.js")],
  ["describe", () => import("./describe.js")],
  ["diff", () => import("./diff.js")],
  ["diff-files", () => import("./diff-files.js")],
  ["diff-index", () => import("./diff-index.js")],
  ["diff-tree", () => import("./diff-tree.js")],
  ["fetch", () => import("./fetch.js")],
  ["for-each-ref", () => import("./for-each-ref.js")],
  ["format-patch", () => import("./format-patch.js")],
  ["fsck", () => import("./fsck.js")],
  ["gc", () => import("./gc.js")],
  ["grep", () => import("./grep.js")],
  ["hash-object", () => import("./hash-object.js")],
  ["init", () => import("./init.js")],
  ["log", () => import("./log.js")],
  ["ls-files", () => import("./ls-files.js")],
  ["ls-remote", () => import("./ls-remote.js")],
  ["ls-tree", () => import("./ls-tree.js")],
  ["merge", () => import("./merge.js")],
  ["merge-base", () => import("./merge-base.js")],
  ["merge-file", () => import("./merge-file.js")],
  ["mv", () => import("./mv.js")],
  ["name-rev", () => import("./name-rev.js")],
  ["notes", () => import("./notes.js")],
  ["pull", () => import("./pull.js")],
  ["push", () => import("./push.js")],
  ["rebase", () => import("./rebase.js")],
  ["reflog", () => import("./reflog.js")],
  ["remote", () => import("./remote.js")],
  ["reset", () => import("./reset.js")],
  ["restore", () => import("./restore.js")],
  ["rev-list", () => import("./rev-list.js")],
  ["rev-parse", () => import("./rev-parse.js")],
  ["revert", () => import("./revert.js")],
  ["rm", () => import("./rm.js")],
  ["shortlog", () => import("./shortlog.js")],
  ["show", () => import("./show.js")],
  ["show-ref", () => import("./show-ref.js")],
  ["stash", () => import("./stash.js")],
  ["status", () => import("./status.js")],
  ["stripspace", () => import("./stripspace.js")],
  ["switch", () => import("./switch.js")],
  ["symbolic-ref", () => import("./symbolic-ref.js")],
  ["tag", () => import("./tag.js")],
  ["update-index", () => import("./update-index.js")],
  ["update-ref", () => import("./update-ref.js")],
  ["var", () => import("./var.js")],
  ["whatchanged", () => import("./log.js")],
  ["worktree", () => import("./worktree.js")],
  ["write-tree", () => import("./write-tree.js")],
]);

/** Those that nearly always look at the index, which is therefore read for them beforehand, in steps. */
export const INDEX_READERS: ReadonlySet<string> = new Set(
  "add am checkout cherry-pick clean commit diff grep ls-files merge mv pull rebase reset restore revert rm stash status switch update-index write-tree".split(
    " ",
  ),
);

export const SUBCOMMAND_NAMES: readonly string[] = [...LOADERS.keys()];

export async function loadSubcommand(name: string): Promise<Subcommand | undefined> {
  const exported: Partial<Subcommand>[] = Object.values((await LOADERS.get(name)?.()) ?? {});
  return exported.find((value): value is Subcommand => value.name === name && value.run !== undefined);
}
