/** A key for keyset pagination: descending by `score`, then ascending by `tiebreaker`. Keys are unique within a list. */
export interface SortKey {
  readonly score: number;
  readonly tiebreaker: number;
}

export function compareSortKeys(a: SortKey, b: SortKey): number {
  return b.score - a.score || a.tiebreaker - b.tiebreaker;
}

/** Returns the number of keys in `sortedKeys` that precede `key`, which need not be among them. */
export function countKeysBefore(sortedKeys: readonly SortKey[], key: SortKey): number {
  let [low, high] = [0, sortedKeys.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareSortKeys(sortedKeys[middle], key) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
