export {
  type AiSdkTool,
  type AnthropicTool,
  type OpenAIChatTool,
  type OpenAIResponsesTool,
  toAiSdk,
  toAnthropic,
  toOpenAIChat,
  toOpenAIResponses,
} from "./frameworks.js";
export type { ObjectSchema, ToolInput, ToolOutput } from "./schemas.js";
export { type ShellTool, shellTool, type ToolOptions, type ToolResult } from "./tool.js";
