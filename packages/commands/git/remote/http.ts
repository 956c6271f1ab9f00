// The transport to a server that speaks git's smart HTTP, in version 0 of the protocol.

import { joinBytes } from "../../../kit/index.js";
import {
  basicAuthorization,
  credentialsIn,
  getFollowing,
  type Header,
  type HttpRequest,
  NetworkError,
  sendRequest,
  withoutCredentials,
} from "../../../kit/network.js";
import { fatal } from "../errors.js";
import { reachable } from "../history/ancestry.js";
import { objectsFrom } from "../history/objects.js";
import { allCommitTips } from "../history/revisions.js";
import { GIT_VERSION, type Session } from "../session.js";
import type { Config } from "../store/config.js";
import { isObjectId, NULL_ID } from "../store/formats.js";
import { isValidRefName } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { checkSupported } from "../unsupported.js";
import { receivePack } from "./pack.js";
import { FLUSH, packet, type Reply, readReply } from "./packets.js";
import type { Advertisement, Delivery, RefUpdate, RemoteRef, Transport } from "./transport.js";
import { configForUrl } from "./urls.js";

type Service = "git-upload-pack" | "git-receive-pack";

interface Offer extends Advertisement {
  readonly capabilities: readonly string[];
  /** The commits whose parents the remote itself lacks. */
  readonly boundary: readonly string[];
}

/** What git itself sends for "all of history". */
const FULL_DEPTH = 2 ** 31 - 1;
/** There is one round of negotiation, which names this many commits besides the tips. */
const MAX_HAVES = 256;
const SIDE_BAND = "side-band-64k";

/** The ids on the lines that start with a word. */
function idsAfter(word: string, lines: readonly string[]): string[] {
  return lines.flatMap((line) => (line.startsWith(`${word} `) ? line.slice(word.length + 1) : [])).filter(isObjectId);
}

/** An empty value drops the headers before it. */
function extraHeaders(config: Config): Header[] {
  const lines = config.all("http.extraHeader");
  return lines.slice(lines.lastIndexOf("") + 1).flatMap((line): Header[] => {
    const colon = line.indexOf(":");
    return colon < 0 ? [] : [[line.slice(0, colon), line.slice(colon + 1).trim()]];
  });
}

function tlsOptions(git: Session, config: Config): HttpRequest["tls"] {
  const read = (name: string): Buffer | undefined => {
    const file = git.env[`GIT_SSL_${name.toUpperCase()}`] ?? config.get(`http.ssl${name}`);
    return file ? git.fs.readFileSync(git.path(git.expandHome(file))) : undefined;
  };
  const cert = read("Cert");
  const insecure = git.env.GIT_SSL_NO_VERIFY !== undefined || config.flag("http.sslVerify") === false;
  return { insecure, ca: read("CAInfo"), cert, key: read("Key") ?? cert };
}

function parseOffer(lines: readonly string[]): Offer {
  const refs = new Map<string, RemoteRef>();
  const capabilities =
    lines
      .find((line) => line.includes("\0"))
      ?.split("\0")[1]
      .split(" ") ?? [];
  for (const line of lines) {
    const [oid, name = ""] = line.split("\0")[0].split(" ");
    if (!isObjectId(oid)) continue;
    const tag = name.endsWith("^{}") ? refs.get(name.slice(0, -3)) : undefined;
    if (tag !== undefined) refs.set(tag.name, { ...tag, peeled: oid });
    // A name becomes a path, so one from a server is checked like one from the user.
    else if (name === "HEAD" || (name.startsWith("refs/") && isValidRefName(name))) refs.set(name, { name, oid });
  }
  if (capabilities.includes("object-format=sha256")) fatal("the remote uses SHA-256, which is not supported");
  const head = capabilities.find((word) => word.startsWith("symref=HEAD:refs/"))?.slice("symref=HEAD:".length);
  return {
    refs: [...refs.values()],
    head: head && isValidRefName(head) ? head : undefined,
    capabilities,
    boundary: idsAfter("shallow", lines),
  };
}

export class HttpTransport implements Transport {
  private hasMoved = false;
  /** Without credentials or a last slash. A redirect of the first request moves it. */
  private base: string;
  private headers: Header[];
  private readonly config: Config;
  private readonly offers = new Map<Service, Offer>();

  constructor(
    private readonly git: Session,
    config: Config,
    address: string,
    remote: string,
  ) {
    const url = URL.canParse(address) ? new URL(address) : fatal(`unable to access '${address}': not a valid URL`);
    const credentials = credentialsIn(url);
    this.config = configForUrl(config, url);
    const settings = { git, config: this.config };
    checkSupported(settings, "connecting by HTTP", remote);
    if (url.protocol === "https:") checkSupported(settings, "connecting by HTTPS");
    if (url.password !== "") checkSupported(settings, "having a password in a URL");
    this.base = url.origin + url.pathname.replace(/\/$/, "");
    this.headers = [
      ["User-Agent", git.env.GIT_HTTP_USER_AGENT ?? this.config.get("http.userAgent") ?? `git/${GIT_VERSION}`],
      ["Accept-Encoding", "gzip"],
      ...(credentials === undefined ? [] : [basicAuthorization(credentials)]),
      ...extraHeaders(this.config),
    ];
  }

  listRefs(forPush = false): Promise<Offer> {
    return this.discover(forPush ? "git-receive-pack" : "git-upload-pack");
  }

  async fetch(
    into: Repository,
    wants: readonly string[],
    known: ReadonlySet<string>,
    depth?: number,
  ): Promise<Delivery> {
    const { objects } = into;
    const features = await this.features("git-upload-pack", ["ofs-delta", "no-progress"]);
    const haves = new Set([...(await allCommitTips(into)), ...[...known].slice(0, MAX_HAVES)]);
    const { lines, data } = await this.call("git-upload-pack", [
      ...wants.map((oid, index) => packet(index === 0 ? `want ${oid} ${features}` : `want ${oid}`)),
      ...[...objects.boundary].map((oid) => packet(`shallow ${oid}`)),
      depth === undefined ? "" : packet(`deepen ${Math.min(depth, FULL_DEPTH)}`),
      FLUSH,
      ...[...haves].map((oid) => packet(`have ${oid}`)),
      packet("done"),
    ]);
    await receivePack(into, data);
    for (const oid of idsAfter("unshallow", lines)) objects.boundary.delete(oid);
    return { boundary: depth === undefined ? [...(await this.listRefs()).boundary] : idsAfter("shallow", lines) };
  }

  async push(from: Repository, updates: readonly RefUpdate[]): Promise<Map<string, string>> {
    const features = await this.features("git-receive-pack", ["report-status", "quiet"]);
    const tips = updates.flatMap(({ to }) => to ?? []);
    const { oids, boundary, edge } = await objectsFrom(from, tips, await this.sharedCommits(from));
    for (const oid of (await objectsFrom(from, edge, undefined, 1)).oids) oids.delete(oid);
    const packs: Buffer[] = [];
    if (tips.length > 0) await from.objects.makePacks(oids, ({ bytes }) => packs.push(bytes), Infinity);
    const commands = updates.map(({ name, from: old, to }) => `${old ?? NULL_ID} ${to ?? NULL_ID} ${name}`);
    const reply = await this.call("git-receive-pack", [
      ...boundary.map((oid) => packet(`shallow ${oid}`)),
      ...commands.map((command, index) => packet(index === 0 ? `${command}\0${features}` : command)),
      FLUSH,
      ...packs,
    ]);
    const { lines } = await readReply(this.git, reply.data);
    return new Map(
      updates.flatMap(({ name }): [string, string][] => {
        if (lines.includes(`ok ${name}`)) return [];
        const refusal = lines.find((line) => line.startsWith(`ng ${name} `));
        return [[name, refusal?.slice(`ng ${name} `.length) ?? "remote failed to report status"]];
      }),
    );
  }

  private async sharedCommits(repo: Repository): Promise<Set<string>> {
    const tips: string[] = [];
    for (const { oid } of (await this.listRefs(true)).refs) {
      const commit = repo.objects.has(oid) ? await repo.objects.peel(oid, "commit") : undefined;
      if (commit !== undefined) tips.push(commit);
    }
    return reachable(repo, tips);
  }

  /** The side band, and those of the wished-for capabilities that the server has. */
  private async features(service: Service, wishes: readonly string[]): Promise<string> {
    const { capabilities } = await this.discover(service);
    if (!capabilities.includes(SIDE_BAND)) fatal(`the server lacks ${SIDE_BAND}, which is required`);
    return [SIDE_BAND, ...wishes.filter((wish) => capabilities.includes(wish))].join(" ");
  }

  private async discover(service: Service): Promise<Offer> {
    let offer = this.offers.get(service);
    if (offer === undefined) {
      const url = new URL(`${this.base}/info/refs?service=${service}`);
      offer = parseOffer((await this.exchange({ url, headers: this.headers }, `${service}-advertisement`)).lines);
      this.offers.set(service, offer);
    }
    return offer;
  }

  private call(service: Service, pieces: readonly (string | Buffer)[]): Promise<Reply> {
    const headers: Header[] = [
      ...this.headers,
      ["Content-Type", `application/x-${service}-request`],
      ["Accept", `application/x-${service}-result`],
    ];
    const url = new URL(`${this.base}/${service}`);
    return this.exchange({ url, method: "POST", headers, body: joinBytes(pieces) }, `${service}-result`);
  }

  private async exchange(request: HttpRequest, expected: string): Promise<Reply> {
    const { git, base, config } = this;
    const follows = request.body === undefined && config.choice("http.followRedirects") !== "false";
    try {
      const tls = request.url.protocol === "https:" ? tlsOptions(git, config) : undefined;
      const response = await (follows ? getFollowing : sendRequest)(git.ctx, {
        ...request,
        tls,
        isRedirected: this.hasMoved,
      });
      const { status, url } = response;
      if (status === 401 && !this.headers.some(([name]) => /^authorization$/i.test(name)))
        checkSupported({ git, config }, "being asked for a password");
      if (status === 401) fatal(`Authentication failed for '${base}/'`);
      if (status === 404) fatal(`repository '${base}/' not found`);
      if (status !== 200) fatal(`unable to access '${base}/': The requested URL returned error: ${status}`);
      if (!response.header("content-type")?.startsWith(`application/x-${expected}`))
        fatal(`${base}/ does not speak git's smart HTTP: is this a git repository?`);
      if (url.href !== request.url.href) this.moveTo(url);
      return await readReply(git, await response.bytes());
    } catch (error) {
      if (!(error instanceof NetworkError)) throw error;
      const reason = error.kind === "resolve" ? `Could not resolve host: ${request.url.hostname}` : error.message;
      return fatal(`unable to access '${base}/': ${reason}`);
    }
  }

  private moveTo({ origin, pathname }: URL): void {
    this.hasMoved = true;
    if (origin !== new URL(this.base).origin) this.headers = withoutCredentials(this.headers);
    this.base = origin + pathname.replace(/\/info\/refs$/, "");
    this.git.warn(`warning: redirecting to ${this.base}/`);
  }
}
