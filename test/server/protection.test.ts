import { Hono } from "hono";
import { expect, test, vi } from "vitest";
import { bind } from "../../packages/server/http/address.js";
import { isLoopback, listen, parseAddress, protect } from "../../packages/server/http/index.js";

function guarded(protection, rules) {
  const app = new Hono().use(protect(protection, rules)).all("*", async (c) => c.text(`got ${await c.req.text()}`));
  const ask = (headers = {}, { path = "/x", peer = "127.0.0.1", ...init } = {}) =>
    app.request(
      `http://localhost:8080${path}`,
      { headers, ...init },
      { incoming: { socket: { remoteAddress: peer } } },
    );
  return { ask, status: async (...args) => (await ask(...args)).status };
}

test("reads addresses, with the loopback for a missing host", () => {
  expect([":80", "80", "[::1]:0", "a.test:1"].map(parseAddress)).toEqual([
    { host: "127.0.0.1", port: 80 },
    { host: "127.0.0.1", port: 80 },
    { host: "::1", port: 0 },
    { host: "a.test", port: 1 },
  ]);
  for (const bad of ["", "host", "a:70000", "::1:80"]) expect(() => parseAddress(bad)).toThrow("HOST:PORT");
  expect(["localhost", "127.9.0.1", "[::1]", "::ffff:127.0.0.1"].every(isLoopback)).toBe(true);
  expect(["0.0.0.0", "::", "", "127.0.0.1.test", "localhost.test", "::ffff:10.0.0.1"].some(isLoopback)).toBe(false);
});

test("refuses another address without a key, before it binds", async () => {
  const server = { listen: vi.fn() };
  await expect(bind(server, { host: "0.0.0.0", port: 0 }, undefined)).rejects.toThrow("without --api-key");
  await expect(bind(server, { host: "0.0.0.0", port: 0 }, "")).rejects.toThrow("not empty");
  expect(server.listen).not.toHaveBeenCalled();
  expect(() => protect({ host: "::" })).toThrow("without --api-key");
  expect(() => protect({ corsOrigins: ["*"] })).toThrow("needs --api-key");
  expect(() => protect({ corsOrigins: ["a.test"] })).toThrow("a scheme and a host");
});

test("checks the Host and the peer", async () => {
  const { status } = guarded({ allowedHosts: ["Shell.test"] });
  for (const host of ["localhost:1", "127.0.0.1", "[::1]:80", "shell.test:443"])
    expect(await status({ host })).toBe(200);
  for (const host of ["other.test", "0.0.0.0:8080", "localhost.other.test"]) expect(await status({ host })).toBe(403);
  expect(await status({}, { peer: "192.0.2.1" })).toBe(403);
  const open = guarded({ host: "0.0.0.0", apiKey: "k" });
  expect(await open.status({ host: "any.test", authorization: "Bearer k" }, { peer: "192.0.2.1" })).toBe(200);
});

test("checks the Origin, and shares with those listed", async () => {
  const { ask, status } = guarded({ corsOrigins: ["https://app.test/"] }, { isPublic: (path) => path === "/" });
  expect(await status({ origin: "http://localhost:8080" })).toBe(200);
  for (const origin of ["null", "http://localhost:3000", "http://app.test"]) expect(await status({ origin })).toBe(403);
  expect(await status({ "sec-fetch-site": "cross-site" })).toBe(403);
  expect(await status({ "sec-fetch-site": "cross-site" }, { path: "/" })).toBe(200);
  const keyed = guarded({ apiKey: "k", corsOrigins: ["*"] });
  const origin = "https://app.test";
  const answers = [
    await ask({ origin }),
    await keyed.ask({ origin }, { method: "OPTIONS" }),
    await keyed.ask({ origin }),
  ];
  expect(answers.map((answer) => [answer.status, answer.headers.get("access-control-allow-origin")])).toEqual([
    [200, origin],
    [204, origin],
    [401, origin],
  ]);
});

test("asks for the key, and stops a client that keeps guessing", async () => {
  const { status } = guarded({ apiKey: "k" }, { isPublic: (path) => path === "/" });
  expect(await status()).toBe(401);
  expect(await status({}, { path: "/" })).toBe(200);
  expect(await status({ authorization: "bearer k" })).toBe(200);
  expect(await status({ "sec-websocket-protocol": "memsh, bearer.aw" })).toBe(200);
  for (let i = 0; i < 30; i++) expect(await status({ authorization: "Bearer no" })).toBe(403);
  expect(await status({ authorization: "Bearer k" })).toBe(429);
  expect(await status({ authorization: "Bearer k" }, { peer: "127.0.0.2" })).toBe(200);
});

test("caps the rate of each client, and believes only a trusted proxy", async () => {
  const direct = guarded({ requestsPerMinute: 1 });
  await direct.ask({ "x-forwarded-for": "a" });
  const refused = await direct.ask({ "x-forwarded-for": "b" });
  expect([refused.status, refused.headers.has("retry-after")]).toEqual([429, true]);
  const { status } = guarded({ requestsPerMinute: 1, trustProxy: true });
  const statuses = [];
  for (const chain of ["x, a", "x, b", "y, a"]) statuses.push(await status({ "x-forwarded-for": chain }));
  expect(statuses).toEqual([200, 200, 429]);
});

test("caps a body, with or without a stated length", async () => {
  const app = new Hono().use(protect({}, { maxBodyBytes: 4 })).post("/", async (c) => c.text(await c.req.text()));
  const server = await listen(app, { port: 0 });
  const post = (body) => fetch(server.url, { method: "POST", body, duplex: "half" });
  expect(await (await post("1234")).text()).toBe("1234");
  expect(await (await post(new Blob(["1234"]).stream())).text()).toBe("1234");
  expect((await post("12345")).status).toBe(413);
  expect((await post(new Blob(["12345"]).stream())).status).toBe(413);
  await expect(listen(app, { port: server.port })).rejects.toThrow(/cannot listen on .*: address already in use$/);
  await server.close();
});

test("lets a request finish before it closes", async () => {
  let closed = Promise.resolve();
  const fetchSlowly = async () => {
    closed = server.close();
    await new Promise((resolve) => setTimeout(resolve, 50));
    return new Response("done");
  };
  const server = await listen({ fetch: fetchSlowly }, { port: 0 });
  expect(await (await fetch(server.url)).text()).toBe("done");
  await closed;
});
