// A shell as a tool in the Vercel AI SDK's loop. The model is scripted; put your provider's in its place.
// Outside the clone, first: npm install ai@6
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { Shell } from "memsh";
import { shellTool, toAiSdk } from "memsh/agents";

const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const last = prompt.at(-1);
    const input = JSON.stringify({ command: "awk -F, 'NR > 1 { sum += $2 } END { print sum }' orders.csv" });
    const part =
      last.role === "tool"
        ? { type: "text", text: `The total is ${Number.parseInt(last.content[0].output.value, 10)}.` }
        : { type: "tool-call", toolCallId: "1", toolName: "memsh", input };
    const finishReason = { unified: part.type === "text" ? "stop" : "tool-calls" };
    return { content: [part], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  },
});

const sh = new Shell({ files: { "orders.csv": "item,price\npear,3\nplum,4\n" } });
const { text } = await generateText({
  model,
  tools: { memsh: toAiSdk(shellTool(sh, { instructions: "The orders are in orders.csv." })) },
  stopWhen: stepCountIs(5),
  prompt: "What do the orders come to?",
});
console.log(text);
