// A gateway that behaves as MatrixLLM does, on loopback. Only the model's replies are scripted.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const CODE = "123-456";
export const TOKEN = "mtx_paired";

/**
 * Each of `replies` is an object for the model to say as JSON, a string for it to say as it is, or a function that
 * takes over the response. `auth` is "none", "pairing" or "key". While `isUp` says no, connections are dropped.
 */
export async function startGateway(
  replies = [],
  { auth = "none", key = "sk-test", isUp = () => true, hasHealth = true } = {},
) {
  const requests = [];
  const accepted = new Set([key]);
  const route = async (request, response) => {
    const { method, url, headers } = request;
    const body = method === "POST" ? await json(request).catch(() => ({})) : undefined;
    const send = (status, value) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    const credential = headers.authorization?.replace("Bearer ", "") ?? headers["x-api-key"];
    requests.push({ url, credential, body });
    if (url === "/health" && hasHealth)
      return send(200, { status: "ok", mode: "gateway", default_model: "deepseek-r1" });
    if (url === "/pair/info")
      return send(200, { pairing: auth === "pairing", expires_in: 120, local_only: true, auth_mode: auth });
    if (url === "/pair" && auth === "pairing") {
      if (body.code !== CODE) return send(401, { detail: "Invalid or expired pairing code" });
      accepted.add(TOKEN);
      return send(200, { token: TOKEN, token_type: "bearer" });
    }
    if (!url.startsWith("/v1/")) return send(404, { detail: "Not Found" });
    if (auth !== "none" && !accepted.has(credential)) return send(401, { detail: `Invalid key ${credential}` });
    if (url === "/v1/models") return send(200, { data: [] });
    if (!body?.messages?.every(({ content }) => typeof content === "string")) return send(422, { detail: [] });
    const reply = replies.shift();
    if (reply === undefined) return send(500, { detail: "provider failed" });
    if (typeof reply === "function") return reply(response);
    const content = typeof reply === "string" ? reply : JSON.stringify(reply);
    send(200, { id: "c", object: "chat.completion", choices: [{ index: 0, message: { role: "assistant", content } }] });
  };
  const server = createServer((request, response) => (isUp() ? route(request, response) : request.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  const chats = () => requests.filter(({ url }) => url === "/v1/chat/completions");
  const situations = () => chats().map(({ body }) => JSON.parse(body.messages[1].content));
  return { url: `http://127.0.0.1:${port}/v1`, port, requests, chats, situations };
}

export const says = (command, risk = "low", explanation = "Does it.") => ({ explanation, command, risk });
