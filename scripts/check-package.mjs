// Installs the package into empty projects, from its tarball and from its git URL, and uses it as a user would.
import { strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

// Each engine is a file of another package, which a worker must find.
const SCRIPT = `echo 2 > n; grep -c 2 n; jq '. + 1' n; sqlite3 :memory: 'select 4'; lua -e 'print(5)'; js -p 6
echo 'a: 7' | yq .a; git init -q; git add n; git commit -qm 8; git log --format=%s`;
const OUTPUT = "1\n3\n4\n5\n6\n7\n8\n";
const SERVE = `import { serve } from "memsh/server";
const server = await serve({ port: 0 });
const body = JSON.stringify({ script: ${JSON.stringify(SCRIPT)} });
process.stdout.write((await (await fetch(server.url + "/run", { method: "POST", body })).json()).output);
const page = await (await fetch(server.url)).text();
for (const [, asset] of page.matchAll(/"(assets\\/[^"]+)"/g)) {
  const response = await fetch(new URL(asset, server.url));
  if (!response.ok || (await response.text()) === "") throw new Error(asset + " is not served");
}
await server.close();
`;
const USE = `new Shell().run(${JSON.stringify(SCRIPT)}).then(({ output }) => process.stdout.write(output));`;
const TYPED = `import { count, defineCommand, Shell } from "memsh";
import { shellTool, toAiSdk } from "memsh/agents";
import { ShellService } from "memsh/eliza";
import { python } from "memsh/runtimes";
import { serve } from "memsh/server";
export const url: string = (await serve({ port: 0 })).url;
export const tool: { description: string } = toAiSdk(shellTool());
export const directory: string = new ShellService().getCurrentDirectory();
const plugin = defineCommand({
  name: "p",
  summary: "",
  options: { n: { value: count, default: 1, help: "" } },
  run: (ctx, { flags }) => ctx.stdout.write(flags.n.toFixed()),
});
export const code: number = (await new Shell({ plugins: [plugin, python()] }).run("p")).exitCode;
`;

function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function check(project, specifier) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  writeFileSync(join(project, "typed.mts"), TYPED);
  run(project, "npm", "install", "--no-audit", "--no-fund", "--loglevel=error", specifier);
  strictEqual(run(project, "node", "--input-type=module", "-e", `import { Shell } from "memsh"; ${USE}`), OUTPUT);
  strictEqual(run(project, "node", "-e", `const { Shell } = require("memsh"); ${USE}`), OUTPUT);
  writeFileSync(join(project, "serve.mjs"), SERVE);
  strictEqual(run(project, "node", "serve.mjs"), OUTPUT);
  run(project, "node", "-e", 'for (const name of ["agents", "eliza", "runtimes", "server"]) require("memsh/" + name)');
  for (const name of ["ai", "openai", "@anthropic-ai", "@elizaos"])
    strictEqual(existsSync(join(project, "node_modules", name)), false, `${name} was installed`);
  strictEqual(run(project, "node_modules/.bin/memsh", "-c", SCRIPT), OUTPUT);
  run(project, resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.mts");
}

const scratch = mkdtempSync(join(tmpdir(), "memsh-package-"));
try {
  const tarball = run(".", "npm", "pack", "--silent", "--pack-destination", scratch).trim().split("\n").at(-1);
  check(join(scratch, "from-tarball"), join(scratch, tarball));
  check(join(scratch, "from-git"), `git+${pathToFileURL(".")}`);
  console.log("the tarball and the git URL both install and work");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
