// Proves that biome.json's rules refuse every import against the direction of the layers, and no other.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const MAY_IMPORT = {
  text: [],
  system: ["text"],
  interpreter: ["text", "system"],
  guests: ["text", "system"],
  kit: ["text", "system", "guests"],
  commands: ["kit"],
  runtimes: ["text", "system", "guests"],
  shell: ["text", "system", "interpreter", "guests", "kit", "commands"],
  storage: ["shell"],
  testing: ["text", "system", "shell"],
  terminal: ["text", "shell"],
  assistant: ["shell", "terminal"],
  playground: ["shell", "storage", "terminal"],
  server: ["shell", "terminal", "agents"],
  agents: ["shell", "runtimes"],
  cli: ["runtimes", "shell", "storage", "testing", "terminal", "assistant", "server", "agents"],
};
const LAYERS = Object.keys(MAY_IMPORT);
const IMPURE = ["Date.now()", "new Date()", "performance.now()", "Math.random()"];
const PLACES = { ".": "..", "a/b": "../../.." };

test("the linter enforces the layers, refuses rings of imports, and guards the shell's clock and chance", () => {
  const root = mkdtempSync(join(tmpdir(), "memsh-layers-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  cpSync("biome.json", join(root, "biome.json"));
  cpSync("scripts/time-and-chance.grit", join(root, "scripts/time-and-chance.grit"));
  const forbidden = [];
  for (const layer of LAYERS) {
    for (const [folder, up] of Object.entries(PLACES)) {
      mkdirSync(join(root, "packages", layer, folder), { recursive: true });
      for (const other of LAYERS.filter((name) => name !== layer)) {
        const name = `${layer}-${up.length}-${other}.ts`;
        writeFileSync(join(root, "packages", layer, folder, name), `import "${up}/${other}/index.js";\n`);
        if (!MAY_IMPORT[layer].includes(other)) forbidden.push(name);
      }
    }
  }
  writeFileSync(join(root, "packages/commands/impure.ts"), `export default [${IMPURE}, new Date(0)];\n`);
  const rings = {
    a: 'import "./b.js";',
    b: 'import "./a.js";',
    c: 'import "./d.js";',
    d: 'import type {} from "./c.js";',
  };
  for (const [name, text] of Object.entries(rings)) writeFileSync(join(root, `packages/text/${name}.ts`), text);
  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  const args = [biome, "lint", "--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none", "packages"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  const refused = stdout.match(/(?<=noRestrictedImports,file=[^,]*[/\\])[\w-]+\.ts/g) ?? [];
  expect(refused.sort()).toEqual(forbidden.sort());
  expect(stdout.match(/(?<=noImportCycles,file=[^,]*[/\\])\w+\.ts/g)?.sort()).toEqual(["a.ts", "b.ts"]);
  expect(stdout.match(/title=plugin,file=[^,]*commands[/\\]impure\.ts/g)).toHaveLength(IMPURE.length);
});
