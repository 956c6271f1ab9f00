// The plugins of the installed runtimes. They are cheap to make: nothing is read or loaded until one runs.
import { join } from "node:path";
import { CommandError, installCommand, type Plugin } from "../system/index.js";
import { RUNTIMES } from "./catalog.js";
import { type HomeOptions, pluginNames, pluginsDirectory, readManifest } from "./home.js";
import type { Runtime } from "./runtime.js";

const NOT_FOUND = 127;

export function runtimePlugin(name: string, options: HomeOptions = {}): Plugin {
  const { commands, revision, command } = RUNTIMES.get(name) as Runtime;
  const directory = join(pluginsDirectory(options), name);
  return {
    name: commands[0],
    aliases: commands.slice(1),
    async run(ctx, args) {
      const manifest = readManifest(directory);
      if (manifest?.revision === revision) return (await command()).run(ctx, args, directory);
      const state = manifest === undefined ? "not installed" : "installed for another version of memsh";
      throw new CommandError(`${state}; on the host, run: ${installCommand(name)}`, NOT_FOUND);
    },
  };
}

function programPlugin(name: string, directory: string): Plugin {
  return { name, run: async (ctx, args) => (await import("./commands/program.js")).run(ctx, args, directory) };
}

/** All that `memsh plugin install` has installed. */
export function installedPlugins(options: HomeOptions = {}): Plugin[] {
  const root = pluginsDirectory(options);
  return pluginNames(root).map((name) =>
    RUNTIMES.has(name) ? runtimePlugin(name, options) : programPlugin(name, join(root, name)),
  );
}
