// How git reaches another repository. Clone, fetch, pull, push and ls-remote know nothing beyond this interface.

import { fatal } from "../errors.js";
import type { Closure } from "../history/objects.js";
import type { Session } from "../session.js";
import type { Config } from "../store/config.js";
import type { Ref } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { checkSupported } from "../unsupported.js";
import { openLocalTransport } from "./local.js";

export interface RemoteRef extends Ref {
  /** What an annotated tag finally points at. */
  readonly peeled?: string;
}

export interface Advertisement {
  /** HEAD first, if it has a commit. */
  readonly refs: readonly RemoteRef[];
  /** The branch that HEAD names, even one with no commits. */
  readonly head: string | undefined;
}

/** An id is undefined for a ref that is new, or that is to be deleted. */
export interface RefUpdate {
  readonly name: string;
  readonly from: string | undefined;
  readonly to: string | undefined;
}

export interface Delivery {
  /** The commits whose parents may have been left out, for the `depth` or because the remote is shallow. */
  readonly boundary: string[];
  /** What was stored, if the transport has itself seen to it that nothing is missing. */
  readonly closure?: Closure;
}

export interface Transport {
  /** A server may offer other refs, and ask for other rights, for a push. */
  listRefs(forPush?: boolean): Promise<Advertisement>;
  /** Stores these objects and all that they need beyond the `known` commits, and takes those that it completes off the boundary. */
  fetch(into: Repository, wanted: readonly string[], known: ReadonlySet<string>, depth?: number): Promise<Delivery>;
  /** Gives the reason for each update that the other side refused, by the ref's name. */
  push(from: Repository, updates: readonly RefUpdate[]): Promise<Map<string, string>>;
}

/** The path that a URL names, if it names one. */
export function localPath(url: string): string | undefined {
  return url.startsWith("file://") ? url.slice("file://".length) : /^[^/]+:/.test(url) ? undefined : url;
}

/** A transport that is opened when it is first used. */
function deferred(start: () => Promise<Transport>): Transport {
  let opened: Transport | undefined;
  const open = async (): Promise<Transport> => (opened ??= await start());
  return {
    listRefs: async (forPush) => (await open()).listRefs(forPush),
    fetch: async (...args) => (await open()).fetch(...args),
    push: async (from, updates) => (await open()).push(from, updates),
  };
}

function checkProtocol(git: Session, config: Config, name: string): void {
  const policy =
    config.get(`protocol.${name}.allow`) ?? config.get("protocol.allow") ?? (name === "file" ? "user" : "always");
  const isByUser = git.env.GIT_PROTOCOL_FROM_USER === undefined || git.isOn("GIT_PROTOCOL_FROM_USER");
  const isAllowed =
    git.env.GIT_ALLOW_PROTOCOL?.split(":").includes(name) ?? (policy === "user" ? isByUser : policy !== "never");
  if (!isAllowed) fatal(`transport '${name}' not allowed`);
}

/** `url` is one of the remote's. A relative path starts from the top of the work tree. */
export function openTransport(
  { git, config }: Pick<Repository, "git" | "config">,
  url: string,
  remote: string,
): Transport {
  checkSupported({ git, config }, "connecting", remote);
  const scheme = /^(https?):\/\//i.exec(url)?.[1].toLowerCase();
  checkProtocol(git, config, scheme ?? "file");
  // The network's code loads only when a remote needs it.
  if (scheme !== undefined)
    return deferred(async () => new (await import("./http.js")).HttpTransport(git, config, url, remote));
  const base = git.findRepository()?.root ?? git.cwd;
  const path = localPath(url) ?? fatal(`unable to access '${url}': a remote must be a path or an HTTP URL`);
  return deferred(
    async () =>
      (await openLocalTransport(git, base, path)) ??
      fatal(`'${url}' does not appear to be a git repository
fatal: Could not read from remote repository.

Please make sure you have the correct access rights
and the repository exists.`),
  );
}
