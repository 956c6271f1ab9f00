import { decode } from "../../../text/index.js";
import type { Snapshot } from "../store/index-file.js";
import type { Repository } from "../store/repository.js";
import { readSnapshot } from "../tree/snapshot.js";

export const NOTES = "refs/notes/commits";

/** The notes by the ids of their objects. In a large tree those are spread over directories. */
export async function readNotes(repo: Repository): Promise<Snapshot> {
  const files = await readSnapshot(repo, repo.refs.resolve(NOTES));
  return new Map([...files].map(([path, version]) => [path.replaceAll("/", ""), version]));
}

export async function noteTexts(repo: Repository): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const [id, { oid }] of await readNotes(repo)) texts.set(id, decode(await repo.objects.blob(oid)));
  return texts;
}
