import dgram from "node:dgram";
import { once } from "node:events";
import net from "node:net";
import { afterAll, expect, test } from "vitest";
import { Shell } from "../../packages/shell/index.js";
import { closedPort, onlineShell, start } from "../support/network.js";

const echo = await start(net.createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)));
const closed = await closedPort();
const udp = dgram.createSocket("udp4").on("message", (bytes, { port }) => udp.send(`got ${bytes}`, port, "127.0.0.1"));
await once(udp.bind(0, "127.0.0.1"), "listening");
const env = { ECHO: `${echo.port}`, CLOSED: `${closed.port}`, UDP: `${udp.address().port}` };
afterAll(() => {
  echo.stop();
  closed.stop();
  udp.close();
});

const AWAIT_PORT = "until [ -s log ]; do sleep 0.01; done; read _ _ _ port <log";

test.for([
  ["seq 300000 | nc -N a.test $ECHO | tail -1", "300000\n"],
  ["printf 'a\\nb\\r\\n' | nc -CN 127.0.0.1 $ECHO", "a\r\nb\r\n"],
  ["echo hi | nc -w 1 127.0.0.1 $ECHO; echo $?", "hi\n0\n"],
  ["echo hi | nc -u -q 1 127.0.0.1 $UDP", "got hi\n"],
  ["nc -z 127.0.0.1 $ECHO; echo $?; nc -z 127.0.0.1 $CLOSED; echo $?", "0\n1\n"],
  ["nc -zv 127.0.0.1 $CLOSED 2>&1 | cut -d' ' -f7-", "(tcp) failed: Connection refused\n"],
  ["nc 127.0.0.1 70000 2>&1", "nc: port number too large: 70000\n"],
  [`echo pong | nc -lv 0 >got 2>log & ${AWAIT_PORT}; echo ping | nc -N 127.0.0.1 $port; wait; cat got`, "pong\nping\n"],
  [
    `nc -lkv 0 >got 2>log & ${AWAIT_PORT}; for n in 1 2; do echo $n | nc -N 127.0.0.1 $port; done; kill $!; cat got`,
    "1\n2\n",
  ],
  [`nc -luv -w 0.3 0 >got 2>log & ${AWAIT_PORT}; echo ping | nc -uq0 127.0.0.1 $port; wait; cat got`, "ping\n"],
])("%s", async ([script, stdout]) => {
  const result = await onlineShell({ listen: true }, { env }).run(script);
  expect(result.stdout, result.stderr).toBe(stdout);
});

test("listening needs its own option", async () => {
  expect((await onlineShell().run("nc -l 0")).stderr).toContain("network.listen is not set");
});

test("UDP passes the same gate", async () => {
  const script = "nc -uz 127.0.0.1 $UDP";
  expect((await new Shell({ env }).run(script)).stderr).toContain("network is off");
  expect((await onlineShell({ cidrs: [] }, { env }).run(script)).stderr).toContain("network.cidrs");
  expect((await onlineShell({ methods: ["GET"] }, { env }).run(script)).stderr).toContain("only HTTP");
});
