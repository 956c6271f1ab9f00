// Tests a script with the real bats-core, inside memsh. The commands that would reach outside are plugins.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Shell } from "memsh";

const systemctl = {
  name: "systemctl",
  async run(ctx, [, service]) {
    const isActive = service === "web";
    await ctx.stdout.write(isActive ? "active\n" : "failed\n");
    return isActive ? 0 : 3;
  },
};

const curl = {
  name: "curl",
  async run(ctx, args) {
    ctx.fs.appendFileSync("/tmp/requests", `${args.join(" ")}\n`);
  },
};

const sh = new Shell({
  mounts: {
    "/opt/bats": dirname(createRequire(import.meta.url).resolve("bats/package.json")),
    "/project": dirname(fileURLToPath(import.meta.url)),
  },
  cwd: "/project",
  plugins: [systemctl, curl],
});
const { output, exitCode } = await sh.run("/opt/bats/bin/bats notify.bats");
process.stdout.write(output);
process.exitCode = exitCode;
