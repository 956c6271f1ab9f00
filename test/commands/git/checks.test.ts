import { deflateSync, inflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decompress } from "../../../packages/commands/git/store/compression.js";
import { Shell } from "../../../packages/shell/index.js";
import { hasProgram, runOnHost } from "../../support/real.js";
import { run } from "../../support/run.js";
import { asRealGit, SETUP } from "./support.js";

const ID = "\\x11".repeat(20);
const WHO = "A <a@b> 1 +0000";
const commit = (author, rest = "\\n\\nm") => ["commit", `tree $empty\\nauthor ${author}\\ncommitter ${WHO}${rest}`];
const tree = (...entries) => ["tree", entries.map((entry) => `${entry}\\0${ID}`).join("")];
const OBJECTS = [
  ...["A <a@b> 1 +0000", "<a@b> 1 +0000", "A<a@b> 1 +0000", "A a@b 1 +0000", "A > 1 +0000", "A <a<b> 1 +0000"].map(
    (who) => commit(who),
  ),
  ...["A <a@b>1 +0000", "A <a@b> 01 +0000", "A <a@b> x +0000", "A <a@b> 1 +00", `${WHO}\\nauthor ${WHO}`].map((who) =>
    commit(who),
  ),
  commit(WHO, "\\n\\nm\\0"),
  commit(WHO, ""),
  ["tag", `object $empty\\ntype tree\\ntag v\\ntagger ${WHO}\\n\\nm`],
  ["tag", "object $empty\\ntype tree\\ntag v\\ntagger A\\n\\nm"],
  ...["a", ".", "..", ".git", ".GiT", "git~1", ".git. ", ".g\\xe2\\x80\\x8cit", "a/b", ".gitx"].map((name) =>
    tree(`160000 ${name}`),
  ),
  tree("0160000 a"),
  tree("160000 a", "160000 a"),
  tree("160000 b", "160000 a"),
];

asRealGit({
  "fsckObjects finds the faults that git finds": `empty=$(git hash-object -w -t tree /dev/null); git init -q ../to
    try() {
      id=$(printf "$2" | git hash-object -w --literally -t $1 --stdin); echo $id > .git/refs/tags/t
      git -C ../to -c transfer.fsckObjects=true fetch -q "file://$PWD" t 2>../error; echo "$? $(grep -oE "$id: [a-zA-Z]+" ../error | head -1)"
    }
    ${OBJECTS.map(([type, text]) => `try ${type} "${text}"`).join("\n")}`,
  "a history of moves and returns is cloned whole": `put d/e/f 1; put d/g 2; git mv d x; put x/e/f 3; git mv x/e d; put x/g 4
    git revert --no-edit HEAD >/dev/null; git tag -am t t HEAD~2^{tree}; git clone -q "file://$PWD" ../c
    cd ../c; git fsck; git log -p --format=%s; git ls-tree -r t`,
});

test("receive.fsckObjects stops a push before the ref moves", async () => {
  const { stdout, stderr } =
    await run(`${SETUP}git init -q --bare ../to; git -C ../to config receive.fsckObjects true; put a 1
    bad=$(git cat-file commit HEAD | sed 's/^author Tester /author /' | git hash-object -w -t commit --stdin)
    git push -q ../to main $bad:refs/heads/bad; git -C ../to branch; git push -q ../to main; git -C ../to branch`);
  expect([stdout.trim(), stderr]).toEqual(["main", expect.stringContaining("missingNameBeforeEmail")]);
});

test("another user's repository needs safe.directory, from outside the repository", async () => {
  const sh = new Shell();
  await sh.run(`${SETUP}put a 1; git config safe.directory '*'`);
  sh.fs.chownSync("/home/user/repo", 4321, 4321);
  expect(await sh.run("git log")).toMatchObject({
    exitCode: 128,
    stderr: expect.stringContaining("dubious ownership"),
  });
  expect((await sh.run("git config --global --add safe.directory ~/repo; git log --format=%s")).output).toBe("1\n");
});

test("a path that NTFS or HFS+ would take for .git is invalid", async () => {
  for (const name of ["GIT~1", ".git .", ".git:x", ".g\u200cit"]) {
    const { stderr } = await run(`${SETUP}mkdir "$D"; touch "$D/f"; git add .`, { env: { D: name } });
    expect(stderr).toContain("invalid path");
  }
});

test("a stored stream, whole or damaged, gives what zlib gives", () => {
  const property = fc.property(
    fc.uint8Array({ maxLength: 300, size: "max" }),
    fc.nat(400),
    fc.nat(7),
    (data, at, bit) => {
      const stream = deflateSync(data, { level: 0 });
      stream[at < 300 ? at : at % 8] ^= 1 << bit;
      let expected: Buffer | undefined;
      try {
        expected = inflateSync(stream);
      } catch {}
      expect(decompress(stream, data.length)?.data).toEqual(expected?.length === data.length ? expected : undefined);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.skipIf(!hasProgram("git"))("the tree that git notes in its index is trusted only while it holds", async () => {
  const archive = runOnHost(`git init -q repo; cd repo; git config user.name T; git config user.email t@example.com
    mkdir d; for i in 1 2; do echo $i > d/f; git add .; git commit -qm $i; done; tar c .`);
  const script = `tar xf all.tar; rm all.tar; git status -s; git diff --cached --name-only HEAD~
    git update-ref HEAD HEAD~; git status -s; git update-ref HEAD HEAD@{1}; echo 3 > d/f; git diff --numstat HEAD
    git commit -qam 3; git show :d/f`;
  expect((await run(script, { files: { "all.tar": archive } })).output).toBe("d/f\nM  d/f\n1\t1\td/f\n3\n");
});
