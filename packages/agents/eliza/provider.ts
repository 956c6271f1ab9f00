import type { CommandHistoryEntry } from "./conversation.js";
import type { Provider } from "./core.js";
import type { FileOperation } from "./file-operations.js";
import { conversationOf, serviceOf } from "./service.js";

const SHOWN_COMMANDS = 10;
const SHOWN_OPERATIONS = 5;

function describeEntry({
  timestamp,
  workingDirectory,
  command,
  stdout,
  stderr,
  exitCode,
}: CommandHistoryEntry): string {
  const lines = [
    `[${new Date(timestamp).toISOString()}] ${workingDirectory}> ${command}`,
    stdout && `  Output: ${stdout.trimEnd()}`,
    stderr && `  Error: ${stderr.trimEnd()}`,
    `  Exit Code: ${exitCode}`,
  ];
  return lines.filter(Boolean).join("\n");
}

function describeOperation({ type, target, secondaryTarget }: FileOperation): string {
  return `- ${type}: ${target}${secondaryTarget === undefined ? "" : ` → ${secondaryTarget}`}`;
}

export const shellHistoryProvider: Provider = {
  name: "SHELL_HISTORY",
  description: "The conversation's recent shell commands, their output, and what they did to files",
  position: 99,
  async get(runtime, message) {
    const service = serviceOf(runtime);
    if (!service?.isEnabled) return { text: "", values: {}, data: {} };
    const id = conversationOf(runtime, message);
    const history = service.getCommandHistory(id, SHOWN_COMMANDS);
    const [cwd, allowedDir] = [service.getCurrentDirectory(id), service.getAllowedDirectory()];
    const fileOperations = history.flatMap((entry) => entry.fileOperations ?? []).slice(-SHOWN_OPERATIONS);
    const shellHistory = history.map(describeEntry).join("\n\n") || "No commands in history.";
    const recentFileOperations = fileOperations.map(describeOperation).join("\n");
    const sections = [
      `Current Directory: ${cwd}\nAllowed Directory: ${allowedDir}`,
      `# Shell History (Last ${SHOWN_COMMANDS})\n${shellHistory}`,
      recentFileOperations && `# Recent File Operations\n${recentFileOperations}`,
    ];
    return {
      text: sections.filter(Boolean).join("\n\n"),
      values: { shellHistory, currentWorkingDirectory: cwd, allowedDirectory: allowedDir, recentFileOperations },
      data: { history, cwd, allowedDir, fileOperations },
    };
  },
};
