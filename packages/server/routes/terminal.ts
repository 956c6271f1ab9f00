// The web terminal's socket.
import { upgradeWebSocket } from "@hono/node-server";
import type { Context } from "hono";
import { type WebSocket, WebSocketServer } from "ws";
import { PageLink, type PageMessage } from "../../terminal/page-link.js";
import { Console, type ConsoleOptions } from "../console.js";
import { Refusal } from "../errors.js";
import { readSessionId, type Sessions } from "../sessions.js";

const PROTOCOL = "memsh";
const MOST_TERMINALS = 256;
const MESSAGE_BYTES = 2 ** 20;
/** The page waits for its input to be taken, and so stays far below this. */
const UNTAKEN_BYTES = 2 ** 22;
const PING_MS = 30_000;
const CLOSE_MS = 1000;
const [NORMAL, GOING_AWAY, BAD_DATA, TOO_MUCH] = [1000, 1001, 1007, 1009];

type Opening = Pick<ConsoleOptions, "columns" | "rows" | "joins">;

function parse(data: unknown): PageMessage | undefined {
  try {
    return Object(JSON.parse(String(data)));
  } catch {
    return undefined;
  }
}

/** A peer that has vanished never answers the closing handshake. */
function hangUp(socket: WebSocket, code: number, reason?: string): void {
  socket.close(code, reason);
  setTimeout(() => socket.terminate(), CLOSE_MS).unref();
}

function watchPeer(socket: WebSocket): void {
  let hasAnswered = true;
  const timer = setInterval(() => {
    if (hasAnswered) socket.ping();
    else socket.terminate();
    hasAnswered = false;
  }, PING_MS).unref();
  socket.on("close", () => clearInterval(timer));
  socket.on("pong", () => {
    hasAnswered = true;
  });
}

export class WebTerminal {
  readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MESSAGE_BYTES,
    handleProtocols: (offered) => offered.has(PROTOCOL) && PROTOCOL,
  });

  constructor(private readonly sessions: Sessions) {}

  async upgrade(c: Context): Promise<Response> {
    if (c.req.header("upgrade")?.toLowerCase() !== "websocket") throw new Refusal(400, "this route is a WebSocket");
    if (this.sockets.clients.size >= MOST_TERMINALS) throw new Refusal(429, "too many terminals are open");
    const { session = "new", columns, rows } = c.req.query();
    const id = readSessionId(session);
    const opening = { columns: Number(columns), rows: Number(rows), joins: session !== "new" };
    let receive: (data: unknown) => void;
    return upgradeWebSocket(c, {
      onOpen: (_, { raw }) => {
        receive = this.attend(raw as WebSocket, id, opening);
      },
      onMessage: ({ data }) => receive(data),
    });
  }

  close(): void {
    for (const socket of this.sockets.clients) hangUp(socket, GOING_AWAY, "the server is shutting down");
  }

  /** Gives what takes the page's messages. */
  private attend(socket: WebSocket, id: string, opening: Opening): (data: unknown) => void {
    const link = new PageLink((message, done) => socket.send(message, done), id);
    const { input, output } = link;
    const console = new Console(this.sessions, id, { input, output, term: "xterm-256color", ...opening });
    watchPeer(socket);
    socket.on("close", () => {
      output.destroy();
      console.close();
    });
    void console.run().then(async (status) => {
      if (socket.readyState !== socket.OPEN) return;
      link.end(await console.explainEnd(status), () => hangUp(socket, NORMAL));
    });
    return (data) => {
      const message = parse(data);
      if (message === undefined) return hangUp(socket, BAD_DATA, "a message is not JSON");
      if (input.writableLength > UNTAKEN_BYTES) return hangUp(socket, TOO_MUCH, "input came faster than it was taken");
      link.receive(message, console);
    };
  }
}
