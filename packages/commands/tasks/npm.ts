// npm's ways to run what a project already has. Nothing is ever installed.
import {
  type Arguments,
  CommandError,
  type Context,
  defineCommand,
  dirName,
  type Environment,
  joinPath,
  named,
  path,
  resolveLexically,
  SystemError,
} from "../../kit/index.js";
import { FOLLOWED } from "../../kit/low-level.js";
import { anyPattern } from "../shared/patterns.js";
import { matchFiles } from "./make/files.js";

interface Manifest {
  name?: string;
  version?: string;
  scripts?: Record<string, unknown>;
  bin?: string | Record<string, string>;
  workspaces?: string[] | { packages?: string[] };
  config?: unknown;
  engines?: unknown;
}

interface Project {
  readonly directory: string;
  readonly manifest: Manifest;
}

const INSTALLING =
  /^(i|in|install|add|ci|clean-install|it|install-test|update|up|upgrade|uninstall|un|remove|rm|link|ln|rebuild|dedupe|prune)$/;
const ADVICE =
  "memsh installs no packages. Run npm install outside memsh, and give the shell the project with its node_modules, as a mount or as files";
const SHORTCUTS: Readonly<Record<string, string>> = {
  test: "test",
  t: "test",
  tst: "test",
  start: "start",
  stop: "stop",
  restart: "restart",
};
const LIFECYCLE =
  /^((pre|post)?(test|start|stop|restart|install|uninstall|publish|pack|version)|prepare|prepublishOnly)$/;

const EXEC_OPTIONS = {
  silent: { short: "s", help: "print nothing but what the scripts print" },
  quiet: { short: "q", help: "leave out notices, of which there are none" },
  loglevel: { value: named("LEVEL"), help: "with silent, as -s" },
  prefix: { short: "C", value: { ...path, name: "DIR" }, help: "use the project in DIR" },
  scriptShell: { value: path, help: "run scripts with this shell, and not sh" },
  call: { short: "c", value: named("SCRIPT"), help: "for exec: run SCRIPT with the shell" },
  package: { short: "p", value: named("NAME"), many: true, help: "for exec: require that this package is installed" },
  yes: {
    short: "y",
    long: ["yes", "no", "no-install", "offline", "prefer-offline"],
    help: "for exec: nothing is installed either way",
  },
  config: {
    value: named("NAME=VALUE"),
    many: true,
    help: "set npm_config_NAME for scripts, as any other --NAME=VALUE does",
  },
} as const;

const OPTIONS = {
  ...EXEC_OPTIONS,
  workspace: { short: "w", value: named("NAME"), many: true, help: "run in the workspace of this name or directory" },
  workspaces: { long: ["workspaces", "ws"], help: "run in every workspace" },
  ifPresent: { help: "succeed if there is no such script" },
  ignoreScripts: { help: "leave out the pre and post scripts" },
  json: { help: "list the scripts as JSON" },
} as const;

type ExecFlags = Arguments<typeof EXEC_OPTIONS>["flags"];
type Flags = Arguments<typeof OPTIONS>["flags"];

function ancestors(directory: string): string[] {
  return directory === "/" ? [directory] : [directory, ...ancestors(dirName(directory))];
}

async function readProject(ctx: Context, directory: string): Promise<Project> {
  const file = joinPath(directory, "package.json");
  try {
    const input = ctx.fs.openInput(file);
    const text = await input.source();
    input.close();
    return { directory, manifest: Object(JSON.parse(text.replace(/^\ufeff/, ""))) };
  } catch (error) {
    if (error instanceof SyntaxError) throw new CommandError(`${file} is not valid JSON: ${error.message}`);
    if (error instanceof SystemError)
      throw new CommandError(`Could not read package.json: ${error.message}`, error.code === "ENOENT" ? 254 : 1);
    throw error;
  }
}

function projectDirectory(ctx: Context, { prefix }: ExecFlags): string {
  if (prefix !== undefined) return resolveLexically(ctx.cwd, prefix);
  const marks = (directory: string): boolean =>
    ["package.json", "node_modules"].some((name) => ctx.fs.existsSync(joinPath(directory, name)));
  return ancestors(ctx.cwd).find(marks) ?? ctx.cwd;
}

/** The two settings that change what runs: from the options, the environment, the project's `.npmrc` or the user's. */
async function settingsOf(ctx: Context, flags: ExecFlags): Promise<{ shell: string; ignoresScripts: boolean }> {
  const settings = new Map<string, string>();
  for (const directory of [ctx.env.HOME ?? "/", projectDirectory(ctx, flags)]) {
    const file = joinPath(directory, ".npmrc");
    if (!ctx.fs.tryStat(file)?.isFile()) continue;
    for (const line of (await ctx.fs.openInput(file).source()).split(/[\r\n]/)) {
      const [key, value = "true"] = line.replace(/[;#].*/s, "").split("=", 2);
      settings.set(key.trim(), value.trim().replace(/^(["'])(.*)\1$/, "$2"));
    }
  }
  const setting = (key: string): string | undefined =>
    flags.config.findLast((given) => given.startsWith(`${key}=`))?.slice(key.length + 1) ??
    ctx.env[`npm_config_${key.replace("-", "_")}`] ??
    settings.get(key);
  return {
    shell: flags.scriptShell || setting("script-shell") || "sh",
    ignoresScripts: setting("ignore-scripts") === "true",
  };
}

/** The project, or the workspaces that the options select. */
async function selectProjects(ctx: Context, flags: Flags): Promise<Project[]> {
  const root = await readProject(ctx, projectDirectory(ctx, flags));
  if (!flags.workspaces && flags.workspace.length === 0) return [root];
  const { workspaces } = root.manifest;
  const patterns = [(Array.isArray(workspaces) ? workspaces : workspaces?.packages) ?? []].flat().map(String);
  const absolute = (pattern: string): string => resolveLexically(root.directory, pattern);
  const isExcluded = anyPattern(
    patterns.filter((pattern) => pattern[0] === "!").map((pattern) => absolute(pattern.slice(1))),
  );
  const all: Project[] = [];
  for (const pattern of patterns)
    for (const file of await matchFiles(ctx, `${absolute(pattern)}/package.json`))
      if (!isExcluded(dirName(file))) all.push(await readProject(ctx, dirName(file)));
  const selects =
    (name: string) =>
    ({ directory, manifest }: Project) =>
      manifest.name === name || [directory, dirName(directory)].includes(resolveLexically(ctx.cwd, name));
  const chosen = flags.workspace.length === 0 ? all : flags.workspace.flatMap((name) => all.filter(selects(name)));
  if (chosen.length === 0) throw new CommandError("No workspaces found");
  return [...new Set(chosen)];
}

function environmentFor(
  ctx: Context,
  flags: ExecFlags,
  { directory, manifest }: Project,
  event: string,
  script: string,
): Environment {
  const env: Record<string, string | undefined> = { ...ctx.env };
  const flatten = (name: string, value: unknown): void => {
    if (typeof value === "object" && value !== null)
      for (const [key, inner] of Object.entries(value)) flatten(`${name}_${key}`, inner);
    else if (value !== undefined) env[name] = value === null || value === false ? "" : String(value);
  };
  const { name, version, config, engines, bin } = manifest;
  flatten("npm_package", { name, version, config, engines, bin, json: joinPath(directory, "package.json") });
  for (const setting of flags.config) {
    const [key, ...value] = setting.split("=");
    env[`npm_config_${key.replaceAll("-", "_")}`] = value.join("=");
  }
  if (flags.silent || flags.loglevel) env.npm_config_loglevel = flags.silent ? "silent" : flags.loglevel;
  return {
    ...env,
    PATH: [...ancestors(directory).map((above) => joinPath(above, "node_modules/.bin")), env.PATH].join(":"),
    INIT_CWD: ctx.cwd,
    npm_lifecycle_event: event,
    npm_lifecycle_script: script,
    npm_execpath: "/usr/bin/npm",
    npm_node_execpath: "/usr/bin/node",
    npm_config_user_agent: `npm/${FOLLOWED.npm} memsh linux x64`,
  };
}

function isSilent(ctx: Context, flags: Flags): boolean {
  return flags.silent || (flags.loglevel ?? ctx.env.npm_config_loglevel) === "silent";
}

function identify({ name, version }: Manifest): string {
  return name && version ? `${name}@${version}` : "";
}

function scriptsOf({ scripts }: Manifest): Map<string, string> {
  return new Map(
    Object.entries(scripts ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
  );
}

function listScripts(manifest: Manifest): string {
  const section = (isLifecycle: boolean): string =>
    [...scriptsOf(manifest)]
      .map(([name, script]) => (LIFECYCLE.test(name) === isLifecycle ? `  ${name}\n    ${script}\n` : ""))
      .join("");
  const [lifecycle, others] = [section(true), section(false)];
  const id = identify(manifest) || manifest.name;
  const heading = lifecycle ? "available via `npm run`:" : `Scripts available in ${id} via \`npm run\`:`;
  return (lifecycle && `Lifecycle scripts included in ${id}:\n${lifecycle}`) + (others && `${heading}\n${others}`);
}

function quoteArgument(argument: string): string {
  return /^[^\t\n\r "#$&'()*;<>?\\`|~]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

async function runScript(ctx: Context, flags: Flags, project: Project, [name, ...args]: string[]): Promise<number> {
  const { directory, manifest } = project;
  const scripts = scriptsOf(manifest);
  if (!scripts.has("start") && ctx.fs.existsSync(joinPath(directory, "server.js")))
    scripts.set("start", "node server.js");
  if (!scripts.has("restart")) scripts.set("restart", "npm stop --if-present && npm start");
  if (!scripts.has("env")) scripts.set("env", "env");
  if (!scripts.has(name)) {
    if (flags.ifPresent) return 0;
    if (!isSilent(ctx, flags))
      await ctx.stderr.write(
        `npm error Missing script: "${name}"\nnpm error\nnpm error To see a list of scripts, run:\nnpm error   npm run\n`,
      );
    return 1;
  }
  const { shell, ignoresScripts } = await settingsOf(ctx, flags);
  for (const event of flags.ignoreScripts || ignoresScripts ? [name] : [`pre${name}`, name, `post${name}`]) {
    const script = scripts.get(event);
    if (!script) continue;
    const own = event === name ? args : [];
    const title = `${identify(manifest)} ${event}`.trimStart();
    if (!isSilent(ctx, flags))
      await ctx.stdout.write(`\n> ${title}\n> ${[script.trim().replaceAll("\n", "\n> "), ...own].join(" ")}\n\n`);
    const env = environmentFor(ctx, flags, project, event, script);
    const status = await ctx.exec([shell, "-c", [script, ...own.map(quoteArgument)].join(" ")], {
      cwd: directory,
      env,
    });
    if (status !== 0) return status;
  }
  return 0;
}

/** The file that a package runs for `name`: its only program, or the one of that name. */
function programOf({ directory, manifest }: Project, name: string): string | undefined {
  const { bin = {} } = manifest;
  const programs = typeof bin === "string" ? { [manifest.name ?? ""]: bin } : Object(bin);
  const files = new Set(Object.values(programs));
  const file = manifest.name === name && files.size === 1 ? [...files][0] : programs[name.replace(/^@.*\//, "")];
  return typeof file === "string" ? resolveLexically(directory, file) : undefined;
}

async function execute(ctx: Context, flags: ExecFlags, [wanted, ...args]: string[]): Promise<number> {
  const directory = projectDirectory(ctx, flags);
  const project = ctx.fs.existsSync(joinPath(directory, "package.json"))
    ? await readProject(ctx, directory)
    : { directory, manifest: {} };
  const installed = (name: string): string | undefined =>
    ancestors(directory)
      .map((above) => joinPath(above, `node_modules/${name}`))
      .find((file) => ctx.fs.existsSync(file));
  const missing = (name: string): CommandError => new CommandError(`${name} is not in node_modules, and ${ADVICE}`);
  /** Gives the name without its version. */
  const check = async (specifier: string, isRequired: boolean): Promise<string> => {
    const [, name, version] = /^(.[^@]*)(?:@(.*))?$/s.exec(specifier) ?? ["", specifier];
    const home = installed(name);
    if (home === undefined && (isRequired || version)) throw missing(specifier);
    if (home === undefined || !version) return name;
    const found = (await readProject(ctx, home)).manifest.version;
    if (!/^\d[\w.+-]*$/.test(version) || /\.x\b/.test(version))
      ctx.warn(`cannot tell whether ${name}@${found}, which is installed, is ${version}`);
    else if (!`${found}.`.startsWith(`${version}.`)) throw missing(specifier);
    return name;
  };
  for (const specifier of flags.package) await check(specifier, true);
  const env = environmentFor(ctx, flags, project, "npx", flags.call ?? wanted ?? "");
  if (flags.call !== undefined) return ctx.exec([(await settingsOf(ctx, flags)).shell, "-c", flags.call], { env });
  if (wanted === undefined) throw new CommandError("name a program to run");
  const name = await check(wanted, false);
  const home = installed(name);
  const file =
    programOf(project, name) ?? installed(`.bin/${name}`) ?? (home && programOf(await readProject(ctx, home), name));
  if (!file && !/^(node|npm)$/.test(name)) throw missing(name);
  // An installer would have made the file executable.
  const argv = !file ? [name] : ctx.fs.statSync(file).mode & 0o100 ? [file] : ["node", file];
  return ctx.exec([...argv, ...args], { env });
}

async function printFields(ctx: Context, flags: Flags, names: readonly string[]): Promise<void> {
  for (const { manifest } of await selectProjects(ctx, flags)) {
    const values = names.map((name) => name.split(".").reduce<unknown>((value, key) => Object(value)[key], manifest));
    const fields = names.length === 0 ? manifest : Object.fromEntries(names.map((name, at) => [name, values[at]]));
    await ctx.stdout.write(`${JSON.stringify(names.length === 1 ? (values[0] ?? {}) : fields, undefined, 2)}\n`);
  }
}

/** npm takes any unknown `--name=value` as a setting, which scripts find in their environment. */
function settingsAsConfig(args: string[]): string[] {
  const known =
    /^--(silent|quiet|loglevel|prefix|workspaces?|ws|if-present|ignore-scripts|script-shell|json|call|package|yes|no|help|version)(=|$)/;
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const command = args.find((arg) => arg[0] !== "-") ?? "";
  if (INSTALLING.test(command)) throw new CommandError(`${command}: ${ADVICE}`);
  return args.map((arg, at) => {
    if (at >= end || !arg.startsWith("--") || known.test(arg)) return arg === "-ws" && at < end ? "--ws" : arg;
    return `--config=${arg.includes("=") ? arg.slice(2) : arg.startsWith("--no-") ? `${arg.slice(5)}=` : `${arg.slice(2)}=true`}`;
  });
}

export const npm = defineCommand({
  name: "npm",
  summary: "Run the scripts of a package.json",
  operands: {
    name: "run [SCRIPT] | test | start | stop | restart | exec PROGRAM | pkg get [FIELD] | prefix | root [-- ARG]",
    many: true,
    min: 1,
  },
  options: OPTIONS,
  details: `${ADVICE}.`,
  rewrite: settingsAsConfig,
  async run(ctx, { flags, operands: [command, ...rest] }) {
    if (command === "exec" || command === "x") {
      if (flags.workspaces || flags.workspace.length > 0)
        throw new CommandError("exec takes no workspaces: change to the workspace's directory");
      return execute(ctx, flags, rest);
    }
    if (command === "pkg" && rest[0] === "get") return printFields(ctx, flags, rest.slice(1));
    if (command === "prefix" || command === "root") {
      const directory = projectDirectory(ctx, flags);
      return ctx.stdout.write(`${command === "root" ? joinPath(directory, "node_modules") : directory}\n`);
    }
    const isShortcut = Object.hasOwn(SHORTCUTS, command);
    if (INSTALLING.test(command)) throw new CommandError(`${command}: ${ADVICE}`);
    if (!isShortcut && command !== "run" && command !== "run-script")
      throw new CommandError(
        `${command}: memsh's npm has only run, test, start, stop, restart, exec, pkg get, prefix and root`,
      );
    const words = isShortcut ? [SHORTCUTS[command], ...rest] : rest;
    for (const project of await selectProjects(ctx, flags)) {
      const { manifest } = project;
      if (words.length > 0) ctx.status = (await runScript(ctx, flags, project, words)) || ctx.status;
      else if (flags.json) await ctx.stdout.write(`${JSON.stringify(manifest.scripts ?? {}, undefined, 2)}\n`);
      else if (!isSilent(ctx, flags)) await ctx.stdout.write(listScripts(manifest));
    }
    return ctx.status;
  },
});

export const npx = defineCommand({
  name: "npx",
  summary: "Run a program from node_modules",
  operands: { name: "PROGRAM [ARG]", many: true },
  options: EXEC_OPTIONS,
  stopAtOperand: true,
  run: (ctx, { flags, operands }) => execute(ctx, flags, operands),
});
