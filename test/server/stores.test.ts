import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasProgram } from "../support/real.js";
import { clientOf, ID, OTHER_ID, startRedis, startServeProgram, startServer } from "../support/server.js";
import { runProgram, scratch } from "../support/terminal.js";

const PATIENCE = { timeout: 20_000, interval: 20 };
const hasRedis = hasProgram("redis-server");

describe.for(["directory", "redis"])("a %s store", (kind) => {
  const it = test.skipIf(kind === "redis" && !hasRedis);
  const open = async () => (kind === "redis" ? (await startRedis()).url : scratch());

  it("lets two servers share sessions, one writer at a time", async () => {
    const store = await open();
    const [a, b] = await Promise.all([1, 2].map(() => startServer({ store, maxSessions: 2 })));
    const step = "m=$n; echo $m >> log; sleep 0.001; n=$((m + 1))";
    await Promise.all(Array.from({ length: 80 }, (_, index) => (index % 2 ? a : b).run(step)));
    for (const { run } of [a, b]) expect((await run("echo $n; sort -u log | wc -l")).output).toBe("80\n80\n");
    const made = await Promise.all([a, b, a, b].map(({ run }) => run(":", "new")));
    expect(made.map(({ status }) => status).sort()).toEqual([200, 429, 429, 429]);
    await a.ask("DELETE", `/session/${ID}`);
    expect((await b.ask("GET", "/sessions")).body).toHaveLength(1);
    expect((await b.run("ls; echo $n")).output).toBe("\n");
  });

  it("keeps every acknowledged run through kill -9, and nothing of the one cut short", async () => {
    const store = await open();
    const [doomed, heir] = await Promise.all([startServeProgram("--session-store", store), startServer({ store })]);
    await doomed.run("printf '\\xff\\0' > f; v=1");
    const cut = await doomed.send("POST", "/run", { script: "rm f; echo on; sleep 20", stream: true }, ID);
    await cut.body.getReader().read();
    await doomed.run("echo last > g", OTHER_ID);
    await doomed.kill();
    expect((await heir.run("cat g", OTHER_ID)).output).toBe("last\n");
    expect((await heir.run("xxd -p f; echo $v")).output).toBe("ff00\n1\n");
  });

  it("keeps what jobs wrote through an orderly stop", async () => {
    const store = await open();
    const { run, server } = await startServer({ store });
    const job = "(sleep .02; echo job > f; sleep 20; echo late > f) &";
    await run(job);
    // Completion sees the live files, and stores nothing.
    const complete = () => clientOf(server.url).ask("POST", "/complete", { input: "cat " }, ID);
    await expect.poll(async () => (await complete()).body.completions, PATIENCE).toEqual(["f"]);
    await server.close();
    expect((await (await startServer({ store })).run("cat f")).output).toBe("job\n");
  });

  it("refuses the write of a server that stalled past its lease", async () => {
    const store = await open();
    const [stalled, other] = await Promise.all([startServeProgram("--session-store", store), startServer({ store })]);
    const late = await stalled.send("POST", "/run", { script: "echo on; sleep 2; v=late", stream: true }, ID);
    const reader = late.body.pipeThrough(new TextDecoderStream()).getReader();
    await reader.read();
    stalled.child.kill("SIGSTOP");
    await other.run("v=kept");
    stalled.child.kill("SIGCONT");
    expect(JSON.parse((await reader.read()).value)).toMatchObject({ type: "error", status: 409 });
    expect((await stalled.run("echo $v")).output).toBe("kept\n");
  });
});

test("what a job writes is stored unasked, reported by the next run, and outlasts a run that is undone", async () => {
  const options = { store: scratch(), shell: { limits: { fileCount: 20 } } };
  const [a, b] = await Promise.all([startServer(options), startServer(options)]);
  const stored = async () => JSON.stringify((await b.ask("GET", `/session/${ID}/snapshot`)).body.files);
  await a.run("(sleep .02; echo job > f) & false");
  await expect.poll(stored, PATIENCE).toContain("/home/user/f");
  expect(await a.run("echo $?")).toMatchObject({ output: "1\n", changes: [{ type: "create", path: "/home/user/f" }] });
  await a.run("(sleep .02; echo job > g) &");
  const complete = () => a.ask("POST", "/complete", { input: "cat g" }, ID);
  await expect.poll(async () => (await complete()).body.completions, PATIENCE).toEqual(["g"]);
  expect((await a.run("touch {1..30}")).status).toBe(429);
  expect((await a.run("ls")).output).toBe("f\ng\n");
});

test("aliases are expanded in new, stored and restored sessions, until a script turns that off", async () => {
  const store = scratch();
  const define = "alias hi='echo hello'";
  await runProgram(["--session-store", store, "--session-id", ID, "-c", define], { HOME: scratch() });
  const [a, b] = await Promise.all([startServer({ store }), startServer({ store })]);
  const { body: snapshot } = await a.ask("GET", `/session/${ID}/snapshot`);
  await a.ask("POST", `/session/${OTHER_ID}/snapshot`, { ...snapshot, shell: { ...snapshot.shell, options: [] } });
  for (const { run } of [a, b]) for (const id of [ID, OTHER_ID]) expect((await run("hi", id)).output).toBe("hello\n");
  for (const id of ["new", null]) expect((await a.run(`${define}\nhi`, id)).output).toBe("hello\n");
  await a.run("shopt -u expand_aliases");
  expect((await b.run("hi")).exit_code).toBe(127);
});

test("a session that is full to its limits is restored from its export", { timeout: 180_000 }, async () => {
  const { run, send } = await startServer();
  const fill = "printf -v v '%01000000d' 1; v=${v//0/$'\\1'}; touch {1..500}; head -c 64M /dev/zero > big";
  await run("(for i in {1..25}; do mkdir $(printf %0200d 1); cd 0*; done)");
  expect(await run(fill)).toMatchObject({ status: 200, exit_code: 0 });
  const exported = await (await send("GET", `/session/${ID}/snapshot`)).text();
  expect((await send("POST", `/session/${OTHER_ID}/snapshot`, exported)).status).toBe(200);
  expect((await run("stat -c %s big; echo ${#v}", OTHER_ID)).output).toBe(`${64 * 2 ** 20}\n1000000\n`);
});

test("a small change to a large session stores little, and privately", async () => {
  const store = scratch();
  const { run } = await startServer({ store });
  await run("seq 100000 > big");
  await run("echo a > small");
  const folder = join(store, `${ID}.session`);
  const { parts } = JSON.parse(readFileSync(join(folder, "record.json"), "utf8"));
  expect(statSync(join(folder, `${parts[1]}.json`))).toMatchObject({
    mode: 0o100600,
    size: expect.toSatisfy((size) => size < 2000),
  });
  for (let i = 0; i < 70; i++) await run("echo a >> small");
  expect(readdirSync(folder).length).toBeLessThan(20);
});

test("what a session changed in an overlay is stored", async () => {
  const options = { store: scratch(), shell: { mounts: { "/m": scratch({ a: "1\n", b: "2\n", c: "3\n" }) } } };
  await (await startServer(options)).run("rm /m/a; echo 4 >> /m/b");
  expect((await (await startServer(options)).run("cat /m/*")).output).toBe("2\n4\n3\n");
});

test("names the damage in a stored session, and leaves it as it is", async () => {
  const store = scratch();
  await (await startServer({ store })).run("v=1");
  const path = join(store, `${ID}.session`, "record.json");
  const record = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(join(store, `${ID}.session`, "torn.json"), '{"format":');
  const { run, ask } = await startServer({ store });
  const damages = [
    [{ version: 4 }, "its version is 4"],
    [{ parts: ["gone"] }, "its part gone is missing"],
    [{ parts: ["torn"] }, "JSON"],
    [{ parts: ["../x"] }, "wrong type"],
  ];
  for (const [damage, words] of damages) {
    const text = JSON.stringify({ ...record, ...damage });
    writeFileSync(path, text);
    expect(await run(":")).toMatchObject({ status: 422, error: expect.stringContaining(words) });
    expect(readFileSync(path, "utf8")).toBe(text);
  }
  await ask("DELETE", `/session/${ID}`);
  expect(readdirSync(store)).toEqual([]);
});

test("the program goes on with a stored session, which a server shares", async () => {
  const store = scratch();
  const memsh = (script, ...flags) =>
    runProgram(["--session-store", store, "--session-id", ID, ...flags, "-c", script], { HOME: scratch() });
  expect((await memsh("mkdir d; cd d; v=1; exit 3")).status).toBe(3);
  const { run } = await startServer({ store });
  expect((await run("echo $v $PWD; v=2")).output).toBe("1 /home/user/d\n");
  expect((await memsh("echo $v")).stdout).toBe("2\n");
  expect((await memsh("sleep 50", "--max-runtime", "2s")).status).toBe(124);
  await expect
    .poll(async () => (await memsh("sleep 1", "--max-runtime", "2s")).stderr)
    .toContain("used up its --max-runtime");
  expect((await runProgram(["--session-id", "a", "-c", ":"], {})).stderr).toContain("go together");
  expect((await runProgram(["--session-store", store, "--session-id", "../a", "-c", ":"], {})).status).toBe(2);
});
