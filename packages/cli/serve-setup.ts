// Loaded by each thread of `memsh serve`, since plugins cannot be copied to it.
import type { ShellOptions } from "../shell/index.js";
import { configured, installedPlugins } from "./startup.js";

export default function setup(options: ShellOptions): Promise<ShellOptions> {
  return configured({ ...options, plugins: installedPlugins() });
}
