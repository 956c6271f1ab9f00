// What the subcommands ai, install and setup share.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import {
  AssistantError,
  amendStored,
  type Overrides,
  parseStored,
  resolveSettings,
  type Settings,
  type Stored,
  settingsPath,
} from "../assistant/index.js";
import { visible } from "../terminal/index.js";
import { CliError, type Flags, type FlagTable } from "./arguments.js";
import { readHostText, reasonOf, writeHostFile } from "./host-files.js";
import type { Subcommand } from "./subcommand.js";

export const SETTINGS_PATH = settingsPath(process.env);

export const GATEWAY_FLAGS: FlagTable = {
  url: { value: "URL", help: "an OpenAI-compatible endpoint (http://localhost:11435/v1)" },
  model: { value: "NAME", help: "the model to ask (deepseek-r1)" },
};
export const KEY_FLAG: FlagTable = { key: { value: "KEY", help: "the endpoint's API key" } };

export function readStored(): Stored {
  return existsSync(SETTINGS_PATH) ? parseStored(readHostText(SETTINGS_PATH), SETTINGS_PATH) : {};
}

export function overridesFrom(flags: Flags): Overrides {
  return { url: flags.last("url"), model: flags.last("model"), key: flags.last("key"), token: flags.last("token") };
}

export function settingsFrom(overrides: Overrides): Settings {
  return resolveSettings(overrides, process.env, readStored());
}

export function saveSettings(settings: Settings, credentials: Overrides): void {
  const text = `${JSON.stringify(amendStored(readStored(), settings, credentials), undefined, 2)}\n`;
  try {
    mkdirSync(dirname(SETTINGS_PATH), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new CliError(`cannot write ${SETTINGS_PATH}: ${reasonOf(error)}`);
  }
  writeHostFile(existsSync(SETTINGS_PATH) ? realpathSync(SETTINGS_PATH) : SETTINGS_PATH, text);
}

/** Each failure has status 2, as in MatrixShell, and its message may quote the gateway. */
export function assistantCommand(subcommand: Subcommand): Subcommand {
  const restate = (error: Error): never => {
    const isUsers = error instanceof AssistantError || error instanceof CliError || "syscall" in error;
    throw isUsers ? new CliError(visible(error.message)) : error;
  };
  return { ...subcommand, run: (flags) => subcommand.run(flags).catch(restate) };
}
