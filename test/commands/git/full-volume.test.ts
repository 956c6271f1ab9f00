import { expect, test } from "vitest";
import { Shell } from "../../../packages/shell/index.js";
import { scripts } from "../../support/run.js";
import { SETUP } from "./support.js";

const BYTES = 40_000;
const STEPS = Number(process.env.STEPS ?? 12);
const HISTORY = `${SETUP}put a 1; git switch -qc side; put b 2; put c 3; git switch -q main; put d 4
  for n in 1 2; do echo $n >> a; git stash -q; done; git clone -q --bare . ../r.git; put e 5`;

/** Fails, with something on stdout, if any of git's files is empty, cut or inconsistent, or if work is gone. */
const CHECK = String.raw`find .git -type f -empty ! -name interactive ! -name done ! -name git-rebase-todo ! -name quiet
  find .git -name '*.pack' | while read -r pack; do ls "$(echo "$pack" | sed s/pack$/idx/)" >/dev/null; done
  grep -rvE '^[0-9a-f]{40} [0-9a-f]{40} .*> [0-9]+ \+0100' .git/logs; git fsck --no-dangling; git -C ../r.git fsck --no-dangling
  git status >/dev/null; git config core.bare >/dev/null || echo config
  for ref in HEAD stash; do [ "$(git rev-parse $ref)" = "$(git rev-parse $ref@{0})" ] || echo $ref; done
  git log --all --format=%s | grep -qx 3 || echo side`;

test.for([
  [
    "add",
    "seq 300 > new",
    "git add new",
    "git add new; git commit -qm new; rm new; git checkout -q new; seq 300 | cmp - new",
  ],
  ["commit", "seq 300 >> a", "git commit -qam more", "git commit -qam more; git show HEAD:a | cmp - a; git status -s"],
  ["stash", "seq 300 >> a; cp a ../a", "git stash -q", "cmp -s a ../a || git show stash:a | cmp - ../a"],
  ["stash drop", "", "git stash drop -q", "git stash list | grep -q . || echo lost"],
  [
    "branch -m",
    "",
    "git branch -m side other; git branch -m main main/x",
    "git rev-parse -q --verify HEAD >/dev/null || echo lost",
  ],
  [
    "config and tag",
    "",
    "git config a.b c; git config --global a.b c; git tag -am v v",
    "find ~/.gitconfig -empty 2>/dev/null",
  ],
  ["merge", "", "git merge -q side", "git reset -q --hard; git clean -qf; git merge -q side; ls b c >/dev/null"],
  [
    "rebase",
    "git switch -q side",
    "git rebase -q main",
    "git reset -q --hard; git clean -qf; git rebase --continue 2>/dev/null; git rebase -q main; ls b c e >/dev/null",
  ],
  ["gc", "", "git gc", "git gc; git fsck --no-dangling"],
  ["push", "", "git push -q ../r.git main", "git push -q ../r.git main; git -C ../r.git fsck --no-dangling"],
  ["init", "", "git init -qb x ../n", "git init -q ../n 2>/dev/null; git -C ../n status -s"],
])("%s leaves whole files, however little room there is", { timeout: 120_000 }, async ([, before, command, after]) => {
  for (const [limit, most] of [
    ["fileSystemBytes", BYTES],
    ["fileCount", 400],
  ]) {
    const start = new Shell({ limits: { [limit]: most } });
    await start.run(`${HISTORY}\n${before}`);
    const fill =
      limit === "fileCount"
        ? (room) => `mkdir ~/fill; touch ~/fill/{1..${most}}; rm -f ~/fill/{0..${room}}`
        : (room) =>
            `for n in {15..0}; do truncate -s +$((2 ** n)) ~/fill; done; truncate -s -${Math.round(3000 ** (room / STEPS)) - 1} ~/fill`;
    const statuses = new Set();
    for (let room = 0; room <= STEPS; room++) {
      const shell = start.fork();
      await shell.run(fill(room));
      statuses.add((await shell.run(command)).exitCode);
      const { output } = await shell.run(`rm -r ~/fill; ${CHECK}\n{ ${after}; } | grep -v '^On branch\\|^nothing to'`);
      expect({ limit, room, output }).toEqual({ limit, room, output: "" });
    }
    if (limit === "fileSystemBytes" && !command.includes("drop")) expect(statuses).toContain(128);
  }
});

const OBJECT = "object=.git/objects/$(git hash-object a | sed 's|..|&/|')";

scripts(
  [
    [
      "an empty object is written again",
      `seq 99 > a; sleep 0.01; git add a; ${OBJECT}; : > $object; git add a; git show :a | wc -l`,
      "99\n",
    ],
    [
      "so is one that is cut",
      `seq 99 > a; git hash-object -w a >/dev/null; ${OBJECT}; truncate -s 40 $object; git add a; git show :a | wc -l`,
      "99\n",
    ],
    [
      "an empty object is not committed",
      `seq 99 > a; git add a; ${OBJECT}; : > $object; git commit -m x 2>&1 | cut -c1-21`,
      "fatal: invalid object\n",
    ],
    [
      "a checkout keeps the only whole copy",
      `put b 1; put a 2; ${OBJECT}; truncate -s 9 $object; git checkout -q HEAD~ 2>/dev/null; cat a`,
      "2\n",
    ],
    [
      "an empty index or HEAD counts as none",
      "touch a; : > .git/index; : > .git/HEAD; git init -q; git status -sb",
      "## No commits yet on master\n?? a\n",
    ],
  ].map(([title, script, expected]) => [title, SETUP + script, expected]),
  { own: "git cannot mend an empty object" },
);
