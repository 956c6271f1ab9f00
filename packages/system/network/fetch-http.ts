// One HTTP exchange through `fetch`: the application's, or else the platform's.
import { costOfMoving, toByteString, toBytes } from "../../text/index.js";
import { ignore } from "../awaitable.js";
import type { Process } from "../process.js";
import { denied, NetworkError, networkError } from "./errors.js";
import { type Gate, knownAddresses, opening } from "./gate.js";
import { type Header, headerValues } from "./headers.js";
import type { Lease, Pull } from "./lease.js";
import { REASON_PHRASES } from "./reasons.js";
import { type CheckedRequest, headLines, withSecrets } from "./request.js";
import { HttpResponse } from "./response.js";
import { canonicalHost } from "./settings.js";
import { portOf } from "./urls.js";

/** These describe the connection, which is `fetch`'s own affair. */
const CONNECTION_HEADERS = /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding)$/i;

/** Undefined outside a browser. */
function pageOrigin(): string | undefined {
  return "isSecureContext" in globalThis ? Reflect.get(globalThis, "origin") : undefined;
}

function cannot(what: string): NetworkError {
  return denied(`requests go through fetch here, which cannot ${what}`);
}

function refuseUnsupported({ options }: Gate, request: CheckedRequest, url: URL): void {
  const { tls } = request.destination;
  if (headerValues(request.headers, "host")[0] !== url.host) throw cannot("name another Host");
  if (
    request.target
      .split("?")[0]
      .split("/")
      .some((step) => /^(\.|%2e){1,2}$/i.test(step))
  )
    throw cannot("keep . or .. in a path");
  // How to connect is for the application's handler to decide.
  if (options.fetch !== undefined) return;
  if (request.family !== undefined) throw cannot("choose between IPv4 and IPv6");
  if (tls !== undefined && (tls.insecure || tls.ca || tls.cert || options.ca || tls.minVersion === "TLSv1.3"))
    throw cannot("change how TLS is set up or checked");
}

/** A browser hides where a redirect leads. So it may follow one only if every place that it could reach is allowed. */
function browserSettings(gate: Gate, request: CheckedRequest, hasSecrets: boolean): RequestInit {
  const anonymous = { credentials: "omit", referrerPolicy: "no-referrer" } as const;
  if (!request.follows || !/^(GET|HEAD)$/.test(request.method)) return anonymous;
  if (hasSecrets || gate.options.urls !== undefined) return anonymous;
  if (gate.rules.isOpen) return { ...anonymous, redirect: "follow" };
  return request.url.origin === pageOrigin() ? { ...anonymous, redirect: "follow", mode: "same-origin" } : anonymous;
}

function prepare(gate: Gate, request: CheckedRequest, sent: CheckedRequest, signal: AbortSignal): Request {
  const { method, body, target } = sent;
  const url = new URL(request.url.origin + target);
  refuseUnsupported(gate, request, url);
  const isInBrowser = pageOrigin() !== undefined;
  const headers = new Headers();
  for (const [name, value] of sent.headers)
    if (!CONNECTION_HEADERS.test(name)) headers.append(name, toByteString(value));
  // Every client sends one, and a browser insists on its own.
  if (isInBrowser) headers.delete("user-agent");
  const settings = isInBrowser ? browserSettings(gate, request, sent !== request) : {};
  let outgoing: Request;
  try {
    outgoing = new Request(url, { method, headers, body, signal, redirect: "manual", ...settings });
  } catch {
    throw cannot(`send ${method}${body === undefined ? "" : " with a body"}`);
  }
  for (const [name] of headers) if (!outgoing.headers.has(name)) throw cannot(`send the header ${name}`);
  return outgoing;
}

async function call({ options }: Gate, outgoing: Request): Promise<Response> {
  let response: Response;
  try {
    response = await (options.fetch === undefined ? fetch(outgoing) : options.fetch(outgoing));
  } catch (error) {
    const { cause, message = String(error) } = Object(error);
    if (cause?.code === "ENOTFOUND") throw new NetworkError("resolve", "Name or service not known");
    const hint = pageOrigin() === undefined ? "" : " (the server must be up, and allow this page by CORS)";
    throw cause?.code === undefined ? new NetworkError("connect", message + hint) : networkError("connect", cause);
  }
  if (typeof response?.status !== "number") throw new NetworkError("protocol", "network.fetch gave no Response");
  if (response.type === "error") throw new NetworkError("connect", "Connection refused");
  // It may come after its command has ended.
  if (outgoing.signal.aborted) response.body?.cancel().catch(ignore);
  return response;
}

/** Where the response came from. If `fetch` went elsewhere by itself, the script sees nothing from outside the rules. */
function checkSource({ rules }: Gate, request: CheckedRequest, response: Response): URL {
  if (response.type === "opaqueredirect")
    throw denied("the server redirected, and a browser hides where to, so it cannot be checked");
  if (!response.redirected) return request.url;
  const url = new URL(response.url);
  const host = canonicalHost(url.hostname) ?? "";
  rules.checkName(host);
  rules.checkPort(portOf(url));
  const addresses = knownAddresses(host);
  if (addresses !== undefined) rules.checkAddresses(host, addresses);
  return url;
}

/** A response that was fetched, and so has a URL, is decoded already. */
function headersOf(response: Response): Header[] {
  const headers: Header[] = [...response.headers];
  const isDecoded = response.url !== "" && response.body !== null && response.headers.has("content-encoding");
  return isDecoded ? headers.filter(([name]) => !/^content-(encoding|length)$/.test(name)) : headers;
}

function count(lease: Lease, direction: "send" | "receive", bytes: number): void {
  const refusal = lease.meter[direction](bytes);
  if (refusal === undefined) return;
  lease.fail(refusal);
  throw refusal;
}

function headBytes(lines: string[]): number {
  return toBytes(`${lines.join("\r\n")}\r\n\r\n`).length;
}

function bodyOf({ body }: Response, lease: Lease, onBytes: () => void): Pull {
  const reader = body?.getReader();
  lease.onClose(() => reader?.cancel().catch(ignore));
  return async () => {
    const { done, value } = reader === undefined ? { done: true } : await lease.waitFor("partial", reader.read());
    // Closing cancels the reader, which must not pass for the body's end.
    if (done) return lease.unlessFailed(null);
    const bytes = toBytes(value);
    count(lease, "receive", bytes.length);
    onBytes();
    await lease.process.tick(1 + costOfMoving(bytes.length));
    return bytes;
  };
}

/** @internal */
export async function sendByFetch(gate: Gate, process: Process, request: CheckedRequest): Promise<HttpResponse> {
  const { host, lease } = gate.admit(process, request.destination);
  return opening(lease, async () => {
    const known = knownAddresses(host);
    const { resolve } = gate.options;
    if (resolve !== undefined) await gate.addressesOf(lease, host, resolve);
    const address = known && gate.rules.checkAddresses(host, known)[0];
    const stop = new AbortController();
    lease.onClose(() => stop.abort());
    const outgoing = prepare(
      gate,
      request,
      withSecrets(gate.rules, process.machine.secrets, request, address),
      stop.signal,
    );
    const lines = headLines(request);
    count(lease, "send", headBytes(lines) + (request.body?.length ?? 0));
    request.onSend?.(lines);
    const idle = lease.expireAfter(request.idleMs);
    const incoming = await lease.waitFor("connect", call(gate, outgoing));
    const pull = bodyOf(incoming, lease, () => idle?.refresh());
    const url = checkSource(gate, request, incoming);
    const { status } = incoming;
    const statusText = incoming.statusText || (REASON_PHRASES[status] ?? "");
    const peer = { address: "", port: portOf(url) };
    const head = { url, status, statusText, version: "1.1", headers: headersOf(incoming), peer };
    const response = new HttpResponse(head, lease, pull);
    count(lease, "receive", headBytes(response.lines));
    idle?.refresh();
    return response;
  });
}
