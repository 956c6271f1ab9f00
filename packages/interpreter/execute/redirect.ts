import type { HereDoc, Redirect, Redirection, Word } from "unbash";
import {
  type Awaitable,
  andThen,
  type Channel,
  ContentSource,
  each,
  ensure,
  OPEN_MODES,
  type OpenFlags,
  openChannel,
  recover,
  SystemError,
} from "../../system/index.js";
import { bashWording, FatalError, ShellError } from "../errors.js";
import { compileFields, compileWord } from "../expand/fields.js";
import type { Text } from "../expand/segments.js";
import { compileText } from "../expand/word.js";
import { getReference, parseReference, type Reference, setReference } from "../state/access.js";
import type { State } from "../state/state.js";
import { checkBodyIsInside } from "../syntax/faults.js";
import { asValue, embeddedPieces, hereDocumentText, placed, wordPieces } from "../syntax/pieces.js";
import { Source } from "../syntax/source.js";
import { conclude, type Exec } from "./flow.js";
import { reportInPassing } from "./subshell.js";

export const MAX_FDS = 1024;
const FIRST_NAMED_FD = 10;

/** The redirections of one command, and what is needed to undo them. */
export class Redirected {
  private readonly saved: { fd: number; channel: Channel | undefined }[] = [];

  constructor(readonly shell: State) {}

  set(fd: number, channel: Channel | undefined): void {
    const { process } = this.shell;
    const previous = process.fds[fd];
    previous?.retain();
    this.saved.push({ fd, channel: previous });
    process.setFd(fd, channel);
  }

  undo(): void {
    for (let last = this.saved.pop(); last !== undefined; last = this.saved.pop()) {
      this.shell.process.setFd(last.fd, last.channel);
      last.channel?.release();
    }
  }

  /** Makes them permanent, as `exec` does. */
  keep(): void {
    for (const { channel } of this.saved.splice(0)) channel?.release();
  }
}

type Step = (redirected: Redirected) => Awaitable<void>;
type Install = (channel: Channel | undefined, redirected: Redirected) => void;

function descriptorLimit({ process }: State): number {
  return Number(process.resourceLimits?.get("n")?.soft ?? MAX_FDS);
}

function badDescriptor(name: string | number): ShellError {
  return new ShellError(`${name}: Bad file descriptor`);
}

function compileInstall({ descriptor, operator }: Redirection): Install {
  if (descriptor?.type === "FileDescriptorVariable") return installNamed(descriptor.name);
  const fd = descriptor?.value ?? (operator[0] === "<" ? 0 : 1);
  return (channel, redirected) => {
    if (fd >= descriptorLimit(redirected.shell)) throw badDescriptor(fd);
    redirected.set(fd, channel);
  };
}

/** `{name}>file` picks a descriptor, which outlives the command; `{name}>&-` closes it. */
function installNamed(name: string): Install {
  const reference: Reference = parseReference(name) ?? { name, subscript: undefined };
  return (channel, redirected) => {
    const { shell } = redirected;
    const { process } = shell;
    if (channel === undefined) {
      const text = getReference(shell, reference) ?? "";
      if (!/^\d+$/.test(text)) throw new ShellError(`${name}: ambiguous redirect`);
      if (Number(text) < MAX_FDS) process.setFd(Number(text), undefined);
      return;
    }
    let fd = FIRST_NAMED_FD;
    while (process.fds[fd] !== undefined) fd++;
    if (fd >= descriptorLimit(shell)) throw new SystemError("EMFILE", { path: name });
    setReference(shell, reference, String(fd));
    if (shell.options.varredir_close) redirected.set(fd, channel);
    else process.setFd(fd, channel);
  };
}

const installBoth: Install = (channel, redirected) => {
  redirected.set(1, channel);
  redirected.set(2, channel);
};

function compileTarget(word: Word, source: Source): Text {
  const fields = compileFields([compileWord(word, source)]);
  const only = (expanded: string[]): string => {
    if (expanded.length !== 1) throw new ShellError(`${word.text}: ambiguous redirect`);
    return expanded[0];
  };
  return (shell) => andThen(fields(shell), only);
}

const FLAGS: Record<Redirect["operator"], OpenFlags> = {
  "<": "r",
  "<&": "r",
  ">": "w",
  ">|": "w",
  ">&": "w",
  "&>": "w",
  ">>": "a",
  "&>>": "a",
  "<>": "c+",
};

function opener(
  operator: Redirect["operator"],
  install: Install,
): (path: string, redirected: Redirected) => Awaitable<void> {
  const mode = OPEN_MODES[FLAGS[operator]];
  return (path, redirected) => {
    const { process, options } = redirected.shell;
    if (
      options.noclobber &&
      mode.truncate &&
      operator !== ">|" &&
      (process.fs.tryStat(path)?.isFile() ?? process.fs.tryStat(path, false) !== undefined)
    ) {
      throw new ShellError(`${path}: cannot overwrite existing file`);
    }
    const channel = openChannel(process, path, mode, 0o666, true);
    // Held meanwhile, so that a FIFO is closed again if it cannot be installed.
    channel.retain();
    try {
      install(channel, redirected);
    } finally {
      channel.release();
    }
    return channel.connected(process);
  };
}

function duplicator(node: Redirect, install: Install): (target: string, redirected: Redirected) => Awaitable<void> {
  const { operator, descriptor } = node;
  const own =
    descriptor === undefined
      ? operator === "<&"
        ? 0
        : 1
      : descriptor.type === "FileDescriptor"
        ? descriptor.value
        : -1;
  const openForBoth = opener(operator, installBoth);
  return (target, redirected) => {
    if (target === "-") return install(undefined, redirected);
    const { process } = redirected.shell;
    if (!/^\d+-?$/.test(target)) {
      if (operator === ">&" && own === 1) return openForBoth(target, redirected);
      throw new ShellError(`${target}: ambiguous redirect`);
    }
    const from = Number.parseInt(target, 10);
    if (from === own) return undefined;
    const channel = process.fds[from];
    if (channel === undefined) throw badDescriptor(node.target?.text.replace(/-$/, "") ?? from);
    const wasOpen = process.fds[own] !== undefined;
    install(channel, redirected);
    if (!target.endsWith("-")) return undefined;
    // bash moves the descriptor back afterwards only if it replaced an open one.
    if (wasOpen) redirected.set(from, undefined);
    else process.setFd(from, undefined);
  };
}

function compileHereDocument(node: HereDoc, source: Source): Text {
  checkBodyIsInside(node, source);
  const { body, delimiter, closing } = node;
  const line = source.lineAt(node.pos);
  const raw = hereDocumentText(node);
  const expand = (): Text => {
    const pieces =
      raw === body.text
        ? wordPieces(body, source, "heredoc")
        : embeddedPieces(raw, new Source(raw, source.compiler, line));
    return compileText([{ kind: "quotes", pieces: placed(pieces, "document") }]);
  };
  let text: Text | undefined;
  return (shell) => {
    if (closing === undefined)
      shell.warn(`warning: here-document at line ${line} delimited by end-of-file (wanted \`${delimiter?.value}')`);
    if (delimiter?.quoted) return raw;
    // bash looks inside only now, so a syntax error there is not one of the script.
    text ??= expand();
    return text(shell);
  };
}

function compileStep(node: Redirection, source: Source): Step {
  const install = node.operator[0] === "&" ? installBoth : compileInstall(node);
  let text: Text;
  let apply: (text: string, redirected: Redirected) => Awaitable<void>;
  if (node.type === "Redirect") {
    text = compileTarget(node.target as Word, source);
    apply = node.operator.endsWith("&") ? duplicator(node, install) : opener(node.operator, install);
  } else {
    const ending = node.type === "HereDoc" ? "" : "\n";
    text =
      node.type === "HereDoc"
        ? compileHereDocument(node, source)
        : compileText(asValue(wordPieces(node.target as Word, source)));
    apply = (content, redirected) => {
      redirected.shell.process.budget.grow(content.length);
      install(new ContentSource(content + ending), redirected);
    };
  }
  return (redirected) => andThen(text(redirected.shell), apply, redirected);
}

function undo(redirected: Redirected): void {
  redirected.undo();
}

function reportFailure(error: unknown, { shell }: Redirected): true {
  if (error instanceof FatalError || !(error instanceof ShellError || error instanceof SystemError)) throw error;
  shell.warn(error instanceof SystemError ? bashWording(error) : error.message);
  return true;
}

/** Runs `body` with the redirections in force. If one fails, gives undefined instead, after a message. */
export type Redirector = (
  shell: State,
  body: (redirected: Redirected) => Awaitable<number>,
) => Awaitable<number | undefined>;

export function compileRedirections(nodes: readonly Redirection[], source: Source): Redirector {
  source.countNodes(nodes.length, nodes[0].pos);
  const steps = nodes.map((node) => compileStep(node, source));
  const applyAll = (redirected: Redirected): Awaitable<unknown> => each(steps, (step) => step(redirected), undefined);
  return (shell, body) => {
    const run = (redirected: Redirected): Awaitable<number | undefined> =>
      andThen(recover<Redirected, unknown>(applyAll, reportFailure, redirected), (failed) =>
        failed ? undefined : recover(body, reportInPassing, redirected),
      );
    return ensure(run, undo, new Redirected(shell));
  };
}

/** A compound command with its redirections. */
export function withRedirections(nodes: readonly Redirection[], source: Source, body: Exec): Exec {
  const redirect = compileRedirections(nodes, source);
  const line = source.lineAt(nodes[0].pos);
  const run = ({ shell }: Redirected): Awaitable<number> => body(shell);
  const finish = (status: number | undefined, shell: State): Awaitable<number> =>
    status ?? conclude(shell.process.settleStatus(1), shell);
  return (shell) => {
    shell.line = line;
    return andThen(redirect(shell, run), finish, shell);
  };
}
