// How git reaches another repository. Clone, fetch, pull, push and ls-remote know nothing beyond this interface.
import { fatal } from "../errors.js";
import type { Session } from "../session.js";
import type { Ref } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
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

export interface Transport {
  /** A server may offer other refs, and ask for other rights, for a push. */
  listRefs(forPush?: boolean): Promise<Advertisement>;
  /** Stores these objects and all that they need. With a `depth`, gives the commits whose parents were left out. */
  fetch(into: Repository, wanted: readonly string[], depth?: number): Promise<string[]>;
  /** Gives the reason for each update that the other side refused, by the ref's name. */
  push(from: Repository, updates: readonly RefUpdate[]): Promise<Map<string, string>>;
}

/** The path that a URL names, if it names one. */
export function localPath(url: string): string | undefined {
  return url.startsWith("file://") ? url.slice("file://".length) : /^[^/]+:/.test(url) ? undefined : url;
}

/** The network's code loads only when a remote needs it. */
function openHttpTransport(git: Session, url: string): Transport {
  let opened: Transport | undefined;
  const open = async (): Promise<Transport> => (opened ??= new (await import("./http.js")).HttpTransport(git, url));
  return {
    listRefs: async (forPush) => (await open()).listRefs(forPush),
    fetch: async (into, wanted, depth) => (await open()).fetch(into, wanted, depth),
    push: async (from, updates) => (await open()).push(from, updates),
  };
}

/** A relative path starts from the directory `base`. */
export function openTransport(git: Session, url: string, base = git.findRepository()?.root ?? git.cwd): Transport {
  if (/^https?:\/\//i.test(url)) return openHttpTransport(git, url);
  const path = localPath(url) ?? fatal(`unable to access '${url}': a remote must be a path or an HTTP URL`);
  return (
    openLocalTransport(git, base, path) ??
    fatal(`'${url}' does not appear to be a git repository
fatal: Could not read from remote repository.

Please make sure you have the correct access rights
and the repository exists.`)
  );
}
