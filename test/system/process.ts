import { Budget, DEFAULT_LIMITS, Machine, Process, Registry } from "../../packages/system/index.js";

/** The files of a new machine, as a process in the home directory sees them. */
export function newFileSystem(overrides = {}) {
  const limits = { ...DEFAULT_LIMITS, ...overrides };
  const machine = new Machine(Registry.of({}), () => 127, limits);
  const inheritance = { cwd: "/home/user", umask: 0o022, fds: [], environment: { exported: () => ({}) } };
  return new Process(machine, new Budget(machine, limits), 1, inheritance).fs;
}

/** What a call gives, or the code of the error that it throws. */
export function outcome(call) {
  try {
    return call() ?? "done";
  } catch (error) {
    if (error.code === undefined) throw error;
    return error.code;
  }
}
