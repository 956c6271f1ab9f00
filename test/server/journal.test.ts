import { readFileSync } from "node:fs";
import fc from "fast-check";
import { Volume } from "memfs";
import { expect, test } from "vitest";
import { Journal } from "../../packages/server/store/journal.js";
import { NO_USAGE } from "../../packages/server/store/session.js";
import { ID, OTHER_ID, startServer } from "../support/server.js";
import { scratch } from "../support/terminal.js";

/** The times of a mount's directories are its source's, and its changes are in no order. */
function stable({ shell }) {
  const snapshot = shell.snapshot();
  const isMirrored = ({ type, path }) => type === "directory" && shell.isMounted(path);
  return {
    ...snapshot,
    files: snapshot.files.map((file) => (isMirrored(file) ? { ...file, times: [] } : file)),
    removed: new Set(snapshot.removed),
    mounts: snapshot.mounts?.map((mount) => ({ ...mount, bases: new Map(mount.bases) })),
  };
}

/** A session and its parts, without a server. */
function session(options = {}) {
  const open = (parts) => Journal.open(ID, parts, options, NO_USAGE);
  const self = {
    parts: [],
    journal: open([]),
    /** Gives the number of bytes that it stored. */
    async run(script, runOptions = undefined) {
      const checkpoint = self.journal.checkpoint((await self.journal.shell.run(script, runOptions)).changes);
      if (checkpoint) self.parts = [...(checkpoint.isWhole ? [] : self.parts), checkpoint.bytes];
      return checkpoint?.bytes.length ?? 0;
    },
    reopen() {
      self.journal = open(self.parts);
    },
    expectStored: () => expect(stable(open(self.parts))).toEqual(stable(self.journal)),
  };
  return self;
}

test.for(["no mount", "an overlay"])("with %s, the parts add up to the shell", { timeout: 120_000 }, async (kind) => {
  const mounts =
    kind === "an overlay" ? { "/home/user/m": scratch({ f: "1\n", "d/f": "2\n", "d/e/f": "3\n" }) } : undefined;
  const mounted = fc.constantFrom("m", "m/f", "m/n", "m/n/f", "m/d", "m/d/f", "m/d/n", "m/d/e", "m/d/e/f");
  const plain = fc.constantFrom("a", "b", "a/a", "a/b", "b/a", "a/a/b", "l", "l/a", "f", "f", "g", "h", "$'\\xff'");
  const name = mounts === undefined ? plain : fc.oneof(plain, mounted, mounted);
  const verb = fc.constantFrom("mkdir -p", "rm -rf", "mv", "mv", "cp -r", "ln -f", "ln -s", "touch", "chmod 750");
  const offset = fc.constantFrom(0, 1, 4095, 4096, 4097, 8190, 8893, 12288, 20000);
  const edit = fc
    .tuple(name, offset, fc.nat(9))
    .chain(([file, at, n]) =>
      fc.constantFrom(
        `echo ${n} >> ${file}`,
        `seq ${n} 2000 > ${file}`,
        `truncate -s ${at} ${file}`,
        `seq ${n} ${n * 200} | dd of=${file} bs=4096 seek=${at} oflag=seek_bytes conv=notrunc`,
        `echo ${n}${n} 1<> ${file}`,
        `sed -i s/1/${n}/ ${file}`,
        `exec 3>> ${file}`,
        `exec 3<> ${file}`,
      ),
    );
  const line = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(verb, name, name).map((words) => words.join(" ")) },
    { weight: 4, arbitrary: edit },
    fc.constantFrom(
      "v+=x",
      "echo y >&3",
      "ln -L /dev/fd/3 back",
      "mkfifo p",
      "mv ~/a /tmp",
      "mv /tmp/a ~",
      "chmod 775 /",
    ),
  );
  const step = fc.record({
    lines: fc.array(line, { minLength: 1, maxLength: 4 }),
    reopens: fc.nat(4).map((n) => n === 0),
    isUndone: fc.nat(7).map((n) => n === 0),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 12 }), async (steps) => {
    const stored = session({ mounts });
    await stored.run("seq 2000 > f; ln f g; mkdir -p a/a; ln f a/a/b; seq 3000 > a/b");
    for (const { lines, reopens, isUndone } of steps) {
      await stored.run(lines.join("\n"), isUndone ? { approve: () => false } : {});
      stored.expectStored();
      if (reopens) stored.reopen();
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.for([
  "echo x > small",
  "echo x >> d/big",
  "echo x >> link; rm link",
  "echo x | dd of=d/big bs=1 seek=500000 conv=notrunc",
  "truncate -s -5 d/big",
  "chmod 600 d/big; touch d/big /",
  "mv d/big moved",
  "mv d /tmp",
  "ln d/big other",
  "sqlite3 db 'insert into t values (1)'",
  "echo x > /m/new",
  "echo x >> /m/own/big",
  "rm /m/f /m/own/7",
  "rm -r /m/d; touch /m/d",
  "mv /m/own/big /m/d",
])("%s stores what it changed, also in a session that is opened again", async (script) => {
  const stored = session({ mounts: { "/m": scratch({ f: "1\n", "d/f": "" }) } });
  await stored.run(`v=$(seq 9000); echo 2 >> /m/f; mkdir d; touch d/{1..300}; seq 150000 > d/big; ln d/big link
    cp -r d /m/own
    sqlite3 db 'create table t(a); insert into t values (zeroblob(500000))'`);
  stored.reopen();
  expect(await stored.run(script)).toSatisfy((bytes) => bytes > 0 && bytes < 20_000);
  stored.expectStored();
});

test("a session that is opened with other directories than it stored is stored whole", async () => {
  const stored = session();
  await stored.run("rmdir /tmp");
  stored.reopen();
  await stored.run("echo x > /tmp/f");
  await stored.run("echo y >> /tmp/f");
  stored.expectStored();
});

test.for(["rmdir /tmp; ln -s home /tmp", "mv /home /h; ln -s h /home", "touch /f; cd /; rmdir ~; ln f ~"])(
  "a session opens after %s",
  async (script) => {
    const stored = session();
    await stored.run(":");
    await stored.run(script);
    stored.expectStored();
  },
);

test("a change to a mount is stored though the directory above it was moved meanwhile", async () => {
  const stored = session({ mounts: { "/a/m": scratch({ f: "1\n" }) } });
  await stored.run(":");
  await stored.run("mv /a /b; echo 2 >> /b/m/f; mv /b /a");
  stored.expectStored();
});

test("what a writable mount has saved is not stored", async () => {
  const stored = session({ mounts: { "/m": { source: scratch({ f: "1\n" }), mode: "rw" } } });
  await stored.run(":");
  expect(await stored.run("echo 2 >> /m/f; mkdir /m/d")).toBe(0);
  stored.expectStored();
});

test("a session goes on being stored when a mount has come or gone", async () => {
  const options = {};
  const stored = session(options);
  await stored.run("mkdir -p /m/d; echo 1 > /m/d/f");
  for (const mounts of [{ "/m": scratch({ g: "" }) }, undefined]) {
    options.mounts = mounts;
    stored.reopen();
    for (const script of ["echo 2 >> /m/d/f", "rm -f /m/g; touch /m/d/$RANDOM"]) await stored.run(script);
    stored.expectStored();
  }
});

test("a run that makes and removes very many names is stored", { timeout: 60_000 }, async () => {
  const stored = session();
  await stored.run(":");
  await stored.run("for i in {1..14}; do touch $i-{1..5000}; rm $i-*; done; echo x > last");
  expect(stored.parts).toHaveLength(1);
  stored.expectStored();
});

test("a volume of the application's is stored with what the application wrote", async () => {
  const fs = new Volume();
  const stored = session({ fs });
  await stored.run(":");
  fs.mkdirSync("/made");
  await stored.run("echo x > /made/f");
  expect(Journal.open(ID, stored.parts, {}, NO_USAGE).shell.fs.readFileSync("/made/f", "utf8")).toBe("x\n");
});

test.for([
  [{ kept: 99 }, "beyond its end"],
  [{ patches: [{ position: 2, size: 1, content: "eA==" }] }, "beyond its end"],
  [{ content: "e!==" }, "not base64"],
  [{ id: -1 }, "id is not"],
  [{ names: [["x", 99]] }, "no stored node"],
])("names the damage in an increment: %j", async ([damage, words]) => {
  const stored = session();
  await stored.run("echo x > f");
  await stored.run("echo y >> f");
  const increment = JSON.parse(new TextDecoder().decode(stored.parts[1]));
  Object.assign(increment.nodes[0], damage);
  stored.parts[1] = Buffer.from(JSON.stringify(increment));
  expect(stored.reopen).toThrow(words);
});

test("sessions that version 0.1.0 stored open whole, and go on", async () => {
  const files = JSON.parse(readFileSync(new URL("session-v1.json", import.meta.url), "utf8"));
  for (const name of Object.keys(files).filter((name) => name.endsWith("record.json")))
    files[name] = JSON.stringify({ ...JSON.parse(files[name]), expiresAt: undefined });
  const store = scratch(files);
  const servers = await Promise.all([startServer({ store }), startServer({ store })]);
  let added = "";
  for (const { run } of [...servers, ...servers]) {
    await run("w+=1");
    expect((await run("echo *; cat s; xxd -p bin; stat -c %a bin; f; echo more >> s")).output).toBe(
      `bin m s\none\ntwo\n${added}ff00\n600\n1\n`,
    );
    expect((await run("cat a; echo $v; echo more >> b", OTHER_ID)).output).toBe(`one\ntwo\n${added}2\n`);
    added += "more\n";
  }
});

test("a session of version 2 opens whole, and goes on", async () => {
  const files = JSON.parse(readFileSync(new URL("session-v2.json", import.meta.url), "utf8"));
  const options = { store: scratch(files), shell: { mounts: { "/m": scratch({ gone: "", kept: "" }) } } };
  const servers = await Promise.all([startServer(options), startServer(options)]);
  let added = "";
  for (const { run } of [...servers, ...servers]) {
    const { output } = await run("echo $v *; cat d/moved link; ls /m; cat /m/new; echo more >> /m/new");
    expect(output).toBe(`2 d link\none\ntwo\none\ntwo\nkept\nnew\nmounted\n${added}`);
    added += "more\n";
  }
});
