// The shells that are compared, behind one calling convention: `open(files)` makes a shell and gives its `run(script)`.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { pathToFileURL } from "node:url";

export const PEER_VERSIONS = { "just-bash": "3.6.0", bashkit: "0.18.2", "rust-bash": "0.7.0" };
const HOME = "/home/user";
const ENV = { HOME, USER: "user", LANG: "C.UTF-8", TZ: "UTC" };
const UNLIMITED = 2_000_000_000;

/** Installs the peers in a folder of their own, unless they are there. */
export function installPeers(folder) {
  const dependencies = {
    "just-bash": PEER_VERSIONS["just-bash"],
    "@everruns/bashkit": PEER_VERSIONS.bashkit,
    "rust-bash": PEER_VERSIONS["rust-bash"],
  };
  mkdirSync(folder, { recursive: true });
  // Bare names resolve from where the importing file is.
  writeFileSync(join(folder, "just-bash.mjs"), 'export * from "just-bash";\n');
  writeFileSync(join(folder, "bashkit.mjs"), 'export * from "@everruns/bashkit";\n');
  writeFileSync(join(folder, "rust-bash.mjs"), 'export * from "rust-bash";\n');
  if (Object.keys(dependencies).every((name) => existsSync(join(folder, "node_modules", name)))) return;
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: ["ignore", 2, 2],
  });
}

function lifted(names) {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`max${name}`, UNLIMITED]));
}

function inHome(files) {
  return Object.entries(files).map(([name, content]) => [posix.join(HOME, name), content]);
}

// memsh keeps its default limits. The peers' are lifted, since they would stop most workloads.
const ADAPTERS = {
  memsh({ Shell }, files) {
    const shell = new Shell({ files });
    return (script) => shell.run(script);
  },

  "just-bash"({ Bash }, files) {
    const executionLimits = lifted(`CommandCount LoopIterations AwkIterations SedIterations JqIterations WorkUnits
      TraversalEntries TraversalWork GlobOperations ArrayElements QueryElements StringLength OutputSize LiveBytes
      InputBytes BraceExpansionResults`);
    const shell = new Bash({ files: Object.fromEntries(inHome(files)), cwd: HOME, env: ENV, executionLimits });
    return (script) => shell.exec(script, { rawScript: true });
  },

  bashkit({ Bash }, files) {
    const limits = lifted("Commands LoopIterations TotalLoopIterations Memory InputBytes");
    const shell = new Bash({ username: "user", cwd: HOME, env: ENV, sqlite: true, timeoutMs: 120_000, ...limits });
    for (const [path, content] of inHome(files)) {
      shell.mkdir(posix.dirname(path), true);
      shell.writeFile(path, content);
    }
    return (script) => shell.executeSync(script);
  },

  async "rust-bash"(library, files) {
    if (!(await library.tryLoadNative())) throw new Error("rust-bash has no native build here");
    const executionLimits = lifted(`CommandCount LoopIterations OutputSize StringLength GlobResults HeredocSize
      BraceExpansion`);
    const options = { files: Object.fromEntries(inHome(files)), cwd: HOME, env: ENV, executionLimits };
    const shell = await library.Bash.create(library.createNativeBackend, options);
    return (script) => shell.exec(script, { rawScript: true });
  },
};

export async function load(name, peersFolder) {
  const url = name === "memsh" ? "../dist/index.js" : pathToFileURL(join(peersFolder, `${name}.mjs`));
  const library = await import(url);
  return (files) => ADAPTERS[name](library, files);
}

export function folderWith(files, root) {
  const folder = mkdtempSync(join(root, "shell-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The host's bash and tools, in new folders below `root`. */
export function hostShell(root) {
  return (files) => {
    const cwd = folderWith(files, root);
    const env = { ...ENV, HOME: cwd, PATH: process.env.PATH };
    return (script) => {
      writeFileSync(join(root, "script"), script);
      return spawnSync("bash", [join(root, "script")], { cwd, env, encoding: "utf8", maxBuffer: Infinity });
    };
  };
}
