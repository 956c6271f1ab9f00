// What the subcommands that listen share. MCP on stdio needs the table of flags, and should not wait for HTTP to load.
import { SetupError } from "../server/errors.js";
import { parseAddress } from "../server/http/address.js";
import type { ListenOptions, Protection } from "../server/http/index.js";
import { DEFAULT_REQUESTS_PER_MINUTE } from "../server/http/rate.js";
import { CliError, type Flags, type FlagTable } from "./arguments.js";

const DEFAULT_ADDRESS = "127.0.0.1:8080";

export const SERVER_FLAGS: FlagTable = {
  addr: { short: "a", value: "HOST:PORT", help: `listen here (${DEFAULT_ADDRESS}); off the loopback it needs a key` },
  "api-key": { value: "KEY", help: "require Authorization: Bearer KEY; or set MEMSH_API_KEY" },
  "allow-host": { value: "NAME", help: "accept this name in the Host header" },
  "cors-origin": { value: "ORIGIN", help: "let pages of this origin call the server" },
  "trust-proxy": { help: "take the client's address from X-Forwarded-For" },
  "rate-limit": { value: "NUM", help: `requests a minute for each client (${DEFAULT_REQUESTS_PER_MINUTE}); 0 for any` },
};

/** Options for both `protect` and `listen`. */
export function protectionFrom(flags: Flags): Protection & ListenOptions {
  const list = (name: string): string[] => flags.all(name).flatMap((value) => value.trim().split(/\s*,\s*/));
  return {
    ...parseAddress(flags.last("addr") ?? DEFAULT_ADDRESS),
    apiKey: flags.last("api-key") ?? (process.env.MEMSH_API_KEY || undefined),
    allowedHosts: list("allow-host"),
    corsOrigins: list("cors-origin"),
    trustProxy: flags.has("trust-proxy"),
    requestsPerMinute: (flags.number("rate-limit") ?? DEFAULT_REQUESTS_PER_MINUTE) || Infinity,
    ownsProcess: true,
  };
}

/** Starts a server, and closes it at SIGINT or SIGTERM. A second signal ends the program at once. */
export async function serveUntilStopped(start: () => Promise<{ close(): Promise<void> }>): Promise<number> {
  const signals = ["SIGINT", "SIGTERM"];
  const stopped = new Promise<void>((resolve) => {
    const stop = (): void => {
      for (const signal of signals) process.off(signal, stop);
      resolve();
    };
    for (const signal of signals) process.on(signal, stop);
  });
  try {
    const server = await start();
    await stopped;
    await server.close();
    return 0;
  } catch (error) {
    throw error instanceof SetupError ? new CliError(error.message) : error;
  }
}
