// The settings, variables, attributes and files of git's that would change a result and are not implemented.
import { GitError } from "./errors.js";
import type { Session } from "./session.js";
import type { Config } from "./store/config.js";

/** Whether a value asks for anything that is missing. */
type Matters = (value: string) => boolean;

const SET: Matters = (value) => value !== "";
const OFF: Matters = (value) => /^(false|no|off|0|)$/i.test(value);
const ON: Matters = (value) => !OFF(value);
const NOT_UTF8: Matters = (value) => !/^utf-?8$/i.test(value);

function is(...values: string[]): Matters {
  return (value) => value.split(/[\s,]+/).some((word) => values.includes(word));
}

const SHARING: Record<string, Matters> = { "core.sharedRepository": (value) => ON(value) && value !== "umask" };

/**
 * By the occasion on which they would matter: a subcommand's name, or a step that one has reached. A name in capitals
 * is a variable, and `*` stands for any subsection.
 */
const UNSUPPORTED = {
  "opening a repository": {
    "core.repositoryFormatVersion": (value) => Number(value) > 1,
    "extensions.objectFormat": (value) => value !== "sha1",
    "extensions.refStorage": (value) => value !== "files",
    GIT_ALTERNATE_OBJECT_DIRECTORIES: SET,
    GIT_COMMON_DIR: SET,
    GIT_GRAFT_FILE: SET,
    GIT_OBJECT_DIRECTORY: SET,
    GIT_REPLACE_REF_BASE: SET,
    GIT_SHALLOW_FILE: SET,
  },
  "finding a bare repository": { "safe.bareRepository": is("explicit") },
  "creating a repository": { GIT_DEFAULT_HASH: is("sha256"), ...SHARING },
  "changing a repository": SHARING,
  "missing an object": { "extensions.partialClone": SET, "remote.*.promisor": ON },
  "filtering with no other command": { "filter.*.process": SET },
  "checking out": { "core.sparseCheckout": ON, "core.ignoreStat": ON },
  "checking out a submodule": { "submodule.recurse": ON },
  "comparing a submodule": { "diff.ignoreSubmodules": is("all"), "submodule.*.ignore": is("all") },
  "showing a submodule": { "diff.submodule": is("log", "diff") },
  "describing a submodule": { "status.submoduleSummary": ON },
  "showing changes": { "diff.orderFile": SET, GIT_DIFF_OPTS: SET, GIT_PRINT_SHA1_ELLIPSIS: is("yes") },
  "showing commits": { "i18n.logOutputEncoding": NOT_UTF8, "i18n.commitEncoding": NOT_UTF8, "mailmap.blob": SET },
  "showing a signed commit": { "log.showSignature": ON },
  "showing other notes": { "notes.displayRef": SET, GIT_NOTES_DISPLAY_REF: SET },
  "showing a merge's changes": { "log.diffMerges": (value) => !is("separate", "m", "on")(value) },
  decorating: { "log.initialDecorationSet": is("all") },
  "sorting by version": { "versionsort.suffix": SET, "versionsort.prereleaseSuffix": SET },
  committing: { "i18n.commitEncoding": NOT_UTF8 },
  "signing a commit": { "commit.gpgSign": ON },
  "signing a tag": { "tag.gpgSign": ON },
  "signing an annotated tag": { "tag.forceSignAnnotated": ON },
  "editing a message": { "commit.cleanup": is("scissors") },
  "editing lines that start with #": { "core.commentChar": is("auto") },
  "adding a trailer": { "trailer.*.*": SET, "trailer.*": SET },
  "rewriting a commit with notes": { "notes.rewriteRef": SET, GIT_NOTES_REWRITE_REF: SET },
  merging: { "merge.verifySignatures": ON },
  "leaving a conflict": { "rerere.enabled": ON },
  "merging two": { "pull.twohead": (value) => !is("ort", "recursive")(value) },
  "merging several": { "pull.octopus": (value) => value !== "octopus" },
  "merging with no operand": { "merge.defaultToUpstream": OFF },
  "describing a merged branch": { "merge.branchdesc": ON },
  "editing a rebase's steps": { "rebase.instructionFormat": SET },
  "dropping a rebase's steps": { "rebase.missingCommitsCheck": is("error") },
  "rebasing other branches' commits": { "rebase.updateRefs": ON },
  "pulling with rebase": { "pull.rebase": is("interactive", "i"), "branch.*.rebase": is("interactive", "i") },
  "pulling onto merges": { "pull.rebase": is("merges", "m"), "branch.*.rebase": is("merges", "m") },
  connecting: { "remote.*.vcs": SET, "remote.*.uploadpack": SET, "remote.*.receivepack": SET, GIT_NAMESPACE: SET },
  "connecting by HTTP": {
    "http.proxy": SET,
    "remote.*.proxy": SET,
    "http.cookieFile": SET,
    "http.curloptResolve": SET,
  },
  "connecting by HTTPS": {
    "http.pinnedPubkey": SET,
    "http.sslCAPath": SET,
    "http.sslCipherList": SET,
    "http.sslVersion": is("tlsv1.3"),
    GIT_SSL_CAPATH: SET,
    GIT_SSL_CIPHER_LIST: SET,
    GIT_SSL_VERSION: is("tlsv1.3"),
  },
  "having a password in a URL": { "transfer.credentialsInUrl": is("die") },
  "being asked for a password": { "credential.helper": SET, "core.askPass": SET, GIT_ASKPASS: SET },
  "cloning a shallow repository": { "clone.rejectShallow": ON },
  "pushing with a lease": { "push.useForceIfIncludes": ON },
  "pushing with submodules": { "push.recurseSubmodules": ON },
  receiving: { "receive.maxInputSize": ON, "receive.procReceiveRefs": SET },
  "checking what comes by fetch": { "fetch.fsck.*": SET },
  "checking what comes by receive": { "receive.fsck.*": SET },
  add: { "core.ignoreStat": ON },
  am: { "am.keepcr": ON, "mailinfo.scissors": ON },
  blame: { "mailmap.blob": SET },
  branch: { "column.ui": is("always"), "column.branch": is("always") },
  "format-patch": {
    "format.attach": SET,
    "format.cc": SET,
    "format.coverLetter": is("auto"),
    "format.encodeEmailHeaders": OFF,
    "format.filenameMaxLength": SET,
    "format.from": ON,
    "format.headers": SET,
    "format.notes": ON,
    "format.signatureFile": SET,
    "format.thread": ON,
    "format.to": SET,
    "format.useAutoBase": ON,
  },
  push: { "push.gpgSign": is("true", "yes", "on", "1"), "push.pushOption": SET },
  rebase: { "rebase.backend": is("apply") },
  revert: { "revert.reference": ON },
  shortlog: { "mailmap.blob": SET },
  status: {
    "column.ui": is("always"),
    "column.status": is("always"),
    "status.aheadBehind": OFF,
    "status.displayCommentPrefix": ON,
  },
  tag: { "column.ui": is("always"), "column.tag": is("always") },
} satisfies Record<string, Record<string, Matters>>;

/** The repository's own files that change what its objects are. */
const UNSUPPORTED_FILES = ["objects/info/alternates", "info/grafts"];

type Occasion = keyof typeof UNSUPPORTED;

export class Refusal extends GitError {}

export function unsupported(what: string, remedy = "unset it to go on"): never {
  throw new Refusal(`fatal: ${what} is not supported by this git; ${remedy}`, 128);
}

/** Fails if anything is set that would matter now. `subsection` narrows `*` to one remote or branch. */
export function checkSupported(
  { git, config }: { git: Session; config: Config },
  occasion: Occasion,
  subsection?: string,
): void {
  for (const [name, matters] of Object.entries<Matters>(UNSUPPORTED[occasion])) {
    const pattern = name.replace("*", () => subsection ?? "*");
    const [head, tail] = [pattern.split("*")[0], pattern.split("*").at(-1) ?? ""];
    const keys = pattern.includes("*")
      ? config.entries.map(({ key }) => key).filter((key) => key.startsWith(head) && key.endsWith(tail))
      : [pattern];
    for (const key of keys) {
      const value = name.startsWith("GIT_") ? git.env[key] : config.get(key);
      // The value is left out, since it may hold a password.
      if (value !== undefined && matters(value)) unsupported(key, "change or unset it to go on");
    }
  }
}

export function checkSubcommand(git: Session, name: string): void {
  if (Object.hasOwn(UNSUPPORTED, name)) checkSupported({ git, config: git.config }, name as Occasion);
}

/** Call before a conflict is written, whose resolution rerere would reuse or record. Its directory alone turns it on. */
export function checkConflict(repo: { git: Session; config: Config; commonDir: string }): void {
  checkSupported(repo, "leaving a conflict");
  if (repo.config.get("rerere.enabled") === undefined && repo.git.fs.existsSync(`${repo.commonDir}/rr-cache`))
    unsupported("rr-cache", "set rerere.enabled to false to go on");
}

export function checkRepositoryFiles(git: Session, commonDir: string): void {
  for (const name of UNSUPPORTED_FILES)
    if (git.readText(`${commonDir}/${name}`)?.trim()) unsupported(name, "use a full clone of this repository");
}
