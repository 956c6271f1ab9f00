// Loaded by each thread of `memsh serve`, since plugins cannot be copied to it.
import { installedPlugins } from "../runtimes/index.js";
import type { ShellOptions } from "../shell/index.js";
import { configured } from "./home.js";

export default function setup(options: ShellOptions): Promise<ShellOptions> {
  return configured({ ...options, plugins: installedPlugins() });
}
