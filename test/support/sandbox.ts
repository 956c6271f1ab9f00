// Runs scripts with the real bash and tools, in a throwaway root that is laid out like a new shell's.
// The host's /usr is read-only there, and its other files, its processes and its network are out of sight.
import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Programs that Debian has in another version, where .ci/install puts them. They come first on the PATH. */
const NEWER_TOOLS = path.resolve("node_modules/.cache/real-tools");
const NODE = path.resolve(process.execPath, "../..");
const SCRIPT = "/opt/memsh";
const HOME = "/home/user";
const ID = "1000";
const ENV = { HOME, USER: "user", LANG: "C.UTF-8", TZ: "UTC", PATH: "/usr/local/bin:/usr/bin:/bin:/opt/node/bin" };
const ETC = {
  passwd: `root:x:0:0:root:/root:/bin/bash\nuser:x:${ID}:${ID}::${HOME}:/bin/bash\n`,
  group: `root:x:0:\nuser:x:${ID}:\n`,
  hosts: "127.0.0.1\tlocalhost\n127.0.0.1\tmemsh\n",
  hostname: "memsh\n",
};

const ISOLATION = [
  ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--die-with-parent", "--new-session"],
  ["--hostname", "memsh", "--proc", "/proc", "--dev", "/dev", "--ro-bind", "/usr", "/usr"],
  ["--ro-bind-try", NEWER_TOOLS, "/usr/local"],
  ...["bin", "lib/node_modules"].map((name) => ["--ro-bind-try", `${NODE}/${name}`, `/opt/node/${name}`]),
  ...["bin", "lib", "lib64"].map((name) => ["--symlink", `usr/${name}`, `/${name}`]),
].flat();

/** The ways to become an ordinary user. Root can do without a user namespace, which some machines forbid. */
const WAYS = [
  { args: ["--unshare-user", "--uid", ID, "--gid", ID, "--cap-drop", "ALL"], givesFilesAway: false },
  { args: ["setpriv", "--reuid", ID, "--regid", ID, "--clear-groups", "--inh-caps=-all"], givesFilesAway: true },
];

let way: (typeof WAYS)[number];

function findWay() {
  const reasons = [];
  for (const candidate of WAYS) {
    const { status, error, stderr } = spawnSync("bwrap", [...ISOLATION, ...candidate.args, "true"], { env: ENV });
    if (status === 0) return candidate;
    reasons.push(String(error ?? stderr).trim());
  }
  throw new Error(`The real tools run only under bubblewrap, with user namespaces or as root:\n${reasons.join("\n")}`);
}

/** Vitest's global setup, so that a machine that cannot isolate scripts says so once. */
export function setup() {
  findWay();
}

function layOut(root, script, files) {
  const put = (name, file) => {
    fs.mkdirSync(path.dirname(root + name), { recursive: true });
    fs.writeFileSync(root + name, file.content ?? file, { mode: file.mode });
  };
  for (const name of [HOME, "/tmp", "/opt/node/lib"]) fs.mkdirSync(root + name, { recursive: true });
  for (const [name, content] of Object.entries(ETC)) put(`/etc/${name}`, content);
  for (const [name, file] of Object.entries(files)) put(path.resolve(HOME, name), file);
  put(SCRIPT, script);
  if (way.givesFilesAway) spawnSync("chown", ["-R", `${ID}:${ID}`, root]);
}

/** Takes what `run` takes, and gives what it gives. Where the script's path is printed, it is named as memsh's is. */
export async function runInSandbox(script, { files = {}, stdin = "", env = {} } = {}) {
  way ??= findWay();
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "memsh-real-"));
  try {
    layOut(root, script, files);
    const args = [
      ["--bind", root, "/", ...ISOLATION, "--ro-bind-try", "/etc/alternatives", "/etc/alternatives"],
      ["--chdir", HOME, ...way.args, "prlimit", "--as=4000000000", "--fsize=200000000", "bash", SCRIPT],
    ].flat();
    const options = { env: { ...ENV, ...env }, timeout: 20_000, killSignal: "SIGKILL", maxBuffer: 2 ** 24 };
    return await new Promise((resolve) => {
      const child = execFile("bwrap", args, options, (_, ...output) => {
        const [stdout, stderr] = output.map((text) => text.replaceAll(SCRIPT, "memsh"));
        resolve({ stdout, stderr, exitCode: child.exitCode });
      });
      // A script need not read its input.
      child.stdin.on("error", () => {}).end(stdin);
    });
  } finally {
    // A script may leave a directory that its owner cannot enter.
    if (process.getuid() !== 0) spawnSync("chmod", ["-R", "u+rwX", root]);
    fs.rmSync(root, { recursive: true });
  }
}
