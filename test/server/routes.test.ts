import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { formatDuration } from "../../packages/agents/duration.js";
import { createHandler } from "../../packages/server/index.js";
import { Shell } from "../../packages/shell/index.js";
import { ID, OTHER_ID, startServeProgram, startServer } from "../support/server.js";

const GO_SNAPSHOT = {
  version: 1,
  cwd: "/d",
  files: [
    { path: "/d", mode: 2147484141, is_dir: true },
    { path: "/d/a", mode: 420, content: "aGkK" },
  ],
};

async function* linesOf(response) {
  let rest = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

test("runs a script, and keeps nothing without a session", async () => {
  const { run, ask } = await startServer();
  expect(await run("echo a; echo b >&2; echo c; touch f; exit 3", null)).toEqual({
    status: 200,
    output: "a\nb\nc\n",
    stdout: "a\nc\n",
    stderr: "b\n",
    exit_code: 3,
    cwd: "/home/user",
    changes: [{ type: "create", path: "/home/user/f" }],
    error: "command failed",
  });
  expect((await run("ls", null)).output).toBe("");
  expect((await ask("POST", "/run", { script: "tr a b", stdin: "aa" })).body.output).toBe("bb");
  expect((await ask("GET", "/health")).body).toEqual({
    status: "ok",
    uptime: expect.stringMatching(/s$/),
    sessions: 0,
  });
});

test("a session keeps its files, state and jobs, and is apart from others", async () => {
  const { run, ask } = await startServer();
  const { session_id: id } = await run("mkdir /d; cd /d; v=1; f() { echo f$v; }; (sleep .05; echo job) & false", "new");
  expect(id).toMatch(/^[\da-f]{32}$/);
  expect(await run("echo $?; f; wait", id)).toMatchObject({ output: expect.stringContaining("1\nf1\n"), cwd: "/d" });
  expect((await run("ls /d")).exit_code).toBe(2);
  const { body } = await ask("GET", "/sessions");
  expect(body.map((session) => session.id)).toEqual([ID, id]);
  expect(body[1]).toMatchObject({ cwd: "/d", network_requests: 0, created_at: expect.stringMatching(/Z$/) });
  for (const gone of [id, id, "x.y"]) expect((await ask("DELETE", `/session/${gone}`)).status).toBe(204);
  expect((await run("ls /d", id)).exit_code).toBe(2);
});

test("the runs of a session take turns", async () => {
  const { run } = await startServer({ threads: 2 });
  await Promise.all(Array.from({ length: 30 }, () => run("m=$n; sleep 0.001; n=$((m + 1))")));
  expect((await run("echo $n")).output).toBe("30\n");
});

test("names what is wrong with a request", async () => {
  const { ask, run } = await startServer();
  const faults = [
    ["{", 400, "not JSON"],
    ["[]", 400, "not a JSON object"],
    [{ script: " " }, 400, "script is required"],
    [{ script: 1 }, 400, "must be a string"],
    [{ script: ":", dry_run: true }, 400, 'unknown field "dry_run"'],
    [{ script: "#".repeat(2 ** 20) }, 413, "larger than"],
  ];
  for (const [body, status, words] of faults)
    expect(await ask("POST", "/run", body)).toEqual({ status, body: { error: expect.stringContaining(words) } });
  expect((await ask("POST", "/run", '\ufeff{"script":":"}\r\n')).status).toBe(200);
  expect(await run(":", "../x")).toMatchObject({ status: 400, error: expect.stringContaining("invalid session id") });
  expect((await ask("GET", "/nothing")).status).toBe(404);
});

test("stops a run at the deadline, and a session at its runtime", async () => {
  const timed = await startServer({ shell: { limits: { timeoutMs: 50 } } });
  expect(await timed.run("sleep 9")).toMatchObject({ exit_code: 124, error: "timeout: execution exceeded 50ms" });
  const { run } = await startServer({ maxRuntimeMs: 50 });
  for (const script of ["sleep 9", "echo"])
    expect(await run(script)).toMatchObject({ status: 429, error: expect.stringContaining("runtime limit") });
  expect([0, 1500, 65_000, 7_200_000].map(formatDuration)).toEqual(["0s", "1.5s", "1m5s", "2h0m0s"]);
});

test("undoes a run that meets the quota", async () => {
  const { run } = await startServer({ shell: { limits: { fileSystemBytes: 100, fileCount: 10 } } });
  await run("echo kept > a");
  for (const script of ["rm a; cd /; seq 1000 > big", "touch {1..20}"])
    expect(await run(script)).toMatchObject({ status: 429, changes: [], cwd: "/home/user" });
  expect((await run("ls; cat a")).output).toBe("a\nkept\n");
});

test("caps the sessions, and frees those that expire", async () => {
  const capped = await startServer({ maxSessions: 3 });
  const answers = await Promise.all(Array.from({ length: 9 }, () => capped.run(":", "new")));
  expect(answers.filter(({ status }) => status === 200)).toHaveLength(3);
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(6);
  const { run, ask } = await startServer({ maxSessions: 1, ttlMs: 100 });
  await run("touch f");
  await expect.poll(async () => (await ask("GET", "/sessions")).body).toEqual([]);
  expect((await ask("GET", `/session/${ID}/snapshot`)).status).toBe(404);
  expect(await run("ls")).toMatchObject({ status: 200, output: "" });
  await expect.poll(async () => (await run(":", OTHER_ID)).status).toBe(200);
});

test("takes and gives snapshots, ours and the Go memsh's", async () => {
  const { run, ask } = await startServer();
  const { session_id: id } = (await ask("POST", "/session/new/snapshot", GO_SNAPSHOT)).body;
  expect(await run("cat a; v=7", id)).toMatchObject({ output: "hi\n", cwd: "/d" });
  const forGo = (await ask("GET", `/session/${id}/snapshot?format=go`)).body;
  expect(forGo).toMatchObject({ version: 1, cwd: "/d", files: expect.arrayContaining(GO_SNAPSHOT.files) });
  const ours = (await ask("GET", `/session/${id}/snapshot`)).body;
  expect((await Shell.restore(ours).run("echo $v")).output).toBe("7\n");
  await ask("POST", `/session/${ID}/snapshot`, ours);
  const bad = ["{", { ...GO_SNAPSHOT, version: 9 }, { ...GO_SNAPSHOT, files: [{ path: "/../a", mode: 0 }] }];
  for (const target of [ID, OTHER_ID]) {
    const statuses = [];
    for (const body of bad) statuses.push((await ask("POST", `/session/${target}/snapshot`, body)).status);
    expect(statuses).toEqual([400, 422, 422]);
  }
  expect((await run("cat a; echo $v")).output).toBe("hi\n7\n");
  expect((await ask("GET", `/session/${OTHER_ID}/snapshot`)).status).toBe(404);
});

test("reads /.memshrc once", async () => {
  const { run } = await startServer({ shell: { files: { "/.memshrc": "echo rc; v=1" } } });
  expect([(await run("echo $v")).output, (await run("echo $v")).output]).toEqual(["rc\n1\n", "1\n"]);
});

test("marks what a pager printed, as the Go memsh does", async () => {
  const { run } = await startServer();
  expect(await run("seq 2 | less -N +2")).toMatchObject({
    pager: true,
    output: '{"start":2,"numbers":true}\n1\n2\n',
    stdout: "1\n2\n",
  });
  expect(await run("seq 2 | less | wc -l")).not.toHaveProperty("pager");
});

test("sends long output whole", async () => {
  const { run } = await startServer();
  const { stdout, output, exit_code } = await run(`yes '😀"é' | head -100000; echo e >&2`);
  expect([stdout === '😀"é\n'.repeat(100_000), output === `${stdout}e\n`, exit_code]).toEqual([true, true, 0]);
});

test("answers a client that offers HTTP/2", async () => {
  const { url } = await startServer();
  const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
  const [response] = await once(
    request(`${url}/run`, { method: "POST", headers }).end('{"script":"echo a"}'),
    "response",
  );
  expect(await json(response)).toMatchObject({ output: "a\n" });
});

test("completes in a session", async () => {
  const { run, ask } = await startServer();
  await run("mkdir docs");
  const complete = async (body, id = ID) => (await ask("POST", "/complete", body, id)).body;
  expect(await complete({ input: "ls do" })).toEqual({ completions: ["docs/"], prefix: "ls ", token: "do" });
  expect((await complete({ input: "whoa x", cursor: 4 })).completions).toEqual(["whoami"]);
  expect((await complete({ input: "ls do" }, OTHER_ID)).completions).toBe(null);
});

test("gives output live, and stops when the client leaves", async () => {
  const { send, run } = await startServer();
  const script = "printf '\\xc3'; sleep .01; printf '\\xa9'; echo b >&2; seq 100000; exit 2";
  const events = [];
  for await (const event of linesOf(await send("POST", "/run", { script, stream: true }))) events.push(event);
  expect(events.slice(0, 2)).toEqual([
    { type: "stdout", data: "é" },
    { type: "stderr", data: "b\n" },
  ]);
  expect(events.map(({ data = "" }) => data).join("").length).toBe(588_898);
  expect(events.at(-1)).toMatchObject({ type: "exit", exit_code: 2 });
  for await (const _ of linesOf(await send("POST", "/run", { script: "v=1; yes; v=2", stream: true }, ID))) break;
  expect((await run("echo $v")).output).toBe("1\n");
  const sse = await send("POST", "/run", { script: "echo a" }, undefined, { headers: { accept: "text/event-stream" } });
  expect(await sse.text()).toMatch(/^event: stdout\ndata: {"type":"stdout","data":"a\\n"}\n\nevent: exit\n/);
});

test("a spinning session holds up no other, and deleting it stops it", async () => {
  const { run, ask, send } = await startServer({ shell: { limits: { timeoutMs: Infinity } } });
  const spinning = linesOf(await send("POST", "/run", { script: "echo on; while :; do :; done", stream: true }, ID));
  await spinning.next();
  expect((await run("echo hi", OTHER_ID)).output).toBe("hi\n");
  await ask("DELETE", `/session/${ID}`);
  const rest = [];
  for await (const event of spinning) rest.push(event);
  expect(rest.at(-1)).toMatchObject({ type: "exit", exit_code: 130 });
});

test.for(["crash", "hang"])("a %s costs one request", async (fault) => {
  const { run } = await startServer({ setup: ["test/server/faulty-plugins.mjs"], hasPurePlugins: true, stuckMs: 3000 });
  await Promise.all([run("echo a > f; v=1"), run("echo b > f", OTHER_ID)]);
  const [beside, faulty] = await Promise.all([
    run("echo c >> f; sleep 1; cat f", OTHER_ID),
    run(`rm f; sleep .3; ${fault}`),
  ]);
  expect(faulty).toMatchObject({ status: 500, error: expect.stringContaining("crashed") });
  expect(beside).toMatchObject({ status: 200, output: "b\nc\n" });
  expect((await run("cat f; echo $v")).output).toBe("a\n1\n");
  expect((await run("cat f", OTHER_ID)).output).toBe("b\nc\n");
});

test("is a fetch handler too, and refuses bad settings", async () => {
  const handler = await createHandler({ threads: 1, apiKey: "k" });
  const status = async (path) => (await handler.fetch(new Request(`http://localhost${path}`))).status;
  expect([await status("/health"), await status("/sessions")]).toEqual([200, 401]);
  await handler.close();
  await expect(createHandler({ ttlMs: -1 })).rejects.toThrow("ttlMs must be a positive number");
  await expect(createHandler({ shell: { plugins: [{ name: "p", run() {} }] } })).rejects.toThrow("through `setup`");
  await expect(createHandler({ threads: 1, shell: { typo: 1 } })).rejects.toThrow('unknown Shell option "typo"');
  await expect(createHandler({ threads: 1, setup: ["missing.mjs"] })).rejects.toThrow("missing.mjs");
  await expect(createHandler({ store: "ftp://u:secret@x" })).rejects.toThrow("store ftp://x: it is neither");
});

test("the program takes the Go memsh's flags, and ends a run before it stops", async () => {
  const flags = "--session-ttl 1h --timeout 30s --max-sessions 1 --session-max-files 50 --session-max-runtime 5m";
  const { run, send, kill } = await startServeProgram(...flags.split(" "));
  expect((await run("touch {1..99}")).status).toBe(429);
  expect((await run(":", OTHER_ID)).status).toBe(429);
  const events = linesOf(await send("POST", "/run", { script: "echo a; sleep .3; echo b", stream: true }));
  await events.next();
  const ending = kill("SIGTERM");
  expect((await events.next()).value.data).toBe("b\n");
  expect(await ending).toBe(0);
});

test("a run that outlasts the grace is stopped and answered", async () => {
  const { send, server } = await startServer();
  const response = await send("POST", "/run", { script: "echo a; sleep 99", stream: true });
  const closed = server.close(50);
  expect(await response.text()).toContain('"exit_code":130');
  await closed;
});
