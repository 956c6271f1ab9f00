import type { ArithmeticFor, For, Select, While } from "unbash";
import { type Awaitable, andThen, ensure, Input, limitWords, repeat } from "../../system/index.js";
import { displayWidth } from "../../text/index.js";
import { ShellError } from "../errors.js";
import { compileFields, compileWord, type Fields } from "../expand/fields.js";
import { getScalar, isName, setScalar, storeScalar } from "../state/access.js";
import { sizeOf } from "../state/arrays.js";
import type { State } from "../state/state.js";
import { NAMEREF } from "../state/variables.js";
import { commandText, forHeader } from "../syntax/print.js";
import type { Source } from "../syntax/source.js";
import { ARITHMETIC_FAILED, compileArithmeticTest } from "./conditional.js";
import { asCondition, BREAK, CONTINUE, conclude, type Exec, located, setStatus } from "./flow.js";
import { trace } from "./trace.js";

/** One run of a loop. */
class Loop {
  /** Of the body's last command. */
  status = 0;
  turns = 0;

  constructor(
    readonly shell: State,
    readonly values: readonly string[] = [],
  ) {}
}

/** Gives undefined to go round again, and otherwise what the loop ends with. */
type Turn = (loop: Loop) => Awaitable<number | undefined>;

function runLoop(turn: Turn, loop: Loop): Awaitable<number> {
  loop.shell.loopDepth++;
  return ensure((running) => andThen(repeat(turn, running), setStatus, running.shell), leaveLoop, loop);
}

function leaveLoop({ shell }: Loop): void {
  shell.loopDepth--;
}

function afterBody(flow: number, loop: Loop): Awaitable<number | undefined> {
  const { shell } = loop;
  loop.status = shell.status;
  loop.turns++;
  if (flow < 0) {
    if ((flow !== BREAK && flow !== CONTINUE) || --shell.loopsToLeave > 0) return flow;
    if (flow === BREAK) return loop.status;
  }
  return shell.process.tick() as Promise<undefined> | undefined;
}

export function compileWhile(node: While, source: Source): Exec {
  const test = asCondition(source.compiler.statements(node.clause.commands, source));
  const body = source.compiler.statements(node.body.commands, source);
  const isUntil = node.kind === "until";
  const afterTest = (status: number, loop: Loop): Awaitable<number | undefined> => {
    if (status < 0) return afterBody(status, loop);
    return (status === 0) === isUntil ? loop.status : andThen(body(loop.shell), afterBody, loop);
  };
  const turn: Turn = (loop) => andThen(test(loop.shell), afterTest, loop);
  return (shell) => runLoop(turn, new Loop(shell));
}

export function compileArithmeticFor(node: ArithmeticFor, source: Source): Exec {
  const [initialize, test, update] = forHeader(node, source).map((text) =>
    located(
      { node: { ...node, type: "ArithmeticCommand", body: text || "1", expression: undefined }, source },
      node.pos,
      compileArithmeticTest(text || "1", source),
    ),
  );
  const body = source.compiler.statements(node.body.commands, source);
  const afterTest = (status: number, loop: Loop): Awaitable<number | undefined> => {
    if (status === 0) return andThen(body(loop.shell), afterBody, loop);
    return status === ARITHMETIC_FAILED ? 1 : status < 0 ? status : loop.status;
  };
  const afterUpdate = (status: number, loop: Loop): Awaitable<number | undefined> =>
    status === ARITHMETIC_FAILED || status < 0 ? afterTest(status, loop) : andThen(test(loop.shell), afterTest, loop);
  const turn: Turn = (loop) => andThen((loop.turns === 0 ? initialize : update)(loop.shell), afterUpdate, loop);
  return (shell) => runLoop(turn, new Loop(shell));
}

/** Runs a `for` or `select` over its words. */
function overWords(node: For | Select, source: Source, turn: Turn): Exec {
  const name = node.name.text;
  const words: Fields =
    node.wordlist === undefined
      ? (shell) => shell.positional as string[]
      : compileFields(node.wordlist.map((word) => compileWord(word, source)));
  const line = source.lineAt(node.pos);
  const start = (values: string[], shell: State): Awaitable<number> => {
    const { process } = shell;
    const bytes = sizeOf(values);
    process.hold(bytes);
    return ensure(
      () => runLoop(turn, new Loop(shell, values)),
      () => process.release(bytes),
      undefined,
    );
  };
  return (shell) => {
    shell.line = line;
    if (isName(name)) return andThen(words(shell), start, shell);
    shell.warn(`\`${name}': not a valid identifier`);
    return conclude(1, shell);
  };
}

/** A loop's variable, if it is a nameref, is pointed at each word in turn. */
function setLoopVariable(shell: State, name: string, value: string): boolean {
  try {
    if ((shell.variables.find(name)?.flags ?? 0) & NAMEREF)
      storeScalar(shell, name, shell.variables.edit(name), value, false);
    else setScalar(shell, name, value);
    return true;
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    shell.warn(error.message);
    return false;
  }
}

function compileHeading(node: For | Select, source: Source): Exec {
  const command = { node, source };
  return located(command, node.pos, (shell) =>
    shell.options.xtrace ? andThen(trace(shell, commandText(command)), () => 0) : 0,
  );
}

export function compileFor(node: For, source: Source): Exec {
  const name = node.name.text;
  const body = source.compiler.statements(node.body.commands, source);
  const heading = compileHeading(node, source);
  const afterHeading = (flow: number, loop: Loop): Awaitable<number | undefined> => {
    if (flow < 0) return flow;
    return setLoopVariable(loop.shell, name, loop.values[loop.turns]) ? andThen(body(loop.shell), afterBody, loop) : 1;
  };
  return overWords(node, source, (loop) =>
    loop.turns < loop.values.length ? andThen(heading(loop.shell), afterHeading, loop) : loop.status,
  );
}

/** The choices in columns, laid out as bash does. */
function menu(shell: State, choices: readonly string[]): string {
  limitWords(choices);
  const numberWidth = String(choices.length).length;
  const cellWidth = choices.reduce((widest, choice) => Math.max(widest, displayWidth(choice)), 0) + numberWidth + 4;
  const fitting = Math.max(1, Math.floor((Number(getScalar(shell, "COLUMNS")) || 80) / cellWidth));
  const rows = fitting >= choices.length ? choices.length : Math.ceil(choices.length / fitting);
  let text = "";
  for (let row = 0; row < rows; row++) {
    for (let index = row, start = 0; index < choices.length; index += rows, start += cellWidth) {
      const cell = `${String(index + 1).padStart(start === 0 ? String(rows).length : numberWidth)}) ${choices[index]}`;
      const [from, to] = [start + displayWidth(cell), start + cellWidth];
      const tabs = Math.floor(to / 8) - Math.floor(from / 8);
      text +=
        cell + (index + rows >= choices.length ? "\n" : "\t".repeat(tabs) + " ".repeat(tabs > 0 ? to % 8 : to - from));
    }
  }
  return text;
}

export function compileSelect(node: Select, source: Source): Exec {
  const body = source.compiler.statements(node.body.commands, source);
  const heading = compileHeading(node, source);
  return overWords(node, source, async (loop) => {
    const { shell, values } = loop;
    const { process } = shell;
    if (loop.turns === 0) await heading(shell);
    if (values.length === 0) return 0;
    for (let showsMenu = loop.turns === 0 || !getScalar(shell, "REPLY"); ; showsMenu = true) {
      shell.writeError((showsMenu ? menu(shell, values) : "") + (getScalar(shell, "PS3") ?? "#? "));
      const reply = await new Input(process, process.fds[0]).readLine();
      if (reply === null) return andThen(process.write(1, "\n"), () => 1);
      setScalar(shell, "REPLY", reply);
      if (reply === "") continue;
      if (!setLoopVariable(shell, node.name.text, values[Number(reply) - 1] ?? "")) return 1;
      return afterBody(await body(shell), loop);
    }
  });
}
