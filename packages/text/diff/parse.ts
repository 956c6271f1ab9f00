import { expandEscapes } from "../escapes.js";
import { STRIDE_COST, STRIDE_MASK, type Work } from "../work.js";
import { toLines } from "./changes.js";
import { NORMAL_HEADER, PatchReader, readContextHunk, readNormalHunk, readUnifiedHunk } from "./parse-hunks.js";
import type { FilePatch, PatchSide } from "./patch.js";

export { MalformedPatch } from "./parse-hunks.js";

const HUNK_READERS = { unified: readUnifiedHunk, context: readContextHunk, normal: readNormalHunk };
const QUOTED = /^"((?:[^"\\]|\\.)*)"/;
/** `diff -N` dates a missing file at the epoch, in the local time zone. */
const EPOCH = /^(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)?(?: |$)|^Thu Jan {2}1 00:00:00 1970/;

function formatAt(reader: PatchReader): FilePatch["format"] | undefined {
  const line = reader.peek();
  if (line.startsWith("@@ -")) return "unified";
  if (line.startsWith("********") && reader.peek(1).startsWith("*** ")) return "context";
  return NORMAL_HEADER.test(line) && /^[<>]\s/.test(reader.peek(1)) ? "normal" : undefined;
}

/** Splits off the name that starts a text: in quotes, up to a tab, or else up to a date. */
function takeName(text: string): [name: string, rest: string] {
  const [quoted, inside] = QUOTED.exec(text) ?? [];
  if (quoted !== undefined) return [expandEscapes(inside, "ansi-c").text, text.slice(quoted.length).trim()];
  const end = text.includes("\t") ? text.indexOf("\t") : text.search(/ (?:\d{4}-\d\d-\d\d |\w{3} \w{3} [ \d]\d \d)/);
  return end < 0 ? [text.trim(), ""] : [text.slice(0, end).trim(), text.slice(end).trim()];
}

function readSide(side: PatchSide, text: string): void {
  const [name, stamp] = takeName(text);
  side.name = name === "/dev/null" ? undefined : name;
  side.stamp = stamp || undefined;
  side.isAbsent ||= side.name === undefined || EPOCH.test(stamp);
}

function gitNames(text: string): string[] {
  if (text.startsWith('"')) {
    const [first, rest] = takeName(text);
    return [first, takeName(rest)[0]];
  }
  // Names may hold spaces. Unless the file moved they are equally long.
  const middle = (text.length - 1) / 2;
  const named = text.search(/ "?b\//);
  const gap = text[middle] === " " ? middle : named >= 0 ? named : text.indexOf(" ");
  return [text.slice(0, gap), takeName(text.slice(gap + 1))[0]];
}

function readGitHeader(patch: FilePatch, line: string): void {
  const [, kind, mode] = /^(old|new|new file|deleted file) mode ([0-7]+)/.exec(line) ?? [];
  if (kind !== undefined) {
    patch[kind.startsWith("new") ? "after" : "before"].mode = Number.parseInt(mode, 8);
    if (kind.endsWith("file")) patch[kind === "new file" ? "before" : "after"].isAbsent = true;
  } else if (/^(rename|copy) from /.test(line)) patch.move = line.startsWith("copy") ? "copy" : "rename";
  else if (/^(GIT binary patch|Binary files )/.test(line)) patch.isBinary = true;
  else if (/^index \S+ [0-7]+$/.test(line)) patch.before.mode = patch.after.mode = Number.parseInt(line.slice(-6), 8);
}

function readHeader(patch: FilePatch, line: string, previous: string): void {
  if (line.startsWith("diff --git ")) {
    patch.isGit = true;
    [patch.before.name, patch.after.name] = gitNames(line.slice("diff --git ".length));
  } else if (line.startsWith("Index: ")) patch.indexName = line.slice("Index: ".length).trim();
  else if (line.startsWith("+++ ") || (line.startsWith("--- ") && previous.startsWith("*** "))) {
    if (/^(---|\*\*\*) /.test(previous)) readSide(patch.before, previous.slice(4));
    readSide(patch.after, line.slice(4));
  } else if (patch.isGit) readGitHeader(patch, line);
}

/** Reads up to a file's first hunk. Gives undefined if only other text is left. */
function* readPreamble(reader: PatchReader): Work<FilePatch | undefined> {
  const patch: FilePatch = {
    format: "unified",
    before: { isAbsent: false },
    after: { isAbsent: false },
    hunks: [],
    isGit: false,
    isBinary: false,
    hadCarriageReturns: false,
    preamble: [],
    line: 0,
  };
  reader.stripsCarriageReturns = false;
  for (let previous = ""; reader.at < reader.lines.length; reader.at++) {
    const line = reader.peek();
    const format = formatAt(reader);
    if (format !== undefined) {
      // A unified header may end with a CR that belongs to its heading.
      const witness = format === "unified" ? (patch.preamble.at(-1) ?? line) : line;
      return { ...patch, format, line: reader.at + 1, hadCarriageReturns: witness.endsWith("\r\n") };
    }
    if (patch.isGit && line.startsWith("diff --git ")) break;
    const bare = line.replace(/\r?\n/, "");
    readHeader(patch, bare, previous);
    previous = bare;
    if ((patch.preamble.push(line) & STRIDE_MASK) === 0) yield STRIDE_COST;
  }
  return patch.isGit ? { ...patch, line: reader.at } : undefined;
}

/** Reads unified, context and normal diffs and git's headers, skipping other text. Throws MalformedPatch. */
export function* parsePatch(text: string, keepsCarriageReturns = false): Work<FilePatch[]> {
  const reader = new PatchReader(yield* toLines(text.replace(/^\ufeff/, "")));
  const patches: FilePatch[] = [];
  for (let patch = yield* readPreamble(reader); patch !== undefined; patch = yield* readPreamble(reader)) {
    patch.hadCarriageReturns &&= !keepsCarriageReturns;
    reader.stripsCarriageReturns = patch.hadCarriageReturns;
    while (formatAt(reader) === patch.format) {
      patch.hunks.push(yield* HUNK_READERS[patch.format](reader));
      yield 4;
    }
    // A date alone does not make a file missing: it must be empty too.
    patch.before.isAbsent &&= patch.before.name === undefined || patch.hunks.every((hunk) => hunk.oldEnd === 0);
    patch.after.isAbsent &&= patch.after.name === undefined || patch.hunks.every((hunk) => hunk.newEnd === 0);
    patches.push(patch);
  }
  return patches;
}
