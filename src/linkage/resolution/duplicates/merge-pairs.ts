import { allocateShared } from '../../../graph/collections/typed-arrays.js';
import type { ComparedPairs } from '../../records/compared-pairs.js';
import { sortRecordPairs } from '../../records/record-pairs.js';

type PairArray = Float32Array | Int32Array | Uint8Array | Uint8ClampedArray;

/** Returns the sorted union of two disjoint lists of pairs of the same table. */
export function mergeComparedPairs(first: ComparedPairs, second: ComparedPairs): ComparedPairs {
  const firstCount = first.pairs.left.length;
  const [left, right] = (['left', 'right'] as const).map((side) => {
    const records = new Int32Array(firstCount + second.pairs.left.length);
    records.set(first.pairs[side]);
    records.set(second.pairs[side], firstCount);
    return records;
  });
  const { pairs, rows } = sortRecordPairs(left, right, first.pairs.recordCounts);
  const mergeRows = <Values extends PairArray>(getValues: (compared: ComparedPairs) => Values): Values => {
    const [firstValues, secondValues] = [getValues(first), getValues(second)];
    const merged = allocateShared<Values>(firstValues.constructor as never, firstValues.length + secondValues.length);
    const width = merged.length / rows.length;
    // Both lists are sorted, so each is copied in runs of consecutive rows.
    for (let from = 0, to = 1; from < rows.length; from = to++) {
      while (to < rows.length && rows[to] === rows[to - 1] + 1 && rows[to] !== firstCount) to++;
      const [values, row] =
        rows[from] < firstCount ? [firstValues, rows[from]] : [secondValues, rows[from] - firstCount];
      merged.set(values.subarray(row * width, (row + to - from) * width), from * width);
    }
    return merged;
  };
  return {
    ...first,
    pairs,
    similarity: mergeRows(({ similarity }) => similarity),
    features: mergeRows(({ features }) => features),
    omittedWords: mergeRows(({ omittedWords }) => omittedWords),
    levels: mergeRows(({ levels }) => levels),
    initialLogOdds: mergeRows(({ initialLogOdds }) => initialLogOdds),
  };
}
