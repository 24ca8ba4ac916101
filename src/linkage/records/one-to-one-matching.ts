import { allocateSharedFloats } from '../../graph/collections/typed-arrays.js';
import { computeOneToOneMarginals } from '../assignment/marginals.js';
import { createOddsTable } from '../pairs/candidate-table.js';
import type { RecordPairs } from './record-pairs.js';

const MAX_MATCHING_ROW_SIZE = 8;
const MIN_MATCHING_LOG_ODDS = -7;

/** Returns the marginals of a one-to-one matching. Pairs that are improbable, or do not fit into their row, have 0. */
export function matchOneToOne(
  { start, right, recordCounts }: RecordPairs,
  logOdds: Float32Array,
  oddsFactor: number,
): Float32Array {
  const table = createOddsTable(recordCounts.left, MAX_MATCHING_ROW_SIZE);
  const { stride, sizes, odds } = table;
  const pairByCell = new Int32Array(odds.length);
  for (let row = 0; row < sizes.length; row++) {
    for (let pair = start[row]; pair < start[row + 1]; pair++) {
      if (logOdds[pair] < MIN_MATCHING_LOG_ODDS) continue;
      let cell = row * stride + sizes[row];
      if (sizes[row] < stride) sizes[row]++;
      else if (logOdds[pair] <= logOdds[pairByCell[--cell]]) continue;
      for (; cell > row * stride && logOdds[pairByCell[cell - 1]] < logOdds[pair]; cell--)
        pairByCell[cell] = pairByCell[cell - 1];
      pairByCell[cell] = pair;
    }
    for (let cell = row * stride; cell < row * stride + sizes[row]; cell++) {
      table.right[cell] = right[pairByCell[cell]];
      odds[cell] = oddsFactor * Math.exp(logOdds[pairByCell[cell]]);
    }
  }
  const { probability } = computeOneToOneMarginals(table, recordCounts.right, new Float64Array(odds.length));
  const marginals = allocateSharedFloats(logOdds.length);
  for (let row = 0; row < sizes.length; row++)
    for (let cell = row * stride; cell < row * stride + sizes[row]; cell++)
      marginals[pairByCell[cell]] = probability[cell];
  return marginals;
}
