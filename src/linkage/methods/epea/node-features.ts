import { distance } from 'fastest-levenshtein';
import type { Vectors } from '../../../graph/model/vectors.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { computeJaccard, type NormalizedValues } from './normalized-values.js';

/** The length of z. */
export const NAME_SIMILARITY_COUNT = 4;
/** Added to the standard deviation, so that a nearly constant feature is not amplified. */
const STANDARD_DEVIATION_EPSILON = 0.01;

/**
 * Builds h⁰ = [x ‖ z], [nodeCount, width]. Each feature is standardized, because the attention layers have no bias.
 * @param cnnVectors x, [nodeCount, width − NAME_SIMILARITY_COUNT].
 */
export function buildNodeFeatures(
  [left, right]: readonly NormalizedValues[],
  nodes: readonly EntityPair[],
  cnnVectors: Float32Array,
): Vectors {
  const cnnWidth = cnnVectors.length / nodes.length;
  const width = cnnWidth + NAME_SIMILARITY_COUNT;
  const values = new Float32Array(nodes.length * width);
  nodes.forEach((pair, node) => {
    values.set(cnnVectors.subarray(node * cnnWidth, (node + 1) * cnnWidth), node * width);
    values.set(computeNameSimilarities(left, right, pair), node * width + cnnWidth);
  });
  for (let feature = 0; feature < width; feature++) {
    let [sum, sumOfSquares] = [0, 0];
    for (let cell = feature; cell < values.length; cell += width) {
      sum += values[cell];
      sumOfSquares += values[cell] ** 2;
    }
    const mean = sum / nodes.length;
    const scale = STANDARD_DEVIATION_EPSILON + Math.sqrt(Math.max(0, sumOfSquares / nodes.length - mean ** 2));
    for (let cell = feature; cell < values.length; cell += width) values[cell] = (values[cell] - mean) / scale;
  }
  return { width, values };
}

/**
 * z of section 3.2, for the names s and t with the highest Jaccard similarity: equality, edit similarity, Jaccard
 * similarity and longest common substring (equations 2 and 4 to 6).
 */
export function computeNameSimilarities(
  left: NormalizedValues,
  right: NormalizedValues,
  [leftIndex, rightIndex]: EntityPair,
): number[] {
  let [s, t, maxJaccard] = ['', '', -1];
  const leftEnd = left.start[leftIndex] + left.nameCount[leftIndex];
  const rightEnd = right.start[rightIndex] + right.nameCount[rightIndex];
  for (let leftValue = left.start[leftIndex]; leftValue < leftEnd; leftValue++) {
    for (let rightValue = right.start[rightIndex]; rightValue < rightEnd; rightValue++) {
      const similarity = computeJaccard(left.ngrams, leftValue, right.ngrams, rightValue);
      if (similarity > maxJaccard) [s, t, maxJaccard] = [left.text[leftValue], right.text[rightValue], similarity];
    }
  }
  if (maxJaccard < 0) return [0, 0, 0, 0];
  const editSimilarity = 1 - distance(s, t) / Math.max(s.length, t.length);
  const substringSimilarity = (2 * getLongestCommonSubstringLength(s, t)) / (s.length + t.length);
  return [Number(s === t), editSimilarity, maxJaccard, substringSimilarity];
}

/** Moves a window over `s`, which grows while `t` contains its text and slides otherwise. */
function getLongestCommonSubstringLength(s: string, t: string): number {
  let length = 0;
  for (let end = 1; end <= s.length; end++) if (t.includes(s.slice(end - length - 1, end))) length++;
  return length;
}
