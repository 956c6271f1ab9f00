import { compareText } from "../../../kit/index.js";
import { openRepository, type Repository } from "../store/repository.js";
import { Ignores } from "./ignore.js";
import { Pathspec } from "./pathspec.js";

export interface ScanOptions {
  spec?: Pathspec;
  ignores?: Ignores;
  /** Gives a directory with nothing tracked in it as one entry. */
  collapses?: boolean;
  /** Collapses only a directory that has no ignored files in it either, so that it can be removed whole. */
  needsPurity?: boolean;
  keepsEmpty?: boolean;
  /** Never collapses the cwd. */
  expandsCwd?: boolean;
  listsIgnored?: boolean;
  /** Lists as ignored exactly the files and directories that a rule matches. */
  keepsToRules?: boolean;
}

/** Directories, other repositories among them, end in a slash. */
export interface Others {
  untracked: string[];
  ignored: string[];
}

/** Finds what is in the work tree but not in the index. */
export async function scanOthers(repo: Repository, options: ScanOptions = {}): Promise<Others> {
  const { spec = Pathspec.ALL, ignores = new Ignores(repo), collapses, keepsEmpty, needsPurity } = options;
  const { index, git } = repo;
  const tracked = index.directoriesInUse();
  const found: Others = { untracked: [], ignored: [] };

  const visitDirectory = async (path: string): Promise<void> => {
    const directory = `${path}/`;
    const isIgnored = ignores.has(path, true);
    if (!spec.reaches(directory) || (isIgnored && !options.listsIgnored)) return;
    if (tracked.has(path)) return scan(directory);
    const list = isIgnored ? found.ignored : found.untracked;
    if ((isIgnored && options.keepsToRules) || openRepository(git, repo.workFile(path))?.root !== undefined) {
      if (spec.matches(directory) && !index.has(path)) list.push(directory);
      return;
    }
    const before = [found.untracked.length, found.ignored.length];
    await scan(directory);
    if (!collapses || !spec.matches(directory) || (options.expandsCwd && repo.prefix.startsWith(directory))) return;
    const [hasUntracked, hasIgnored] = [found.untracked.length > before[0], found.ignored.length > before[1]];
    if (hasUntracked && !(needsPurity && hasIgnored)) found.untracked.splice(before[0], Infinity, directory);
    else if (hasIgnored && !hasUntracked && !options.keepsToRules) found.ignored.splice(before[1], Infinity, directory);
    else if (!hasIgnored && keepsEmpty) list.push(directory);
  };

  const scan = async (directory: string): Promise<void> => {
    for (const { name, stats } of await git.fs.entries(repo.workFile(directory), "types")) {
      const pause = git.pace(2);
      if (pause) await pause;
      const path = directory + name;
      if (name === ".git") continue;
      if (stats.isDirectory()) await visitDirectory(path);
      else if (!index.has(path) && (stats.isFile() || stats.isSymbolicLink())) {
        const isIgnored = ignores.has(path);
        if ((!isIgnored || options.listsIgnored) && spec.matches(path))
          (isIgnored ? found.ignored : found.untracked).push(path);
      }
    }
  };

  await scan("");
  return {
    untracked: found.untracked.sort(compareText),
    ignored: options.listsIgnored ? found.ignored.sort(compareText) : [],
  };
}
