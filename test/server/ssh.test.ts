import { execFile, spawn } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../../packages/server/index.js";
import { Shell } from "../../packages/shell/index.js";
import { hasProgram } from "../support/real.js";
import { ID, startServer } from "../support/server.js";
import { emulate, scratch } from "../support/terminal.js";

const network = { cidrs: ["127.0.0.1"] };
const start = (options = {}) => startServer({ ssh: { port: 0 }, ...options });

/** The arguments and environment that keep OpenSSH away from its user's keys, agent and settings. */
function openSsh({ ssh }, user, password = "") {
  const home = scratch({ askpass: `#!/bin/sh\necho '${password}'\n` });
  const settings = [
    `UserKnownHostsFile=${join(home, "known")}`,
    "StrictHostKeyChecking=accept-new",
    "PubkeyAuthentication=no",
    "NumberOfPasswordPrompts=1",
    "LogLevel=ERROR",
  ];
  const args = ["-F", "/dev/null", ...settings.map((setting) => `-o${setting}`), `-p${ssh.port}`, `${user}@127.0.0.1`];
  const env = {
    PATH: process.env.PATH,
    TERM: "xterm",
    SSH_ASKPASS: join(home, "askpass"),
    SSH_ASKPASS_REQUIRE: "force",
  };
  return {
    run: (words, input = "") =>
      new Promise((resolve) => {
        const child = execFile(
          "ssh",
          [...args, ...words],
          { env, encoding: "latin1", maxBuffer: 2 ** 24 },
          (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
        );
        child.stdin.on("error", () => {}).end(input, "latin1");
      }),
    attach(...words) {
      const child = spawn("ssh", ["-tt", ...args, ...words], { env });
      const terminal = emulate((keys) => child.stdin.write(keys));
      child.stdout.on("data", terminal.show);
      onTestFinished(() => void child.kill());
      return { ...terminal, child, status: new Promise((resolve) => child.on("close", resolve)) };
    },
  };
}

describe.skipIf(!hasProgram("ssh", /OpenSSH/, "-V"))("with OpenSSH's client", () => {
  test("runs commands in the session that the user names", async () => {
    const { server, run } = await start();
    const ssh = openSsh(server, ID);
    const bytes = "\xff\0\r\n".repeat(300_000);
    expect(await ssh.run(["tee f; echo e >&2; v=1; exit 3"], bytes)).toEqual({
      status: 3,
      stdout: bytes,
      stderr: "e\n",
    });
    expect((await run("wc -c < f; echo $v")).output).toBe("1200000\n1\n");
    expect((await ssh.run(["-T"], "read a\ndata\necho $a $v\n")).stdout).toBe("data 1\n");
    expect((await ssh.run(["echo unread"], bytes)).stdout).toBe("unread\n");
    expect((await ssh.run(["-s", "sftp"])).status).toBe(255);
  });

  test("asks for the API key, and gives memsh a session of its own", async () => {
    const { server, ask } = await start({ apiKey: "key" });
    expect(await openSsh(server, "memsh", "no").run(["echo in"])).toMatchObject({ status: 255, stdout: "" });
    const ssh = openSsh(server, "memsh", "key");
    for (const _ of [1, 2]) expect((await ssh.run(["ls; touch f; echo in"])).stdout).toBe("in\n");
    await expect.poll(async () => (await ask("GET", "/sessions")).body).toEqual([]);
  });

  test("gives a terminal with editing, Ctrl-C, input, jobs and the pager", async () => {
    const { server, run } = await start();
    const terminal = openSsh(server, ID).attach();
    expect(await terminal.enter("whoa\t")).toBe("user");
    terminal.type("echo on; while :; do :; done\r");
    await terminal.see(/\non$/);
    terminal.type("\x03");
    await terminal.see(/\^C\n.*\$$/);
    expect(await terminal.enter("echo $?")).toBe("130");
    terminal.type("read -p 'name? ' v\r");
    await terminal.see(/\nname\?$/);
    terminal.type("me\r");
    await terminal.enter("(sleep .2; echo la''te > f; cat f) &");
    await terminal.see(/late/);
    terminal.type("seq 500 | less\r");
    await terminal.see(/^1\n2\n/);
    terminal.type("G");
    await terminal.see(/500\n.*END/);
    terminal.type("q");
    expect(await terminal.enter("history | grep -c whoami")).toBe("2");
    terminal.type("exit 4\r");
    expect(await terminal.status).toBe(4);
    expect((await run("echo $v; cat f")).output).toBe("me\nlate\n");
  });

  test("a terminal outlives a crash, and frees its session when the line goes dead", async () => {
    const { server, run } = await start({ setup: ["test/server/faulty-plugins.mjs"] });
    const terminal = openSsh(server, ID).attach();
    await terminal.enter("echo kept > f");
    expect(await terminal.enter("crash")).toContain("crashed");
    expect(await terminal.enter("cat f")).toBe("kept");
    terminal.type("yes\r");
    await terminal.see(/y\ny/);
    terminal.child.kill("SIGKILL");
    expect((await run("cat f")).output).toBe("kept\n");
    const command = openSsh(server, ID).attach("[ -t 1 ] && echo $TERM; exit 5");
    expect(await command.status).toBe(5);
    await command.see("xterm");
  });

  test("the ssh command asks its questions on a terminal, and gives a remote one", async () => {
    const inner = await start({ apiKey: "key" });
    const terminal = openSsh((await start({ shell: { network } })).server, ID).attach();
    await inner.run("mkdir far; cd far");
    await terminal.see(/\$$/);
    for (const [line, next] of [
      [`ssh -p ${inner.server.ssh.port} ${ID}@127.0.0.1`, /\(yes\/no\)\?$/],
      ["yes", /password:$/],
      ["key", /password:\n\S*far\$$/],
      ["exit 7", /~\$$/],
    ]) {
      terminal.type(`${line}\r`);
      await terminal.see(next);
    }
    expect(await terminal.enter("echo $?")).toBe("7");
  });

  test("shutting down ends a terminal", async () => {
    const { server } = await start();
    const terminal = openSsh(server, ID).attach();
    await terminal.enter("true");
    await server.close();
    expect(await terminal.status).toBe(129);
  });
});

test("will not serve SSH off the loopback without a key, or with a bad host key", async () => {
  const store = "refused://before-anything-is-bound";
  await expect(serve({ store, ssh: { host: "0.0.0.0" } })).rejects.toThrow("without --api-key");
  const hostKeyFile = join(scratch({ key: "nonsense" }), "key");
  await expect(start({ ssh: { port: 0, hostKeyFile } })).rejects.toThrow("cannot use the SSH host key");
  expect(readFileSync(hostKeyFile, "utf8")).toBe("nonsense");
});

describe("the ssh command", () => {
  test("confirms a new host, and takes the flags of OpenSSH and of the Go memsh", async () => {
    const { port } = (await start({ apiKey: "key" })).server.ssh;
    const sh = new Shell({ network, env: { P: `${port}`, H: `${ID}@127.0.0.1` } });
    expect(await sh.run("ssh -p key -P $P $H -- echo in")).toMatchObject({
      exitCode: 255,
      stdout: "",
      stderr: expect.stringContaining("Host key verification failed"),
    });
    expect((await sh.run("printf 'yes\\nrest' | ssh -p key -P $P $H -- cat")).stdout).toBe("rest");
    expect(
      await sh.run("seq 200000 | ssh $H -p $P --password key 'cat; echo e >&2; exit 3' | wc -l; echo ${PIPESTATUS[1]}"),
    ).toMatchObject({
      stdout: "200000\n3\n",
      stderr: "e\n",
    });
    expect((await sh.run("ssh -p key -P $P $H yes | head -1; yes | ssh -p key -P $P $H head -1")).output).toBe(
      "y\ny\n",
    );
    expect((await sh.run("echo 'echo $((1 + 1))' | ssh -p key -P $P $H")).output).toBe("2\n");
    expect(await sh.run("ssh -p no -P $P $H :")).toMatchObject({
      exitCode: 255,
      stderr: `ssh: ${ID}@127.0.0.1: Permission denied\n`,
    });
    expect((await sh.run("ssh -p key -P $P $H sleep 20", { timeoutMs: 300 })).limit).toBe("timeoutMs");
  });

  test("refuses a host whose key has changed, but not one that kept its key file", async () => {
    const hostKeyFile = join(scratch(), "new", "key");
    const sh = new Shell({ network });
    let port = 0;
    const statuses = [];
    for (const file of [hostKeyFile, hostKeyFile, undefined]) {
      const { server } = await start({ ssh: { port, hostKeyFile: file } });
      port = server.ssh.port;
      statuses.push((await sh.run(`ssh -o StrictHostKeyChecking=no -p ${port} memsh@127.0.0.1 :`)).exitCode);
      await server.close();
    }
    expect(statuses).toEqual([0, 0, 255]);
    expect(statSync(hostKeyFile).mode & 0o777).toBe(0o600);
  });

  test("obeys the network policy", async () => {
    const { port } = (await start()).server.ssh;
    const script = `ssh -o StrictHostKeyChecking=accept-new -p ${port} memsh@127.0.0.1 seq 100000`;
    for (const settings of [
      undefined,
      { domains: ["*"] },
      { ...network, ports: [1] },
      { ...network, maxBytesReceived: 50_000 },
    ])
      expect(await new Shell({ network: settings }).run(script)).toMatchObject({
        exitCode: 255,
        stderr: expect.stringContaining("network access denied"),
      });
    expect((await new Shell().run("ssh -o ProxyCommand=x h")).stderr).toContain("unsupported option for -o");
  });

  test("a session's network cap outlasts its shell", async () => {
    const { port } = (await start()).server.ssh;
    const store = scratch();
    const statuses = [];
    for (const _ of [1, 2, 3]) {
      const { run } = await startServer({ store, shell: { network: { ...network, maxRequests: 2 } } });
      statuses.push((await run(`ssh -o StrictHostKeyChecking=no -p ${port} memsh@127.0.0.1 :`)).exit_code);
    }
    expect(statuses).toEqual([0, 0, 255]);
  });
});
