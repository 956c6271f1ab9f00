// Servers on the loopback, and a resolver that knows nothing else: no test can send anything off the machine.
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import zlib from "node:zlib";
import { Shell } from "../../packages/shell/index.js";

export const resolve = (name) => (name === "missing.test" ? [] : ["127.0.0.1"]);

/** A shell that may reach the loopback, by address or by any name in .test. */
export function onlineShell(network = {}, options = {}) {
  return new Shell({ ...options, network: { domains: ["*.test"], cidrs: ["127.0.0.1"], resolve, ...network } });
}

/** Starts a server. `sockets` are those that are open, and `accepted` counts all that ever were. */
export async function start(server) {
  const state = { sockets: new Set(), accepted: 0 };
  server.on("connection", (socket) => {
    state.accepted++;
    state.sockets.add(socket);
    socket.on("error", () => {}).on("close", () => state.sockets.delete(socket));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const stop = () => {
    for (const socket of state.sockets) socket.destroy();
    server.close();
  };
  return Object.assign(state, { port, url: `http://127.0.0.1:${port}`, stop });
}

/** A port that refuses connections, and that nobody else can take meanwhile: the near end of a connection. */
export async function closedPort() {
  const server = await start(net.createServer());
  const client = net.connect({ host: "127.0.0.1", port: server.port, localAddress: "127.0.0.1" }).on("error", () => {});
  await once(client, "connect");
  return { port: client.localPort, stop: server.stop };
}

const MODIFIED = "Mon, 01 Jan 2024 00:00:00 GMT";
const DIGITS = "0123456789";

function serveFile(request, response, breaksOff = false) {
  const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? 0);
  if (new Date(request.headers["if-modified-since"]) >= new Date(MODIFIED)) return response.writeHead(304).end();
  if (from >= DIGITS.length) return response.writeHead(416).end();
  const headers = { "Content-Type": "text/plain", "Content-Length": 10 - from, "Last-Modified": MODIFIED };
  response.writeHead(from ? 206 : 200, from ? { ...headers, "Content-Range": `bytes ${from}-9/10` } : headers);
  if (breaksOff && !from) response.write("0123", () => response.socket.end());
  else response.end(DIGITS.slice(from));
}

/** Handles the requests of the test site, and adds each to `seen`. */
export function site(seen = []) {
  const visits = new Map();
  return async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://site.test");
    const [, route, value] = pathname.split("/");
    const body = Buffer.concat(await request.toArray().catch(() => [])).toString("latin1");
    seen.push({ method: request.method, url: request.url, headers: request.headers, body });
    visits.set(request.url, (visits.get(request.url) ?? 0) + 1);
    response.sendDate = false;
    const shown = Object.entries(request.headers).filter(([name]) => name !== "connection");
    const head = shown.map(([name, text]) => `${name}: ${text}\n`).sort();
    const routes = {
      echo: () => response.end(`${request.method} ${request.url}\n${head.join("")}\n${body}`, "latin1"),
      text: () => response.end(searchParams.get("is")),
      status: () => response.writeHead(Number(value)).end(`status ${value}\n`),
      redirect: () => response.writeHead(Number(value), { Location: searchParams.get("to") }).end("moved\n"),
      loop: () => response.writeHead(302, { Location: "/loop" }).end(),
      file: () => serveFile(request, response),
      broken: () => serveFile(request, response, true),
      bytes: () => response.end(Buffer.alloc(Number(value), 0xe9)),
      gzip: () => response.writeHead(200, { "Content-Encoding": "gzip" }).end(zlib.gzipSync("x".repeat(Number(value)))),
      garbled: () => response.writeHead(200, { "Content-Encoding": "gzip" }).end("not gzip at all"),
      cookie: () => response.writeHead(302, { "Set-Cookie": searchParams.getAll("set"), Location: "/echo" }).end(),
      named: () => response.writeHead(200, { "Content-Disposition": 'attachment; filename="../a b.txt"' }).end("n\n"),
      login: () =>
        request.headers.authorization === `Basic ${btoa("ada:p@ss")}`
          ? response.end("welcome\n")
          : response.writeHead(401, { "WWW-Authenticate": 'Basic realm="site"' }).end(),
      flaky: () => (visits.get(request.url) % 2 ? response.writeHead(503).end("busy\n") : response.end("ready\n")),
      hangup: () => response.socket.end(),
      stall: () => response.write("start\n"),
    };
    (routes[route] ?? (() => response.writeHead(404).end("no such page\n")))();
  };
}

export async function startSite() {
  const seen = [];
  return Object.assign(await start(http.createServer(site(seen))), { seen });
}
