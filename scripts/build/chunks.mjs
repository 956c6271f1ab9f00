// Which code loads together. Node spends as long on finding and linking a file as on parsing 30 KB of it, and esbuild
// makes a file for each set of entry points that share code. Left alone, `ls` would be eleven files.
import { readdirSync, readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { isOurs, sourceOf } from "./plugins.mjs";

const within = (folder, names) => names.map((name) => `packages/${folder}/${name}.ts`);
const filesOf = (folder) =>
  readdirSync(`packages/${folder}`).flatMap((name) => (name.endsWith(".ts") ? `packages/${folder}/${name}` : []));

/** Small commands that scripts use side by side. Importing one of them gives a module that has them all. */
const GROUPS = {
  filters: [
    ...within("commands/text", ["cat", "comm", "cut", "head", "nl", "paste", "rev", "tac", "tee", "uniq", "wc"]),
    ...within("commands/text", ["sort/sort", "tail/tail", "tr/tr"]),
    "packages/commands/numbers/seq.ts",
  ],
  files: [
    ...within("commands/files", ["basename", "chmod", "cp", "dirname", "ln", "ls/index", "mkdir", "mktemp", "mv"]),
    ...within("commands/files", ["readlink", "realpath", "rm", "rmdir", "stat", "touch"]),
  ],
};

/** Each is a few lines that several commands use, so on Node they load with the shell. A page has fewer bytes to spare. */
const HELPERS = [
  ...filesOf("commands/shared").filter((file) => !/\/(crc|read-date)\.ts$/.test(file)),
  ...within("commands/text", ["arguments", "byte-strings", "deliver", "ends", "order-check", "random"]),
  ...within("commands/files/shared", ["attributes", "canonical", "operands", "quoting", "times", "volume", "words"]),
  "packages/kit/processes.ts",
];

/** With what they import, these are most of what the everyday subcommands share. Apart, they would be 35 files. */
const GIT_CORE = ["git", "history/log-output", "tree/long-status"];

/** What an entry point in each folder is made to import, so that all of it stays in one file. */
function coresOf(path, target) {
  const cores = {
    "packages/": ["packages/shell/index.ts", ...(target === "node" ? HELPERS : [])],
    "packages/cli/": ["packages/cli/run-script.ts"],
    "packages/commands/git/": within("commands/git", GIT_CORE),
  };
  return Object.entries(cores).flatMap(([folder, files]) => (path.startsWith(folder) ? files : []));
}

function entryModule(paths, target) {
  const [hashbang = ""] = readFileSync(paths[0], "utf8").match(/^#!.*\n/) ?? [];
  const imports = coresOf(paths[0], target).map((path) => `import "./${path}";`);
  const exports = paths.map((path) => `export * from "./${path}";`);
  if (/^export default /m.test(readFileSync(paths[0], "utf8")))
    exports.push(`export { default } from "./${paths[0]}";`);
  return { contents: hashbang + [...imports, ...exports].join("\n"), resolveDir: resolve(".") };
}

export function chunks(target) {
  return {
    name: "chunks",
    setup({ onResolve, onLoad }) {
      // An injected file counts as an entry point too, but has an absolute path.
      onResolve({ filter: /^(\.|packages\/)/ }, (found) => {
        if (found.kind !== "entry-point" && !(found.kind === "dynamic-import" && isOurs(found))) return undefined;
        const path = relative(".", sourceOf(found, target)).replaceAll("\\", "/");
        return { path: Object.keys(GROUPS).find((name) => GROUPS[name].includes(path)) ?? path, namespace: "entry" };
      });
      onLoad({ filter: /./, namespace: "entry" }, ({ path }) => entryModule(GROUPS[path] ?? [path], target));
    },
  };
}
