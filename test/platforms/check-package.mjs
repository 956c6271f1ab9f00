// Installs the package into empty projects, from its tarball and from its git URL, and uses it as a user would.
import { match, ok, strictEqual } from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { emptyProject, install, pack, ROOT, run, scratchFolder, TOOLS } from "./install.mjs";

const MAX_PACKAGES = 35;
const MAX_MEGABYTES = 50;

const SCRIPT = `echo 2 > n; grep -c 2 n; jq '. + 1' n; sqlite3 :memory: 'select 4'; lua -e 'print(5)'; js -p 6
echo 'a: 7' | yq .a; git init -q; git add n; git commit -qm 8; git log --format=%s`;
const OUTPUT = "1\n3\n4\n5\n6\n7\n8\n";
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

const ENTRIES = Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).exports);

function checkWeight(project) {
  const { packages } = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
  const installed = Object.entries(packages).filter(([path]) => path !== "");
  const megabytes = (Number.parseInt(run(project, "du", "-sk", "node_modules"), 10) * 1024) / 1e6;
  console.log(`an install is ${installed.length} packages and ${megabytes.toFixed(1)} MB`);
  ok(installed.length <= MAX_PACKAGES && megabytes <= MAX_MEGABYTES);
  for (const [path, { hasInstallScript }] of installed) ok(!hasInstallScript, `${path} has an install script`);
  match(readFileSync(join(project, "node_modules/memsh/dist/LICENSES.txt"), "utf8"), /^isomorphic-git .*^ssh2 /ms);
}

function checkLibrary(project) {
  strictEqual(run(project, "node", "--input-type=module", "-e", `import { Shell } from "memsh"; ${USE}`), OUTPUT);
  strictEqual(
    run(project, "node", "--input-type=commonjs", "-e", `const { Shell } = require("memsh"); ${USE}`),
    OUTPUT,
  );
  const requires = ENTRIES.map((entry) => `require("memsh${entry.slice(1)}")`);
  run(project, "node", "--input-type=commonjs", "-e", requires.join(";"));
  const imports = ENTRIES.filter((entry) => !entry.endsWith(".json")).map(
    (entry) => `import "memsh${entry.slice(1)}";`,
  );
  writeFileSync(join(project, "typed.mts"), `${imports.join("\n")}\n${TYPED}`);
  run(project, join(ROOT, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.mts");
}

async function checkServer(program, options) {
  const args = ["serve", "--addr", "127.0.0.1:0", "--ssh", "--ssh-addr", "127.0.0.1:0"];
  const server = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  try {
    const addresses = [];
    for await (const line of createInterface({ input: server.stderr }))
      if (line.includes("listening on") && addresses.push(new URL(line.split(" ").at(-1))) === 2) break;
    const [ssh, web] = addresses;
    const ran = await fetch(new URL("run", web), { method: "POST", body: JSON.stringify({ script: SCRIPT }) });
    strictEqual((await ran.json()).output, OUTPUT);
    const page = await (await fetch(web)).text();
    for (const asset of page.match(/assets\/[^"]+/g)) {
      const response = await fetch(new URL(asset, web));
      ok(response.ok && (await response.text()) !== "", `${asset} is not served`);
    }
    const login = `ssh -o StrictHostKeyChecking=no -p ${ssh.port} work@127.0.0.1 echo over ssh 2>/dev/null`;
    strictEqual(execFileSync(program, ["--net-allow-cidr", "127.0.0.1", "-c", login], options), "over ssh\n");
  } finally {
    if (server.kill()) await once(server, "exit");
  }
}

async function checkProgram(project) {
  const program = join(project, "node_modules/.bin/memsh");
  const options = { cwd: project, encoding: "utf8", env: { ...process.env, MEMSH_HOME: join(project, "home") } };
  strictEqual(execFileSync(program, ["-c", SCRIPT], options), OUTPUT);
  const params = { name: "memsh", arguments: { command: SCRIPT } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  strictEqual(
    JSON.parse(execFileSync(program, ["mcp"], { ...options, input })).result.structuredContent.stdout,
    OUTPUT,
  );
  await checkServer(program, options);
}

function installWithPnpm(project, tarball) {
  const settings = [
    `--store-dir=${project}-store`,
    "--config.update-notifier=false",
    "--config.strict-dep-builds=true",
  ];
  run(emptyProject(project), "node", join(TOOLS, "pnpm/bin/pnpm.cjs"), "add", ...settings, tarball);
  return project;
}

const scratch = scratchFolder();
const tarball = pack(scratch);
const show = (tool, ...args) => execFileSync("node", [join(TOOLS, ".bin", tool), ...args], { stdio: "inherit" });
show("publint", "run", "--strict", tarball);
// The package is ES modules alone. Every Node that it supports can `require` those.
show("attw", tarball, "--profile", "esm-only", "--no-definitely-typed", "--format", "table");

const byNpm = install(join(scratch, "npm"), tarball);
checkWeight(byNpm);
for (const project of [byNpm, installWithPnpm(join(scratch, "pnpm"), tarball)]) {
  checkLibrary(project);
  await checkProgram(project);
}
if (!process.argv.includes("--no-git")) checkLibrary(install(join(scratch, "git"), `git+${pathToFileURL(ROOT)}`));
console.log("the package installs and works");
