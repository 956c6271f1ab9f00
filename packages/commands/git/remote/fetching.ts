// Bringing a remote's refs up to date here, for fetch, pull and clone.

import { type Flags, integer, stripTrailingSlashes } from "../../../kit/index.js";
import { fatal } from "../errors.js";
import { isAncestor, reachable } from "../history/ancestry.js";
import { checkedOutAt } from "../history/branches.js";
import { checkReceived, objectsFrom } from "../history/objects.js";
import { allCommitTips } from "../history/revisions.js";
import { isObjectId } from "../store/formats.js";
import { HEADS, REMOTES, refCandidates, shortName, TAGS } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { quiet } from "../subcommand.js";
import { fetchSpecs, mapRef, parseRefspec, type Refspec, trackingRef } from "./tracking.js";
import { type Advertisement, openTransport, type RemoteRef, type Transport } from "./transport.js";
import { remoteUrl, withoutUser } from "./urls.js";

export const fetchOptions = {
  prune: { short: "p", help: "remove copies of branches that are gone" },
  noPrune: { help: "keep them" },
  tags: { short: "t", help: "fetch every tag" },
  noTags: { help: "fetch no tags that were not asked for" },
  force: { short: "f", help: "allow updates that are not fast-forwards" },
  depth: { value: integer({ min: 1 }), help: "fetch only the last NUM commits" },
  unshallow: { help: "fetch all the history that was left out" },
  updateShallow: { help: "accept refs whose history a shallow remote has cut" },
  dryRun: { help: "change no refs" },
  quiet,
} as const;

export type FetchFlags = Partial<Flags<typeof fetchOptions>>;

interface Wanted {
  readonly ref: RemoteRef;
  readonly target: string | undefined;
  readonly forces: boolean;
  /** Undefined keeps it out of FETCH_HEAD. */
  readonly isForMerge?: boolean;
}

const SUMMARY_WIDTH = 17;

export function defaultRemote(repo: Repository): string {
  return repo.config.get(`branch.${repo.refs.branch}.remote`) ?? "origin";
}

function kindOf(name: string): string {
  return name.startsWith(HEADS)
    ? "branch"
    : name.startsWith(TAGS)
      ? "tag"
      : name.startsWith(REMOTES)
        ? "remote-tracking branch"
        : "";
}

function matchSpec({ refs }: Advertisement, { source, target, forces }: Refspec): Wanted[] {
  if (source.includes("*")) {
    const pairs = refs.map((ref) => ({ ref, target: mapRef(ref.name, source, target), forces }));
    return pairs.filter((pair) => pair.target !== undefined);
  }
  const ref = isObjectId(source)
    ? { name: source, oid: source }
    : refCandidates(source || "HEAD").flatMap((name) => refs.filter((other) => other.name === name))[0];
  const full = target && !target.startsWith("refs/") ? HEADS + target : target || undefined;
  return [{ ref: ref ?? fatal(`couldn't find remote ref ${source}`), target: full, forces }];
}

/** A refspec that starts with `^` takes away what it matches. */
function matchSpecs(offer: Advertisement, specs: readonly Refspec[]): Wanted[] {
  const negative = specs.filter(({ source }) => source.startsWith("^"));
  return specs
    .flatMap((spec) => (negative.includes(spec) ? [] : matchSpec(offer, spec)))
    .filter(({ ref }) => negative.every(({ source }) => mapRef(ref.name, source.slice(1), "") === undefined));
}

function plan(repo: Repository, remote: string, offer: Advertisement, given: Refspec[]): Wanted[] {
  if (given.length > 0) {
    const asked = matchSpecs(offer, given).map((wanted) => ({ ...wanted, isForMerge: true }));
    const copies = asked.map(({ ref }) => ({ ref, target: trackingRef(repo, remote, ref.name), forces: true }));
    return [...asked, ...copies.filter(({ target }) => target !== undefined)];
  }
  const merge = defaultRemote(repo) === remote ? repo.config.get(`branch.${repo.refs.branch}.merge`) : undefined;
  const specs = fetchSpecs(repo, remote);
  if (specs.length === 0) return plan(repo, remote, offer, [parseRefspec(merge ?? "HEAD")]);
  const all = matchSpecs(offer, specs).map((wanted) => ({ ...wanted, isForMerge: wanted.ref.name === merge }));
  return all.sort((a, b) => Number(b.isForMerge) - Number(a.isForMerge));
}

/** Our copies of refs that the remote no longer has. */
export function staleRefs(repo: Repository, specs: readonly Refspec[], { refs }: Advertisement): string[] {
  const present = new Set(refs.map(({ name }) => name));
  return repo.refs.list().flatMap(({ name }) => {
    const sources = specs.flatMap(({ source, target }) => mapRef(name, target, source) ?? []);
    return sources.length > 0 && !sources.some((source) => present.has(source)) && repo.refs.target(name) === undefined
      ? name
      : [];
  });
}

/** Gives those of the wanted refs that may be stored: not the ones that would make the repository shallow unasked. */
async function download(
  repo: Repository,
  transport: Transport,
  wanted: readonly Wanted[],
  flags: FetchFlags,
): Promise<Wanted[]> {
  const { objects } = repo;
  const depth = flags.unshallow ? Infinity : flags.depth;
  // Having an object proves nothing about its history, which an interrupted fetch may have left out. A ref does.
  const known = await reachable(repo, await allCommitTips(repo));
  const tips = new Set(repo.refs.list().map(({ oid }) => oid));
  const isNeeded = (oid: string): boolean => depth !== undefined || !(known.has(oid) || tips.has(oid));
  const wants = [...new Set(wanted.map(({ ref }) => ref.oid))].filter(isNeeded);
  if (wants.length === 0) return [...wanted];
  const added = new Set<string>();
  const delivery = await transport.fetch(repo, wants, known, depth);
  for (const oid of delivery.boundary) {
    if (!objects.has(oid) || objects.boundary.has(oid)) continue;
    if (depth === undefined && (await objects.commit(oid)).parents.every((parent) => known.has(parent))) continue;
    objects.boundary.add(oid);
    added.add(oid);
  }
  const closure = delivery.closure ?? (await objectsFrom(repo, wants, known));
  const { oids } = closure;
  if (![...oids].every((oid) => objects.has(oid))) fatal("remote did not send all necessary objects");
  await checkReceived(repo, "fetch", closure);
  const isAsked = depth !== undefined || flags.updateShallow;
  const accepted: Wanted[] = [];
  for (const item of wanted) {
    const tip = isAsked || added.size === 0 ? undefined : await objects.peel(item.ref.oid, "commit");
    const history = await reachable(repo, tip === undefined ? [] : [tip], known);
    if (![...added].some((oid) => history.has(oid))) accepted.push(item);
    else repo.git.warn(`warning: rejected ${item.ref.name} because shallow roots are not allowed to be updated`);
  }
  for (const oid of added) if (!isAsked || (depth === undefined && !oids.has(oid))) objects.boundary.delete(oid);
  if (objects.boundary.size === 0) repo.remove("shallow");
  else
    repo.write(
      "shallow",
      [...objects.boundary]
        .sort()
        .map((oid) => `${oid}\n`)
        .join(""),
    );
  return accepted;
}

/** The mark, summary and remark of a line of the report, and the words for the reflog if the ref may move. */
async function judge(
  repo: Repository,
  { ref, target = "", forces }: Wanted,
  old: string | undefined,
): Promise<[string, string, string, string?]> {
  const kind = kindOf(ref.name).replace(/^(remote.*)?$/, "ref");
  if (old === undefined) return ["*", `[new ${kind}]`, "", `storing ${kind.replace("branch", "head")}`];
  if (target.startsWith(TAGS))
    return forces ? ["t", "[tag update]", "", "updating tag"] : ["!", "[rejected]", "would clobber existing tag"];
  const [from, to] = [repo.abbreviate(old), repo.abbreviate(ref.oid)];
  if (await isAncestor(repo, old, ref.peeled ?? ref.oid)) return [" ", `${from}..${to}`, "", "fast-forward"];
  return forces ? ["+", `${from}...${to}`, "forced update", "forced-update"] : ["!", "[rejected]", "non-fast-forward"];
}

function recordFetchHead(repo: Repository, wanted: readonly Wanted[], place: string): void {
  const lines = wanted.flatMap(({ ref: { name, oid }, isForMerge }) => {
    const description = name === "HEAD" ? place : `${kindOf(name)} '${shortName(name)}' of ${place}`.trim();
    return isForMerge === undefined ? [] : `${oid}\t${isForMerge ? "" : "not-for-merge"}\t${description}\n`;
  });
  repo.write("FETCH_HEAD", lines.join(""));
}

/** Tells whether every ref could be updated. `action` starts the lines in reflogs; without one, nothing is logged. */
export async function fetchRemote(
  repo: Repository,
  remote: string,
  refspecs: readonly string[],
  flags: FetchFlags,
  action?: string,
): Promise<boolean> {
  const { config } = repo;
  const url = remoteUrl(config, remote);
  const transport = openTransport(repo, url, remote);
  const offer = await transport.listRefs();
  const given = refspecs.map(parseRefspec);
  const planned = plan(repo, remote, offer, given);
  const setting = (name: string): boolean | undefined =>
    config.flag(`remote.${remote}.${name}`) ?? config.flag(`fetch.${name}`);
  const prunes = flags.prune || (!flags.noPrune && setting("prune"));
  const prunesTags = prunes && setting("pruneTags") && config.get(`remote.${remote}.url`) !== undefined;
  const tagOption = flags.tags ? "--tags" : flags.noTags ? "--no-tags" : config.get(`remote.${remote}.tagOpt`);
  for (const { target } of action === undefined ? [] : planned) {
    const place = target?.startsWith(HEADS) && repo.refs.resolve(target) && checkedOutAt(repo, target);
    if (place) fatal(`refusing to fetch into branch '${target}' checked out at '${place}'`);
  }
  const wanted = await download(repo, transport, planned, flags);
  const follows =
    tagOption !== "--no-tags" &&
    wanted.some(({ target, isForMerge }) => target !== undefined && isForMerge !== undefined);
  const offered = offer.refs
    .filter(({ name }) => name.startsWith(TAGS) && !planned.some(({ target }) => target === name))
    .filter(
      ({ name, oid, peeled }) =>
        tagOption === "--tags" ||
        prunesTags ||
        (follows && repo.refs.resolve(name) === undefined && repo.objects.has(peeled ?? oid)),
    )
    .map((ref) => ({ ref, target: ref.name, forces: false, isForMerge: false }));
  const tagFlags = { depth: flags.depth, updateShallow: flags.updateShallow || flags.unshallow };
  const tags = offered.length === 0 ? [] : await download(repo, transport, offered, tagFlags);
  const pruned = [
    ...(given.length > 0 ? given : fetchSpecs(repo, remote)),
    ...(prunesTags ? [parseRefspec(`${TAGS}*:${TAGS}*`)] : []),
  ];
  const stale = prunes ? staleRefs(repo, pruned, offer) : [];
  const rows = stale.map((name) => ["-", "[deleted]", "(none)", shortName(name), ""]);
  for (const name of flags.dryRun ? [] : stale) repo.refs.delete(name);
  for (const item of [...wanted, ...tags]) {
    const { ref, target } = item;
    const old = target && repo.refs.resolve(target);
    if (target === undefined) rows.push(["*", kindOf(ref.name) || "branch", shortName(ref.name), "FETCH_HEAD", ""]);
    if (target === undefined || old === ref.oid) continue;
    const [mark, summary, remark, reason] = await judge(
      repo,
      { ...item, forces: item.forces || flags.force === true },
      old,
    );
    if (reason !== undefined && !flags.dryRun) repo.refs.update(target, ref.oid, action && `${action}: ${reason}`);
    rows.push([mark, summary, shortName(ref.name), shortName(target), remark && `  (${remark})`]);
  }
  const place = stripTrailingSlashes(withoutUser(url)).replace(/\.git$/, "");
  if (action !== undefined && !flags.dryRun) recordFetchHead(repo, [...wanted, ...tags], place);
  const width = rows.reduce((most, row) => Math.max(most, row[2].length), 10);
  const lines = rows.map(
    ([mark, summary, from, to, remark]) =>
      ` ${mark} ${summary.padEnd(SUMMARY_WIDTH)} ${from.padEnd(width)} -> ${to}${remark}`,
  );
  if (rows.length > 0 && !flags.quiet) repo.git.warn([`From ${place}`, ...lines].join("\n"));
  return rows.every(([mark]) => mark !== "!");
}
