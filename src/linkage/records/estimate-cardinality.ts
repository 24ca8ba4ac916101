import { sigmoid } from '../../compute/numeric/sigmoid.js';
import { getOtherSide } from '../../graph/model/side.js';
import { type Cardinality, findCardinality, getCardinalityPolicy } from '../task/cardinality.js';
import { LEVELS } from './column-comparator.js';
import { getRandomRate } from './column-model.js';
import type { ComparedPairs } from './compared-pairs.js';
import { RecordOverlap } from './record-overlap.js';
import { findTopPairs } from './record-pairs.js';

/** A side is not unique if a record's second match is this probable, or if this fraction of them is above 0.5. */
const MIN_CERTAIN_SECOND_PROBABILITY = 0.9;
const MIN_MULTIPLE_MATCH_FRACTION = 0.02;
const MIN_AGREEING_COLUMN_COUNT = 4;
/** A value is rare if at most this fraction of the records has it, or at most this many. */
const MAX_RARE_FRACTION = 0.04;
const MAX_RARE_COUNT = 3;
const MIN_NAMESAKE_SIMILARITY = 0.999;

/**
 * Returns the strictest cardinality that both `logOdds` and `initialCardinality` allow. Namesakes that nothing separates
 * or joins are no evidence of duplicates.
 */
export function estimateCardinality(
  compared: ComparedPairs,
  logOdds: Float32Array,
  initialCardinality: Cardinality,
): Cardinality {
  const overlap = new RecordOverlap(compared.tables);
  return findCardinality((side) => {
    if (!getCardinalityPolicy(initialCardinality).isUnique(side)) return false;
    const otherSide = getOtherSide(side);
    const candidates = compared.pairs[otherSide];
    const { best, second } = findTopPairs(compared.pairs, side, logOdds);
    const isMatch = (pair: number): boolean => pair >= 0 && logOdds[pair] > 0;
    const secondMatches = second.filter((pair, record) => {
      if (!isMatch(pair)) return false;
      const { nameSimilarity } = overlap.compareRecords(otherSide, candidates[best[record]], candidates[pair]);
      return nameSimilarity < MIN_NAMESAKE_SIMILARITY || agreesBeyondName(compared, pair);
    });
    return (
      secondMatches.every((pair) => sigmoid(logOdds[pair]) <= MIN_CERTAIN_SECOND_PROBABILITY) &&
      secondMatches.length <= MIN_MULTIPLE_MATCH_FRACTION * best.filter(isMatch).length
    );
  });
}

/** Whether the records of `pair` agree on many columns, or on a rare value other than their name. */
export function agreesBeyondName(compared: ComparedPairs, pair: number): boolean {
  const { tables, pairs, columnPairs, levels } = compared;
  const maxRareRate = Math.max(
    MAX_RARE_FRACTION,
    MAX_RARE_COUNT / (tables.left.recordCount + tables.right.recordCount),
  );
  const getLevel = (column: number): number => levels[pair * columnPairs.length + column];
  const agreeingColumns = [...columnPairs.keys()].filter((column) => getLevel(column) <= LEVELS.misplaced);
  const isRareValue = (column: number): boolean =>
    !tables.left.columns[columnPairs[column].left].isName &&
    getRandomRate(tables, compared, column, getLevel(column), pairs.left[pair], pairs.right[pair]) <= maxRareRate;
  return agreeingColumns.length >= MIN_AGREEING_COLUMN_COUNT || agreeingColumns.some(isRareValue);
}
