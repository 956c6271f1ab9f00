// A back end that answers one request: the user's files are stored, a person approves each change to them, the model
// uses a key that it cannot read, and one of the application's functions is a command.
// The model, the person, the database and the rates service are stand-ins; put yours in their places.
// Outside the clone, first: npm install ai@6
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { Shell } from "memsh";
import { shellTool, toAiSdk, toolCommand } from "memsh/agents";

const RATES_KEY = "rk-51c07e9d2b";
const database = {
  files: new Map([["ada", new Map([["notes.txt", Buffer.from("Report in euros.\n")]])]]),
  orders: [
    { user: "ada", state: "paid", dollars: 30 },
    { user: "ada", state: "paid", dollars: 20 },
    { user: "ada", state: "open", dollars: 5 },
    { user: "bob", state: "paid", dollars: 900 },
  ],
};

function ratesService(request) {
  const isKnown = request.headers.get("authorization") === `Bearer ${RATES_KEY}`;
  return isKnown ? Response.json({ eur: 0.9 }) : new Response(null, { status: 401 });
}

async function askUser({ changes }) {
  const isFine = changes.every(({ type }) => type !== "delete");
  console.log(isFine ? "approved:" : "refused:", changes.map(({ type, path }) => `${type} ${path}`).join(", "));
  return isFine;
}

function scriptedModel(...commands) {
  return new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const command = commands.shift();
      const part = command
        ? { type: "tool-call", toolCallId: `${commands.length}`, toolName: "memsh", input: JSON.stringify({ command }) }
        : { type: "text", text: prompt.at(-1).content[0].output.value.split("\n")[0] };
      const finishReason = { unified: command ? "tool-calls" : "stop" };
      return { content: [part], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
    },
  });
}

function storageOf(user) {
  const files = database.files.get(user);
  return {
    list: () => [...files].map(([path, bytes]) => ({ path, size: bytes.length })),
    read: async (path) => files.get(path),
    write: async (path, bytes) => void files.set(path, Buffer.from(bytes)),
    remove: async (path) => void files.delete(path),
  };
}

// The user is not an input, so the model cannot ask for another's orders.
function ordersOf(user) {
  return toolCommand("orders", {
    description: "List the user's orders",
    inputSchema: { type: "object", properties: { state: { enum: ["open", "paid"] } }, required: ["state"] },
    readOnly: true,
    execute: ({ state }) => database.orders.filter((order) => order.user === user && order.state === state),
  });
}

async function answer(user, prompt, model) {
  const sh = new Shell({
    mounts: { "/files": { source: storageOf(user), mode: "rw" } },
    cwd: "/files",
    plugins: [ordersOf(user)],
    secrets: { RATES_KEY: { value: RATES_KEY, domains: ["rates.example"] } },
    network: { urls: [{ prefix: "https://rates.example/v1/", methods: ["GET"] }], fetch: ratesService },
  });
  const instructions =
    "The user's files are in /files, and `orders` lists their orders. " +
    "https://rates.example/v1/usd gives exchange rates, for the bearer token $RATES_KEY.";
  const tools = { memsh: toAiSdk(shellTool(sh, { instructions, approve: askUser })) };
  try {
    return (await generateText({ model, tools, prompt, stopWhen: stepCountIs(10) })).text;
  } finally {
    await sh.close();
  }
}

const model = scriptedModel(
  `rate=$(curl -fsS -H "Authorization: Bearer $RATES_KEY" https://rates.example/v1/usd | jq .eur)
   orders --state paid | jq --argjson rate "$rate" 'map(.dollars) | add * $rate' > total.txt`,
  "rm notes.txt",
  'echo "The total is $(cat total.txt) euros, by the key $RATES_KEY."',
);
console.log(await answer("ada", "What have I paid?", model));
console.log("stored:", [...database.files.get("ada").keys()].join(", "));
