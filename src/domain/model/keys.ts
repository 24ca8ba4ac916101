export const ITEMS_PER_OWNER = 2 ** 32;

/**
 * Packs two integers into one key: a graph and an entity id, a run and a pair index, or an alignment and the number of
 * a decision or event.
 * @param item Less than `ITEMS_PER_OWNER`.
 */
export function encodeKey(owner: number, item: number): number {
  return owner * ITEMS_PER_OWNER + item;
}

export function getKeyOwner(key: number): number {
  return Math.floor(key / ITEMS_PER_OWNER);
}

export function getKeyItem(key: number): number {
  return key % ITEMS_PER_OWNER;
}

/** A range of a list: up to `limit` items from the zero-based `offset`. */
export interface Slice {
  readonly offset: number;
  readonly limit: number;
}

export function listSliceIndexes({ offset, limit }: Slice): number[] {
  return Array.from({ length: limit }, (_, index) => offset + index);
}
