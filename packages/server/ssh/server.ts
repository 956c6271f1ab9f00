// Sessions for SSH clients. The user's name is the session's id, and the password is the API key.
import { createServer, type Socket } from "node:net";
import ssh2, { type AuthContext, type Connection } from "ssh2";
import { bind, formatAddress, LOOPBACK } from "../http/address.js";
import { KeyCheck } from "../http/key.js";
import { DEFAULT_GRACE_MS, type Listener } from "../http/listen.js";
import type { Protection } from "../http/protect.js";
import { DEFAULT_REQUESTS_PER_MINUTE, RateLimit } from "../http/rate.js";
import { newSessionId, type Sessions } from "../sessions.js";
import { isSessionName } from "../store/session.js";
import { Channel } from "./channel.js";
import { hostKey } from "./host-key.js";

export interface SshOptions {
  /** By default 127.0.0.1. Any address but the loopback needs `apiKey`. */
  host?: string;
  /** By default 2222. */
  port?: number;
  /** The host's private key, made if it is missing. Without it, the key is new at each start. */
  hostKeyFile?: string;
}

/** This user gets a new session, which lasts as long as the connection. */
const GUEST = "memsh";
const MOST_CONNECTIONS = 256;
const MOST_CHANNELS = 10;
const MOST_ATTEMPTS = 10;
const LOGIN_MS = 60_000;
const SWEEP_MS = 20;
const KEEPALIVE_MS = 30_000;

class Peer {
  readonly channels = new Set<Channel>();
  connection: Connection | undefined = undefined;
  private readonly address: string;
  private readonly loginTimer: NodeJS.Timeout;
  private attempts = 0;

  constructor(
    readonly socket: Socket,
    private readonly sessions: Sessions,
    private readonly keys: KeyCheck | undefined,
    private readonly requests: RateLimit,
  ) {
    this.address = socket.remoteAddress ?? "";
    this.loginTimer = setTimeout(() => socket.destroy(), LOGIN_MS).unref();
    socket.on("close", () => {
      clearTimeout(this.loginTimer);
      for (const channel of this.channels) channel.close();
    });
  }

  /** Counts a connection or a channel as a request. */
  admits(): boolean {
    if (this.requests.isSpent(this.address)) return false;
    this.requests.spend(this.address);
    return true;
  }

  meet(connection: Connection): void {
    let user = GUEST;
    this.connection = connection;
    connection.on("error", () => this.socket.destroy());
    connection.on("authentication", (attempt) => {
      user = attempt.username;
      if (++this.attempts > MOST_ATTEMPTS) connection.end();
      else if (this.isGenuine(attempt)) attempt.accept();
      else attempt.reject(this.keys === undefined ? [] : ["password"]);
    });
    connection.on("ready", () => this.serve(connection, user));
  }

  private isGenuine(attempt: AuthContext): boolean {
    if (!isSessionName(attempt.username)) return false;
    if (this.keys === undefined) return true;
    return attempt.method === "password" && this.keys.judge(this.address, attempt.password) === "right";
  }

  private serve(connection: Connection, user: string): void {
    const { sessions, channels } = this;
    const id = user === GUEST ? newSessionId() : user;
    clearTimeout(this.loginTimer);
    if (user === GUEST) this.socket.on("close", () => sessions.discard(id));
    connection.on("session", (accept, reject) => {
      if (channels.size >= MOST_CHANNELS || !this.admits()) return reject();
      const session = accept();
      const channel = new Channel(sessions, id, session);
      channels.add(channel);
      session.on("close", () => channels.delete(channel));
    });
  }
}

/** Throws a SetupError. */
export async function listenForSsh(sessions: Sessions, options: SshOptions, protection: Protection): Promise<Listener> {
  const { host = LOOPBACK, port = 2222, hostKeyFile } = options;
  const { apiKey, requestsPerMinute = DEFAULT_REQUESTS_PER_MINUTE } = protection;
  const hostKeys = [await hostKey(hostKeyFile)];
  const keys = apiKey === undefined ? undefined : new KeyCheck(apiKey);
  const requests = new RateLimit(requestsPerMinute);
  const peers = new Set<Peer>();
  // ssh2 does not say which socket a connection came on, so each gets a server of its own.
  const server = createServer({ noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEPALIVE_MS }, (socket) => {
    const peer = new Peer(socket, sessions, keys, requests);
    peers.add(peer);
    socket.on("close", () => peers.delete(peer)).on("error", () => socket.destroy());
    if (!peer.admits()) return void socket.destroy();
    new ssh2.Server({ hostKeys, ident: "memsh" }, (connection) => peer.meet(connection)).injectSocket(socket);
  });
  server.maxConnections = MOST_CONNECTIONS;
  const address = await bind(server, { host, port }, apiKey);
  const sweep = (isLate: boolean): void => {
    for (const { channels, connection, socket } of peers) {
      for (const channel of channels) if (channel.isTerminal) channel.stop();
      if (isLate || connection === undefined) socket.destroy();
      else if (channels.size === 0) connection.end();
    }
  };
  return {
    ...address,
    url: `ssh://${formatAddress(address)}`,
    async close(graceMs = DEFAULT_GRACE_MS) {
      const deadline = Date.now() + graceMs;
      const timer = setInterval(() => sweep(Date.now() > deadline), SWEEP_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(timer);
    },
  };
}
