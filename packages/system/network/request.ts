// The checks on an HTTP request, whatever carries it.
import type { Secrets } from "../secrets.js";
import { denied, NetworkError } from "./errors.js";
import type { ConnectOptions, Destination, TlsOptions } from "./gate.js";
import { type Header, headerValues } from "./headers.js";
import { classifyAddress, isInScope, type Rules } from "./rules.js";
import { revealInHeader, revealInTarget } from "./secrets.js";
import { canonicalHost, isToken } from "./settings.js";
import { portOf } from "./urls.js";

export interface HttpRequest extends ConnectOptions {
  url: URL;
  /** By default GET. */
  method?: string;
  /** Replaces the URL's path and query, as they are. */
  target?: string;
  headers?: readonly Header[];
  body?: Uint8Array;
  tls?: TlsOptions;
  /** Set if the caller would follow a redirect. A browser, which hides where one leads, may then follow it instead. */
  follows?: boolean;
  /** Set if a redirect has led to it. It then carries no secret. */
  isRedirected?: boolean;
  /** Told the request line and headers, less those that the application adds. */
  onSend?(lines: string[]): void;
}

export interface CheckedRequest extends HttpRequest {
  method: string;
  target: string;
  /** Host comes first. */
  headers: readonly Header[];
  /** Its own, and those that its headers name. */
  methods: readonly string[];
  destination: Destination;
}

/** Many servers act on these instead of the method in the request line. */
const METHOD_OVERRIDES = ["x-http-method-override", "x-http-method", "x-method-override"];
/** Many servers act on these headers instead of the path in the request line. */
const PATH_OVERRIDES = ["x-original-url", "x-rewrite-url"];
/** These send the request back, headers and all. */
const ECHOING_METHODS = ["TRACE", "TRACK"];
const FRAMING = /^(content-length|transfer-encoding)$/i;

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

/** The canonical host of the URL, and the one that the Host header names. */
function hostsOf(url: URL, [[, named]]: readonly Header[]): [host: string, claimed: string | undefined] {
  return [canonicalHost(url.hostname) ?? "", canonicalHost(named.replace(/:\d+$/, ""))];
}

export function checkRequest(rules: Rules, request: HttpRequest): CheckedRequest {
  const { url, target = url.pathname + url.search } = request;
  const method = (request.method ?? "GET").toUpperCase();
  if (!/^https?:$/.test(url.protocol)) throw new NetworkError("request", `${url.protocol} is not an HTTP scheme`);
  if (!isToken(method)) throw new NetworkError("request", `${JSON.stringify(method)} is not an HTTP method`);
  if (!/^\/[!-~]*$/.test(target)) throw new NetworkError("request", `${JSON.stringify(target)} is not a path`);
  if (method === "CONNECT") throw denied("tunnels are not allowed");
  const headers = completeHeaders(request);
  const overrides = METHOD_OVERRIDES.flatMap((name) => headerValues(headers, name));
  const methods = [method, ...overrides.map((override) => override.trim().toUpperCase())];
  const [host, claimed] = hostsOf(url, headers);
  if (rules.urls.governs(host) || rules.urls.governs(claimed)) {
    if (headers[0][1] !== url.host || PATH_OVERRIDES.some((name) => headerValues(headers, name).length > 0))
      throw denied(`under network.urls, no header may name another host or path`);
    rules.urls.check(url, target, methods);
  } else for (const used of methods) rules.checkMethod(used);
  const tls = url.protocol === "https:" ? (request.tls ?? {}) : undefined;
  const destination = { ...request, host: url.hostname, port: portOf(url), tls };
  return { ...request, method, target, headers, methods, destination };
}

/** The request line and headers, less those that the application adds. */
export function headLines({ method, target, headers }: CheckedRequest): string[] {
  return [`${method} ${target} HTTP/1.1`, ...headers.map(([name, value]) => `${name}: ${value}`)];
}

/**
 * The request as it leaves for the address `at`, if that is known: with the application's headers and the values of its
 * secrets, having checked that the script cannot divert them. One that gets neither is given back itself.
 */
export function withSecrets(
  rules: Rules,
  secrets: Secrets,
  request: CheckedRequest,
  at: string | undefined,
): CheckedRequest {
  const { url, tls, methods, headers: shown } = request;
  const [host, claimed] = hostsOf(url, shown);
  const isProtected = url.protocol === "https:" || (at !== undefined && classifyAddress(at) === "loopback");
  const usable = Object.entries(request.isRedirected ? {} : secrets).filter(([, { domains = [] }]) =>
    domains.some((scope) => isInScope(scope, host, isProtected)),
  );
  const target = revealInTarget(request.target, usable);
  const revealed = shown.map((header, index) => (index === 0 ? header : revealInHeader(header, usable)));
  const hasSecret = target !== request.target || revealed.some(([, value], index) => value !== shown[index][1]);
  const added = new Map(rules.headersFor(host, isProtected).map((header) => [header[0].toLowerCase(), header]));
  if (added.size === 0 && !hasSecret) {
    // A shared front end picks the site by this header, whatever name was connected to.
    if (claimed !== host && !(at !== undefined && rules.listsAddress(at)) && !rules.listsDomain(claimed ?? ""))
      throw denied(`the Host header ${shown[0][1]} is not in network.domains`);
    return request;
  }
  const refuse = (what: string): NetworkError => denied(`requests to ${host} cannot ${what}`);
  if (claimed !== host) throw refuse("name another Host");
  if (methods.some((method) => ECHOING_METHODS.includes(method))) throw refuse("use TRACE");
  if (url.protocol === "https:" && (tls?.insecure || tls?.ca)) throw refuse("change how certificates are checked");
  // A part of an echo would not be recognised.
  if (hasSecret && shown.some(([name]) => /^(request-)?range$/i.test(name)))
    throw refuse("ask for a range with a secret");
  return {
    ...request,
    target,
    headers: [...revealed.filter(([name]) => !added.has(name.toLowerCase())), ...added.values()],
  };
}
