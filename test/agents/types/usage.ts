// Compiled against the build, and never run.
import type Anthropic from "@anthropic-ai/sdk";
import type { IAgentRuntime, Plugin } from "@elizaos/core";
import { generateText, type LanguageModel } from "ai";
import { shellTool, toAiSdk, toAnthropic, toOpenAIChat, toOpenAIResponses } from "memsh/agents";
import { type ShellService, shellPlugin } from "memsh/eliza";
import type OpenAI from "openai";

const tool = shellTool();

export async function aiSdk(model: LanguageModel): Promise<[string, number | undefined]> {
  const { staticToolResults } = await generateText({ model, prompt: "", tools: { memsh: toAiSdk(tool) } });
  return [staticToolResults[0].input.command, staticToolResults[0].output.structured?.exitCode];
}

export const chat: {
  definition: OpenAI.ChatCompletionTool;
  answer: (call: OpenAI.ChatCompletionMessageToolCall) => Promise<OpenAI.ChatCompletionMessageParam>;
} = toOpenAIChat(tool);

export const responses: {
  definition: OpenAI.Responses.Tool;
  answer: (call: OpenAI.Responses.ResponseFunctionToolCall) => Promise<OpenAI.Responses.ResponseInputItem>;
} = toOpenAIResponses(tool);

export const messages: {
  definition: Anthropic.Tool;
  answer: (use: Anthropic.ToolUseBlock) => Promise<Anthropic.ToolResultBlockParam>;
} = toAnthropic(tool);

export const plugin: Plugin = shellPlugin;

export function directory(runtime: IAgentRuntime): string | undefined {
  return runtime.getService<ShellService>("shell")?.getCurrentDirectory();
}
