// Files into and out of a session.
import { type Context, Hono } from "hono";
import { getFile, putFile, type RunErrand, TransferError } from "../../terminal/transfers.js";
import { Refusal } from "../errors.js";
import { readSessionId, type Sessions } from "../sessions.js";
import { COLUMNS, type Host, ROWS } from "../threads/protocol.js";

function runnerFor(c: Context, sessions: Sessions, signal?: AbortSignal): RunErrand {
  const id = readSessionId(c.req.param("id") as string);
  return async ({ script, args, read, write }) => {
    const gauges = new Int32Array(3);
    [gauges[COLUMNS], gauges[ROWS]] = [80, 24];
    const terminal = { history: [], gauges };
    const host: Host = {
      write: async (pieces) => write(Buffer.concat(pieces.map(([, bytes]) => bytes))),
      readKeys: async () => read(),
    };
    const request = { kind: "run", script, args, terminal, skipsRc: true } as const;
    const { exitCode, refusal } = await sessions.perform(id, request, { signal, host });
    if (refusal !== undefined) throw new Refusal(429, refusal);
    return exitCode;
  };
}

function refuse(error: unknown): never {
  throw error instanceof TransferError ? new Refusal(error.status, error.message) : error;
}

/** An upload cannot be aborted, since that would leave half a file. */
async function upload(c: Context, sessions: Sessions): Promise<Response> {
  const { path = "", replace } = c.req.query();
  await putFile(runnerFor(c, sessions), path, await c.req.arrayBuffer(), replace === "true").catch(refuse);
  return c.body(null, 204);
}

async function download(c: Context, sessions: Sessions): Promise<Response> {
  const run = runnerFor(c, sessions, c.req.raw.signal);
  const { bytes, type } = await getFile(run, c.req.query("path") ?? "").catch(refuse);
  return c.body(bytes, 200, {
    "Content-Type": type,
    "Content-Disposition": "attachment",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
  });
}

export function fileRoutes(sessions: Sessions): Hono {
  return new Hono()
    .put("/session/:id/files", (c) => upload(c, sessions))
    .get("/session/:id/files", (c) => download(c, sessions));
}
