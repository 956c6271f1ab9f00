// The columns of `ls-files --eol`.
import { toByteString } from "../../../text/index.js";
import { isSameKind, REGULAR, type Version } from "../store/formats.js";
import type { Repository } from "../store/repository.js";
import { attributeOf, isBinary } from "./attributes.js";
import { statWorkFile } from "./work-tree.js";

function endingsIn(content: Buffer): string {
  const text = toByteString(content);
  if (isBinary(content) || /\r(?!\n)/.test(text)) return "-text";
  const hasBare = /(?<!\r)\n/.test(text);
  if (text.includes("\r\n")) return hasBare ? "mixed" : "crlf";
  return hasBare ? "lf" : "none";
}

function governingAttributes(repo: Repository, path: string): string {
  const [text, eol] = [attributeOf(repo, path, "text"), attributeOf(repo, path, "eol")];
  if (text === false) return "-text";
  if (text === undefined && eol === undefined) return "";
  return (text === "auto" ? "text=auto" : "text") + (eol === undefined ? "" : ` eol=${eol}`);
}

export async function describeEndings(repo: Repository, path: string, staged?: Version): Promise<string> {
  const index = staged && isSameKind(staged.mode, REGULAR) ? endingsIn(await repo.objects.blob(staged.oid)) : "";
  const work = statWorkFile(repo, path)?.isFile() ? endingsIn(repo.git.fs.readFileSync(repo.workFile(path))) : "";
  return `i/${index.padEnd(5)} w/${work.padEnd(5)} attr/${governingAttributes(repo, path).padEnd(17)}\t`;
}
