// Random sequences of calls must give the same results, errors and trees as Linux gives in a temporary directory.
import real from "node:fs";
import { tmpdir } from "node:os";
import fc from "fast-check";
import { expect, test } from "vitest";
import { newFileSystem, outcome } from "./process.js";

const name = fc.constantFrom("a", "a", "a", "b", "b", "c", "l", ".", "..");
const path = fc
  .tuple(fc.array(name, { minLength: 1, maxLength: 3 }), fc.constantFrom("", "", "", "", "/"))
  .map(([names, end]) => names.join("/") + end);

const describe = (stats) => `${stats.mode & 0o170000} ${stats.isDirectory() ? "" : `${stats.size} ${stats.nlink}`}`;

/** Each takes a file system and a function that anchors a path in it. */
const CALLS = {
  mkdir: (fs, at, one) => fs.mkdirSync(at(one)),
  write: (fs, at, one, other) => fs.writeFileSync(at(one), other),
  append: (fs, at, one, other) => fs.appendFileSync(at(one), other),
  truncate: (fs, at, one, other) => fs.truncateSync(at(one), other.length),
  read: (fs, at, one) => fs.readFileSync(at(one), "utf8"),
  list: (fs, at, one) => fs.readdirSync(at(one)).sort(),
  stat: (fs, at, one) => describe(fs.statSync(at(one))),
  lstat: (fs, at, one) => describe(fs.lstatSync(at(one))),
  readlink: (fs, at, one) => fs.readlinkSync(at(one)),
  symlink: (fs, at, one, other) => fs.symlinkSync(other, at(one)),
  link: (fs, at, one, other) => fs.linkSync(at(other), at(one)),
  rename: (fs, at, one, other) => fs.renameSync(at(one), at(other)),
  unlink: (fs, at, one) => fs.unlinkSync(at(one)),
  rmdir: (fs, at, one) => fs.rmdirSync(at(one)),
  lock: (fs, at, one) => fs.chmodSync(at(one), 0o000),
  freeze: (fs, at, one) => fs.chmodSync(at(one), 0o500),
  blind: (fs, at, one) => fs.chmodSync(at(one), 0o300),
  seal: (fs, at, one) => fs.chmodSync(at(one), 0o600),
};
const MODE_CALLS = ["lock", "freeze", "blind", "seal"];

const START = [
  ["mkdir", "a", "."],
  ["mkdir", "a/a", "."],
  ["write", "a/b", "b"],
  ["mkdir", "b", "."],
  ["symlink", "l", "a/a"],
];

/** Whether resolving a path never climbs out of the directory, so that the call is safe to make for real. */
function staysInside(root, given) {
  const names = [];
  const pending = given.split("/");
  for (let hops = 0; pending.length > 0 && hops <= 40; ) {
    const next = pending.shift();
    if (next === ".." && names.pop() === undefined) return false;
    if (next === ".." || next === "." || next === "") continue;
    const link = [root, ...names, next].join("/");
    if (outcome(() => real.lstatSync(link).isSymbolicLink()) !== true) names.push(next);
    else {
      pending.unshift(...real.readlinkSync(link).split("/"));
      hops++;
    }
  }
  return true;
}

/** Unlocks all that it passes, which also lets the real tree be removed. */
function snapshot(fs, at) {
  const stats = fs.lstatSync(at);
  if (stats.isSymbolicLink()) return fs.readlinkSync(at);
  fs.chmodSync(at, 0o700);
  if (stats.isFile()) return [stats.nlink, fs.readFileSync(at, "utf8")];
  return Object.fromEntries(fs.readdirSync(at).map((child) => [child, snapshot(fs, `${at}/${child}`)]));
}

const NOBODY = 65534;

/** Root passes every check of permissions, so it makes the real calls as another user. */
function unprivileged(call) {
  if (process.getuid() !== 0) return call();
  process.seteuid(NOBODY);
  try {
    return call();
  } finally {
    process.seteuid(0);
  }
}

function agreesWithLinux(calls, seed) {
  const steps = fc.array(fc.tuple(fc.constantFrom(...calls), path, path), { minLength: 20, maxLength: 60 });
  const property = fc.property(steps, (chosen) => {
    const memory = newFileSystem();
    const root = unprivileged(() => real.mkdtempSync(`${tmpdir()}/memsh-test-`));
    try {
      for (const [call, one, other] of [...START, ...chosen]) {
        if (!staysInside(root, one) || !staysInside(root, other)) continue;
        const wanted = unprivileged(() => outcome(() => CALLS[call](real, (given) => `${root}/${given}`, one, other)));
        const found = outcome(() => CALLS[call](memory, (given) => given, one, other));
        // Kernels differ in which fault they name when a rename also has a stray slash.
        const isVague = call === "rename" && found === "ENOTDIR" && /\/( |$)/.test(`${one} ${other}`);
        if (isVague) expect(wanted).not.toBe("done");
        else expect(found, `${call} ${one} ${other}`).toEqual(wanted);
      }
      expect(snapshot(memory, "/home/user")).toEqual(snapshot(real, root));
    } finally {
      snapshot(real, root);
      real.rmSync(root, { recursive: true });
    }
  });
  fc.assert(property, { seed, numRuns: 150, endOnFailure: true });
}

// A container may have no user but root.
const canCompare =
  process.platform === "linux" &&
  outcome(() => unprivileged(() => real.statSync(`${tmpdir()}/.`).isDirectory())) === true;

test.runIf(canCompare)("names, links and renames behave as on Linux", () => {
  agreesWithLinux(
    Object.keys(CALLS).filter((call) => !MODE_CALLS.includes(call)),
    1,
  );
});

test.runIf(canCompare)("permissions are enforced as on Linux", () => {
  agreesWithLinux(Object.keys(CALLS), 2);
});
