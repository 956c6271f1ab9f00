import { type Chunk, NO_BYTES, toBytes } from "../../text/index.js";
import { type Awaitable, andThen, detach } from "../awaitable.js";
import { SystemError } from "../errors.js";
import { type Body, chargeOf, contentOf, type Edit, EditedBody, sizeAfter } from "./body.js";
import { isLocked } from "./locks.js";
import { adopt, announce, type Link, makeRoom, type Node, setBody } from "./memfs.js";
import { HostFile } from "./mount/host-file.js";
import type { Store } from "./store.js";

/** The store's part that changes what files hold: in memory, on the host's disk, or once their content has arrived. */
export class Contents {
  constructor(private readonly store: Store) {}

  /** The file on the host's disk, if changes to it are made there at once. */
  onDisk(link: Link): HostFile | undefined {
    const { body }: Node = link.node;
    return body instanceof HostFile && this.store.mountOf(link)?.disk !== undefined ? body : undefined;
  }

  /** Makes a file take this much of the quota. */
  private charge(node: Node, bytes: number): void {
    this.store.transaction?.touch(node);
    // A file that was removed while open is outside the count, but still may not outgrow the free space.
    if (node.nlink === 0 && !this.store.quota.fits(bytes, 0)) throw new SystemError("ENOSPC", "write");
    if (node.nlink > 0) this.store.reserve(bytes - chargeOf(node), 0, "write");
  }

  /** Gives a new file content that is fetched when it is needed. */
  setBody(link: Link, body: Body): void {
    this.charge(link.node, body.charge);
    setBody(link.node, body);
    this.store.commons.hasRemoteFiles = true;
  }

  /** Makes a body's content memory's own. */
  load(node: Node): Awaitable<void> {
    const { body } = node;
    if (body === undefined) return undefined;
    if (!this.store.quota.fits((body.knownSize ?? 0) - body.charge, 0)) throw new SystemError("ENOSPC", "write");
    return andThen(contentOf(body), (bytes) => {
      if (node.body !== body) return undefined;
      this.charge(node, bytes.length);
      adopt(node, bytes);
    });
  }

  /** Makes a file readable without waiting. */
  fetch(node: Node): Awaitable<void> {
    const { body } = node;
    return body?.staysOutside ? body.fetch() : andThen(this.load(node), () => node.body && this.fetch(node));
  }

  /** Brings a mounted file's content into memory: now if it is at hand, and otherwise before the run ends. */
  takeIn(link: Link): void {
    const node: Node = link.node;
    if (node.body?.isAtHand) this.load(node);
    else if (node.body?.staysOutside) this.borrow(link);
  }

  private borrow(link: Link): void {
    const { commons, transaction } = this.store;
    commons.borrowers ??= new Set();
    if (!commons.borrowers.has(link)) transaction?.onRollback(() => commons.borrowers?.delete(link));
    commons.borrowers.add(link);
  }

  /** Call before a file changes in memory. */
  changing(link: Link, keepsContent: boolean): void {
    const mount = this.store.mountOf(link);
    if (mount !== undefined && keepsContent) this.takeIn(link);
    mount?.claim(link);
    this.store.transaction?.touch(link.node);
    this.store.remember(link, link.node);
  }

  /** Makes an edit to content that is not in memory. Gives false if it has brought the content in instead. */
  private editBody(link: Link, body: Body, edit: Edit): boolean {
    const node: Node = link.node;
    const file = this.onDisk(link);
    if (file !== undefined) {
      // What scripts add to the disk counts too, so that they cannot fill it.
      const charge = Math.max(0, file.charge + sizeAfter(edit, file.size) - file.size);
      this.charge(node, charge);
      file.charge = charge;
      if ("size" in edit) file.truncate(edit.size);
      else file.write(edit.bytes, edit.position);
    } else if ("size" in edit && edit.size === 0) {
      this.charge(node, 0);
      adopt(node, NO_BYTES);
      return false;
    } else if (comesAtOnce(body)) {
      this.load(node);
      return false;
    } else {
      const edited = new EditedBody(body, "size" in edit ? edit : { ...edit, bytes: Buffer.from(edit.bytes) });
      this.charge(node, edited.charge);
      if (body.staysOutside) this.borrow(link);
      this.changing(link, false);
      setBody(node, edited);
    }
    node.touch();
    this.written(link);
    return true;
  }

  /** Makes ready to give a file in memory this size. */
  private resize(link: Link, size: number): void {
    // It is claimed first, since its content has left the source even if there is no room for more.
    if (this.store.transaction !== undefined || this.store.hasMounts) this.changing(link, false);
    this.charge(link.node, size);
  }

  private written(link: Link): void {
    this.store.stamps?.note("write", link);
    announce("write", link);
    this.store.record()?.changed(link, "write");
  }

  /** Writes at a position, by default the end. Gives the position after what it wrote. */
  write(link: Link, data: Chunk, at: number | undefined): number {
    const node: Node = link.node;
    const bytes = toBytes(data);
    this.store.tracker?.overwrite(link, at ?? Infinity, bytes.length);
    if (node.body !== undefined && this.editBody(link, node.body, { bytes, position: at }))
      return at === undefined ? (node.body.knownSize ?? 0) : at + bytes.length;
    const size = node.getSize();
    const position = at ?? size;
    const end = position + bytes.length;
    this.resize(link, Math.max(size, end));
    this.store.transaction?.overwrite(node, Math.min(position, size), end);
    // Most files are written in one piece, and this way get no spare capacity.
    if (size === 0 && position === 0) setContent(node, bytes, data);
    else {
      makeRoom(node, end, position, this.store.quota.freeBytes);
      node.write(bytes, 0, bytes.length, position);
    }
    this.written(link);
    return end;
  }

  truncate(link: Link, size: number): void {
    const node: Node = link.node;
    this.store.tracker?.cut(link, size);
    if (node.body !== undefined && this.editBody(link, node.body, { size })) return;
    this.resize(link, size);
    this.store.transaction?.overwrite(node, node.getSize(), size);
    makeRoom(node, size, size, this.store.quota.freeBytes);
    // memfs would keep the whole buffer, which the quota no longer counts.
    if (size > 0 && size < node.getSize() / 2) node.setBuffer(node.buf.subarray(0, size));
    else node.truncate(size);
    this.written(link);
  }

  /** Swaps a file's whole content, or fails and leaves it as it was. */
  replace(link: Link, data: Chunk): void {
    const node: Node = link.node;
    const bytes = toBytes(data);
    const mount = this.store.mountOf(link);
    const file = this.onDisk(link);
    const charge = file === undefined ? bytes.length : Math.max(0, file.charge + bytes.length - file.size);
    this.charge(node, charge);
    this.store.tracker?.cut(link, 0);
    if (file === undefined) {
      this.changing(link, false);
      setContent(node, bytes, data);
    } else {
      file.charge = charge;
      // A lock belongs to the file, and would not hold on one that took its place.
      mount?.replaceOnDisk(link, file, bytes, isLocked(node));
    }
    this.written(link);
  }
}

/** A body with edits is waiting already, and asking again would go through all of them. */
function comesAtOnce(body: Body): boolean {
  return body.isAtHand || (!(body instanceof EditedBody) && !(detach(body.fetch()) instanceof Promise));
}

/** Gives a file the bytes of `data`. They are copied unless they were made from it just now. */
function setContent(node: Node, bytes: Buffer, data: Chunk): void {
  if (node.body !== undefined) node.body = undefined;
  if (typeof data !== "string" || bytes.length < Buffer.poolSize) return node.setBuffer(bytes);
  adopt(node, bytes);
  node.touch();
}
