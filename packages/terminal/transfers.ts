// Files into and out of a shell. Its own commands move them, so its permissions and quotas hold.
// They run as at a prompt, since any other run ends with the EXIT trap. A terminal carries text, hence base64.
import { randomBytes } from "../platform/index.js";

const SLICE_BYTES = 3 * 2 ** 16;
const DOWNLOAD_BYTES = 2 ** 28;
const [MISSING, TAKEN] = [44, 49];
const PUT = `
  [[ $1 == */ || $2 == true || ! -e $1 && ! -L $1 ]] || exit ${TAKEN}
  command mkdir -p -- "\${1%/*}/" || exit
  [[ $1 == */ ]] || command base64 -d >| "$1"`;
/**
 * The first byte tells which of the two follows. Background jobs write to the same terminal, so $2 marks each part,
 * which is short enough for one write.
 */
const GET = `
  [[ -f $1 || -d $1 ]] || exit ${MISSING}
  if [[ -f $1 ]]; then printf f; command cat -- "$1"
  else command cd -P -- "$1" >/dev/null && printf d && command tar -czf - -C .. -- "\${PWD##*/}/"
  fi | command base64 -w 8192 | while IFS= command read -r part; do printf %s "$2$part;"; done`;
/** How much of what else was written is kept, to explain a failure. */
const MESSAGE_LENGTH = 1000;

/** Why a transfer failed, with the status that HTTP has for it. */
export class TransferError extends Error {
  constructor(
    readonly status: 400 | 404 | 409 | 413 | 422,
    message: string,
  ) {
    super(message);
  }
}

/** A script to run on a terminal that nobody sees. */
export interface Errand {
  readonly script: string;
  readonly args: string[];
  /** Gives what is typed next, or null at the end. */
  read(): string | null;
  write(bytes: Uint8Array): void;
}

/** Gives the exit status. */
export type RunErrand = (errand: Errand) => Promise<number>;

interface Transfer {
  readonly script: string;
  /** Its `$2`. `$1` is the path. */
  readonly argument: string;
  read?(): string | null;
  /** Takes its own out of the terminal's text, and gives the rest. */
  sift?(text: string): string;
}

async function transfer(run: RunErrand, path: string, { script, argument, read, sift }: Transfer): Promise<void> {
  if (path === "" || path.includes("\0")) throw new TransferError(400, "path is required, and cannot hold a NUL");
  const decoder = new TextDecoder();
  let said = "";
  const status = await run({
    // The `&&` keeps a failure from set -e and the ERR trap.
    script: `(set +x -o pipefail${script}\n) && :`,
    args: [path.startsWith("/") ? path : `./${path}`, argument],
    read: read ?? (() => null),
    write(bytes) {
      const text = decoder.decode(bytes);
      said = (said + (sift?.(text) ?? text)).slice(-MESSAGE_LENGTH);
    },
  });
  if (status === MISSING) throw new TransferError(404, "there is no such file or folder");
  if (status === TAKEN) throw new TransferError(409, "the file exists");
  if (status !== 0) throw new TransferError(422, said.trim() || `the transfer ended with status ${status}`);
}

/** A path that ends in a slash makes a folder. */
export function putFile(run: RunErrand, path: string, content: ArrayBuffer, replaces: boolean): Promise<void> {
  let rest = Buffer.from(content);
  const read = (): string | null => {
    const text = rest.toString("base64", 0, SLICE_BYTES);
    rest = rest.subarray(SLICE_BYTES);
    return text || null;
  };
  return transfer(run, path, { script: PUT, argument: String(replaces), read });
}

/** Gives a file, or a folder as a .tar.gz, with its media type. */
export async function getFile(run: RunErrand, path: string): Promise<{ bytes: Buffer<ArrayBuffer>; type: string }> {
  const mark = randomBytes(16).toString("hex");
  const parts: Buffer[] = [];
  let size = 0;
  const take = (_: string, part: string): string => {
    const bytes = Buffer.from(part, "base64");
    size += bytes.length;
    if (size <= DOWNLOAD_BYTES) parts.push(bytes);
    return "";
  };
  let isWhole = true;
  const sift = (text: string): string => {
    const rest = text.replace(new RegExp(`${mark}([\\w+/=]*);`, "g"), take);
    isWhole &&= !rest.includes(mark);
    return rest;
  };
  await transfer(run, path, { script: GET, argument: mark, sift });
  if (!isWhole) throw new Error("a part of a download came in pieces");
  if (size > DOWNLOAD_BYTES) throw new TransferError(413, `a download holds at most ${DOWNLOAD_BYTES} bytes`);
  const bytes = Buffer.concat(parts);
  const isFolder = bytes.toString("latin1", 0, 1) === "d";
  return { bytes: bytes.subarray(1), type: isFolder ? "application/gzip" : "application/octet-stream" };
}
