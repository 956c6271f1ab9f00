// Runs every command under Node's permission model, which lets the process read only its own code and start no
// program. What that model does not cover, the environment and sockets, is trapped by hand.
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";

const probe = `
import dgram from "node:dgram";
import dns from "node:dns";
import net from "node:net";
const { Shell } = await import(${JSON.stringify(resolve("dist/index.js"))});
const faults = [];
dns.lookup = dns.promises.lookup = net.Socket.prototype.connect = net.Server.prototype.listen = dgram.Socket.prototype.bind = () => {
  faults.push("a socket was opened");
  throw new Error("socket");
};
process.env = new Proxy(process.env, {
  get(env, name) {
    if (new Error().stack.split("\\n")[2].includes(${JSON.stringify(resolve("dist"))})) faults.push("read $" + String(name));
    return env[name];
  },
});
const { commands } = new Shell();
for (const name of commands) {
  const sh = new Shell({ files: { f: "1\\n" }, limits: { timeoutMs: 300, outputBytes: 1e5 } });
  for (const args of [[], ["f"], ["f", "g"], [process.env.CANARY_FILE], ["-e", "1"]]) {
    const { output } = await sh.run('"$@"', { args: [name, ...args], stdin: "1\\n" });
    if (/canary-value|"name": "memsh"|restricted|ERR_ACCESS_DENIED|internal error/.test(output)) faults.push(name + ": " + output);
  }
  await sh.close();
}
console.log(JSON.stringify({ count: commands.length, faults }));
`;

test("no command touches the host's files, environment, sockets or processes", { timeout: 300_000 }, () => {
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  const readable = ["dist", "node_modules"].flatMap((path) => [resolve(path), realpathSync(path)]);
  const args = [
    flag,
    "--allow-worker",
    "--no-warnings",
    ...[...new Set(readable)].map((path) => `--allow-fs-read=${path}/*`),
    "--input-type=module",
    "-e",
    probe,
  ];
  const env = { CANARY: "canary-value", HOME: "/canary-value", CANARY_FILE: resolve("package.json") };
  const { count, faults } = JSON.parse(execFileSync(process.execPath, args, { env, encoding: "utf8" }));
  expect(faults).toEqual([]);
  expect(count).toBeGreaterThan(100);
});
