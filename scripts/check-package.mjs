// Installs the package into empty projects, from its tarball and from its git URL, and uses it as a user would.
import { strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const SCRIPT = "echo 2 > n; grep -c 2 n";
const USE = `new Shell().run(${JSON.stringify(SCRIPT)}).then(({ output }) => process.stdout.write(output));`;
const TYPED = `import { count, defineCommand, Shell } from "memsh";
import { shellTool, toAiSdk } from "memsh/agents";
import { ShellService } from "memsh/eliza";
export const tool: { description: string } = toAiSdk(shellTool());
export const directory: string = new ShellService().getCurrentDirectory();
const plugin = defineCommand({
  name: "p",
  summary: "",
  options: { n: { value: count, default: 1, help: "" } },
  run: (ctx, { flags }) => ctx.stdout.write(flags.n.toFixed()),
});
export const code: number = (await new Shell({ plugins: [plugin] }).run("p")).exitCode;
`;

function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function check(project, specifier) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  writeFileSync(join(project, "typed.mts"), TYPED);
  run(project, "npm", "install", "--no-audit", "--no-fund", "--loglevel=error", specifier);
  strictEqual(run(project, "node", "--input-type=module", "-e", `import { Shell } from "memsh"; ${USE}`), "1\n");
  strictEqual(run(project, "node", "-e", `const { Shell } = require("memsh"); ${USE}`), "1\n");
  run(project, "node", "-e", 'require("memsh/agents"); require("memsh/eliza")');
  for (const name of ["ai", "openai", "@anthropic-ai", "@elizaos"])
    strictEqual(existsSync(join(project, "node_modules", name)), false, `${name} was installed`);
  strictEqual(run(project, "node_modules/.bin/memsh", "-c", SCRIPT), "1\n");
  run(
    project,
    resolve("node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "typed.mts",
  );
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
