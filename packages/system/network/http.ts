// One HTTP/1.1 exchange on a connection of its own. No agent takes part, so neither does any proxy setting.
import { type ClientRequest, request as createRequest, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { toByteString } from "../../text/index.js";
import type { Process } from "../process.js";
import type { Connection } from "./connection.js";
import { denied, NetworkError, networkError } from "./errors.js";
import { type ConnectOptions, Gate } from "./gate.js";
import { type Header, HttpResponse, headerValues } from "./response.js";
import { classifyAddress, type Rules } from "./rules.js";
import { canonicalHost, isToken } from "./settings.js";
import type { TlsOptions } from "./sockets.js";
import { portOf } from "./urls.js";

export interface HttpRequest extends ConnectOptions {
  url: URL;
  /** By default GET. */
  method?: string;
  /** Replaces the URL's path and query, as they are. */
  target?: string;
  headers?: readonly Header[];
  body?: Buffer;
  tls?: TlsOptions;
  /** Told the request line and headers, less those that the application adds. */
  onSend?(lines: string[]): void;
}

/** Many servers act on these instead of the method in the request line. */
const METHOD_OVERRIDES = ["x-http-method-override", "x-http-method", "x-method-override"];
/** These send the request back, headers and all. */
const ECHOING_METHODS = ["TRACE", "TRACK"];
const FRAMING = /^(content-length|transfer-encoding)$/i;
const MAX_HEAD_BYTES = 300 * 1024;
const UPLOAD_CHUNK_BYTES = 2 ** 18;

/** The length is always the true one: a false one would let the body pass for a second, unchecked request. */
function completeHeaders({ url, headers = [], body }: HttpRequest): Header[] {
  for (const [name, value] of headers) {
    if (!isToken(name) || /[\0-\x08\n-\x1f\x7f]/.test(value))
      throw new NetworkError("request", `the header ${JSON.stringify(name)} has characters that HTTP does not allow`);
  }
  const length = `${body?.length ?? 0}`;
  const claimed = headerValues(headers, "content-length");
  const codings = headerValues(headers, "transfer-encoding");
  if (claimed.some((value) => value !== length) || codings.some((value) => value.toLowerCase() !== "chunked"))
    throw new NetworkError("request", "the Content-Length or Transfer-Encoding header does not describe the body");
  const framing: Header = codings.length > 0 ? ["Transfer-Encoding", "chunked"] : ["Content-Length", length];
  return [
    ["Host", headerValues(headers, "host").at(-1) ?? url.host],
    ...headers.filter(([name]) => !FRAMING.test(name) && name.toLowerCase() !== "host"),
    ...(body !== undefined || claimed.length > 0 ? [framing] : []),
  ];
}

/** Gives the application's headers for this connection, having checked that the script cannot divert them. */
function secretHeaders(rules: Rules, request: HttpRequest, shown: Header[], methods: string[], at: string): Header[] {
  const { url, tls } = request;
  const host = canonicalHost(url.hostname) ?? "";
  const claimed = canonicalHost(shown[0][1].replace(/:\d+$/, ""));
  const secrets = rules.headersFor(host, url.protocol === "https:" || classifyAddress(at) === "loopback");
  if (secrets.length === 0) {
    // A shared front end picks the site by this header, whatever name was connected to.
    if (claimed !== host && !rules.listsAddress(at) && !rules.listsDomain(claimed ?? ""))
      throw denied(`the Host header ${shown[0][1]} is not in network.domains`);
    return secrets;
  }
  const refuse = (what: string): NetworkError => denied(`requests to ${host} cannot ${what}`);
  if (claimed !== host) throw refuse("name another Host");
  if (methods.some((method) => ECHOING_METHODS.includes(method))) throw refuse("use TRACE");
  if (url.protocol === "https:" && (tls?.insecure || tls?.ca)) throw refuse("change how certificates are checked");
  return secrets;
}

function prepare(
  connection: Connection,
  method: string,
  path: string,
  shown: Header[],
  secrets: Header[],
): ClientRequest {
  const outgoing = createRequest({
    method,
    path,
    setHost: false,
    maxHeaderSize: MAX_HEAD_BYTES,
    // curl takes bare line ends and the like. That is safe here, since no other message shares the connection.
    insecureHTTPParser: true,
    createConnection: () => connection.stream as Socket,
  });
  for (const automatic of ["Connection", "Content-Length", "Transfer-Encoding"]) outgoing.removeHeader(automatic);
  for (const [name, value] of shown) outgoing.appendHeader(name, toByteString(value));
  for (const [name, value] of secrets) outgoing.setHeader(name, toByteString(value));
  return outgoing;
}

/** In pieces, so that the idle timer sees progress. */
function upload(outgoing: ClientRequest, body: Buffer | undefined, from = 0): void {
  const end = from + UPLOAD_CHUNK_BYTES;
  if (body === undefined || end >= body.length) outgoing.end(body?.subarray(from));
  else outgoing.write(body.subarray(from, end), (error) => error || upload(outgoing, body, end));
}

function explain(error: NodeJS.ErrnoException): NetworkError {
  if (error.message === "socket hang up") return new NetworkError("empty", "Empty reply from server");
  return networkError(error.code?.startsWith("HPE_") ? "protocol" : "transfer", error);
}

function exchange(outgoing: ClientRequest, { url, body }: HttpRequest, connection: Connection): Promise<HttpResponse> {
  const { lease } = connection;
  let response: HttpResponse | undefined;
  outgoing.on("response", (message: IncomingMessage) => {
    response = new HttpResponse(url, message, connection);
    lease.notify();
  });
  outgoing.on("upgrade", () => lease.fail(new NetworkError("protocol", "The server switched to another protocol")));
  outgoing.on("error", (error) => lease.fail(explain(error)));
  upload(outgoing, body);
  return lease.until(() => response);
}

/** Makes one request, if the shell's settings allow it, and follows no redirect. Throws a NetworkError. */
export async function sendRequest(process: Process, request: HttpRequest): Promise<HttpResponse> {
  const gate = Gate.of(process);
  const { url, target = url.pathname + url.search } = request;
  const method = (request.method ?? "GET").toUpperCase();
  if (!/^https?:$/.test(url.protocol)) throw new NetworkError("request", `${url.protocol} is not an HTTP scheme`);
  if (!isToken(method)) throw new NetworkError("request", `${JSON.stringify(method)} is not an HTTP method`);
  if (!/^\/[!-~]*$/.test(target)) throw new NetworkError("request", `${JSON.stringify(target)} is not a path`);
  if (method === "CONNECT") throw denied("tunnels are not allowed");
  const shown = completeHeaders(request);
  const overrides = METHOD_OVERRIDES.flatMap((name) => headerValues(shown, name));
  const methods = [method, ...overrides.map((override) => override.trim().toUpperCase())];
  for (const used of methods) gate.rules.checkMethod(used);
  const tls = url.protocol === "https:" ? (request.tls ?? {}) : undefined;
  const connection = await gate.connect(process, { ...request, host: url.hostname, port: portOf(url), tls });
  try {
    const secrets = secretHeaders(gate.rules, request, shown, methods, connection.peer.address);
    request.onSend?.([`${method} ${target} HTTP/1.1`, ...shown.map(([name, value]) => `${name}: ${value}`)]);
    return await exchange(prepare(connection, method, target, shown, secrets), request, connection);
  } catch (error) {
    connection.close();
    throw error;
  }
}
