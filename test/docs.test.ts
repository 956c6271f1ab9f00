// Runs the examples in the docs. A `js` block is a whole module, and each `// => text` is a line that it must print.
// A `console` block is a transcript: each `$ memsh …` line runs in a real shell, and must print what follows it.
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const run = promisify(execFile);
const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

function blocks(language) {
  return pages.flatMap((page) => {
    const found = readFileSync(page, "utf8").matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"));
    return [...found].map(([, code], index) => [`${page} #${index + 1}`, code]);
  });
}

test.each(blocks("js"))("the module in %s", async (_, code) => {
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", code]);
  const promised = [...code.matchAll(/\/\/ => (.*)/g)].map(([, line]) => line);
  expect(stdout.split("\n").filter(Boolean)).toEqual(promised);
});

test.each(blocks("console"))("the transcript in %s", async (_, transcript) => {
  const steps = transcript
    .split(/^\$ /m)
    .slice(1)
    .map((step) => step.split(/\n(.*)/s));
  const program = `memsh() { "$NODE" "$PROGRAM" "$@"; }; cd "$(mktemp -d)"; trap 'rm -rf "$PWD"' EXIT; exec 2>&1`;
  const env = { ...process.env, NODE: process.execPath, PROGRAM: resolve("dist/memsh.js") };
  const { stdout } = await run("sh", ["-c", [program, ...steps.map(([command]) => command), ":"].join("\n")], { env });
  expect(stdout).toBe(steps.map(([, output]) => output).join(""));
});

function anchors(page) {
  return [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("the links in %s lead somewhere", (page) => {
  const links = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file === "" ? page : resolve(page, "..", file);
    return !existsSync(target) || (anchor !== undefined && !anchors(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
