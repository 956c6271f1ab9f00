// Runs the command lines that xargs builds, several at a time, and keeps track of how they end.

import {
  type Awaitable,
  andThen,
  type Channel,
  type Child,
  CommandError,
  Condition,
  type Context,
  Input,
  recover,
} from "../../../system/index.js";
import { shellEscape } from "../../../text/index.js";
import { isYes } from "../../shared/confirm.js";
import { statusOf } from "../launch.js";

export interface RunnerOptions {
  slots: number;
  verbose: boolean;
  /** The terminal on which to ask before each command. */
  asksOn: Channel | undefined;
  /** Without it, commands read xargs' own stdin, which they may when the items come from elsewhere. */
  stdin: Channel | undefined;
  slotVariable: string | undefined;
}

const SOME_FAILED = 123;
const GAVE_UP = 124;
const KILLED = 125;

export class Runner {
  private readonly busy = new Set<number>();
  private readonly change = new Condition();
  private someFailed = false;
  private fatal: unknown = undefined;

  constructor(
    private readonly ctx: Context,
    private readonly options: RunnerOptions,
  ) {}

  /** Starts a command, then waits until there is room for another. Throws once no more should start. */
  run(argv: readonly string[]): Awaitable<void> {
    if (this.fatal !== undefined) throw this.fatal;
    const { ctx, options } = this;
    if (options.verbose || options.asksOn)
      ctx.stderr.write(argv.map(shellEscape).join(" ") + (options.asksOn ? " ?..." : "\n"));
    if (options.asksOn === undefined) return this.start(argv);
    const answer = new Input(ctx.process, options.asksOn).readLine();
    return andThen(answer, (line) => (isYes(line) ? this.start(argv) : undefined));
  }

  private start(argv: readonly string[]): Awaitable<void> {
    const { ctx, options } = this;
    let slot = 0;
    while (this.busy.has(slot)) slot++;
    this.busy.add(slot);
    const env = options.slotVariable === undefined ? undefined : { ...ctx.env, [options.slotVariable]: `${slot}` };
    const child = ctx.spawn(argv, { env, stdin: options.stdin && new Input(ctx.process, options.stdin) });
    const ended = recover(
      () => andThen(statusOf(child, argv[0]), (status) => this.judge(child, argv[0], status)),
      (error) => this.giveUp(error),
      undefined,
    );
    andThen(ended, () => {
      this.busy.delete(slot);
      this.change.notify();
    });
    return this.until(Math.min(options.slots, ctx.process.budget.limits.jobs) - 1);
  }

  /** Waits for the commands that still run, and gives the status of xargs. */
  async finish(): Promise<number> {
    await this.until(0);
    const { fatal } = this;
    if (fatal === undefined) return this.someFailed ? SOME_FAILED : 0;
    // In GNU xargs, an earlier ordinary failure decides the status even after a fatal one.
    throw this.someFailed && fatal instanceof CommandError ? new CommandError(fatal.message, SOME_FAILED) : fatal;
  }

  giveUp(error: unknown): void {
    this.fatal ??= error;
  }

  private until(running: number): Awaitable<void> {
    return this.busy.size <= running ? undefined : this.change.wait(this.ctx.process).then(() => this.until(running));
  }

  private judge(child: Child, name: string, status: number): void {
    const signal = child.process.killedBy;
    if (signal !== undefined) throw new CommandError(`${name}: terminated by signal ${signal}`, KILLED);
    if (status === 255) throw new CommandError(`${name}: exited with status 255; aborting`, GAVE_UP);
    if (status !== 0) this.someFailed = true;
  }
}
