// The contents of commits, tags and trees. isomorphic-git's own parsers change line endings and lose bytes that are
// not UTF-8, either of which would change an object's id.
import { compareText, decode, encode, mapInSteps, sortInSteps, type Work } from "../../../kit/index.js";
import { memoize } from "../../../kit/low-level.js";
import { fatal } from "../errors.js";

export type ObjectType = "blob" | "tree" | "commit" | "tag";

export const OBJECT_TYPES: readonly string[] = ["blob", "tree", "commit", "tag"];
export const NULL_ID = "0".repeat(40);
export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

export const TREE = 0o040000;
export const REGULAR = 0o100644;
export const EXECUTABLE = 0o100755;
export const SYMLINK = 0o120000;
export const GITLINK = 0o160000;

export interface Moment {
  /** Seconds since the epoch. */
  readonly time: number;
  /** Minutes east of UTC. */
  readonly offset: number;
}

export interface Person extends Moment {
  readonly name: string;
  readonly email: string;
}

export interface CommitFields {
  readonly tree: string;
  readonly parents: readonly string[];
  readonly author: Person;
  readonly committer: Person;
  readonly message: string;
}

export interface Commit extends CommitFields {
  readonly oid: string;
  readonly isSigned?: boolean;
}

export interface Tag {
  readonly object: string;
  readonly type: string;
  readonly name: string;
  readonly tagger: Person | undefined;
  readonly message: string;
}

export interface Version {
  readonly mode: number;
  readonly oid: string;
  /** Where to read content that is not in the object store. */
  readonly file?: string;
  /** Content that belongs to no repository. */
  readonly content?: Buffer;
}

export interface TreeEntry extends Version {
  readonly name: string;
}

export function isObjectId(text: string): boolean {
  return /^[0-9a-f]{40}$/.test(text);
}

export function isSameVersion(left: Version | undefined, right: Version | undefined): boolean {
  return left?.oid === right?.oid && left?.mode === right?.mode;
}

/** Whether both are files, or both links, whatever their permissions. */
export function isSameKind(left: number, right: number): boolean {
  return left >> 12 === right >> 12;
}

export function modeText(mode: number): string {
  return mode.toString(8).padStart(6, "0");
}

export function typeOfMode(mode: number): ObjectType {
  return mode === TREE ? "tree" : mode === GITLINK ? "commit" : "blob";
}

export function zoneText(offset: number, separator = ""): string {
  const [hours, minutes] = [Math.floor(Math.abs(offset) / 60), Math.abs(offset) % 60];
  return `${offset < 0 ? "-" : "+"}${String(hours).padStart(2, "0")}${separator}${String(minutes).padStart(2, "0")}`;
}

export const parseZone = memoize((zone): number => {
  const [, sign, hours = 0, minutes = 0] = /^([-+])(\d\d):?(\d\d)?$/.exec(zone) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
});

export function address({ name, email }: Person): string {
  return `${name} <${email}>`;
}

export function personText(person: Person): string {
  return `${address(person)} ${person.time} ${zoneText(person.offset)}`;
}

export function parsePerson(text = ""): Person {
  const open = text.indexOf("<");
  const close = text.indexOf(">", open);
  const moment = text.slice(close + 1).trim();
  const space = moment.indexOf(" ");
  const zoneEnd = moment.indexOf(" ", space + 1);
  return {
    name: text.slice(0, Math.max(open, 0)).trimEnd(),
    email: text.slice(open + 1, close),
    time: Number(space < 0 ? moment : moment.slice(0, space)) || 0,
    offset: space < 0 ? 0 : parseZone(moment.slice(space + 1, zoneEnd < 0 ? undefined : zoneEnd)),
  };
}

/** Gives each header of a commit or a tag to `take`, and returns the message. */
function readHeaders(content: Buffer, take: (name: string, value: string) => void): string {
  const text = decode(content);
  for (let at = 0; at < text.length; ) {
    const end = (text.indexOf("\n", at) + 1 || text.length + 1) - 1;
    if (end === at) return text.slice(end + 1);
    const line = text.slice(at, end);
    const space = line.indexOf(" ");
    if (space > 0) take(line.slice(0, space), line.slice(space + 1));
    at = end + 1;
  }
  return "";
}

export function parseCommit(oid: string, content: Buffer): Commit {
  let tree: string | undefined;
  let author: string | undefined;
  let committer: string | undefined;
  let isSigned = false;
  const parents: string[] = [];
  const message = readHeaders(content, (name, value) => {
    if (name === "tree") tree ??= value;
    else if (name === "parent") parents.push(value);
    else if (name === "author") author ??= value;
    else if (name === "committer") committer ??= value;
    else if (name === "gpgsig") isSigned = true;
  });
  if (tree === undefined || !isObjectId(tree)) fatal(`bad tree pointer in commit ${oid}`);
  const writer = parsePerson(author);
  return {
    oid,
    tree,
    parents,
    author: writer,
    committer: committer === author ? writer : parsePerson(committer),
    isSigned,
    message,
  };
}

export function commitText({ tree, parents, author, committer, message }: CommitFields): string {
  const lineage = parents.map((parent) => `parent ${parent}\n`).join("");
  return `tree ${tree}\n${lineage}author ${personText(author)}\ncommitter ${personText(committer)}\n\n${message}`;
}

export function parseTag(content: Buffer): Tag {
  const headers = new Map<string, string>();
  const message = readHeaders(content, (name, value) => headers.set(name, headers.get(name) ?? value));
  const [object = "", type = "", name = "", tagger] = ["object", "type", "tag", "tagger"].map((key) =>
    headers.get(key),
  );
  return { object, type, name, tagger: tagger === undefined ? undefined : parsePerson(tagger), message };
}

export function tagText({ object, type, name, tagger, message }: Tag & { tagger: Person }): string {
  return `object ${object}\ntype ${type}\ntag ${name}\ntagger ${personText(tagger)}\n\n${message}`;
}

export function fileMode(permissions: number): number {
  return permissions & 0o100 ? EXECUTABLE : REGULAR;
}

/** A directory sorts as if its name ended in a slash. */
export function sortName({ name, mode }: TreeEntry): string {
  return mode === TREE ? `${name}/` : name;
}

export function* treeBytes(entries: TreeEntry[]): Work<Buffer> {
  const sorted = yield* sortInSteps([...entries], (left, right) => compareText(sortName(left), sortName(right)));
  const bytesOf = ({ mode, name, oid }: TreeEntry): Buffer =>
    Buffer.concat([encode(`${mode.toString(8)} ${name}\0`), Buffer.from(oid, "hex")]);
  return Buffer.concat(yield* mapInSteps(sorted, bytesOf));
}

export interface GitObject {
  readonly type: ObjectType;
  readonly content: Buffer;
}
