import { count } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import { resolveObject } from "../history/revisions.js";
import { modeText, TREE, type TreeEntry, typeOfMode } from "../store/formats.js";
import { defineSubcommand, nulTerminated, usageError } from "../subcommand.js";
import { pathLine, relativePath } from "../tree/names.js";
import { treePath } from "../tree/pathspec.js";

export const lsTree = defineSubcommand({
  name: "ls-tree",
  summary: "List a tree's entries",
  usage: "TREE [PATH]...",
  options: {
    recursive: { short: "r", long: false, help: "go into directories" },
    onlyTrees: { short: "d", long: false, help: "only directories" },
    showTrees: { short: "t", long: false, help: "also list the directories that are gone into" },
    long: { short: "l", help: "show sizes" },
    nameOnly: { long: ["name-only", "name-status"], help: "only names" },
    objectOnly: { help: "only ids" },
    abbrev: { value: count, implied: 7, default: 40, help: "shorten ids to NUM digits" },
    fullName: { help: "name files from the top of the tree" },
    fullTree: { help: "act as if at the top of the tree" },
    z: nulTerminated,
  },
  async run(git, { flags, words: [name = usageError("ls-tree [<options>] <tree-ish> [<path>...]"), ...given] }) {
    const { repo } = git;
    const prefix = flags.fullTree ? "" : repo.prefix;
    const wanted = given.length > 0 ? given.map((word) => treePath(repo, word, prefix)) : [prefix];
    const describe = async ({ mode, oid }: TreeEntry, path: string): Promise<string> => {
      const [type, id] = [typeOfMode(mode), repo.abbreviate(oid, flags.abbrev)];
      if (flags.objectOnly) return id + (flags.z ? "\0" : "\n");
      const size = flags.long ? ` ${String(type === "blob" ? await repo.objects.sizeOf(oid) : "-").padStart(7)}` : "";
      return (
        (flags.nameOnly ? "" : `${modeText(mode)} ${type} ${id}${size}\t`) +
        pathLine(git, relativePath(flags.fullName ? "" : prefix, path), flags.z)
      );
    };
    const visit = async (tree: string, base: string): Promise<void> => {
      for (const entry of await repo.objects.tree(tree)) {
        const path = base + entry.name;
        const isTree = entry.mode === TREE;
        const isOnTheWay = isTree && wanted.some((item) => item.startsWith(`${path}/`));
        if (
          !isOnTheWay &&
          !wanted.some((item) => item === path || item === "" || path.startsWith(item.replace(/\/?$/, "/")))
        )
          continue;
        const descends = isOnTheWay || (isTree && flags.recursive);
        if (descends ? flags.showTrees || (flags.onlyTrees && flags.recursive) : isTree || !flags.onlyTrees)
          git.print(await describe(entry, path));
        if (descends) await visit(entry.oid, `${path}/`);
      }
    };
    await visit((await repo.objects.peel(await resolveObject(repo, name), "tree")) ?? fatal("not a tree object"), "");
  },
});
