import { describe, expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { mapStorage } from "../support/storage.js";

const mounted = (source, mode = "rw", more = {}) =>
  new Shell({ mounts: { "/s": { source, mode } }, cwd: "/s", ...more });
const many = (count, name = (at) => `d${at}/f`) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [name(at), `line ${at}\n`]));
const never = () => new Promise(() => {});

describe("reading", () => {
  test("listing, moving about and removing read no content", async () => {
    const storage = mapStorage({ a: "one\n", "d/b": "three\n" });
    const script = "ls -lR * >/dev/null; find . -size +0 -type f; du -b a; stat -c %s d/b; test -s a; rm -r *";
    expect((await mounted(storage).run(script)).output).toBe("./a\n./d/b\n4\ta\n6\n");
    expect([storage.calls.read, storage.texts()]).toEqual([[], {}]);
  });

  test.each(["grep -r line", "rg line", "cat */f", "for f in */f; do cat $f; done", "tar c . | tar xO"])(
    "%s overlaps its reads, and fetches each file once",
    async (script) => {
      const storage = mapStorage(many(200), { delayMs: 2 });
      const sh = mounted(storage, "ro");
      for (const _ of [1, 2]) expect((await sh.run(`${script} | wc -l`)).output).toBe("200\n");
      expect(storage.calls.read).toHaveLength(200);
      expect(storage.calls.mostReads).toBeGreaterThanOrEqual(16);
    },
  );

  test("a changed file is fetched again, and so is any file of a storage without versions", async () => {
    const storage = mapStorage({ a: "1\n" });
    const bare = { list: () => [{ path: "a", size: 2 }], read: storage.read };
    const shells = [mounted(storage, "ro"), mounted(bare, "ro")];
    for (const sh of shells) await sh.run("cat a");
    storage.set("a", "2\n");
    for (const sh of shells) expect((await sh.run("cat a")).output).toBe("2\n");
  });

  test.each([
    "cat d*/f",
    "tar c .",
    "grep -r x",
    "diff -r . /s",
    "cp -r . /tmp/c; rm -r /tmp/c",
    "find -type f -exec cksum {} +",
    "zip -qr - .",
    "tail -c1 d*/f",
    "sed -n p d*/f",
    "awk 1 d*/f",
    "sort -u d*/f",
    "wc d*/f",
    "file d*/f",
    "gzip -c d*/f",
  ])("%s goes through more than the cache holds", async (script) => {
    const content = `${"a".repeat(99)}\n`.repeat(1000);
    const storage = mapStorage(Object.fromEntries(Object.keys(many(100)).map((name) => [name, content])));
    const sh = mounted(storage, "ro", { limits: { memoryBytes: script.startsWith("sort") ? 64e6 : 6e6 } });
    expect((await sh.run(`{ ${script}; } >/dev/null`)).stderr).toBe("");
  });

  test("the cache is bounded", async () => {
    const storage = mapStorage(Object.fromEntries(["a", "b", "c"].map((name) => [name, Buffer.alloc(400_000)])));
    const sh = mounted(storage, "ro", { limits: { memoryBytes: 1e6 } });
    for (const name of ["a", "b", "a"]) await sh.run(`cat ${name} >/dev/null`);
    expect(storage.calls.read).toEqual(["a", "b", "a"]);
  });

  test("a file that would not fit in memory is refused unread", async () => {
    const storage = { list: () => [{ path: "a", size: 2 ** 40 }], read: never };
    expect((await mounted(storage, "ro").run("cat a")).stderr).toContain("must fit in memoryBytes");
  });

  test("a storage at /home that lacks the user's directory gets it", async () => {
    const storage = mapStorage({ "other/a": "1\n" });
    const sh = new Shell({ mounts: { "/home": { source: storage, mode: "rw" } } });
    expect((await sh.run("echo 2 > b; ls .. .")).output).toBe(".:\nb\n\n..:\nother\nuser\n");
    expect(storage.texts()).toEqual({ "other/a": "1\n", "user/b": "2\n" });
  });

  test("a cwd below the mount works before the first listing", async () => {
    const storage = mapStorage({ "d/e/a": "1\n" });
    for (const mode of ["ro", "overlay", "rw"])
      expect((await mounted(storage, mode, { cwd: "/s/d/e" }).run("cat a")).output).toBe("1\n");
    await mounted(storage, "rw", { cwd: "/s/new" }).run("echo 2 >b");
    expect(storage.texts()).toEqual({ "d/e/a": "1\n", "new/b": "2\n" });
  });
});

describe("a new shell, with nothing fetched, runs", () => {
  const SETUP = `git config --global user.name u; git config --global user.email u@example.com
    git init -q -b main r; cd r; echo '*.log' >.gitignore; mkdir s; echo 'b' >s/.gitignore; echo b >s/.ignore
    seq 5 >a; touch s/b x.log; git add .; git commit -qm one; git gc -q; git tag v1; git checkout -qb side
    echo 6 >>a; git commit -qam two; git checkout -q main; git worktree add -q ../w side; cd ..
    git clone -q --bare r bare.git; zip -q z r/a; tar cf t.tar r/a; sqlite3 db 'create table t(a); insert into t values(7)'
    echo 'function f() { return 8 }' >lib.awk; echo 'echo sourced' >lib.sh; cp lib.sh run; chmod +x run; echo '{"a":1}' >j`;

  test.each([
    "cd r; git status --short --ignored; git log --format=%s --all --topo-order; git branch",
    "cd r; echo 0 >>a; git diff --stat; git stash -q; git merge side; git reflog | wc -l; git fsck",
    "cd w; echo 7 >>a; git commit -qam three; git push -q ../bare.git side; git -C ../bare.git log --format=%s side",
    "git clone -q bare.git c; cd c; git grep 3; git blame -s a | wc -l; git ls-files --eol a",
    "cd r; rg --files; tree --gitignore --noreport; tar c --exclude-vcs-ignores --exclude-vcs . | tar t",
    "unzip -p z; tar rf t.tar j; tar tf t.tar; zip -q z j; zipinfo -1 z",
    "sqlite3 db 'insert into t values(9); select * from t'; echo '.open db\nselect count(*) from t;' | sqlite3",
    `awk '@include "lib.awk"; BEGIN { print f() }'; . ./lib.sh; bash lib.sh; ./run`,
    "jq .a j; yq -oy .a j; lua -e 'print(io.open(\"j\"):read())'; js -e 'console.log(require(\"./j\", 1) && 0)' 2>/dev/null; js -p 'fs.readFileSync(\"j\").length'",
    "echo 9 | tee -a r/a; printf x | dd of=j bs=1 seek=1 conv=notrunc status=none; truncate -s3 lib.sh; cat r/a j lib.sh",
    "install -C -m 644 lib.sh run; ln j k; mv r q; chmod 600 db; touch -d @0 z; cat k q/a; cmp lib.sh run",
  ])("%s", async (script) => {
    const inMemory = new Shell({ cwd: "/s", env: { HOME: "/s" } });
    const storage = mapStorage();
    for (const sh of [inMemory, mounted(storage, "rw", { env: { HOME: "/s" } })])
      expect((await sh.run(`(${SETUP})`)).stderr).toBe("");
    const ids = /\b[0-9a-f]{7}\b/g;
    const { output, exitCode } = await mounted(storage, "rw", { env: { HOME: "/s" } }).run(script);
    const expected = await inMemory.run(script);
    expect([output.replace(ids, ""), exitCode]).toEqual([expected.output.replace(ids, ""), expected.exitCode]);
  });
});

describe("writing", () => {
  test("only a run's net changes are stored, each once", async () => {
    const storage = mapStorage({ a: "1\n", b: "2\n", same: "s\n" });
    await mounted(storage).run("for n in 2 3; do echo $n >>a; done; touch t; rm t; mv b c; sed -i s/x/y/ same");
    expect([storage.calls.write.sort(), storage.calls.remove]).toEqual([["a", "c"], ["b"]]);
    expect(storage.texts()).toEqual({ a: "1\n2\n3\n", c: "2\n", same: "s\n" });
  });

  test.each(["overlay", "ro"])("%s stores nothing", async (mode) => {
    const storage = mapStorage({ a: "1\n" });
    await mounted(storage, mode).run("echo 2 >>a; mv a b; touch c");
    expect(storage.texts()).toEqual({ a: "1\n" });
  });

  test("a file moved in an overlay outlives the stored one", async () => {
    const storage = mapStorage({ a: "1\n" });
    const sh = mounted(storage, "overlay");
    await sh.run("mv a b");
    storage.delete("a");
    expect((await sh.run("cat b")).output).toBe("1\n");
  });

  test("links, modes and empty directories survive, in a file that goes when they do", async () => {
    const storage = mapStorage();
    await mounted(storage).run("mkdir e; echo 1 >a; chmod 700 a; ln -s a l; ln a h");
    expect(JSON.parse(storage.texts()[".memsh-attributes.json"])).toMatchObject({
      format: "memsh-attributes",
      version: 1,
    });
    const script = "echo 2 >>h; find . -mindepth 1 -printf '%P %y %m %l\\n'; cat l; rm -r e l h; chmod 644 a";
    expect((await mounted(storage).run(script)).output).toBe("a f 700 \ne d 755 \nh f 700 \nl l 777 a\n1\n2\n");
    await mounted(storage).run("sort -o a a");
    expect(storage.texts().a).toBe("1\n2\n");
    await mounted(storage).run("rm a");
    expect(storage.texts()).toEqual({});
  });

  test("two shells that store attributes at once keep each other's", async () => {
    const storage = mapStorage({}, { delayMs: 2 });
    const results = await Promise.all(["a", "b", "c"].map((name) => mounted(storage).run(`mkdir ${name}`)));
    expect(results.map(({ output }) => output).join("")).toBe("");
    expect((await mounted(storage).run("ls")).output).toBe("a\nb\nc\n");
  });

  test("what a job writes is stored when it ends, and at close", async () => {
    const storage = mapStorage();
    const sh = mounted(storage);
    await sh.run("(sleep 0.02; echo 1 >early) & (sleep 0.1; echo 2 >late; sleep 20) &");
    await expect.poll(() => storage.texts().early).toBe("1\n");
    await expect.poll(() => sh.fs.existsSync("/s/late")).toBe(true);
    await sh.close();
    expect(storage.texts().late).toBe("2\n");
  });

  test("a run that meets its deadline is still stored", async () => {
    const storage = mapStorage();
    expect(await mounted(storage).run("echo 1 >a; sleep 9", { timeoutMs: 300 })).toMatchObject({ exitCode: 124 });
    expect(storage.texts()).toEqual({ a: "1\n" });
  });

  test("a storage without write or remove says so", async () => {
    const { list, read, write } = mapStorage({ a: "" });
    expect(() => mounted({ list, read })).toThrow("no write method");
    expect((await mounted({ list, read, write }).run("rm a")).stderr).toContain("no remove method");
  });
});

describe("a failure loses nothing", () => {
  test("a failed write names the path, keeps the old name of a moved file, and is stored later", async () => {
    const storage = mapStorage({ a: "1\n" });
    const flaky = { ...storage, write: () => Promise.reject(new Error("offline")) };
    const sh = mounted(flaky);
    expect(await sh.run("mv a b")).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/\/s\/b.*offline/) });
    expect(await sh.run("cat b")).toMatchObject({
      exitCode: 0,
      stdout: "1\n",
      stderr: expect.stringContaining("/s/b"),
    });
    expect(storage.texts()).toEqual({ a: "1\n" });
    const restored = Shell.restore(sh.snapshot(), { mounts: { "/s": { source: storage, mode: "rw" } } });
    expect(await restored.run(":")).toMatchObject({ exitCode: 0, stderr: "" });
    expect(storage.texts()).toEqual({ b: "1\n" });
    flaky.write = storage.write;
    expect(await sh.run("ls")).toMatchObject({ exitCode: 0, output: "b\n" });
  });

  const contested = async (script) => {
    const storage = mapStorage({ a: "1\n" });
    const other = { name: "other", run: (_, [path]) => storage.set(path, "theirs\n") };
    const sh = mounted(storage, "rw", { plugins: [other] });
    expect(await sh.run(script)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("/s/a") });
    expect((await sh.run(":")).stderr).toContain("changed by someone else");
    expect(storage.texts()).toEqual({ a: "theirs\n" });
    return { sh, storage };
  };

  test("a conflict keeps both versions until a script moves its own away", async () => {
    const { sh, storage } = await contested("echo mine >a; other a");
    expect((await sh.run("mv a mine; cat a")).output).toBe("theirs\n");
    expect(storage.texts()).toEqual({ a: "theirs\n", mine: "mine\n" });
  });

  test("or the application forces it", async () => {
    const { sh, storage } = await contested("echo mine >a; other a");
    await sh.apply("/s", { force: true });
    expect(storage.texts()).toEqual({ a: "mine\n" });
  });

  test("a removal in conflict is given up", async () => {
    const { sh } = await contested("rm a; other a");
    expect((await sh.run("cat a")).output).toBe("theirs\n");
  });

  test("a file with a directory's path is hidden until that is moved", async () => {
    const sh = mounted(mapStorage({ x: "1\n", "x/d/y": "2\n" }));
    const { stdout, stderr } = await sh.run("stat -c %h x; mv x z");
    expect([stdout, stderr]).toEqual(["3\n", expect.stringContaining("/s/x is hidden")]);
    expect((await sh.run("cat x z/d/y")).output).toBe("1\n2\n");
  });

  test("a copy whose source cannot be fetched spares the destination", async () => {
    const storage = mapStorage({ a: "1\n", b: "2\n" });
    const { stderr } = await mounted({ ...storage, read: () => Promise.reject(new Error("offline")) }).run("cp a b");
    expect([stderr, storage.texts().b]).toEqual([expect.stringMatching(/'a'.*offline/), "2\n"]);
  });

  test.each(["list", "read", "write", "remove"])("a %s that hangs ends at the deadline", async (method) => {
    const storage = mapStorage({ a: "1\n" });
    const hanging = { ...storage, [method]: never };
    const sh = mounted(hanging);
    const script = "cp a b && rm a";
    expect(await sh.run(script, { timeoutMs: 300 })).toMatchObject({ exitCode: 124, limit: "timeoutMs" });
    hanging[method] = storage[method];
    await sh.run(`test -e a && ${script}`);
    expect(storage.texts()).toEqual({ b: "1\n" });
  });

  test.each(["../a", "/a", "a//b", "a/./b", "", "a\0", "x".repeat(300)])("the path %j is refused", async (path) => {
    const result = await mounted({ list: () => [{ path, size: 1 }], read: never }, "ro").run("echo ran");
    expect(result).toMatchObject({
      exitCode: 1,
      stdout: "",
      stderr: expect.stringContaining("not a plain relative one"),
    });
  });

  test.each([
    ["size, version", () => [{ path: "a", size: -1 }]],
    ["offline", () => Promise.reject(new Error("offline"))],
    [
      "fileCount",
      function* () {
        for (let at = 0; ; at++) yield { path: `f${at}`, size: 0 };
      },
    ],
  ])("a listing is refused for %s", async (message, list) => {
    const sh = mounted({ list, read: never }, "ro", { limits: { fileCount: 100 } });
    expect(await sh.run("ls")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  });
});
