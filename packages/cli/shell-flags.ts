// The flags that every subcommand which runs scripts shares.
import { installedPlugins } from "../runtimes/index.js";
import { DEFAULT_LIMITS, type Limits, type Secret, Shell, type ShellOptions } from "../shell/index.js";
import { CliError, type Flags, type FlagTable, parseNumber } from "./arguments.js";
import { mountsFrom } from "./mounts.js";
import { NETWORK_FLAGS, networkFrom } from "./network-flags.js";

export const DEBUG_FLAG: FlagTable = {
  debug: { short: "d", help: "tell stderr of the settings read, and of each run's status, time and changes" },
};

export const SHELL_FLAGS: FlagTable = {
  mount: {
    value: "SOURCE:PATH[:ro|rw]",
    help: "show a host directory or s3://BUCKET/PREFIX; writes stay in memory unless it is rw",
  },
  cwd: { value: "PATH", help: "start in this directory of the volume" },
  timeout: { value: "DURATION", help: "stop a script after this long (30s); 0 for never" },
  "max-files": { value: "NUM", help: "the most files that the volume may hold" },
  "max-bytes": { value: "NUM", help: "the most bytes that they may hold" },
  limit: { value: "NAME=NUM", help: "set any other limit, such as memoryBytes; 0 lifts it" },
  secret: {
    value: "NAME[:DOMAINS]",
    help: "let scripts send the host's variable NAME to those domains, but not read it",
  },
  ...NETWORK_FLAGS,
};

function parseLimit(setting: string): [string, number] {
  const [name, value = ""] = setting.split("=");
  if (!Object.hasOwn(DEFAULT_LIMITS, name)) {
    throw new CliError(`unknown limit "${name}"; the known ones are ${Object.keys(DEFAULT_LIMITS).join(", ")}`);
  }
  return [name, parseNumber(value, `--limit ${name}`)];
}

function limitsFrom(flags: Flags): Partial<Limits> {
  const named = {
    timeoutMs: flags.duration("timeout"),
    fileCount: flags.number("max-files"),
    fileSystemBytes: flags.number("max-bytes"),
  };
  const given = [...flags.all("limit").map(parseLimit), ...Object.entries(named)].filter(
    ([, value]) => value !== undefined,
  );
  return Object.fromEntries(given.map(([name, value]) => [name, value || Infinity]));
}

/** The value is never an argument, where other users of the host could see it. */
function parseSecret(text: string): [string, Secret] {
  const [, name, domains] = /^([A-Za-z_]\w*)(?::(.+))?$/.exec(text) ?? [];
  if (name === undefined) throw new CliError("--secret needs NAME[:DOMAIN,...], where NAME is a variable of the host");
  const value = process.env[name];
  if (!value) throw new CliError(`--secret ${name}: the host's variable is not set`);
  return [name, { value, domains: domains?.split(",") }];
}

export function shellOptionsFrom(flags: Flags): ShellOptions {
  return {
    limits: limitsFrom(flags),
    mounts: flags.has("mount") ? mountsFrom(flags) : undefined,
    cwd: flags.last("cwd"),
    network: networkFrom(flags),
    secrets: flags.has("secret") ? Object.fromEntries(flags.all("secret").map(parseSecret)) : undefined,
    plugins: installedPlugins(),
  };
}

/** A new shell, or one from a snapshot. What is wrong with either is the user's to mend, so it is a CliError. */
export function openShell(options: ShellOptions, snapshot?: object): Shell {
  try {
    return snapshot === undefined ? new Shell(options) : Shell.restore(snapshot, options);
  } catch (error) {
    throw new CliError((error as Error).message);
  }
}
