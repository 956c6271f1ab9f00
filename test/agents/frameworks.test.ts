// Each framework's own package does the work. Only the model is scripted.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { shellTool, toAiSdk, toAnthropic, toOpenAIChat, toOpenAIResponses } from "../../packages/agents/index.js";
import { Shell } from "../../packages/shell/index.js";

function scriptedModel(...inputs) {
  return new MockLanguageModelV3({
    async doGenerate() {
      const input = JSON.stringify(inputs.shift());
      const part = input
        ? { type: "tool-call", toolCallId: `call${inputs.length}`, toolName: "memsh", input }
        : { type: "text", text: "done" };
      const finishReason = { unified: input ? "tool-calls" : "stop" };
      return { content: [part], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
    },
  });
}

/** Options for a client whose requests get these replies, and never reach a socket. */
function scriptedApi(...replies) {
  const requests = [];
  const fetch = async (_, { body }) => Response.json(replies[requests.push(JSON.parse(body)) - 1] ?? replies[0]);
  return { requests, options: { apiKey: "none", baseURL: "http://127.0.0.1", fetch } };
}

test("the AI SDK's loop", async () => {
  const tool = shellTool();
  const model = scriptedModel({ command: "x=1; cd /tmp" }, { cmd: "ls" }, { command: "echo $x; false" });
  const tools = { memsh: toAiSdk(tool) };
  const { text, steps } = await generateText({ model, tools, stopWhen: stepCountIs(9), prompt: "go" });
  const { prompt, tools: offered } = model.doGenerateCalls.at(-1);
  expect(text).toBe("done");
  expect(offered).toMatchObject([{ name: "memsh", description: tool.description, inputSchema: tool.inputSchema }]);
  expect(prompt.filter(({ role }) => role === "tool").map(({ content }) => content[0].output)).toEqual([
    { type: "text", value: "\nCwd: /tmp" },
    { type: "error-text", value: expect.stringContaining("must be a JSON object") },
    { type: "error-text", value: "1\n\nCwd: /tmp\nerror: exit status 1" },
  ]);
  expect(steps[2].toolResults[0].output.structured).toMatchObject({ stdout: "1\n", exitCode: 1 });
});

test("the AI SDK's abort signal stops the command", async () => {
  const controller = new AbortController();
  const shell = new Shell({ plugins: [{ name: "abort", run: () => void setImmediate(() => controller.abort()) }] });
  const model = scriptedModel({ command: "abort; sleep 1000" });
  const tools = { memsh: toAiSdk(shellTool(shell)) };
  await Promise.allSettled([generateText({ model, tools, abortSignal: controller.signal, prompt: "go" })]);
  expect(shell.history[0].exitCode).toBe(130);
});

test("OpenAI's chat completions", async () => {
  const call = (id, name, text) => ({ id, type: "function", function: { name, arguments: text } });
  const good = '{"command":"echo hi"}';
  const tool_calls = [call("a", "memsh", good), call("b", "memsh", '{"comm'), call("c", "other", good)];
  const api = scriptedApi({ choices: [{ message: { role: "assistant", tool_calls }, finish_reason: "tool_calls" }] });
  const { definition, answer } = toOpenAIChat(shellTool());
  const request = { model: "m", messages: [], tools: [definition] };
  const { message } = (await new OpenAI(api.options).chat.completions.create(request)).choices[0];
  expect(api.requests[0].tools[0].function).toMatchObject({
    strict: true,
    parameters: { additionalProperties: false },
  });
  expect(await Promise.all(message.tool_calls.map((each) => answer(each)))).toEqual([
    { role: "tool", tool_call_id: "a", content: "hi\n\nCwd: /home/user" },
    { role: "tool", tool_call_id: "b", content: expect.stringContaining("must be a JSON object") },
    { role: "tool", tool_call_id: "c", content: expect.stringContaining('unknown tool "other"') },
  ]);
});

test("OpenAI's responses", async () => {
  const item = { type: "function_call", call_id: "a", name: "memsh", arguments: '{"command":"pwd"}' };
  const api = scriptedApi({ object: "response", output: [item] });
  const { definition, answer } = toOpenAIResponses(shellTool());
  const { output } = await new OpenAI(api.options).responses.create({ model: "m", input: "go", tools: [definition] });
  expect(api.requests[0].tools).toMatchObject([{ type: "function", name: "memsh" }]);
  expect(await answer(output[0])).toEqual({
    type: "function_call_output",
    call_id: "a",
    output: "/home/user\n\nCwd: /home/user",
  });
});

test("Anthropic's messages", async () => {
  const api = scriptedApi({ content: [{ type: "tool_use", id: "a", name: "memsh", input: { command: "false" } }] });
  const { definition, answer } = toAnthropic(shellTool());
  const request = { model: "m", max_tokens: 9, messages: [], tools: [definition] };
  const { content } = await new Anthropic(api.options).messages.create(request);
  expect(api.requests[0].tools).toMatchObject([{ name: "memsh", input_schema: { required: ["command"] } }]);
  expect(await answer(content[0])).toEqual({
    type: "tool_result",
    tool_use_id: "a",
    content: "\nCwd: /home/user\nerror: exit status 1",
    is_error: true,
  });
});

test("the published types fit the frameworks' own", () => {
  const { stdout, status } = spawnSync("node_modules/.bin/tsc", ["-p", "test/agents/types"], { encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
});

test("both entries load through require, and nothing built imports a framework", () => {
  const script = 'console.log(require("memsh/agents").shellTool().name, require("memsh/eliza").default.name)';
  expect(execFileSync(process.execPath, ["-e", script], { encoding: "utf8" })).toBe("memsh shell\n");
  const built = readdirSync("dist").filter((name) => name.endsWith(".js"));
  const framework = /(from|import\(?)\s*"(ai|openai|@anthropic-ai\/sdk|@elizaos\/[^"]*)"/;
  expect(built.filter((name) => framework.test(readFileSync(`dist/${name}`, "utf8")))).toEqual([]);
});
