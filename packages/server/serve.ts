import { createHandler, type HandlerOptions } from "./handler.js";
import { checkExposure, LOOPBACK } from "./http/address.js";
import { type Listener, type ListenOptions, listen } from "./http/index.js";
import { DEFAULT_GRACE_MS } from "./http/listen.js";
import type { SshOptions } from "./ssh/server.js";

/** How long a run that was stopped has to be saved and answered. */
const LAST_WORDS_MS = 2000;

export interface ServeOptions extends HandlerOptions, ListenOptions {
  /** Serves SSH too. */
  ssh?: SshOptions;
}

export interface Server extends Listener {
  readonly ssh: Omit<Listener, "close"> | undefined;
}

/** Starts a server. Throws a SetupError. */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  checkExposure(options.ssh?.host ?? LOOPBACK, options.apiKey);
  const handler = await createHandler(options);
  const listeners: Listener[] = [];
  const close = async (graceMs = DEFAULT_GRACE_MS): Promise<void> => {
    const impatience = setTimeout(handler.close, graceMs);
    handler.hangUp();
    await Promise.all(listeners.map((listener) => listener.close(graceMs + LAST_WORDS_MS)));
    clearTimeout(impatience);
    await handler.close();
  };
  try {
    listeners.push(await listen(handler, options));
    if (options.ssh !== undefined)
      listeners.push(await (await import("./ssh/server.js")).listenForSsh(handler.sessions, options.ssh, options));
  } catch (error) {
    await close(0);
    throw error;
  }
  return { ...listeners[0], ssh: listeners.at(1), close };
}
