/** The 48-bit marks that start a block and end the stream, in halves. */
export const BLOCK_MARK = [0x314159, 0x265359];
export const END_MARK = [0x177245, 0x385090];
/** A block holds this much for each level. */
export const BLOCK_UNIT = 100_000;
/** Each run of this many symbols uses one code table. */
export const GROUP = 50;
export const MOST_TABLES = 6;
/** Four equal bytes are followed by the number of further ones. */
export const RUN = 4;

export function combineCrcs(total: number, block: number): number {
  return ((total << 1) | (total >>> 31)) ^ block;
}

/** Moves the item at `index` to the front, and gives it. */
export function moveToFront(items: Uint8Array, index: number): number {
  const item = items[index];
  for (let at = index; at > 0; at--) items[at] = items[at - 1];
  items[0] = item;
  return item;
}

/** The symbols in the order of their canonical codes. */
export function byCodeLength(lengths: readonly number[]): number[] {
  return [...lengths.keys()].sort((left, right) => lengths[left] - lengths[right]);
}
