import fc from "fast-check";
import { expect, test } from "vitest";
import { between, isAncestor, mergeBases } from "../../../packages/commands/git/history/ancestry.js";
import { asRealGit } from "./support.js";

/** Each commit's parents are earlier ones, given by how far back they are. */
const history = (step, maxLength) =>
  fc.array(fc.record({ back: fc.uniqueArray(fc.integer({ min: 1, max: 5 }), { maxLength: 2 }), step }), {
    minLength: 12,
    maxLength,
    size: "max",
  });

function graphOf(rows) {
  let time = 100;
  const commits = rows.map(({ back, step }, at) => {
    time += step;
    return { oid: `${at}`, parents: back.filter((n) => n <= at).map((n) => `${at - n}`), committer: { time } };
  });
  const repo = { objects: { commit: (oid) => commits[oid], has: () => true, typeOf: () => "commit" } };
  const past = (...tips) => {
    const seen = new Set(tips);
    for (const oid of seen) for (const parent of commits[oid].parents) seen.add(parent);
    return seen;
  };
  return { repo, past };
}

const picks = fc.array(fc.nat(), { minLength: 3, maxLength: 3 });

test("ancestors and merge bases are those of a full walk, whatever the dates", async () => {
  const property = fc.asyncProperty(history(fc.integer({ min: -5, max: 5 }), 40), picks, async (rows, chosen) => {
    const { repo, past } = graphOf(rows);
    const [a, b, c] = chosen.map((n) => `${n % rows.length}`);
    expect(await isAncestor(repo, a, b)).toBe(past(b).has(a));
    const common = [...past(a)].filter((oid) => past(b, c).has(oid));
    const best = common.filter((oid) => common.every((other) => other === oid || !past(other).has(oid)));
    expect((await mergeBases(repo, [a], [b, c])).sort()).toEqual(best.sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a range is that of a full walk, if no commit is older than its parent", async () => {
  const property = fc.asyncProperty(history(fc.nat(1), 60), picks, async (rows, chosen) => {
    const { repo, past } = graphOf(rows);
    const [a, b, c] = chosen.map((n) => `${n % rows.length}`);
    expect(await between(repo, [a, b], [c])).toEqual(new Set([...past(a, b)].filter((oid) => !past(c).has(oid))));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

/** Edits two files on three branches, which are merged now and then. Some dates go back. */
function historyScript(seed) {
  const step = fc.record({
    branch: fc.nat(2),
    merged: fc.nat(8),
    file: fc.constantFrom("d/e/f", "d/e/f", "d/g"),
    line: fc.integer({ min: 1, max: 12 }),
    word: fc.constantFrom("apple", "pear", "é"),
    skew: fc.constantFrom(0, 0, 0, -15),
  });
  const steps = fc.sample(step, { seed, numRuns: 24 }).map(({ branch, merged, file, line, word, skew }, at) => {
    const change =
      merged < 3 ? `git merge -Xours --no-ff -m m b${merged}` : `sed -i '${line}s/.*/${word} ${at}/' ${file}`;
    return `export GIT_COMMITTER_DATE='@${1.6e9 + at * 10 + skew} +0000'; git switch b${branch}; ${change}; git commit -am ${at}`;
  });
  return `{ mkdir -p d/e; seq 12 | tee d/e/f > d/g; put top 1; git branch b0; git branch b1; git branch b2
    ${steps.join("\n")}
    git switch b0; git merge -Xours -m m b1; git gc; } >/dev/null 2>&1
    git blame -s d/e/f; git blame -s b2..b0 -- d/g; git log --format=%h b2..b0; git log --format=%h -- d/g
    git log --format='%m %h' b1...b2; git merge-base --all b1 b2 | sort
    git log --format=%h --since=@1600000100; git log --no-walk --format=%h b1 b2; git tag -am t t1 b1~2; git tag -am t t2 b2~; git describe b0 b1 b2~
    for how in -Sapple -Sé '-Gpear.1' '-i -SPEAR' '--pickaxe-regex -Sa.*[0-9]'; do echo $how; git log --format=%h $how; done`;
}

asRealGit(
  Object.fromEntries([1, 2, 3].map((seed) => [`blame and log on random history ${seed}`, historyScript(seed)])),
);
