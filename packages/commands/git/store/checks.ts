// What `fsckObjects` asks of the objects that come from another repository. Faults have the names that git gives them.
import { compareText, decode, type Work } from "../../../kit/index.js";
import { STRIDE_MASK } from "../../../kit/low-level.js";
import { EXECUTABLE, GITLINK, isObjectId, NULL_ID, OBJECT_TYPES, REGULAR, SYMLINK, TREE } from "./formats.js";
import { ID_BYTES } from "./pack-format.js";

/** The last is what early releases of git gave to files that a group could write. */
const MODES = [TREE, REGULAR, EXECUTABLE, SYMLINK, GITLINK, 0o100664];
/** HFS+ takes no notice of these in a name. */
const IGNORABLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/** Whether some file system would take a path to lead into .git. NTFS has short names and streams, and trims a name's end. */
export function entersDotGit(path: string): boolean {
  return /(^|[/\\])(\.git|git~1)[. ]*([/\\:]|$)/i.test(path.replace(IGNORABLE, ""));
}

function entryFault(mode: string, name: string, oid: string): string | undefined {
  if (oid === NULL_ID) return "nullSha1";
  if (name.includes("/")) return "fullPathname";
  if (/^\.{0,2}$/.test(name)) return ["emptyName", "hasDot", "hasDotdot"][name.length];
  if (entersDotGit(name)) return "hasDotgit";
  if (mode.startsWith("0")) return "zeroPaddedFilemode";
  return MODES.includes(Number.parseInt(mode, 8)) ? undefined : "badFilemode";
}

/** `onName` is told of each entry. */
export function* treeFault(content: Buffer, onName: (name: string) => void): Work<string | undefined> {
  const names = new Set<string>();
  let previous = "";
  for (let at = 0; at < content.length; ) {
    const nul = content.indexOf(0, at);
    const [, mode, name] = /^([0-7]+) (.*)$/s.exec(decode(content, at, Math.max(at, nul))) ?? [];
    at = nul + 1 + ID_BYTES;
    if (mode === undefined || at > content.length) return "badTree";
    const fault = entryFault(mode, name, content.toString("hex", nul + 1, at));
    if (fault !== undefined) return fault;
    if (names.size === names.add(name).size) return "duplicateEntries";
    const key = Number.parseInt(mode, 8) === TREE ? `${name}/` : name;
    if (compareText(previous, key) > 0) return "treeNotSorted";
    previous = key;
    onName(name);
    if ((names.size & STRIDE_MASK) === 0) yield STRIDE_MASK;
  }
  return undefined;
}

function personFault(text: string): string | undefined {
  const [, name, open, close, moment] = /^([^<>]*)(.?)[^<>]*(.?)(.*)$/s.exec(text) as RegExpExecArray;
  if (open !== "<") return open === ">" ? "badName" : "missingEmail";
  if (!name.endsWith(" ")) return name === "" ? "missingNameBeforeEmail" : "missingSpaceBeforeEmail";
  if (close !== ">") return "badEmail";
  if (!moment.startsWith(" ")) return "missingSpaceBeforeDate";
  if (/^ 0[^ ]/.test(moment)) return "zeroPaddedDate";
  const [, time, zone] = /^ (\d+) (.*)$/s.exec(moment) ?? [];
  if (time === undefined) return "badDate";
  if (Number(time) >= 2 ** 63) return "badDateOverflow";
  return /^[-+]\d{4}$/.test(zone) ? undefined : "badTimezone";
}

/** Gives the value of the next header if it has this name, and then moves on. */
type Headers = (name: string) => string | undefined;

function commitFault(next: Headers): string | undefined {
  const tree = next("tree");
  if (tree === undefined || !isObjectId(tree)) return tree === undefined ? "missingTree" : "badTreeSha1";
  for (let parent = next("parent"); parent !== undefined; parent = next("parent"))
    if (!isObjectId(parent)) return "badParentSha1";
  const [author, second, committer] = [next("author"), next("author"), next("committer")];
  if (author === undefined) return "missingAuthor";
  if (second !== undefined) return "multipleAuthors";
  return personFault(author) ?? (committer === undefined ? "missingCommitter" : personFault(committer));
}

function tagFault(next: Headers): string | undefined {
  const [object, type, name, tagger] = ["object", "type", "tag", "tagger"].map(next);
  if (object === undefined || !isObjectId(object)) return object === undefined ? "missingObject" : "badObjectSha1";
  if (type === undefined || !OBJECT_TYPES.includes(type)) return type === undefined ? "missingTypeEntry" : "badType";
  return name === undefined ? "missingTagEntry" : tagger && personFault(tagger);
}

export function headerFault(type: "commit" | "tag", content: Buffer): string | undefined {
  const blank = content.indexOf("\n\n");
  const head = decode(content, 0, blank < 0 ? content.length : blank + 1);
  if (head.includes("\0")) return "nulInHeader";
  if (!head.endsWith("\n")) return "unterminatedHeader";
  let at = 0;
  const next: Headers = (name) => {
    if (!head.startsWith(`${name} `, at)) return undefined;
    const start = at + name.length + 1;
    at = head.indexOf("\n", at) + 1;
    return head.slice(start, at - 1);
  };
  return type === "tag" ? tagFault(next) : (commitFault(next) ?? (content.includes(0) ? "nulInCommit" : undefined));
}
