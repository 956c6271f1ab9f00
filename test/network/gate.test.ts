import { execFile, execFileSync } from "node:child_process";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { promisify } from "node:util";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { onlineShell, resolve, site, start, startSite } from "../support/network.js";
import { hasProgram } from "../support/real.js";

let one = null;
let two = null;
beforeEach(async () => {
  [one, two] = [await startSite(), await startSite()];
});
afterEach(() => {
  one.stop();
  two.stop();
  vi.unstubAllEnvs();
});

const CLIENTS = [
  ["curl -s http://HOST:PORT/file", 7],
  ["wget -q http://HOST:PORT/file", 4],
  ["nc -z HOST PORT", 1],
  ["source http://HOST:PORT/file", 1],
  ["git ls-remote http://HOST:PORT/repo", 128],
];

describe.for(CLIENTS)("%s is refused", ([template, exitCode]) => {
  const refused = async (shell, host, reason, options = {}) => {
    const result = await shell.run(template.replace("HOST", host).replace("PORT", one.port), options);
    expect([result.exitCode, result.stderr, one.accepted]).toEqual([exitCode, expect.stringContaining(reason), 0]);
  };
  test("by default", () => refused(new Shell(), "127.0.0.1", "network is off"));
  test("in a dry run", () => refused(onlineShell(), "127.0.0.1", "dry run", { dryRun: true }));
  test("at another port", () => refused(onlineShell({ ports: [two.port] }), "a.test", "network.ports"));
  test("when a name leads to the loopback", () => refused(onlineShell({ cidrs: [] }), "a.test", "network.cidrs"));
  test("at the loopback in hex", () => refused(onlineShell({ domains: ["*"], cidrs: [] }), "0x7f000001", "loopback"));
  test("for an unlisted name, with no look-up", async () => {
    const spy = vi.fn(resolve);
    await refused(onlineShell({ domains: ["a.test"], resolve: spy }), "b.test", "network.domains");
    expect(spy).not.toHaveBeenCalled();
  });
});

test.for(["curl -L", "wget -qO-", "source", "git ls-remote"])("%s is checked again at a redirect", async (command) => {
  const shell = onlineShell({ domains: ["a.test"] });
  const away = await start(
    http.createServer((_, reply) => reply.writeHead(302, { Location: `http://b.test:${two.port}/` }).end()),
  );
  const { stderr } = await shell.run(`${command} http://a.test:${away.port}/`);
  away.stop();
  expect([stderr, two.accepted]).toEqual([expect.stringContaining("b.test is not in network.domains"), 0]);
});

test("a name is looked up once for a connection, and only a listed answer is used", async () => {
  const spy = vi.fn(() => ["127.0.0.2", "127.0.0.1"]);
  const { stdout, stderr } = await onlineShell({ resolve: spy }).run(`curl -v http://a.test:${one.port}/file`);
  expect([stdout, spy.mock.calls]).toEqual(["0123456789", [["a.test"]]]);
  expect(stderr).not.toContain("127.0.0.2");
});

test.for([
  ["curl -d x URL", "the method POST"],
  ["curl -X delete URL", "the method DELETE"],
  ["curl -H 'X-HTTP-Method-Override: PUT' URL", "the method PUT"],
  ["curl -X GET -H 'Content-Length: 0' -d 'POST / HTTP/1.1' URL", "does not describe the body"],
  ["curl -H $'A: b\\r\\n\\r\\nPOST / HTTP/1.1' URL", "characters that HTTP does not allow"],
  ["curl -X 'POST / HTTP/1.1' URL", "not an HTTP method"],
  ["wget --method PUT URL", "the method PUT"],
  ["echo 'POST / HTTP/1.0' | nc 127.0.0.1 PORT", "only HTTP requests"],
])("a list of methods stops %s", async ([script, reason]) => {
  const shell = onlineShell({ methods: ["get"] });
  const { stderr } = await shell.run(script.replace("URL", one.url).replace("PORT", one.port));
  expect([stderr, one.accepted]).toEqual([expect.stringContaining(reason), 0]);
});

describe("the application's headers", () => {
  const run = (script) => onlineShell({ headers: { "a.test": { "X-Key": "s3cret" } } }).run(script);

  test("reach their domain, in place of the script's, and are never shown", async () => {
    const { output } = await run(`curl -v -H 'x-key: mine' -w '%{json}' a.test:${one.port}/file`);
    expect(one.seen[0].headers["x-key"]).toBe("s3cret");
    expect(output).not.toContain("s3cret");
  });

  test("do not follow a redirect to another host", async () => {
    await run(`curl --location-trusted 'a.test:${one.port}/redirect/307?to=http://b.test:${two.port}/file'`);
    expect([one, two].map(({ seen }) => seen[0].headers["x-key"])).toEqual(["s3cret", undefined]);
  });

  test("are not added on a raw socket", async () => {
    const { stdout } = await run(`printf 'GET /echo HTTP/1.0\\r\\n\\r\\n' | nc a.test ${one.port}`);
    expect(stdout).toMatch(/GET \/echo\n\n$/);
  });

  test.for(["-X TRACE", "-H 'Host: b.test'"])("are not sent with %s", async (flags) => {
    const { exitCode } = await run(`curl ${flags} a.test:${one.port}/echo`);
    expect([exitCode, one.seen]).toEqual([7, []]);
  });
});

describe("caps", () => {
  test("requests add up over runs, and usage shows them", async () => {
    const shell = onlineShell({ maxRequests: 2 });
    expect(shell.networkUsage).toEqual({ requests: 0, bytesSent: 0, bytesReceived: 0, runtimeMs: 0 });
    const { stdout } = await shell.run(
      `curl -Lo /dev/null -w '%{size_request}' '${one.url}/redirect/302?to=/bytes/5000'`,
    );
    expect(shell.networkUsage).toMatchObject({ requests: 2, bytesSent: Number(stdout) });
    expect(shell.networkUsage.bytesReceived).toBeGreaterThan(5000);
    expect((await shell.run(`curl --retry 9 --retry-all-errors ${one.url}`)).stderr).toContain("network.maxRequests");
  });

  test.for([
    ["maxBytesReceived", 100_000, "curl URL/bytes/5000000"],
    ["maxBytesSent", 1000, "seq 5000 | curl -T - URL/echo"],
    ["maxBytesSent", 1000, "yes | nc 127.0.0.1 PORT"],
    ["maxRuntimeMs", 50, "curl URL/stall"],
    ["maxSockets", 1, "curl URL/stall >log & until [ -s log ]; do sleep 0.01; done; curl URL/file; kill $!"],
  ])("%s of %d stops %s", async ([cap, value, script]) => {
    const result = await onlineShell({ [cap]: value }).run(script.replaceAll("URL", one.url).replace("PORT", one.port));
    expect(result.stderr).toContain(`raise network.${cap} (now ${value})`);
    expect(result.stdoutBytes.length).toBeLessThanOrEqual(100_000);
  });
});

test.for([
  ["timeout 1 curl URL/stall", {}],
  ["curl URL/stall", { timeoutMs: 1000 }],
  ["source URL/stall", { timeoutMs: 1000 }],
  ["curl URL/bytes/9000000 | head -c1", {}],
  ["curl URL/stall >log & until [ -s log ]; do sleep 0.01; done; kill $!", {}],
])("the socket closes after %s", async ([script, options]) => {
  await onlineShell().run(script.replace("URL", one.url), options);
  await vi.waitFor(() => expect([one.accepted, one.sockets.size]).toEqual([1, 0]));
});

test("a job's socket does not keep Node alive, and no proxy variable counts", async () => {
  const script = `http_proxy=${two.url} curl ${one.url}/stall >log & until [ -s log ]; do sleep 0.01; done; cat log`;
  const code = `import { Shell } from "memsh";
    const sh = new Shell({ network: { cidrs: ["127.0.0.1"] }, limits: { timeoutMs: Infinity } });
    process.stdout.write((await sh.run(${JSON.stringify(script)})).output);`;
  const env = { http_proxy: two.url, HTTP_PROXY: two.url, NODE_USE_ENV_PROXY: "1" };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", code], { env });
  expect([stdout, two.accepted]).toEqual(["start\n", 0]);
});

test.for([
  ["HTTP/1.0 200 OK\r\n\r\nuntil the end", "until the end", 0],
  ["HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nokand junk", "ok", 0],
  ["HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok", "ok", 0],
  ["HTTP/1.0 200 OK\nServer: bare line ends\n\nok", "ok", 0],
  ["HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n", "", 8],
  [`HTTP/1.1 200 OK\r\nA: ${"a".repeat(400_000)}\r\n\r\n`, "", 8],
  ["SSH-2.0-other\r\n", "", 1],
])("an unusual reply, number %#", async ([reply, stdout, exitCode]) => {
  const server = await start(net.createServer((socket) => socket.once("data", () => socket.end(reply))));
  const result = await onlineShell().run(`curl ${server.url}`);
  server.stop();
  expect([result.stdout, result.exitCode]).toEqual([stdout, exitCode]);
});

test("a request that Node cannot frame fails only its command", async () => {
  expect((await onlineShell().run(`curl -H 'Trailer: x' ${one.url} || echo failed`)).stdout).toBe("failed\n");
});

test("a fork has its parent's rules and its own usage", async () => {
  const shell = onlineShell();
  expect((await shell.fork().run(`curl ${one.url}/file`)).stdout).toBe("0123456789");
  expect(shell.networkUsage.requests).toBe(0);
});

test("source runs a URL in the current shell, if the status is 200 and it is not too long", async () => {
  const shell = onlineShell({}, { limits: { sourceBytes: 1000 } });
  const script = encodeURIComponent('\ufeffname=$1\r\ngreet() { echo "hi $name"; }\r\n');
  expect((await shell.run(`. '${one.url}/text?is=${script}' ada; greet`)).output).toBe("hi ada\n");
  expect(await shell.run(`source ${one.url}/nothing`)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("404"),
  });
  expect((await shell.run(`source ${one.url}/gzip/5000000`)).limit).toBe("sourceBytes");
});

test.skipIf(!hasProgram("openssl", /SSL/, "version"))("certificates are checked against the name", async () => {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=a.test";
  const pem = execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=DNS:a.test"], {
    stdio: "pipe",
  });
  const ca = pem.toString().slice(pem.indexOf("-----BEGIN CERTIFICATE"));
  const server = await start(https.createServer({ key: pem, cert: pem }, site()));
  const status = async (command, host, network = {}) =>
    (await onlineShell(network, { files: { ca } }).run(`${command} https://${host}:${server.port}/file`)).exitCode;
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
  expect(await status("curl", "a.test")).toBe(60);
  expect(await status("wget", "a.test")).toBe(5);
  expect(await status("curl", "a.test", { ca })).toBe(0);
  expect(await status("curl", "b.test", { ca })).toBe(60);
  expect(await status("curl", "127.0.0.1", { ca })).toBe(60);
  expect(await status("curl --cacert ca", "a.test")).toBe(0);
  expect(await status("curl -k", "b.test")).toBe(0);
  expect(await status("curl -k", "a.test", { headers: { "a.test": { Key: "1" } } })).toBe(7);
  expect((await onlineShell().run(`curl https://a.test:${one.port}`)).exitCode).toBe(35);
  server.stop();
});
