// Times what people do in a git repository: memsh on a mount of it, in a new process, beside the real tools.
import { spawnSync } from "node:child_process";

const RUNS = 3;
const SCRIPTS = {
  "git status": "git status --short",
  "git log, first page": "git log --format=%H --numstat | head -n 40",
  "git log, all": "git rev-list --count HEAD",
  "git log of a file": 'git log --format=%s -- "$FILE"',
  "git diff": "git diff --no-renames --name-only HEAD~50",
  "git blame": 'git blame -s "$FILE" | wc -l',
  "git grep": "git grep -l return | cksum",
  "grep -r": "grep -rIl --exclude-dir=.git return . | sort | cksum",
  find: "find . -path ./.git -prune -o -type f -print | wc -l",
  "git show": "git show --format=%s HEAD~3 | cksum",
  "git diff --stat": "git diff --shortstat HEAD~20",
  "git shortlog": "git shortlog -sn HEAD",
  "git log --grep": "git log -i --grep=fix --format=%H | wc -l",
  "git log -p of a file": 'git log -n 5 -p --format=%H -- "$FILE" | cksum',
  "git log -S": "git log -n 2 --format=%H -Sreturn",
  "git ls-tree": "git ls-tree -r -l HEAD | cksum",
  "largest files": "git ls-files -z | xargs -0 wc -c | sort -k1,1nr -k2 | head -n 5",
  "count by extension": "git ls-files | sed 's/.*\\.//' | sort | uniq -c | sort -k1,1nr -k2 | head -n 5",
  "edit and diff": '(cp "$FILE" /tmp/edited$$; sed -i 1d /tmp/edited$$; diff "$FILE" /tmp/edited$$; rm /tmp/edited$$)',
};
const IN_MEMSH = `
const { Shell } = await import(${JSON.stringify(import.meta.resolve("../dist/index.js"))});
const start = performance.now();
const { stdout } = await new Shell({ mounts: { "/repo": "." }, cwd: "/repo" }).run(process.argv[1]);
console.log(JSON.stringify({ ms: performance.now() - start, stdout }));`;

function median(measure) {
  return Array.from({ length: RUNS }, measure).sort((a, b) => a.ms - b.ms)[RUNS >> 1];
}

function optionsIn(cwd) {
  return { cwd, env: { PATH: process.env.PATH, LANG: "C.UTF-8" }, encoding: "utf8", maxBuffer: Infinity };
}

export function onHost(cwd, script) {
  const start = performance.now();
  // bash reads its start-up file when stdin is a socket, as a pipe from Node is.
  const { stdout } = spawnSync("bash", ["--norc", "-c", script], optionsIn(cwd));
  return { ms: performance.now() - start, stdout };
}

function inMemsh(cwd, script) {
  return JSON.parse(
    spawnSync(process.execPath, ["--input-type=module", "-e", IN_MEMSH, script], optionsIn(cwd)).stdout,
  );
}

/** Their names and scripts. FILE is the file that has changed most often of late. */
export function repositoryScripts(cwd, only) {
  if (!onHost(cwd, "git rev-parse -q --verify HEAD~50").stdout)
    throw new Error(`${cwd} is no repository of 51 commits`);
  const counted = "git log -n 200 --format= --name-only | grep -Fxf <(git ls-files) | sort | uniq -c | sort -rn";
  const file = onHost(cwd, `${counted} | { read -r _ name; printf %q "$name"; }`).stdout;
  return Object.entries(SCRIPTS).flatMap(([name, script]) =>
    only.test(name) ? [[name, `FILE=${file}; ${script}`]] : [],
  );
}

export function* timeRepository(cwd, only) {
  for (const [name, script] of repositoryScripts(cwd, only)) {
    const [real, ours] = [onHost, inMemsh].map((run) => median(() => run(cwd, script)));
    yield { name, real, ours: ours.stdout === real.stdout ? ours : "wrong" };
  }
}
