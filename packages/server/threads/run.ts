// One run inside a thread, on whatever streams its request asks for.
import type { PagerView, RunOptions, RunResult, Shell } from "../../shell/index.js";
import type { Host, Ran, RunRequest } from "./protocol.js";
import { hostInput, hostTerminal, Outlet } from "./streams.js";

export const RC_FILE = "/.memshrc";

export interface TaskContext {
  readonly controller: AbortController;
  readonly host: Host;
  /** The shell that the task is running in, once it is. */
  shell?: Shell;
}

type Step = Pick<RunResult, "stdout" | "stderr" | "output" | "exitCode" | "changes" | "limit" | "exited">;

function summarize(steps: readonly Step[], cwd: string): Ran {
  const { exitCode, limit, exited } = steps[steps.length - 1];
  const [stdout, stderr, output] = (["stdout", "stderr", "output"] as const).map((name) =>
    steps.reduce((text, step) => text + step[name], ""),
  );
  const changes = steps.flatMap((step) => step.changes);
  return { stdout, stderr, output: stdout && stderr ? output : undefined, exitCode, cwd, changes, limit, exited };
}

function outputOptions({ terminal, isLive }: RunRequest, host: Host, outlet: Outlet): RunOptions {
  if (terminal !== undefined) return { terminal: hostTerminal(host, outlet, terminal) };
  return isLive ? { stdout: outlet.sink(1), stderr: outlet.sink(2) } : {};
}

export async function run(
  shell: Shell,
  request: RunRequest,
  limits: RunOptions,
  context: TaskContext,
  readsRc: boolean,
): Promise<Ran> {
  const { script, args, scriptOnStdin, afterCancel } = request;
  const { host, controller } = context;
  const outlet = new Outlet(host);
  const options = { ...limits, ...outputOptions(request, host, outlet), signal: controller.signal };
  const { terminal } = options;
  context.shell = shell;
  const steps: Step[] = readsRc ? [await shell.run(`. ${RC_FILE}`, options)] : [];
  let asked: Pick<Ran, "prompt" | "historyIgnore"> = {};
  let pager: PagerView | undefined;
  if (request.prompt !== undefined && terminal !== undefined) {
    const { text, historyIgnore, ...step } = await shell.prompt(request.prompt, { ...options, terminal, afterCancel });
    asked = { prompt: text, historyIgnore };
    steps.push({ ...step, stdout: "", stderr: "", output: "" });
  } else {
    const stdin = request.readsHost ? hostInput(host) : request.stdin;
    const onPage = (view: PagerView): void => {
      pager ??= view;
    };
    steps.push(await shell.run(script, { ...options, stdin, args, scriptOnStdin, onPage }));
  }
  await outlet.finish(controller.signal);
  return { ...summarize(steps, shell.cwd), ...asked, pager, history: terminal?.history };
}
