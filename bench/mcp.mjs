// Times calls of `memsh mcp` over each transport, through the SDK's client. Run it after a build.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const PROGRAM = ["dist/memsh.js", "mcp"];
const [WARM_UP, CALLS] = [500, 2000];

// The SDK's client gives one signal to all its fetches, and Node warns of each after the 1,500th.
process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name !== "MaxListenersExceededWarning") console.warn(warning);
});

async function measure(name, transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const times = [];
  for (let call = -WARM_UP; call < CALLS; call++) {
    const start = performance.now();
    await client.callTool({ name: "memsh", arguments: { command: "echo hi" } });
    if (call >= 0) times.push(performance.now() - start);
  }
  await client.close();
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${times[CALLS / 2].toFixed(2)} ms, p99 ${times[CALLS * 0.99].toFixed(2)} ms`);
}

await measure("stdio", new StdioClientTransport({ command: process.execPath, args: PROGRAM }));
for (const [name, Transport] of Object.entries({ http: StreamableHTTPClientTransport, sse: SSEClientTransport })) {
  const server = spawn(process.execPath, [...PROGRAM, "--transport", name, "--addr", ":0", "--rate-limit", "0"]);
  try {
    const [line] = await once(server.stderr, "data");
    await measure(name, new Transport(new URL(/http:\S+/.exec(line)[0])));
  } finally {
    server.kill();
  }
}
