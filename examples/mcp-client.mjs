// Starts `memsh mcp` as an MCP client would, and calls its tool.
// Outside the clone, first: npm install @modelcontextprotocol/client
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const program = fileURLToPath(new URL("dist/memsh.js", import.meta.resolve("memsh/package.json")));
const client = new Client({ name: "example", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [program, "mcp"] }));

await client.callTool({ name: "memsh", arguments: { command: "cd /tmp && seq 3 > numbers" } });
const { content } = await client.callTool({ name: "memsh", arguments: { command: "paste -sd+ numbers | bc" } });
console.log(content[0].text);
await client.close();
