import { dirName, isWithin, joinPath, resolveLexically, X_OK } from "../../../system/index.js";
import { perform, performAtOnce, type Work } from "../../../text/index.js";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import { type Config, ConfigEditor } from "./config.js";
import { type Commit, EMPTY_TREE } from "./formats.js";
import { Index } from "./index-file.js";
import { ObjectStore } from "./objects.js";
import { RefStore } from "./refs.js";

/** What all work trees of a repository share. */
const SHARED = /^(objects|refs(?!\/bisect)|logs\/refs|packed-refs|config|hooks|info|shallow|worktrees)(\/|$)/;
/** How many times the size of its file an index takes in memory. */
const INDEX_GROWTH = 4;
const DEFAULT_ABBREVIATION = 7;

export class Repository {
  readonly commonDir: string;
  readonly objects: ObjectStore;
  readonly refs = new RefStore(this);
  /** The top of the work tree; undefined in a bare repository. */
  readonly root: string | undefined;
  private settings: Config | undefined = undefined;
  private loaded: { index: Index; bytes: Buffer | undefined } | undefined = undefined;

  constructor(
    readonly git: Session,
    readonly gitDir: string,
    root: string | undefined,
  ) {
    this.commonDir = resolveLexically(gitDir, git.readText(`${gitDir}/commondir`)?.trim() ?? ".");
    this.objects = new ObjectStore(git, this.commonDir);
    const isBare = this.commonDir === gitDir && git.env.GIT_WORK_TREE === undefined && this.config.flag("core.bare");
    this.root = isBare ? undefined : root;
  }

  get config(): Config {
    this.settings ??= this.git.loadConfig(this.file("config"));
    return this.settings;
  }

  get configEditor(): ConfigEditor {
    return new ConfigEditor(this.git, this.file("config"), () => {
      this.settings = undefined;
    });
  }

  get workTree(): string {
    return this.root ?? fatal("this operation must be run in a work tree");
  }

  /** The cwd from the top of the work tree: empty, or ending in a slash. */
  get prefix(): string {
    const { root, git } = this;
    if (root === undefined || root === git.cwd || !isWithin(root, git.cwd)) return "";
    return `${git.cwd.slice(joinPath(root, "").length)}/`;
  }

  /** The absolute path of a file of the work tree. */
  workFile(path: string): string {
    return joinPath(this.workTree, path);
  }

  /** The absolute path of one of the repository's own files. */
  file(name: string): string {
    return `${SHARED.test(name) ? this.commonDir : this.gitDir}/${name}`;
  }

  has(name: string): boolean {
    return this.git.fs.existsSync(this.file(name));
  }

  read(name: string): string | undefined {
    return this.git.readText(this.file(name));
  }

  private prepared(name: string): string {
    this.git.fs.mkdirSync(dirName(this.file(name)), { recursive: true });
    return this.file(name);
  }

  write(name: string, text: string): void {
    this.git.fs.writeFileSync(this.prepared(name), text);
  }

  append(name: string, text: string): void {
    this.git.fs.appendFileSync(this.prepared(name), text);
  }

  /** Removes those of these files and directories that exist. */
  remove(...names: string[]): void {
    for (const name of names) removeTree(this.git, this.file(name));
  }

  checkUnlocked(name: string, lead = ""): void {
    if (!this.has(`${name}.lock`)) return;
    fatal(`${lead}Unable to create '${this.file(name)}.lock': File exists.

Another git process seems to be running in this repository. If none is, remove the file to continue.`);
  }

  private get indexFile(): string {
    const { GIT_INDEX_FILE } = this.git.env;
    return GIT_INDEX_FILE ? this.git.path(GIT_INDEX_FILE) : this.file("index");
  }

  private readIndexBytes(): Buffer | undefined {
    const { fs } = this.git;
    return fs.existsSync(this.indexFile) ? fs.readFileSync(this.indexFile) : undefined;
  }

  /** Reads the index in one piece, unless `loadIndex` came first. */
  get index(): Index {
    return this.loaded?.index ?? performAtOnce(this.readIndex());
  }

  async loadIndex(): Promise<void> {
    if (this.loaded === undefined) await perform(this.readIndex(), this.git.ctx);
  }

  private *readIndex(): Work<Index> {
    const bytes = this.readIndexBytes();
    this.git.ctx.admit(INDEX_GROWTH * (bytes?.length ?? 0));
    this.loaded = { bytes, index: bytes === undefined ? new Index() : yield* Index.parse(bytes) };
    return this.loaded.index;
  }

  /** Fails rather than undo what another job staged meanwhile. Unlike a lock, that leaves nothing behind when killed. */
  async saveIndex(replacement?: Index): Promise<void> {
    const known = this.index;
    const index = replacement ?? known;
    const bytes = await perform(index.toBytes(), this.git.ctx);
    this.checkUnlocked("index");
    const current = this.readIndexBytes();
    if (current !== undefined && !this.loaded?.bytes?.equals(current)) {
      fatal("another git process changed the index meanwhile; try again");
    }
    this.git.fs.writeFileSync(this.indexFile, bytes);
    this.loaded = { index, bytes };
  }

  /** Drops unsaved changes to the index, and sees those that other programs made. */
  forgetIndex(): void {
    this.loaded = undefined;
  }

  async headCommit(): Promise<Commit | undefined> {
    const { head } = this.refs;
    return head === undefined ? undefined : this.objects.commit(head);
  }

  async headTree(): Promise<string> {
    return (await this.headCommit())?.tree ?? EMPTY_TREE;
  }

  /** The shortest start of an id, no shorter than `length`, that names no other object. */
  abbreviate(oid: string, length?: number): string {
    let end = Math.max(4, length ?? (Number(this.config.get("core.abbrev")) || DEFAULT_ABBREVIATION));
    const rivals = this.objects.idsStartingWith(oid.slice(0, end)).filter((other) => other !== oid);
    while (rivals.some((other) => other.startsWith(oid.slice(0, end)))) end++;
    return oid.slice(0, end);
  }

  /** Runs a hook if there is one, and tells whether it raised no objection. */
  async runHook(name: string, args: string[] = [], stdin = ""): Promise<boolean> {
    const { git } = this;
    const cwd = this.root ?? this.gitDir;
    const directory = git.expandHome(this.config.get("core.hooksPath") ?? this.file("hooks"));
    const hook = resolveLexically(cwd, `${directory}/${name}`);
    const stats = git.fs.tryStat(hook);
    if (!stats?.isFile()) return true;
    if (!stats.allows(X_OK)) {
      const advice = "You can disable this warning with `git config advice.ignoredHook false`.";
      git.advise(
        "ignoredHook",
        `The '${this.shownPath(hook)}' hook was ignored because it's not set as executable.\n${advice}`,
      );
      return true;
    }
    const status = await git.ctx.exec([hook, ...args], { cwd, stdin, env: git.env, stdout: git.ctx.stderr });
    const wasLoaded = this.loaded !== undefined;
    this.forgetIndex();
    if (wasLoaded) await this.loadIndex();
    return status === 0;
  }

  /** An absolute path as git shows it: from the top of the work tree if it lies there. */
  shownPath(path: string): string {
    return this.root !== undefined && isWithin(this.root, path) ? path.slice(joinPath(this.root, "").length) : path;
  }
}

export function removeTree(git: Session, path: string): void {
  const stats = git.fs.tryStat(path, false);
  if (stats?.isDirectory()) {
    for (const name of git.fs.readdirSync(path)) removeTree(git, `${path}/${name}`);
    git.fs.rmdirSync(path);
  } else if (stats !== undefined) git.fs.unlinkSync(path);
}

function isGitDirectory({ fs }: Session, path: string): boolean {
  const has = (name: string): boolean => fs.existsSync(joinPath(path, name));
  return has("HEAD") && ((has("objects") && has("refs")) || has("commondir"));
}

/** The repository whose work tree or own directory is exactly this absolute path. */
export function openRepository(git: Session, directory: string): Repository | undefined {
  const dotGit = joinPath(directory, ".git");
  const link = /^gitdir: (.+)/.exec(git.readText(dotGit) ?? "")?.[1];
  const gitDir = link === undefined ? dotGit : resolveLexically(directory, link);
  if (isGitDirectory(git, gitDir)) return new Repository(git, gitDir, directory);
  return isGitDirectory(git, directory) ? new Repository(git, directory, undefined) : undefined;
}

/** For commands that also work outside a repository: there, the cwd is a work tree with nothing tracked. */
export function repositoryOrCwd(git: Session): Repository {
  return git.findRepository() ?? new Repository(git, joinPath(git.cwd, ".git"), git.cwd);
}

export function discoverRepository(git: Session): Repository | undefined {
  const { GIT_DIR, GIT_WORK_TREE } = git.env;
  const root = GIT_WORK_TREE === undefined ? undefined : resolveLexically(git.cwd, GIT_WORK_TREE);
  if (GIT_DIR !== undefined) {
    const gitDir = resolveLexically(git.cwd, GIT_DIR);
    if (!isGitDirectory(git, gitDir)) fatal(`not a git repository: '${GIT_DIR}'`);
    return new Repository(git, gitDir, root ?? git.cwd);
  }
  for (let directory = git.cwd; ; directory = dirName(directory)) {
    const repo = openRepository(git, directory);
    if (repo !== undefined) return root === undefined ? repo : new Repository(git, repo.gitDir, root);
    if (directory === "/") return undefined;
  }
}

/** Makes what is missing of a repository. With no `root` it is bare. */
export function createRepository(git: Session, gitDir: string, root: string | undefined, branch: string): Repository {
  for (const directory of ["branches", "hooks", "info", "objects/info", "objects/pack", "refs/heads", "refs/tags"]) {
    git.fs.mkdirSync(`${gitDir}/${directory}`, { recursive: true });
  }
  const layout = root === undefined ? "\tbare = true\n" : "\tbare = false\n\tlogallrefupdates = true\n";
  const files = {
    HEAD: `ref: refs/heads/${branch}\n`,
    config: `[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n${layout}`,
    description: "Unnamed repository\n",
    "info/exclude": "# Patterns to ignore in this repository alone, as in .gitignore.\n",
  };
  for (const [name, text] of Object.entries(files)) {
    if (!git.fs.existsSync(`${gitDir}/${name}`)) git.fs.writeFileSync(`${gitDir}/${name}`, text);
  }
  return new Repository(git, gitDir, root);
}
