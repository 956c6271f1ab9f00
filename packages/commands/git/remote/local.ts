// The transport between two repositories in the shell's file system.
import { resolveLexically } from "../../../system/index.js";
import { isAncestor, reachable } from "../history/ancestry.js";
import { checkedOutAt } from "../history/branches.js";
import { objectsFrom } from "../history/objects.js";
import { allCommitTips } from "../history/revisions.js";
import { hasLocalChanges } from "../merge/stashes.js";
import type { Session } from "../session.js";
import { NULL_ID } from "../store/formats.js";
import { isValidRefName } from "../store/refs.js";
import { openRepository, type Repository } from "../store/repository.js";
import { switchFiles } from "../tree/checkout.js";
import { readSnapshot } from "../tree/snapshot.js";
import type { Advertisement, RefUpdate, RemoteRef, Transport } from "./transport.js";

/** Gives the commits whose parents were left out. */
async function copyObjects(
  from: Repository,
  into: Repository,
  wanted: readonly string[],
  depth?: number,
): Promise<string[]> {
  const known = depth === undefined ? await reachable(into, await allCommitTips(into)) : new Set<string>();
  const { oids, boundary } = await objectsFrom(from, wanted, known, depth);
  for (const oid of oids) {
    if (into.objects.isStored(oid)) continue;
    const { type, content } = await from.objects.read(oid);
    await into.objects.write(type, content);
  }
  return boundary;
}

class LocalTransport implements Transport {
  constructor(private readonly peer: Repository) {}

  async listRefs(): Promise<Advertisement> {
    const { refs, objects } = this.peer;
    const listed: RemoteRef[] = refs.head === undefined ? [] : [{ name: "HEAD", oid: refs.head }];
    for (const ref of refs.list()) {
      const peeled = await objects.peel(ref.oid);
      listed.push(peeled === ref.oid ? ref : { ...ref, peeled });
    }
    return { refs: listed, head: refs.target("HEAD") };
  }

  fetch(into: Repository, wanted: readonly string[], depth?: number): Promise<string[]> {
    return copyObjects(this.peer, into, wanted, depth);
  }

  async push(from: Repository, updates: readonly RefUpdate[]): Promise<Map<string, string>> {
    const { peer } = this;
    const cut = await copyObjects(
      from,
      peer,
      updates.flatMap(({ to }) => to ?? []),
    );
    const fields = ({ name, from: old, to }: RefUpdate): string[] => [old ?? NULL_ID, to ?? NULL_ID, name];
    const lines = (list: readonly RefUpdate[]): string =>
      list.map((update) => `${fields(update).join(" ")}\n`).join("");
    const isAllowed = cut.length === 0 && (await peer.runHook("pre-receive", [], lines(updates)));
    const refusals = new Map<string, string>();
    for (const update of updates) {
      const [old, next, name] = fields(update);
      const reason = !isAllowed
        ? cut.length > 0
          ? "shallow update not allowed"
          : "pre-receive hook declined"
        : (await peer.runHook("update", [name, old, next]))
          ? await this.receive(update)
          : "hook declined";
      if (reason !== undefined) refusals.set(name, reason);
    }
    const accepted = updates.filter(({ name }) => !refusals.has(name));
    if (accepted.length > 0) await peer.runHook("post-receive", [], lines(accepted));
    return refusals;
  }

  /** Gives the reason if the update is refused. */
  private async receive({ name, from, to }: RefUpdate): Promise<string | undefined> {
    const { peer } = this;
    const policy =
      checkedOutAt(peer, name) === undefined ? "ignore" : (peer.config.get("receive.denyCurrentBranch") ?? "refuse");
    if (!name.startsWith("refs/") || !isValidRefName(name)) return "funny refname";
    if (to === undefined && peer.refs.follow("HEAD") === name) return "deletion of the current branch prohibited";
    if (policy === "refuse" || policy === "true") return "branch is currently checked out";
    if (from && to && peer.config.flag("receive.denyNonFastForwards") && !(await isAncestor(peer, from, to)))
      return "non-fast-forward";
    if (policy === "updateInstead") {
      if (await hasLocalChanges(peer)) return "Working directory has unstaged changes";
      await switchFiles(peer, await readSnapshot(peer, from), await readSnapshot(peer, to), "merge");
      await peer.saveIndex();
    }
    if (peer.refs.resolve(name) !== from) return "failed to update ref";
    if (to === undefined) peer.refs.delete(name);
    else peer.refs.update(name, to, "push");
    return undefined;
  }
}

export function openLocalTransport(git: Session, base: string, path: string): Transport | undefined {
  const directory = resolveLexically(base, git.expandHome(path));
  const peer = openRepository(git, directory) ?? openRepository(git, `${directory}.git`);
  return peer && new LocalTransport(peer);
}
