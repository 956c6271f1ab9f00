import { USER } from "../../system/index.js";
import { getScalar } from "../state/access.js";
import type { State } from "../state/state.js";

/** The position in the directory stack that `+N` or `-N` names, if there is one. */
export function stackPosition(shell: State, text: string): number | undefined {
  const size = shell.directoryStack.length + 1;
  const offset = Math.abs(Number(text));
  return offset >= size ? undefined : text.startsWith("-") ? size - 1 - offset : offset;
}

/** What `~user` stands for. An unknown one stays as it is. */
export function expandTilde(shell: State, user: string): string {
  let path: string | undefined;
  if (user === "") path = getScalar(shell, "HOME") ?? USER.home;
  else if (user === "+" || user === "-") path = getScalar(shell, user === "+" ? "PWD" : "OLDPWD");
  else if (user === USER.name || user === "root") path = user === "root" ? "/root" : USER.home;
  else if (/^[-+]?\d+$/.test(user))
    path = [shell.logicalCwd, ...shell.directoryStack][stackPosition(shell, user) ?? -1];
  return path ?? `~${user}`;
}

/** A path with the home directory shown as `~`. */
export function abbreviateHome(shell: State, path: string): string {
  const home = getScalar(shell, "HOME") ?? "";
  return home.length > 1 && (path === home || path.startsWith(`${home}/`)) ? `~${path.slice(home.length)}` : path;
}
