// A client of an OpenAI-compatible endpoint, and of MatrixLLM's health and pairing routes.
import { AssistantError, StatusError } from "./errors.js";
import { excerpt, membersOf } from "./replies.js";
import { isLocal, type Settings } from "./settings.js";

export interface Message {
  readonly role: "system" | "user";
  readonly content: string;
}

export interface Asking {
  readonly signal?: AbortSignal;
  /** If given, the reply is asked for as a stream, and this is told how many bytes of it have come. */
  readonly onProgress?: (bytes: number) => void;
}

interface Call extends Asking {
  readonly body?: object;
  readonly isAuthorized?: boolean;
  readonly timeoutMs?: number;
}

interface Completion {
  choices?: { message?: { content?: unknown }; delta?: { content?: unknown } }[];
}

const MOST_REPLY_BYTES = 8 * 2 ** 20;
const PROBE_MS = 5000;
const PAIRING_FAULTS = new Map([
  [401, "the pairing code is wrong, or has expired; the gateway prints a new one when it starts"],
  [404, "the gateway has pairing turned off"],
]);

async function readBody({ body }: Response, onProgress: Asking["onProgress"]): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MOST_REPLY_BYTES) throw new AssistantError(`the reply is longer than ${MOST_REPLY_BYTES} bytes`);
    chunks.push(chunk);
    onProgress?.(size);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function detailOf(body: string): string {
  const { detail, error } = membersOf(body);
  const given = detail ?? (error as { message?: unknown } | undefined)?.message ?? error ?? body;
  return typeof given === "string" ? given : JSON.stringify(given);
}

/** The data of each server-sent event. MatrixLLM sends plain JSON even when it is asked for a stream. */
function eventsOf(body: string): string[] {
  if (body.trimStart().startsWith("{") || !/^data:/m.test(body)) return [body];
  const events = body.replace(/\r\n?/g, "\n").split("\n\n");
  return events.map((event) => [...event.matchAll(/(?:^|\n)data: ?([^\n]*)/g)].map(([, data]) => data).join("\n"));
}

export class Gateway {
  private credential: string | undefined;
  /** Health and pairing are not under /v1. */
  private readonly root: string;

  constructor(readonly settings: Settings) {
    this.credential = settings.credential;
    this.root = settings.url.replace(/\/v1$/, "");
  }

  /** Throws if the gateway is not up. One that has no /health is asked for its models instead. */
  async checkHealth(): Promise<void> {
    try {
      await this.call(`${this.root}/health`, { timeoutMs: PROBE_MS });
    } catch (error) {
      if (!(error instanceof StatusError) || error.status >= 500) throw error;
      await this.call(`${this.settings.url}/models`, { timeoutMs: PROBE_MS, isAuthorized: true });
    }
  }

  async offersPairing(): Promise<boolean> {
    if (!isLocal(this.settings.url)) return false;
    try {
      return membersOf(await this.call(`${this.root}/pair/info`, { timeoutMs: PROBE_MS })).pairing === true;
    } catch (error) {
      if (error instanceof StatusError) return false;
      throw error;
    }
  }

  /** Gives the token, which it uses from then on. */
  async pair(typed: string): Promise<string> {
    const digits = /^(\d{3})[- ]?(\d{3})$/.exec(typed.trim());
    if (!isLocal(this.settings.url)) throw new AssistantError("pairing is only for a gateway on this machine");
    if (digits === null) throw new AssistantError("a pairing code is six digits, such as 123-456");
    const body = { code: `${digits[1]}-${digits[2]}`, client_name: "memsh" };
    const reply = await this.call(`${this.root}/pair`, { body, timeoutMs: PROBE_MS }).catch((error) => {
      const fault = error instanceof StatusError ? PAIRING_FAULTS.get(error.status) : undefined;
      throw fault === undefined ? error : new AssistantError(fault);
    });
    const { token } = membersOf(reply);
    if (typeof token !== "string" || !/^[!-~]+$/.test(token)) throw new AssistantError("the gateway gave no token");
    this.credential = token;
    return token;
  }

  /** What the model says. */
  async chat(messages: readonly Message[], asking: Asking): Promise<string> {
    const { url, model } = this.settings;
    const body = { model, messages, temperature: 0.2, stream: asking.onProgress !== undefined };
    const reply = await this.call(`${url}/chat/completions`, { ...asking, body, isAuthorized: true });
    const pieces = eventsOf(reply).flatMap((event) => {
      const { choices, error }: Completion & { error?: unknown } = membersOf(event);
      if (error) throw new AssistantError(`the gateway failed: ${this.quote(detailOf(event))}`);
      const content = (choices?.[0]?.message ?? choices?.[0]?.delta)?.content;
      return typeof content === "string" ? [content] : [];
    });
    if (pieces.length === 0)
      throw new AssistantError(`${url} did not answer with a chat completion: ${this.quote(reply)}`);
    return pieces.join("");
  }

  /** Some gateways repeat the key in their complaint. */
  private quote(text: string): string {
    return excerpt(this.credential ? text.replaceAll(this.credential, "[hidden]") : text);
  }

  private async call(url: string, call: Call): Promise<string> {
    const { body, signal, onProgress, timeoutMs = this.settings.timeoutMs } = call;
    const controller = new AbortController();
    const cancel = (): void => controller.abort(new AssistantError("cancelled"));
    const tooSlow = `${url} did not answer in ${timeoutMs / 1000} s${call.timeoutMs ? "" : "; to wait longer, raise timeout_s"}`;
    const timer = setTimeout(() => controller.abort(new AssistantError(tooSlow)), timeoutMs);
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    try {
      const response = await fetch(url, {
        method: body ? "POST" : "GET",
        headers: {
          ...(body && { "content-type": "application/json" }),
          ...(call.isAuthorized && this.credential && { authorization: `Bearer ${this.credential}` }),
        },
        body: body && JSON.stringify(body),
        // Following one would take the request, and perhaps the credential, to a URL that the user never chose.
        redirect: "manual",
        signal: controller.signal,
      });
      const text = await readBody(response, onProgress);
      if (response.ok) return text;
      throw this.refusal(url, response, text);
    } catch (error) {
      if (controller.signal.aborted) throw controller.signal.reason;
      if (error instanceof AssistantError) throw error;
      const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const advice = isLocal(url) ? "start it, or run `memsh setup`" : "check --url";
      throw new AssistantError(`cannot reach the gateway at ${this.settings.url} (${message || code}); ${advice}`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    }
  }

  private refusal(url: string, { status, headers }: Response, body: string): StatusError {
    const location = headers.get("location");
    const detail = this.quote(location ? `a redirect to ${location}, which is not followed` : detailOf(body));
    const advice = status === 401 ? "; give a key with --key or `memsh install --key`, or pair with `memsh setup`" : "";
    return new StatusError(`${url} answered ${status}${detail && ` (${detail})`}${advice}`, status);
  }
}
