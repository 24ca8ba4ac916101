import type { SimilarityMatrices } from '../../../compute/models/node-ranking/cnn.js';
import { createPairInterner, internPair } from '../../../compute/numeric/pair-interner.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { computeJaccard, type NormalizedValues } from './normalized-values.js';

const MAX_MATRIX_SIZE = 8;
/** Two values of a seed with a lower similarity are treated as unrelated. */
const MIN_AGREEING_SIMILARITY = 0.5;
const MAX_TRAINING_PAIRS = 5000;

/**
 * Builds the similarity matrix M of section 3.2 for each node, max-pooled to at most 8 × 8. Only the values that the
 * two entities have are compared, so the cost does not depend on the number of attributes in the graphs.
 */
export function buildAttributeMatrices(
  [left, right]: readonly NormalizedValues[],
  nodes: readonly EntityPair[],
  seeds: readonly EntityPair[],
): SimilarityMatrices {
  const [rowCount, columnCount] = [left, right].map(({ attributeCount }) => Math.min(MAX_MATRIX_SIZE, attributeCount));
  const [rowByAttribute, columnByAttribute] = assignMatrixIndexes(left, right, seeds.slice(0, MAX_TRAINING_PAIRS));
  const cells = new Uint8Array(nodes.length * rowCount * columnCount);
  nodes.forEach((pair, node) =>
    forEachValuePair(left, right, pair, (leftAttribute, rightAttribute, similarity) => {
      const cell = (node * rowCount + rowByAttribute[leftAttribute]) * columnCount + columnByAttribute[rightAttribute];
      cells[cell] = Math.max(cells[cell], Math.round(255 * similarity));
    }),
  );
  return { rowCount, columnCount, cells };
}

/**
 * The attributes that agree most on the seeds get their own row or column, along the diagonal. The others share the
 * last.
 */
function assignMatrixIndexes(
  left: NormalizedValues,
  right: NormalizedValues,
  seeds: readonly EntityPair[],
): Int32Array[] {
  const pairs = createPairInterner();
  const agreement: number[] = [];
  for (const seed of seeds) {
    forEachValuePair(left, right, seed, (leftAttribute, rightAttribute, similarity) => {
      if (similarity < MIN_AGREEING_SIMILARITY) return;
      const pair = internPair(pairs, leftAttribute, rightAttribute);
      agreement[pair] = (agreement.at(pair) ?? 0) + similarity;
    });
  }
  const rankedPairs = [...agreement.keys()].sort((a, b) => agreement[b] - agreement[a]);
  return [left, right].map(({ attributeCount }, side) => {
    const matrixIndexes = new Int32Array(attributeCount);
    const order = new Set([
      ...rankedPairs.map((pair) => (side ? pairs.second : pairs.first)[pair]),
      ...matrixIndexes.keys(),
    ]);
    [...order].forEach((attribute, rank) => (matrixIndexes[attribute] = Math.min(rank, MAX_MATRIX_SIZE - 1)));
    return matrixIndexes;
  });
}

function forEachValuePair(
  left: NormalizedValues,
  right: NormalizedValues,
  [leftIndex, rightIndex]: EntityPair,
  visit: (leftAttribute: number, rightAttribute: number, similarity: number) => void,
): void {
  for (let leftValue = left.start[leftIndex]; leftValue < left.start[leftIndex + 1]; leftValue++) {
    for (let rightValue = right.start[rightIndex]; rightValue < right.start[rightIndex + 1]; rightValue++) {
      const similarity = computeJaccard(left.ngrams, leftValue, right.ngrams, rightValue);
      visit(left.attribute[leftValue], right.attribute[rightValue], similarity);
    }
  }
}
