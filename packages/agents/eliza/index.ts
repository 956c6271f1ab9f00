// A stand-in for @elizaos/plugin-shell 1.2 whose commands run in memsh.
import { clearHistory, executeCommand } from "./actions.js";
import { shellHistoryProvider } from "./provider.js";
import { ShellService } from "./service.js";

export { DEFAULT_FORBIDDEN_COMMANDS, loadShellConfig, type ShellConfig } from "./config.js";
export type { CommandHistoryEntry, CommandResult } from "./conversation.js";
export type { FileOperation } from "./file-operations.js";
export { clearHistory, executeCommand, ShellService, shellHistoryProvider };

export const shellPlugin = {
  name: "shell",
  description: "Runs bash commands in a sandbox, with a shell and a history for each conversation",
  services: [ShellService],
  actions: [executeCommand, clearHistory],
  providers: [shellHistoryProvider],
};

export default shellPlugin;
