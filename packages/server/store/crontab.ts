import { CRONTAB, type Shell } from "../../shell/index.js";

/** A record holds a copy of the table, so that a server can tell what is due without loading the shell. */
export function readCrontab({ fs }: Shell): string | undefined {
  try {
    // One byte past the limit is enough for the table to be refused.
    return (fs.readFileSync(CRONTAB.path) as Buffer).toString("utf8", 0, CRONTAB.maxBytes + 1);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === undefined) throw error;
    return undefined;
  }
}
