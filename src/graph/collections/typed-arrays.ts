interface TypedArrayType<T> {
  new (buffer: SharedArrayBuffer): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** Allocates a zeroed array in a SharedArrayBuffer, so that worker threads can read it without a copy. */
export function allocateShared<T>(Type: TypedArrayType<T>, length: number): T {
  return new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
}

export function allocateSharedInts(length: number): Int32Array {
  return allocateShared<Int32Array>(Int32Array, length);
}

export function allocateSharedFloats(length: number): Float32Array {
  return allocateShared<Float32Array>(Float32Array, length);
}

export function toSharedInts(values: ArrayLike<number>): Int32Array {
  const copy = allocateSharedInts(values.length);
  copy.set(values);
  return copy;
}

/** The items with key k are in `items`, in the range [`start[k]`, `start[k + 1]`). */
export interface Groups {
  readonly start: Int32Array;
  readonly items: Int32Array;
}

/**
 * Groups the indexes of `keys` by a stable counting sort. Indexes whose key is negative are omitted.
 * @param keyCount Exclusive upper bound of the keys.
 * @param order The order in which to visit the indexes; ascending by default.
 */
export function groupByKey(keys: Int32Array, keyCount: number, order?: Int32Array): Groups {
  const start = allocateSharedInts(keyCount + 1);
  for (let i = 0; i < keys.length; i++) if (keys[i] >= 0) start[keys[i] + 1]++;
  for (let key = 0; key < keyCount; key++) start[key + 1] += start[key];
  const next = Int32Array.from(start);
  const items = allocateSharedInts(start[keyCount]);
  for (let i = 0; i < keys.length; i++) {
    const index = order ? order[i] : i;
    if (keys[index] >= 0) items[next[keys[index]]++] = index;
  }
  return { start, items };
}

/** Expands the row offsets `start` of a compressed sparse row table into the row index of each element. */
export function expandRowIndexes(start: Int32Array): Int32Array {
  const rowIndexes = new Int32Array(start[start.length - 1]);
  for (let row = 0; row + 1 < start.length; row++)
    for (let index = start[row]; index < start[row + 1]; index++) rowIndexes[index] = row;
  return rowIndexes;
}

/** Returns the row indexes sorted lexicographically by `columns`, whose values are all in [0, `keyCount`). */
export function sortRowIndexes(columns: readonly Int32Array[], keyCount: number): Int32Array {
  let order: Int32Array | undefined;
  for (const column of columns.toReversed()) order = groupByKey(column, keyCount, order).items;
  return order ?? allocateSharedInts(0);
}

/** Like `sortRowIndexes` for two columns, but it keeps only the first of equal rows. */
export function sortDistinctRowIndexes(left: Int32Array, right: Int32Array, keyCount: number): Int32Array {
  return sortRowIndexes([left, right], keyCount).filter(
    (row, index, order) =>
      index === 0 || left[row] !== left[order[index - 1]] || right[row] !== right[order[index - 1]],
  );
}

export function gather(values: ArrayLike<number>, indexes: ArrayLike<number>): Int32Array {
  const gathered = allocateSharedInts(indexes.length);
  for (let i = 0; i < indexes.length; i++) gathered[i] = values[indexes[i]];
  return gathered;
}

/** Returns the first index in [`from`, `to`) of `sorted` whose value is at least `value`, or `to`. */
export function findLowerBound(sorted: ArrayLike<number>, from: number, to: number, value: number): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (sorted[middle] < value) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** Returns the index in `order` of each item in [0, `itemCount`), or -1 if `order` lacks it. */
export function invertPermutation(order: Int32Array, itemCount = order.length): Int32Array {
  const inverse = allocateSharedInts(itemCount).fill(-1);
  for (let index = 0; index < order.length; index++) if (order[index] >= 0) inverse[order[index]] = index;
  return inverse;
}

/** Returns the indexes in [0, `count`) that satisfy `predicate`. */
export function filterIndexes(count: number, predicate: (index: number) => boolean): Int32Array {
  const indexes: number[] = [];
  for (let index = 0; index < count; index++) if (predicate(index)) indexes.push(index);
  return Int32Array.from(indexes);
}
