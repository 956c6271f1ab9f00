// Asks a model for a command with `memsh ai --print`, and previews it in a shell of your own.
// Usage: node examples/assistant.mjs URL QUESTION
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Shell } from "memsh";

const [url, question] = process.argv.slice(2);
const memsh = fileURLToPath(new URL("dist/memsh.js", import.meta.resolve("memsh/package.json")));
const reply = execFileSync(process.execPath, [memsh, "ai", "--url", url, "--print", "--", question]);
const { explanation, command, refused } = JSON.parse(reply);
if (refused) throw new Error(`refused: ${refused}`);

const sh = new Shell({ files: { "notes.txt": "remember the milk\n" } });
const { changes } = await sh.run(command, { dryRun: true });
console.log(`${explanation.replace(/\p{Cc}/gu, " ")}\n$ ${command}`);
for (const { type, path } of changes) console.log(`would ${type} ${path}`);
