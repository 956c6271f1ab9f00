import { dirName, isWithin, joinPath, perform, resolveLexically, USER, type Work, X_OK } from "../../../kit/index.js";
import { performAtOnce } from "../../../kit/low-level.js";
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import { checkRepositoryFiles, checkSupported, unsupported } from "../unsupported.js";
import { type Config, ConfigEditor } from "./config.js";
import { loadConfig, overrideSetting } from "./config-files.js";
import { type Commit, EMPTY_TREE } from "./formats.js";
import { Index } from "./index-file.js";
import { ObjectStore } from "./objects.js";
import { RefStore } from "./refs.js";

/** What all work trees of a repository share. */
const SHARED = /^(objects|refs(?!\/bisect)|logs\/refs|packed-refs|config|hooks|info|shallow|worktrees)(\/|$)/;
/** How many times the size of its file an index takes in memory. */
const INDEX_GROWTH = 4;
const SHORTEST_DEFAULT_ID = 7;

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
    this.objects = new ObjectStore(git, this.commonDir, {
      beforeReading: () => this.checkObjects(),
      beforeWriting: () => this.checkWritable(),
      onMissing: () => checkSupported(this, "missing an object"),
    });
    const isConfigured = this.commonDir === gitDir && git.env.GIT_WORK_TREE === undefined;
    const moved = isConfigured ? this.config.get("core.worktree") : undefined;
    this.root =
      isConfigured && this.config.flag("core.bare") ? undefined : moved ? resolveLexically(gitDir, moved) : root;
    checkSupported(this, "opening a repository");
  }

  private checkWritable(): void {
    checkSupported(this, "changing a repository");
  }

  private checkObjects(): void {
    checkRepositoryFiles(this.git, this.commonDir);
    const replaces =
      this.git.env.GIT_NO_REPLACE_OBJECTS === undefined && this.config.flag("core.useReplaceRefs") !== false;
    if (replaces && this.refs.list("refs/replace/").length > 0)
      unsupported("refs/replace", "set core.useReplaceRefs to false to ignore it");
  }

  get config(): Config {
    this.settings ??= loadConfig(this.git, this);
    return this.settings;
  }

  get configEditor(): ConfigEditor {
    return new ConfigEditor(this.git, this.file("config"), () => {
      this.settings = undefined;
    });
  }

  /** As `-c` does. */
  override(setting: string): void {
    overrideSetting(this.git, setting);
    this.settings = undefined;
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
    this.checkWritable();
    this.git.writer.makeDirectory(dirName(this.file(name)));
    return this.file(name);
  }

  write(name: string, text: string): void {
    this.git.writer.write(this.prepared(name), text);
  }

  /** Writes all of these files or none. True stands for an empty one. */
  writeState(directory: string, files: Record<string, string | boolean | undefined>): void {
    this.git.writer.atomically(() => {
      for (const [name, text] of Object.entries(files))
        if (text !== undefined && text !== false) this.write(`${directory}/${name}`, text === true ? "" : text);
    });
  }

  append(name: string, text: string): void {
    this.git.writer.append(this.prepared(name), text);
  }

  /** Removes those of these files and directories that exist. */
  remove(...names: string[]): void {
    for (const name of names) this.git.writer.remove(this.file(name));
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
    // An earlier release could leave an empty file in place of the first index.
    return fs.tryStat(this.indexFile)?.size ? fs.readFileSync(this.indexFile) : undefined;
  }

  /** Reads the index in one piece, unless `loadIndex` came first. */
  get index(): Index {
    return this.loaded?.index ?? performAtOnce(this.readIndex());
  }

  /** The index, if this command has had a use for it. */
  get loadedIndex(): Index | undefined {
    return this.loaded?.index;
  }

  async loadIndex(): Promise<void> {
    if (this.loaded === undefined) await perform(this.readIndex(), this.git.ctx);
  }

  private *readIndex(): Work<Index> {
    const bytes = this.readIndexBytes();
    this.git.ctx.admit(INDEX_GROWTH * (bytes?.length ?? 0));
    const writtenMs = this.git.fs.tryStat(this.indexFile)?.mtimeMs ?? 0;
    this.loaded = { bytes, index: bytes === undefined ? new Index() : yield* Index.parse(bytes, writtenMs) };
    return this.loaded.index;
  }

  /** Fails rather than undo what another job staged meanwhile. Unlike a lock, that leaves nothing behind when killed. */
  async saveIndex(replacement?: Index): Promise<void> {
    const known = this.index;
    const index = replacement ?? known;
    const bytes = await perform(index.toBytes(), this.git.ctx);
    this.checkWritable();
    this.checkUnlocked("index");
    const current = this.readIndexBytes();
    if (current !== undefined && !this.loaded?.bytes?.equals(current)) {
      fatal("another git process changed the index meanwhile; try again");
    }
    this.git.writer.write(this.indexFile, bytes);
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

  /** By default, enough digits that a clash among the objects is unlikely. */
  private get idLength(): number {
    const setting = this.config.get("core.abbrev") ?? "auto";
    if (/^(false|no|off|)$/i.test(setting)) return 40;
    if (setting !== "auto") return this.config.number("core.abbrev") as number;
    return Math.max(SHORTEST_DEFAULT_ID, Math.ceil(this.objects.roughCount.toString(2).length / 2));
  }

  /** The shortest start of an id, no shorter than `length`, that names no other object. */
  abbreviate(oid: string, length?: number): string {
    let end = Math.max(4, length ?? this.idLength);
    const rivals = this.objects.rivals(oid.slice(0, end)).filter((other) => other !== oid);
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

/** Another user's repository could run any command through its hooks and settings. So those have no say here. */
function checkOwner(git: Session, directory: string, gitDir: string): void {
  const places = [directory, joinPath(directory, ".git"), gitDir];
  if (places.every((path) => (git.fs.tryStat(path, false)?.uid ?? USER.uid) === USER.uid)) return;
  const listed = git.userConfig.all("safe.directory");
  if (listed.slice(listed.lastIndexOf("") + 1).some((path) => path === "*" || git.expandHome(path) === directory))
    return;
  fatal(`detected dubious ownership in repository at '${directory}'
To add an exception for this directory, call:

\tgit config --global --add safe.directory ${directory}`);
}

export function discoverRepository(git: Session): Repository | undefined {
  const { GIT_DIR, GIT_WORK_TREE } = git.env;
  const root = GIT_WORK_TREE === undefined ? undefined : resolveLexically(git.cwd, GIT_WORK_TREE);
  if (GIT_DIR !== undefined) {
    const gitDir = resolveLexically(git.cwd, GIT_DIR);
    if (!isGitDirectory(git, gitDir)) fatal(`not a git repository: '${GIT_DIR}'`);
    return new Repository(git, gitDir, root ?? git.cwd);
  }
  const ceilings = (git.env.GIT_CEILING_DIRECTORIES ?? "").split(":").filter((path) => path.startsWith("/"));
  for (let directory = git.cwd; ; directory = dirName(directory)) {
    const repo = openRepository(git, directory);
    if (repo !== undefined) checkOwner(git, directory, repo.gitDir);
    if (repo?.gitDir === directory) checkSupported(repo, "finding a bare repository");
    if (repo !== undefined) return root === undefined ? repo : new Repository(git, repo.gitDir, root);
    if (directory === "/" || ceilings.some((path) => resolveLexically("/", path) === dirName(directory)))
      return undefined;
  }
}

function copyMissing(git: Session, from: string, to: string): void {
  const { fs } = git;
  fs.mkdirSync(to, { recursive: true });
  for (const { name, stats } of fs.readEntries(from)) {
    const [source, target] = [`${from}/${name}`, `${to}/${name}`];
    if (stats.isDirectory()) copyMissing(git, source, target);
    else if (name.startsWith(".") || fs.tryStat(target, false) !== undefined) continue;
    else if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source), target);
    else git.writer.write(target, fs.readFileSync(source), stats.mode & 0o100 ? 0o777 : 0o666);
  }
}

/** Makes what is missing of a repository. With no `root` it is bare. */
export function createRepository(git: Session, gitDir: string, root: string | undefined, branch: string): Repository {
  checkSupported({ git, config: git.userConfig }, "creating a repository");
  const isNew = !git.fs.tryStat(`${gitDir}/config`)?.size;
  const template = git.expandHome(git.env.GIT_TEMPLATE_DIR ?? git.userConfig.get("init.templateDir") ?? "");
  if (template !== "" && git.fs.existsSync(git.path(template))) copyMissing(git, git.path(template), gitDir);
  else if (template !== "") git.warn(`warning: templates not found in ${template}`);
  for (const directory of ["branches", "hooks", "info", "objects/info", "objects/pack", "refs/heads", "refs/tags"]) {
    git.fs.mkdirSync(`${gitDir}/${directory}`, { recursive: true });
  }
  const layout = root === undefined ? "\tbare = true\n" : "\tbare = false\n\tlogallrefupdates = true\n";
  const files = {
    description: "Unnamed repository\n",
    "info/exclude": "# Patterns to ignore in this repository alone, as in .gitignore.\n",
    HEAD: `ref: refs/heads/${branch}\n`,
  };
  const { writer } = git;
  writer.atomically(() => {
    if (isNew) writer.append(`${gitDir}/config`, `[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n${layout}`);
    for (const [name, text] of Object.entries(files))
      if (!git.fs.tryStat(`${gitDir}/${name}`)?.size) writer.write(`${gitDir}/${name}`, text);
  });
  return new Repository(git, gitDir, root);
}
