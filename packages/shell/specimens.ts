// A program whose shells are short-lived, as in a test suite, would keep starting cold, for the reason that
// system/kit/layouts.ts gives. So one small shell is kept for good, stopped in the middle of a command, with an instance
// of each class that every command goes through.
import { type Plugin, startKeepingLayouts } from "../system/index.js";
import type { ShellOptions } from "./options.js";
import type { Shell } from "./shell.js";

/** A program that makes fewer shells than this never pays for one more. */
const MANY_SHELLS = 16;

const specimens: unknown[] = [];
let shellsMade = 0;

const collect: Plugin = {
  name: "collect",
  async run(ctx) {
    const file = ctx.fs.openInput("file");
    const forever = new Promise<void>(() => {});
    specimens.push(forever, ctx, ctx.stdout, file, file.chunks(), file.stat());
    startKeepingLayouts(ctx);
    // By then the run has set the timer for its deadline, which would keep Node alive.
    await undefined;
    ctx.process.budget.leaveToJobs();
    return forever;
  },
};

export function noteNewShell(open: (options: ShellOptions) => Shell): void {
  if (++shellsMade !== MANY_SHELLS) return;
  const shell = open({ plugins: [collect] });
  specimens.push(shell, shell.run(":"), shell.run("eval 'collect 2> file' | :"));
}
