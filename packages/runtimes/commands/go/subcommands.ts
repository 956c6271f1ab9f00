import type { GoTask } from "../../../guests/index.js";
import { CommandError, type Context, defineCommand, type Plugin, path } from "../../../system/index.js";
import { quoteValue } from "../../../text/index.js";
import {
  BUILD_OPTIONS,
  goSyntax,
  isFlag,
  refuseUnsupported,
  type Selection,
  selectionOf,
  TEST_OPTIONS,
} from "./flags.js";

export interface Installation {
  /** Such as 1.26.3. */
  version: string;
  perform(ctx: Context, task: GoTask, selection: Selection): Promise<number>;
}

const PACKAGES = { name: "[PACKAGE | FILE.go]...", many: true, complete: "path" } as const;
const MODULE_PATH = /^[\w~][\w.~-]*(\/[\w~-][\w.~-]*)*$/;

function run({ perform }: Installation): Plugin {
  return defineCommand({
    name: "go run",
    summary: "Compile and run a program",
    operands: { name: "PACKAGE | FILE.go... [ARGUMENT]...", many: true, complete: "path" },
    ...goSyntax(BUILD_OPTIONS),
    stopAtOperand: true,
    async run(ctx, { flags, operands }) {
      if (operands.length === 0) throw new CommandError("no go files listed", 1);
      if (operands[0] === "-") {
        const task = { kind: "run", args: operands.slice(1), source: await ctx.stdin.bytes() } as const;
        return perform(ctx, task, selectionOf(["stdin.go"], flags));
      }
      const firstOther = operands.findIndex((operand) => !operand.endsWith(".go"));
      const count = firstOther < 0 ? operands.length : Math.max(firstOther, 1);
      return perform(ctx, { kind: "run", args: operands.slice(count) }, selectionOf(operands.slice(0, count), flags));
    },
  });
}

function build({ perform }: Installation): Plugin {
  return defineCommand({
    name: "go build",
    summary: "Compile packages, and write a program as a WebAssembly file that the shell can run",
    operands: PACKAGES,
    ...goSyntax({ o: { value: path, help: "write to this file or directory" }, ...BUILD_OPTIONS }),
    run: (ctx, { flags, operands }) => perform(ctx, { kind: "build", output: flags.o }, selectionOf(operands, flags)),
  });
}

function test({ perform }: Installation): Plugin {
  const definition = (programArgs: string[]): Plugin =>
    defineCommand({
      name: "go test",
      summary: "Test packages",
      details: "Other flags, and all that follows -args, go to the test program.",
      operands: PACKAGES,
      ...goSyntax({ ...TEST_OPTIONS, ...BUILD_OPTIONS }),
      run(ctx, { flags, operands, given }) {
        refuseUnsupported(operands);
        const firstFlag = operands.findIndex(isFlag);
        const custom = firstFlag < 0 ? [] : operands.splice(firstFlag);
        const known = given.filter(({ key }) => key in TEST_OPTIONS).map(({ key, value }) => `-test.${key}=${value}`);
        const isLive = operands.length === 0 || flags.v || flags.bench !== undefined || flags.list !== undefined;
        const args = [...known, ...custom, ...programArgs];
        return perform(ctx, { kind: "test", args, isLive }, selectionOf(operands, flags));
      },
    });
  return {
    ...definition([]),
    run(ctx, args) {
      const end = args.findIndex((arg) => /^--?args$/.test(arg));
      return end < 0 ? definition([]).run(ctx, args) : definition(args.slice(end + 1)).run(ctx, args.slice(0, end));
    },
  };
}

function fmt({ perform }: Installation): Plugin {
  return defineCommand({
    name: "go fmt",
    summary: "Format source files, and name those that changed",
    operands: PACKAGES,
    ...goSyntax({}),
    run: (ctx, { operands }) => perform(ctx, { kind: "format" }, selectionOf(operands)),
  });
}

async function initModule(ctx: Context, version: string, modulePath: string | undefined): Promise<void> {
  if (ctx.fs.tryStat("go.mod", false))
    throw new CommandError(`${ctx.fs.realpathSync(".").replace(/\/$/, "")}/go.mod already exists`, 1);
  if (modulePath === undefined) {
    throw new CommandError("cannot determine module path; give one, as in: go mod init example.com/m", 1);
  }
  if (!MODULE_PATH.test(modulePath)) throw new CommandError(`malformed module path ${quoteValue(modulePath)}`, 1);
  await ctx.fs.writeFile("go.mod", `module ${modulePath}\n\ngo ${version}\n`);
  ctx.warn(`creating new go.mod: module ${modulePath}`);
}

function mod({ version, perform }: Installation): Plugin {
  return defineCommand({
    name: "go mod",
    summary: "Start a module (init PATH), or check that its imports can be found (tidy)",
    operands: { name: "init PATH | tidy", min: 1, max: 2 },
    errorStatus: 2,
    run(ctx, { operands: [verb, operand] }) {
      if (verb === "init") return initModule(ctx, version, operand);
      if (verb === "tidy" && operand === undefined) return perform(ctx, { kind: "resolve" }, selectionOf(["./..."]));
      throw new CommandError(`mod ${verb} is not supported; there are mod init PATH and mod tidy`);
    },
  });
}

function version(installation: Installation): Plugin {
  return defineCommand({
    name: "go version",
    summary: "Print Go's version",
    errorStatus: 2,
    run: (ctx) => ctx.stdout.write(`go version go${installation.version} wasip1/wasm\n`),
  });
}

export const SUBCOMMANDS: ReadonlyMap<string, (installation: Installation) => Plugin> = new Map(
  Object.entries({ run, build, test, fmt, mod, version }),
);
