// The programs that PHP starts are commands of the shell.

import { parseEnvironment } from "../wasi/gateway.js";
import { MemoryFile, TreeHandle } from "../wasi/tree.js";
import { linuxCall } from "../wasm/errno.js";
import type { Imports } from "../wasm/module.js";
import { CallError } from "../worker/kernel.js";
import { type Opening, READ_ONLY } from "./descriptors.js";
import type { Php } from "./guest.js";

const NOT_STARTED = 127;
/** A command that ran to its end in one call still needs a number by which to be waited for. */
const FIRST_CAPTURED_PID = 2 ** 30;

/** An array in C: its address and its length. */
type List = [address: number, length: number];

export function processCalls(php: Php): Imports {
  const { files } = php;
  const children = new WeakMap<Opening, number>();
  /** The statuses of those that have ended. */
  const statuses = new Map<number, number>();
  let lastCaptured = FIRST_CAPTURED_PID;
  const text = (address: number): string => php.heap.text(address);
  const words = (...[address, length]: List): number[] =>
    Array.from({ length }, (_, index) => php.heap.word(address + 4 * index));
  const shell = (command: number): string[] => ["/bin/sh", "-c", text(command)];
  const wait = (pid: number, result: number): void => {
    statuses.set(pid, statuses.get(pid) ?? files.kernel.attempt("wait", pid) ?? NOT_STARTED);
    php.heap.setWord(result, statuses.get(pid) as number);
  };

  function spawn(command: number, ...lists: [...List, ...List, ...List, ...List]): number {
    const [args, argCount, specs, specCount, cwd, cwdLength, env, envCount] = lists;
    const argv = argCount === 0 ? shell(command) : [command, ...words(args, argCount)].map(text);
    const plumbing = words(specs, specCount).map((spec) => words(spec, 3));
    const stdio = [0, 1, 2].map((fd) => files.kernelFd(fd));
    const spent = new Set(plumbing.map(([, childEnd]) => childEnd));
    for (const [target, childEnd, parentEnd] of plumbing) {
      if (target > 2) throw new CallError("EINVAL");
      // For output, `popen` names the wrong ends of pipes that it then forgets. Its command shares our streams instead.
      if (target > 0 && files.get(childEnd).flags === READ_ONLY) spent.add(parentEnd);
      else stdio[target] = files.kernelFd(childEnd);
    }
    php.passUmask();
    const pid = files.kernel.call("spawn", argv, stdio, {
      cwd: cwdLength === 0 ? undefined : text(cwd),
      env: envCount === 0 ? php.environment() : parseEnvironment(words(env, envCount).map(text)),
    });
    for (const end of spent) files.close(end);
    return pid;
  }

  return {
    js_getpid: () => 42,
    js_open_process: (...args: Parameters<typeof spawn>) => Math.max(-1, linuxCall(spawn)(...args)),
    js_waitpid(pid: number, result: number) {
      wait(pid, result);
      statuses.delete(pid);
      return pid;
    },
    js_process_status(pid: number, result: number) {
      if (files.kernel.call("isRunning", pid)) return 0;
      wait(pid, result);
      return 1;
    },
    js_popen_set_pid_for_fd: (fd: number, pid: number) => void children.set(files.get(fd), pid),
    js_popen_get_pid_for_fd: (fd: number) => children.get(files.get(fd)) ?? -1,
    js_popen_clear_pid_for_fd: () => undefined,
    /** Gives the name of a file with the command's output, which PHP opens next. The command itself serves as one. */
    js_popen_to_file(command: number, _mode: number, result: number) {
      php.passUmask();
      const options = { env: php.environment() };
      const outcome = files.kernel.attempt("capture", shell(command), undefined, ["keep", "stderr"], options);
      php.heap.bytes[result] = outcome?.status ?? NOT_STARTED;
      statuses.set(++lastCaptured, php.heap.bytes[result]);
      const handle = new TreeHandle(new MemoryFile(outcome?.stdout), "", { read: true });
      const output = { handle, flags: READ_ONLY };
      children.set(output, lastCaptured);
      files.promised.set(text(command), output);
      return command;
    },
  };
}
