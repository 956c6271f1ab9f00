import { setImmediate as nextTurn } from "node:timers/promises";
import type { Context } from "hono";
import { stream } from "hono/streaming";
import { formatDuration } from "../../agents/duration.js";
import { Refusal } from "../errors.js";
import type { Settings } from "../options.js";
import type { Sessions } from "../sessions.js";
import type { Host, Ran, RunRequest } from "../threads/protocol.js";
import { readBody, sessionOf } from "./body.js";

const SLICE = 2 ** 17;
const EVENTS = "text/event-stream";
const LINES = "application/x-ndjson";

function errorOf({ refusal, limit, exitCode }: Ran, settings: Settings): string | undefined {
  if (refusal !== undefined) return refusal;
  if (limit === "timeoutMs") return `timeout: execution exceeded ${formatDuration(settings.limits.timeoutMs)}`;
  return exitCode === 0 ? undefined : "command failed";
}

function reply(ran: Ran, id: string | undefined, settings: Settings): object {
  const { stdout, stderr, output = stdout + stderr, exitCode, cwd, changes, limit, pager } = ran;
  return {
    // Clients of the Go memsh take this line off again.
    output: pager === undefined ? output : `${JSON.stringify(pager)}\n${output}`,
    pager: pager && true,
    stdout,
    stderr,
    exit_code: exitCode,
    cwd,
    changes,
    limit,
    session_id: id,
    error: errorOf(ran, settings),
  };
}

/** To encode megabytes of output at once would hold up every other request. */
function sendInSlices(c: Context, fields: object): Response {
  c.header("Content-Type", "application/json");
  return stream(c, async (body) => {
    const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
    for (const [index, [name, value]] of entries.entries()) {
      const isText = typeof value === "string";
      await body.write(`${index === 0 ? "{" : ","}"${name}":${isText ? '"' : JSON.stringify(value)}`);
      for (let at = 0; isText && at < value.length && !body.aborted; at += SLICE) {
        await body.write(JSON.stringify(value.slice(at, at + SLICE)).slice(1, -1));
        await nextTurn();
      }
      if (isText) await body.write('"');
    }
    await body.write("}");
  });
}

function runLive(c: Context, sessions: Sessions, id: string | undefined, request: RunRequest, type: string): Response {
  c.header("Content-Type", type);
  c.header("Cache-Control", "no-store");
  c.header("X-Accel-Buffering", "no");
  return stream(c, async (body) => {
    const controller = new AbortController();
    const send = (event: string, fields: object): Promise<unknown> => {
      const json = JSON.stringify({ type: event, ...fields });
      return body.write(type === EVENTS ? `event: ${event}\ndata: ${json}\n\n` : `${json}\n`);
    };
    const decoders = [1, 2].map(() => new TextDecoder("utf-8", { ignoreBOM: true }));
    const sendText = async (fd: number, bytes?: Uint8Array): Promise<void> => {
      const data = decoders[fd - 1].decode(bytes, { stream: bytes !== undefined });
      if (data !== "") await send(fd === 1 ? "stdout" : "stderr", { data });
    };
    const host: Host = {
      async write(pieces) {
        for (const [fd, bytes] of pieces) await sendText(fd, bytes);
      },
    };
    body.onAbort(() => controller.abort());
    try {
      const ran = await sessions.perform(id, request, { signal: controller.signal, host, creates: true });
      for (const fd of [1, 2]) await sendText(fd);
      await send("exit", {
        ...reply(ran, id, sessions.settings),
        output: undefined,
        stdout: undefined,
        stderr: undefined,
      });
    } catch (error) {
      const { message, status } = sessions.explain(error);
      await send("error", { error: message, status });
    }
  });
}

export async function run(c: Context, sessions: Sessions): Promise<Response> {
  const id = sessionOf(c);
  const { script, stdin, stream: isLive } = await readBody(c, { script: "string", stdin: "string", stream: "boolean" });
  if (!script?.trim()) throw new Refusal(400, "script is required");
  const accepted = c.req.header("accept") ?? "";
  const type = [EVENTS, LINES].find((name) => accepted.includes(name));
  if (isLive ?? type !== undefined) {
    if (id !== undefined) c.header("X-Session-ID", id);
    return runLive(c, sessions, id, { kind: "run", script, stdin, isLive: true }, type ?? LINES);
  }
  const ran = await sessions.perform(id, { kind: "run", script, stdin }, { signal: c.req.raw.signal, creates: true });
  c.status(ran.refusal === undefined ? 200 : 429);
  const fields = reply(ran, id, sessions.settings);
  return ran.stdout.length + ran.stderr.length > SLICE ? sendInSlices(c, fields) : c.json(fields);
}
