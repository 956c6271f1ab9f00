// What stands between the network and any memsh server.
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import { cors } from "hono/cors";
import { type RefusalStatus, SetupError } from "../errors.js";
import { checkExposure, isLoopback, LOOPBACK } from "./address.js";
import { KeyCheck } from "./key.js";
import { DEFAULT_REQUESTS_PER_MINUTE, RateLimit } from "./rate.js";

export interface Protection {
  /** The address that the server listens on; by default 127.0.0.1. Any but the loopback needs `apiKey`. */
  host?: string;
  /** Clients must send it as `Authorization: Bearer KEY`. */
  apiKey?: string;
  /** Names that the Host header may give besides the loopback's. Off the loopback, the default is any. */
  allowedHosts?: readonly string[];
  /** Origins whose pages may call the server besides its own. `*` needs `apiKey`. */
  corsOrigins?: readonly string[];
  /** Takes the client's address from the last entry of X-Forwarded-For. */
  trustProxy?: boolean;
  /** For each client address; by default 6,000. `Infinity` lifts it. */
  requestsPerMinute?: number;
}

export interface RouteRules {
  /** By default 1 MiB. */
  maxBodyBytes?: number | ((path: string) => number);
  /** Paths that need no key, and that a link on another site may lead to. */
  isPublic?(path: string): boolean;
}

export const DEFAULT_BODY_BYTES = 2 ** 20;
/** A browser cannot add a header to a WebSocket, so it offers this subprotocol followed by the key in base64url. */
const KEY_PROTOCOL = /(?:^|[\s,])bearer\.([\w-]+)/;

type Check = (c: Context) => Response | undefined;

/** @internal */
export function refuse(c: Context, status: RefusalStatus, error: string, headers?: Record<string, string>): Response {
  return c.json({ error }, status, headers);
}

function tooMany(c: Context, limit: RateLimit, what: string): Response {
  const headers = { "Retry-After": String(limit.secondsToReset) };
  return refuse(c, 429, `rate limit exceeded: more than ${limit.perMinute} ${what} a minute`, headers);
}

/** Undefined where the handler is not called by Node's server. */
function peerOf(c: Context): string | undefined {
  return (c.env as Partial<HttpBindings> | undefined)?.incoming?.socket?.remoteAddress;
}

function hostOf(c: Context): string {
  return (c.req.header("host") ?? new URL(c.req.url).host).toLowerCase();
}

/** A page can point a name of its own at the loopback, and is then of the same origin. Only the name betrays it. */
function hostCheck({ host = LOOPBACK, apiKey, allowedHosts = [] }: Protection): Check {
  const nameOf = (text: string): string => text.toLowerCase().replace(/:\d*$/, "");
  const names = new Set([host, ...allowedHosts].map(nameOf));
  const allowsAny = !isLoopback(host) && allowedHosts.length === 0;
  return (c) => {
    if (apiKey === undefined && !isLoopback(peerOf(c) ?? LOOPBACK))
      return refuse(c, 403, "a server without an API key answers only on the loopback");
    const name = nameOf(hostOf(c));
    if (allowsAny || isLoopback(name) || names.has(name)) return undefined;
    return refuse(c, 403, `the host ${name} is not allowed; see --allow-host`);
  };
}

function readOrigins({ corsOrigins = [], apiKey }: Protection): string[] {
  if (corsOrigins.includes("*") && apiKey === undefined)
    throw new SetupError("--cors-origin '*' needs --api-key, since any web page could then run scripts");
  return corsOrigins.map((text) => {
    if (text === "*") return text;
    if (/^https?:\/\/[^/]+\/?$/i.test(text) && URL.canParse(text)) return new URL(text).origin;
    throw new SetupError(`an origin is a scheme and a host, such as https://example.com, not "${text}"`);
  });
}

function originCheck(origins: readonly string[], isPublic: (path: string) => boolean): Check {
  return (c) => {
    const origin = c.req.header("origin");
    if (origin === undefined) {
      // A browser names no origin when a page loads an image or a script.
      const isEmbedded = c.req.header("sec-fetch-site")?.endsWith("-site") && !isPublic(c.req.path);
      return isEmbedded ? refuse(c, 403, "requests from other sites are not allowed") : undefined;
    }
    if (origin.replace(/^https?:\/\//, "") === hostOf(c) || origins.includes(origin) || origins.includes("*"))
      return undefined;
    return refuse(c, 403, `the origin ${origin} is not allowed; see --cors-origin`);
  };
}

function keyOf(c: Context): string | undefined {
  const bearer = /^bearer +(\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  if (bearer !== undefined) return bearer;
  const offered = KEY_PROTOCOL.exec(c.req.header("sec-websocket-protocol") ?? "")?.[1];
  return offered && Buffer.from(offered, "base64url").toString();
}

/** The rate and the key, which both go by the client's address. */
function clientCheck(protection: Protection, isPublic: (path: string) => boolean): Check {
  const { apiKey, trustProxy, requestsPerMinute = DEFAULT_REQUESTS_PER_MINUTE } = protection;
  const requests = new RateLimit(requestsPerMinute);
  const keys = apiKey === undefined ? undefined : new KeyCheck(apiKey);
  return (c) => {
    // Entries before the last are the client's own words.
    const client = (trustProxy && c.req.header("x-forwarded-for")?.split(",").at(-1)?.trim()) || peerOf(c) || "";
    if (requests.isSpent(client)) return tooMany(c, requests, "requests");
    requests.spend(client);
    if (keys === undefined || isPublic(c.req.path)) return undefined;
    const given = keyOf(c);
    if (given === undefined)
      return refuse(c, 401, "missing API key: send Authorization: Bearer KEY", { "WWW-Authenticate": "Bearer" });
    const verdict = keys.judge(client, given);
    if (verdict === "blocked") return tooMany(c, keys.guesses, "wrong keys");
    return verdict === "wrong" ? refuse(c, 403, "wrong API key") : undefined;
  };
}

/** Reads a body of unstated length, and puts it back for the route. */
async function buffersWithin(c: Context, maxBytes: number): Promise<boolean> {
  const { url, method, headers, signal, body } = c.req.raw;
  if (body === null) return true;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > maxBytes) return false;
    chunks.push(chunk);
  }
  c.req.raw = new Request(url, { method, headers, signal, body: Buffer.concat(chunks) });
  return true;
}

async function checkBody(c: Context, limit: NonNullable<RouteRules["maxBodyBytes"]>): Promise<Response | undefined> {
  if (c.req.method === "GET") return undefined;
  const maxBytes = typeof limit === "number" ? limit : limit(c.req.path);
  const length = c.req.header("transfer-encoding") ? undefined : c.req.header("content-length");
  const fits = length === undefined ? await buffersWithin(c, maxBytes) : Number(length) <= maxBytes;
  return fits ? undefined : refuse(c, 413, `the request body is larger than ${maxBytes} bytes`);
}

/** Middleware for a hono app of any version. */
// biome-ignore lint/suspicious/noExplicitAny: hono is bundled, so the published types cannot name its Context.
export type Middleware = (context: any, next: () => Promise<void>) => Promise<Response | void>;

/** Checks Host, Origin, the request rate, the key and the body's size. Throws a SetupError for unsafe settings. */
export function protect(protection: Protection = {}, rules: RouteRules = {}): Middleware {
  const { maxBodyBytes = DEFAULT_BODY_BYTES, isPublic = () => false } = rules;
  checkExposure(protection.host ?? LOOPBACK, protection.apiKey);
  const origins = readOrigins(protection);
  const checkHost = hostCheck(protection);
  const checkOrigin = originCheck(origins, isPublic);
  const checkClient = clientCheck(protection, isPublic);
  const share = cors({ origin: (origin) => origin, exposeHeaders: ["Retry-After", "X-Session-ID", "Mcp-Session-Id"] });
  return async (c: Context, next) => {
    const refusal = checkHost(c) ?? checkOrigin(c);
    if (refusal !== undefined) return refusal;
    const admit = async (): Promise<void> => {
      const answer = checkClient(c) ?? (await checkBody(c, maxBodyBytes));
      if (answer === undefined) await next();
      else c.res = answer;
    };
    const isShared = origins.length > 0 && c.req.header("origin") !== undefined && !c.req.header("sec-websocket-key");
    return isShared ? share(c, admit) : admit();
  };
}
