// The assistant on a terminal.
import { type SessionOptions, TerminalSession, visible } from "../terminal/index.js";
import { isYes } from "./answers.js";
import type { Assistant } from "./assistant.js";
import { isQuestion } from "./classify.js";
import { fileNames } from "./directory.js";
import { AssistantError, StatusError } from "./errors.js";
import { panel } from "./panel.js";
import { preview } from "./preview.js";
import type { Suggestion } from "./suggestion.js";

const NOT_FOUND = 127;
const LEAVING = /^\s*\/(exit|quit)\s*$/;

class Dialogue {
  readonly session: TerminalSession;

  constructor(
    private readonly assistant: Assistant,
    terminal: SessionOptions,
  ) {
    const { shell } = assistant.options;
    this.session = new TerminalSession(shell, {
      ...terminal,
      // An apostrophe in a question opens no quote.
      isComplete: async (text) =>
        shell.outline(text).isComplete || (!text.includes("\n") && (await this.isQuestion(text))),
      handle: (text) => this.handle(text).catch((error) => this.report(error)),
    });
  }

  private async isQuestion(text: string): Promise<boolean> {
    const { shell } = this.assistant.options;
    // Knowing the files can only make a command of it, so most commands are spared the listing.
    return isQuestion(shell, text, []) && isQuestion(shell, text, await fileNames(shell));
  }

  private report(error: unknown): void {
    if (!(error instanceof AssistantError)) throw error;
    this.session.write(`memsh: ${visible(error.message)}\n`);
  }

  private async handle(text: string): Promise<void> {
    const { session } = this;
    if (LEAVING.test(text)) return session.close(0);
    if (await this.isQuestion(text)) return this.answer(text.replace(/^\s*\??\s*/, ""));
    const { exitCode, exited } = await session.execute(text);
    if (exitCode !== NOT_FOUND || exited) return;
    if (this.assistant.options.shell.outline(text).commands.some(({ isKnown }) => !isKnown)) await this.answer(text);
  }

  private async answer(question: string): Promise<void> {
    const { session } = this;
    const { shell, memory } = this.assistant.options;
    const { cwd } = shell;
    if (question === "") throw new AssistantError("write a question after the ?");
    const suggestion = await this.consult(question).catch((error) => this.pairAndRetry(error, question));
    memory.keep({ cwd, kind: "user", text: question });
    memory.keep({ cwd, kind: "assistant", text: suggestion.explanation });
    const outlook = await session.interruptibly(async (signal) => {
      const outcome = await preview(shell, suggestion, signal);
      if (signal.aborted) throw new AssistantError("cancelled");
      return outcome;
    });
    session.write(panel(suggestion, outlook, session.hasColor));
    if (outlook.refusal !== undefined) return;
    // The start of a long command may have left the screen.
    const lines = suggestion.command.split("\n").length;
    if (!isYes(await session.ask(`Run ${lines > 1 ? `these ${lines} lines` : "it"}? [y/N] `)))
      return void session.write("Not run.\n");
    memory.keep({ cwd, kind: "exec", text: suggestion.command });
    await session.execute(suggestion.command);
  }

  private async consult(question: string): Promise<Suggestion> {
    const { session } = this;
    const status = (text: string): void => void (session.hasColor && session.write(`\r\x1b[K\x1b[2m${text}\x1b[m\r`));
    status("Asking the model…");
    try {
      const onProgress = (bytes: number): void => status(`Receiving… ${bytes} bytes`);
      return await session.interruptibly((signal) => this.assistant.suggest(question, { signal, onProgress }));
    } finally {
      status("");
    }
  }

  private async pairAndRetry(error: unknown, question: string): Promise<Suggestion> {
    const { gateway, onPaired } = this.assistant.options;
    if (!(error instanceof StatusError && error.status === 401 && (await gateway.offersPairing()))) throw error;
    const code = await this.session.ask("The gateway wants pairing. The code that it printed (Enter to skip): ");
    if (!code?.trim()) throw error;
    onPaired(await gateway.pair(code));
    return this.consult(question);
  }
}

/** A terminal session in which requests in words go to the model. */
export function converse(assistant: Assistant, terminal: SessionOptions): TerminalSession {
  return new Dialogue(assistant, terminal).session;
}
