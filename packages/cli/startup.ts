// What every start loads. Subcommands that take it from here leave it in one chunk of the bundle, where importing
// the modules one by one would split it into several, and each costs `memsh -c` about a millisecond.
export { installedPlugins } from "../runtimes/index.js";
export { configured, homePath } from "./home.js";
export { hasTerminal, warn } from "./host-streams.js";
export { isBucket, mountsFrom, withBuckets } from "./mounts.js";
export { withShell } from "./session-flags.js";
export { DEBUG_FLAG, openShell, SHELL_FLAGS, shellOptionsFrom } from "./shell-flags.js";
