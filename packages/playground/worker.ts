// The playground's shell and line editor, on a thread of their own. web/main.js sends each request with a port.
import type { RunResult, Terminal } from "../shell/index.js";
import { TerminalSession } from "../terminal/index.js";
import { describeExit, PageLink } from "../terminal/page-link.js";
import { type Errand, getFile, putFile, TransferError } from "../terminal/transfers.js";
import { type Port, reasonOf, scope } from "./browser.js";
import { openWorkspace, type Workspace } from "./workspace.js";

const REPORT_MS = 200;
const FIRST_STARTUP = { name: "memsh", script: "[[ ! -d bakery ]] || cd bakery" };

type Request =
  | { kind: "terminal"; id: string; erases: boolean; columns: number; rows: number }
  | { kind: "put"; path: string; file: Blob | undefined; replaces: boolean }
  | { kind: "get"; path: string };

class Playground {
  private session: TerminalSession | undefined = undefined;
  /** Whether changes have stayed unsaved past the end of a command. */
  private isBehind = false;
  private hasChanged = false;
  private reported = "";

  constructor(private readonly workspace: Workspace) {
    this.report();
    setInterval(() => this.report(), REPORT_MS);
  }

  /** The page cannot ask while it is being closed, so it is told beforehand whether that would lose anything. */
  private report(ended?: RunResult): void {
    const { shell, fault } = this.workspace;
    this.hasChanged ||= Boolean(ended?.changes.length);
    const isUnsaved = fault === undefined ? shell.hasUnsavedChanges : this.hasChanged;
    this.isBehind = isUnsaved && (this.isBehind || ended !== undefined);
    const state = { isUnsaved, isBehind: this.isBehind, fault };
    if (JSON.stringify(state) !== this.reported) scope.postMessage(state);
    this.reported = JSON.stringify(state);
  }

  async attend(port: Port, { id, columns, rows }: Request & { kind: "terminal" }): Promise<void> {
    const { shell, history, remember } = this.workspace;
    const link = new PageLink((message, done) => {
      this.report();
      port.postMessage(message);
      // What is written until then goes in one message.
      if (done !== undefined) setTimeout(done);
    }, id);
    let hasWarned = false;
    const warn = (error: unknown): void => {
      if (!hasWarned) session.write(`memsh: cannot save the history: ${reasonOf(error)}\n`);
      hasWarned = true;
    };
    const session = new TerminalSession(shell, {
      input: link.input,
      output: link.output,
      history,
      startup: this.session === undefined ? FIRST_STARTUP : undefined,
      onEntry: (entry) => {
        history.push(entry);
        remember(entry).catch(warn);
      },
      onResult: (result) => this.report(result),
    });
    this.session = session;
    session.resize(columns, rows);
    port.onmessage = ({ data }) => link.receive(JSON.parse(data), session);
    const succeeds = async (script: string): Promise<boolean> => (await shell.run(script)).exitCode === 0;
    const explain = (status: number): string | Promise<string> => session.fault ?? describeExit(status, succeeds);
    link.end(await session.run().then(explain, (error) => `the shell crashed: ${reasonOf(error)}`));
  }

  async transfer(request: Exclude<Request, { kind: "terminal" }>): Promise<Blob | undefined> {
    const run = (errand: Errand): Promise<number> => this.runErrand(errand);
    if (request.kind === "get") {
      const { bytes, type } = await getFile(run, request.path);
      return new Blob([bytes], { type });
    }
    const { path, file = new Blob([]), replaces } = request;
    const { memoryBytes } = this.workspace.shell.limits;
    if (file.size > memoryBytes) throw new TransferError(413, `a file holds at most ${memoryBytes} bytes`);
    await putFile(run, path, await file.arrayBuffer(), replaces);
  }

  private async runErrand({ script, args, read, write }: Errand): Promise<number> {
    let hasEnded = false;
    const terminal: Terminal = {
      columns: 80,
      rows: 24,
      history: [],
      hasLine: false,
      read: async () => read(),
      write: (bytes, done) => {
        // Jobs go on writing to the terminal of the latest run.
        if (hasEnded && this.session !== undefined) return this.session.write(bytes, done);
        write(bytes);
        queueMicrotask(() => done());
        return true;
      },
    };
    // An upload that fails halfway leaves the old file.
    const result = await this.workspace.shell.run(script, { args, terminal, atomic: true });
    hasEnded = true;
    this.report(result);
    return result.exitCode;
  }
}

let opening: Promise<Playground> | undefined;

async function answer(request: Request, port: Port): Promise<void> {
  const erases = request.kind === "terminal" && request.erases;
  opening ??= openWorkspace(erases).then((workspace) => new Playground(workspace));
  const playground = await opening;
  if (request.kind === "terminal") await playground.attend(port, request);
  else port.postMessage({ blob: await playground.transfer(request) });
}

scope.onmessage = ({ data, ports: [port] }) =>
  answer(data, port).catch((error) => port.postMessage({ error: reasonOf(error), status: error.status }));
