import { runGuest, runWasiCommand } from "../../../guests/index.js";
import { CommandError, type Context } from "../../../system/index.js";
import { encode, quoteValue } from "../../../text/index.js";
import { readManifest } from "../../home.js";
import { programIn } from "../program.js";
import { MISUSE, selectionOf } from "./flags.js";
import { type Installation, SUBCOMMANDS } from "./subcommands.js";

const FILES = ["compile.wasm", "link.wasm", "gofmt.wasm", "planner.wasm", "packages.json", "pkg"];
const TARGET = { GOOS: "wasip1", GOARCH: "wasm" };
/** The real command's other subcommands, which are never taken for the name of a script. */
const UNSUPPORTED = /^(bug|clean|doc|env|fix|generate|get|install|list|telemetry|tool|vet|work)$/;

function installationIn(directory: string): Installation {
  for (const file of FILES) programIn(directory, file);
  return {
    version: readManifest(directory)?.version ?? "",
    perform(ctx, task, selection) {
      for (const [name, value] of Object.entries(TARGET)) {
        if (ctx.env[name] && ctx.env[name] !== value) throw new CommandError(`only ${name}=${value} is supported`);
      }
      return runGuest(ctx, "go", { directory, env: ctx.env, task, ...selection });
    },
  };
}

function usage(installation: Installation): string {
  const rows = Array.from(
    SUBCOMMANDS,
    ([name, define]) => `  ${name.padEnd(9)}${define(installation).spec?.summary}\n`,
  );
  return `Usage: go COMMAND [ARGUMENT]...
   or: go [FILE | -e CODE | -] [ARGUMENT]...
Build and run Go programs. A script, which is stdin by default, may be bare statements.
Standard packages are imported where the source leaves them out.

${rows.join("")}
go help COMMAND lists a command's flags.
`;
}

async function help(ctx: Context, installation: Installation, topic: string | undefined): Promise<number | void> {
  if (topic === undefined) return ctx.stdout.write(usage(installation));
  const subcommand = SUBCOMMANDS.get(topic);
  if (subcommand === undefined) throw new CommandError(`unknown help topic ${quoteValue(topic)}`, MISUSE);
  return subcommand(installation).run(ctx, ["--help"]);
}

async function dispatch(ctx: Context, installation: Installation, [first, ...rest]: string[]): Promise<number | void> {
  const script = (name: string, args: string[], source?: Uint8Array): Promise<number> =>
    installation.perform(ctx, { kind: "run", args, source }, selectionOf([name]));
  if (first === undefined || first === "-") {
    const source = first === undefined && ctx.stdin.channel?.isTerminal ? undefined : await ctx.stdin.bytes();
    if (source?.length) return script("stdin.go", rest, source);
    await ctx.stderr.write(usage(installation));
    return MISUSE;
  }
  const subcommand = SUBCOMMANDS.get(first);
  if (subcommand !== undefined) return subcommand(installation).run(ctx, rest);
  if (/^(help|-h|--?help)$/.test(first)) return help(ctx, installation, rest[0]);
  if (first === "-e") {
    if (rest.length === 0) throw new CommandError("flag needs an argument: -e", MISUSE);
    return script("argument.go", rest.slice(1), encode(rest[0]));
  }
  if (UNSUPPORTED.test(first)) throw new CommandError(`${first} is not supported; see go help`, MISUSE);
  if (first.endsWith(".go") || ctx.fs.tryStat(first)?.isFile()) return script(first, rest);
  throw new CommandError(`unknown command ${quoteValue(first)}; see go help`, MISUSE);
}

export async function run(ctx: Context, args: string[], directory: string): Promise<number> {
  if (ctx.name !== "gofmt") return (await dispatch(ctx, installationIn(directory), args)) ?? 0;
  const module = { hostPath: programIn(directory, "gofmt.wasm") };
  return runWasiCommand(ctx, { module, args: [ctx.name, ...args], env: ctx.env });
}
