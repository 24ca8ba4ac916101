import { groupBy } from '../../../../common/group-by.js';
import { filterIndexes } from '../../../../graph/collections/typed-arrays.js';
import type { ComparedPairs } from '../../../records/compared-pairs.js';
import { mapSides } from '../../../records/record-pairs.js';
import { hashRecords } from '../../../records/record-tables.js';

/**
 * The groups of pairs that differ only in the ids of identical records. Blocking can give such records different
 * competitors, and so different scores, which would let their ids break a tie.
 */
export class TiedPairs {
  private readonly groups: number[][];

  constructor({ tables, pairs }: ComparedPairs) {
    const hashes = mapSides((side) => hashRecords(tables[side]));
    const isDuplicate = mapSides((side) => flagDuplicates(hashes[side]));
    const candidates = filterIndexes(
      pairs.left.length,
      (pair) => isDuplicate.left[pairs.left[pair]] + isDuplicate.right[pairs.right[pair]] > 0,
    );
    const getKey = (pair: number): string => `${hashes.left[pairs.left[pair]]} ${hashes.right[pairs.right[pair]]}`;
    this.groups = [...groupBy(candidates, getKey).values()].filter(({ length }) => length > 1);
  }

  /** Sets `probability` to the minimum of each group, among its pairs that are not excluded, and returns it. */
  equalizeProbabilities(probability: Float64Array, isExcluded: Uint8Array): Float64Array {
    for (const group of this.groups) {
      const included = group.filter((pair) => !isExcluded[pair]);
      const minimum = included.reduce((value, pair) => Math.min(value, probability[pair]), 1);
      for (const pair of included) probability[pair] = minimum;
    }
    return probability;
  }
}

function flagDuplicates(hashes: Int32Array): Uint8Array {
  const duplicateHashes = new Set(hashes.toSorted().filter((hash, index, sorted) => hash === sorted[index + 1]));
  return new Uint8Array(hashes.length).map((_, record) => Number(duplicateHashes.has(hashes[record])));
}
