// The plugin in an ElizaOS agent that needs no network. The model is scripted; put a model plugin in its place.
// Outside the clone, first: npm install @elizaos/core@1.7.2 @elizaos/plugin-sql@1.7.2
import { randomUUID } from "node:crypto";
import { shellPlugin } from "memsh/eliza";

process.env.LOG_LEVEL ??= "fatal";
const { AgentRuntime } = await import("@elizaos/core");
const { createDatabaseAdapter, plugin: sql } = await import("@elizaos/plugin-sql");

const command = "echo hello > greeting.txt && wc -c greeting.txt";
const model = { name: "model", description: "", models: { TEXT_SMALL: async () => JSON.stringify({ command }) } };

const [agentId, entityId, roomId, worldId] = Array.from({ length: 4 }, () => randomUUID());
const adapter = createDatabaseAdapter({ dataDir: "memory://" }, agentId);
await adapter.init();
await adapter.runPluginMigrations([{ name: sql.name, schema: sql.schema }]);

const character = { name: "Example", bio: "Runs commands", settings: { SHELL_ENABLED: "true" } };
const runtime = new AgentRuntime({ agentId, character, adapter, plugins: [model, shellPlugin] });
await runtime.initialize({ skipMigrations: true });
await runtime.getServiceLoadPromise("shell");
await runtime.ensureConnection({ entityId, roomId, worldId, source: "example", type: "DM" });

const message = { id: randomUUID(), entityId, roomId, content: { text: "Save a greeting in a file" } };
const response = { ...message, content: { actions: ["EXECUTE_COMMAND"] } };
await runtime.processActions(message, [response], await runtime.composeState(message), async ({ text }) => {
  console.log(text);
  return [];
});

await runtime.stop();
await runtime.close();
// The runtime leaves a timer of 30 s behind.
process.exit();
