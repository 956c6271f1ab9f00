import { Gateway } from "../assistant/index.js";
import { CliError } from "./arguments.js";
import {
  assistantCommand,
  GATEWAY_FLAGS,
  KEY_FLAG,
  overridesFrom,
  SETTINGS_PATH,
  saveSettings,
  settingsFrom,
} from "./assistant-settings.js";

export const subcommand = assistantCommand({
  usage: `Usage: memsh install [OPTION]...
Save the settings of memsh ai, and check that the gateway is up.`,
  flags: { ...GATEWAY_FLAGS, ...KEY_FLAG, token: { value: "TOKEN", help: "a token from pairing with MatrixLLM" } },
  async run(flags) {
    if (flags.operands.length > 0)
      throw new CliError("install takes only options; for a plugin, see memsh plugin --help");
    const overrides = overridesFrom(flags);
    const settings = settingsFrom(overrides);
    saveSettings(settings, overrides);
    process.stdout.write(`Saved ${SETTINGS_PATH}\n`);
    await new Gateway(settings).checkHealth();
    process.stdout.write(`The gateway at ${settings.url} is up.\n`);
    return 0;
  },
});
