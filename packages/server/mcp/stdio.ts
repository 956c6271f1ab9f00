import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { ShellOptions } from "../../shell/index.js";
import { McpSession } from "./session.js";

/** Serves one client on this process's stdin and stdout. Gives false if it had to hang up on the client. */
export async function serveStdio(options: ShellOptions): Promise<boolean> {
  const session = new McpSession(options);
  session.server.onerror = (error) => {
    const reason = error.name === "ZodError" ? "it is not a JSON-RPC message" : error.message;
    process.stderr.write(`memsh: a message was dropped: ${reason}\n`);
  };
  // A client may close its end as soon as it has written, and still expects the answers.
  process.stdin.once("end", () => session.drain().then(() => session.close()));
  process.stdout.on("error", () => session.close());
  await session.server.connect(new StdioServerTransport());
  await session.closed;
  const hasEnded = process.stdin.readableEnded;
  process.stdin.destroy();
  return hasEnded;
}
