// Exposes one program of the host as a command. Nothing does so by default, and this is a way out of the sandbox:
// the script chooses only the text on stdin, never the program, its arguments, its environment or its directory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { defineCommand, Shell } from "memsh";

const checkJs = defineCommand({
  name: "check-js",
  summary: "Check the syntax of the JavaScript on stdin with the host's Node, without running it",
  async run(ctx) {
    const child = spawn(process.execPath, ["--check", "-"], {
      cwd: tmpdir(),
      env: {},
      stdio: ["pipe", "ignore", "ignore"],
      // Kills the program when the run is stopped.
      signal: ctx.signal,
    });
    const [[status]] = await Promise.all([once(child, "close"), pipeline(Readable.from(ctx.stdin), child.stdin)]);
    return status ?? 1;
  },
});

const sh = new Shell({ plugins: [checkJs], files: { "good.js": "let a = 1;", "bad.js": "let = ;" } });
const { stdout } = await sh.run('for f in *.js; do check-js <"$f" && echo "$f ok" || echo "$f broken"; done');
process.stdout.write(stdout);
