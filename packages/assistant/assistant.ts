import type { Shell } from "../shell/index.js";
import { refusalOfText } from "./denylist.js";
import { fileNames } from "./directory.js";
import type { Asking, Gateway } from "./gateway.js";
import { messagesFor, parseSuggestion, type Suggestion } from "./suggestion.js";

export interface Note {
  readonly cwd: string;
  /** A request, an explanation, or a suggested command that was run. */
  readonly kind: "user" | "assistant" | "exec";
  readonly text: string;
}

/** What has been said in each directory. */
export interface Memory {
  recall(cwd: string): readonly { readonly kind?: unknown; readonly text: string }[];
  keep(note: Note): void;
}

export interface AssistantOptions {
  /** The shell to run commands in. Give it `DENYLIST` as its policy. */
  readonly shell: Shell;
  readonly gateway: Gateway;
  readonly memory: Memory;
  readonly streams: boolean;
  /** Called with the token after pairing. */
  onPaired(token: string): void;
}

const SENT_NAMES = 200;
const SENT_NOTES = 12;

export class Assistant {
  constructor(readonly options: AssistantOptions) {}

  /** Asks the model. All that it is told of the shell is here: the cwd, names of files, and what was said there. */
  async suggest(question: string, { signal, onProgress = () => {} }: Asking = {}): Promise<Suggestion> {
    const { shell, gateway, memory, streams } = this.options;
    const { cwd } = shell;
    const recent = [...memory.recall(cwd), { kind: "user", text: question }]
      .slice(-SENT_NOTES)
      .filter(({ kind }) => kind === "user" || kind === "assistant")
      .map(({ kind, text }) => `${kind}: ${text}`);
    const files = (await fileNames(shell)).slice(0, SENT_NAMES);
    const input = `${question}\n\nRecent history:\n${recent.join("\n")}`;
    const messages = messagesFor({ cwd, files, input }, shell.commands);
    return parseSuggestion(await gateway.chat(messages, { signal, onProgress: streams ? onProgress : undefined }));
  }

  /** The suggestion as one line of JSON, in ASCII wherever a character could act on a terminal. It runs nothing. */
  async print(question: string): Promise<string> {
    const suggestion = await this.suggest(question);
    const refused = refusalOfText(this.options.shell, suggestion.command);
    const json = JSON.stringify(refused === undefined ? suggestion : { ...suggestion, risk: "high", refused });
    const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return json.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => character.replace(/./gs, escapeUnit));
  }
}
