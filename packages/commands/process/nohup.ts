import { defineCommand, NULL_DEVICE, type Output, SIGHUP } from "../../system/index.js";
import { quoteName } from "../../text/index.js";
import { COMMAND_OPERANDS, OWN_FAILURE, statusOf } from "./launch.js";

export const nohup = defineCommand({
  name: "nohup",
  summary: "Run a command that ignores the hangup signal",
  operands: { ...COMMAND_OPERANDS, min: 1 },
  details: "Output that would go to a terminal is appended to nohup.out.",
  stopAtOperand: true,
  errorStatus: OWN_FAILURE,
  run(ctx, { operands }) {
    const notices = ctx.stdin.isTerminal ? ["ignoring input"] : [];
    let stdout: Output = ctx.stdout;
    if (stdout.isTerminal) {
      stdout = ctx.fs.openOutput("nohup.out", "a", 0o600);
      notices.push("appending output to 'nohup.out'");
    } else if (ctx.stderr.isTerminal) notices.push("redirecting stderr to stdout");
    if (notices.length > 0) ctx.warn(notices.join(" and "));
    const child = ctx.spawn(operands, {
      stdout,
      stderr: ctx.stderr.isTerminal ? stdout : undefined,
      prepare(process) {
        if (ctx.stdin.isTerminal) process.setFd(0, NULL_DEVICE);
        process.ignoredSignals = new Set([...(process.ignoredSignals ?? []), SIGHUP]);
      },
    });
    return statusOf(child, `failed to run command ${quoteName(operands[0])}`);
  },
});
