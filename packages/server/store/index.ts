// Stored sessions without a server, for the program.
import type { Shell, ShellOptions } from "../../shell/index.js";
import { SetupError } from "../errors.js";
import { readCrontab } from "./crontab.js";
import { Journal } from "./journal.js";
import { openStore } from "./open.js";
import { addUsage, isSessionName, StoredSession } from "./session.js";
import { waitForLease } from "./store.js";

export { Refusal, SetupError } from "../errors.js";

const PATIENCE_MS = 60_000;

/** Gives an exit status. It adds the time of its runs to `clock`, which starts at that of the earlier ones. */
type Use = (shell: Shell, clock: { runtimeMs: number }) => Promise<number>;

async function useAndSave(session: StoredSession, options: ShellOptions, use: Use): Promise<number> {
  const { runtimeMs, network } = session.record;
  const { shell } = Journal.open(session.id, await session.readParts(), options, network);
  const clock = { runtimeMs };
  try {
    return await use(shell, clock);
  } finally {
    const usage = { ...clock, network: addUsage(network, shell.networkUsage), lastUse: Date.now() };
    const state = { cwd: shell.cwd, crontab: readCrontab(shell), expiresAt: undefined };
    await session.save({ ...usage, ...state }, new Journal(shell).checkpoint([]));
  }
}

/** Lends a stored session's shell to `use` on this thread, and then saves it. */
export async function useStoredSession(place: string, id: string, options: ShellOptions, use: Use): Promise<number> {
  if (!isSessionName(id)) throw new SetupError("a session's id is up to 64 letters, digits, _ and -");
  const store = await openStore(place);
  try {
    const lease = await waitForLease(store, id, PATIENCE_MS);
    try {
      return await useAndSave(new StoredSession(id, lease), options, use);
    } finally {
      await lease.release();
    }
  } finally {
    await store.close();
  }
}
