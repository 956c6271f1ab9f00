// The transport between two repositories in the shell's file system.

import { resolveLexically } from "../../../kit/index.js";
import { fetchRepository } from "../fetching.js";
import { isAncestor, reachable } from "../history/ancestry.js";
import { checkedOutAt } from "../history/branches.js";
import { checkReceived, objectsFrom } from "../history/objects.js";
import { allCommitTips } from "../history/revisions.js";
import { hasLocalChanges } from "../merge/stashes.js";
import type { Session } from "../session.js";
import { NULL_ID } from "../store/formats.js";
import { UNPACK_LIMIT } from "../store/pack-writer.js";
import { isValidRefName } from "../store/refs.js";
import { openRepository, type Repository } from "../store/repository.js";
import { switchFiles } from "../tree/checkout.js";
import { readSnapshot } from "../tree/snapshot.js";
import { checkSupported } from "../unsupported.js";
import type { Advertisement, Delivery, RefUpdate, RemoteRef, Transport } from "./transport.js";

async function copyObjects(
  { objects: from }: Repository,
  { objects: into, git }: Repository,
  oids: Iterable<string>,
): Promise<void> {
  const [packed, loose]: string[][] = [[], []];
  for (const oid of oids) {
    if (!(await into.isWhole(oid))) (from.packOf(oid) ? packed : loose).push(oid);
    await git.pace(2);
  }
  const keepsPack = packed.length >= UNPACK_LIMIT;
  if (keepsPack) await from.makePacks(packed, (pack) => into.storePack(pack));
  for (const oid of keepsPack ? loose : [...packed, ...loose]) {
    const { type, content } = await from.read(oid);
    await into.write(type, content);
  }
}

class LocalTransport implements Transport {
  constructor(private readonly peer: Repository) {}

  private isHidden(name: string, forPush: boolean): boolean {
    const rules = ["transfer", forPush ? "receive" : "uploadpack"].flatMap((area) =>
      this.peer.config.all(`${area}.hideRefs`),
    );
    const rule = rules.findLast((text) => `${name}/`.startsWith(text.replace(/^!?\^?(.*?)\/?$/, "$1/")));
    return rule !== undefined && !rule.startsWith("!");
  }

  async listRefs(forPush = false): Promise<Advertisement> {
    const { refs, objects } = this.peer;
    const listed: RemoteRef[] = refs.head === undefined ? [] : [{ name: "HEAD", oid: refs.head }];
    for (const ref of refs.list().filter(({ name }) => !this.isHidden(name, forPush))) {
      const peeled = await objects.peel(ref.oid);
      listed.push(peeled === ref.oid ? ref : { ...ref, peeled });
    }
    return { refs: listed, head: refs.target("HEAD") };
  }

  async fetch(
    into: Repository,
    wanted: readonly string[],
    known: ReadonlySet<string>,
    depth?: number,
  ): Promise<Delivery> {
    const closure = await objectsFrom(this.peer, wanted, depth === undefined ? known : undefined, depth);
    const { oids, boundary } = closure;
    await copyObjects(this.peer, into, oids);
    const ours = into.objects.boundary;
    for (const oid of ours) if (oids.has(oid) && !boundary.includes(oid)) ours.delete(oid);
    return { boundary, closure };
  }

  async push(from: Repository, updates: readonly RefUpdate[]): Promise<Map<string, string>> {
    const { peer } = this;
    checkSupported(peer, "receiving");
    const tips = updates.flatMap(({ to }) => to ?? []);
    const closure = await objectsFrom(from, tips, await reachable(peer, await allCommitTips(peer)));
    const { oids, boundary: cut } = closure;
    await copyObjects(from, peer, oids);
    await checkReceived(peer, "receive", closure);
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
      checkedOutAt(peer, name) === undefined ? "ignore" : (peer.config.choice("receive.denyCurrentBranch") ?? "refuse");
    if (!name.startsWith("refs/") || !isValidRefName(name)) return "funny refname";
    if (this.isHidden(name, true)) return `deny ${to === undefined ? "deleting" : "updating"} a hidden ref`;
    if (to === undefined && name.startsWith("refs/heads/") && peer.config.flag("receive.denyDeletes"))
      return "deletion prohibited";
    const keepsCurrent = !["false", "ignore", "warn"].includes(peer.config.choice("receive.denyDeleteCurrent") ?? "");
    if (to === undefined && peer.refs.follow("HEAD") === name && keepsCurrent)
      return "deletion of the current branch prohibited";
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

export async function openLocalTransport(git: Session, base: string, path: string): Promise<Transport | undefined> {
  const directory = resolveLexically(base, git.expandHome(path));
  const peer = await git.fs.patiently(() => openRepository(git, directory) ?? openRepository(git, `${directory}.git`));
  if (peer !== undefined && git.fs.hasRemoteFiles) await fetchRepository(peer);
  return peer && new LocalTransport(peer);
}
