import { CommandError, defineCommand, openOperand, type Walker, walk } from "../../../kit/index.js";
import { andThen, each } from "../../../kit/low-level.js";
import { ACTIONS } from "./actions.js";
import { Parser } from "./parser.js";
import { Search } from "./search.js";
import { SETTINGS } from "./settings.js";
import { TESTS } from "./tests.js";

const FOLLOWING = new Map<string, Walker["follow"]>([
  ["-P", "never"],
  ["-H", "root"],
  ["-L", "always"],
]);

const NEED_SIZES = /^-(size|empty|f?ls|f?printf)$/;
/** What looks at no more of a file than its path and its type. Of the single letters, all but -a and -o are for the command of an -exec. */
const NEED_TYPES =
  /^-(i?(name|path|wholename|regex)|type|regextype|(max|min)?depth|prune|quit|f?print0?|exec(dir)?|not|and|or|true|false|.)$/;

export const find = defineCommand({
  name: "find",
  summary: "Search directory trees for files that match an expression",
  needs: "names",
  details: [
    "-P follows no symbolic link (the default), -H those that are a PATH, and -L all. The default PATH is . and the default action -print. A number N may be +N for more, or -N for less.",
    "Operators: ( EXPR ), ! or -not, -a or -and or nothing, -o or -or, and a comma.",
    "Settings: -maxdepth N, -mindepth N, -depth, -daystart, -follow, -xdev, -regextype TYPE, -files0-from FILE, -ignore_readdir_race.",
    "Tests: -name, -path, -lname GLOB and -regex PATTERN, each also with i, as in -iname; -type, -xtype [fdlpc]; -size N[cwbkMG]; -empty; -mtime, -atime, -ctime, -used DAYS; -mmin, -amin, -cmin MINUTES; -newer, -anewer, -cnewer, -samefile FILE; -newerXY REFERENCE; -perm [-/]MODE; -readable, -writable, -executable; -user, -group NAME; -uid, -gid, -links, -inum N; -nouser, -nogroup; -fstype TYPE; -true, -false.",
    "Actions: -print, -print0, -printf FORMAT and -ls, each also with f and a FILE, as in -fprint; -exec, -execdir COMMAND ; or COMMAND {} +; -ok, -okdir COMMAND ; -delete, -prune, -quit.",
  ].join("\n\n"),
  operands: { name: "[-H|-L|-P] [PATH...] [EXPRESSION]", max: Infinity, complete: "path" },
  raw: true,
  rawOptions: [...SETTINGS.keys(), ...TESTS.keys(), ...ACTIONS.keys()],

  run(ctx, { operands }) {
    const search = new Search(ctx);
    let start = 0;
    for (; FOLLOWING.has(operands[start]) || /^-O\d+$/.test(operands[start]); start++) {
      search.follow = FOLLOWING.get(operands[start]) ?? search.follow;
    }
    if (operands[start] === "--") start++;
    let end = start;
    while (end < operands.length && !/^(?:-.|[!(]$)/s.test(operands[end])) end++;
    const primaries = operands.slice(end).filter((word) => word.startsWith("-"));
    if (primaries.some((word) => NEED_SIZES.test(word))) search.needs = "sizes";
    else if (primaries.every((word) => NEED_TYPES.test(word))) search.needs = "types";
    search.test = new Parser(operands.slice(end), search).parse();

    if (search.startsFrom !== undefined && end > start) {
      throw new CommandError("file operands cannot be combined with -files0-from");
    }
    const given = end > start ? operands.slice(start, end) : ["."];
    const roots = search.startsFrom === undefined ? given : openOperand(ctx, search.startsFrom).allLines("\0");
    const walked = andThen(roots, (paths) => each(paths, (root) => walk(ctx, root, search), undefined));
    return andThen(walked, () => each(search.endings, (finish) => finish(), undefined));
  },
});
