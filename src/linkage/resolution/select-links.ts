import { filterIndexes, sortDistinctRowIndexes } from '../../graph/collections/typed-arrays.js';
import { findComponents, gatherLinks, type RecordLinks } from '../clustering/record-links.js';

/** From this threshold up, the selected links give the same clusters as all links. */
export const MIN_EXACT_THRESHOLD = 0.1;
const MIN_LISTED_PROBABILITY = 0.01;

/**
 * Returns the distinct pairs that matter, by descending probability: those that are worth a review, and the improbable
 * ones that lower the linkage of two adjacent clusters. Of a repeated pair, the first row is kept.
 */
export function selectLinks(recordCount: number, links: RecordLinks): RecordLinks {
  const { left, right, probability } = links;
  const components = findComponents(recordCount, links, (row) => probability[row] > MIN_EXACT_THRESHOLD);
  const relevant = gatherLinks(
    links,
    filterIndexes(
      left.length,
      (row) => probability[row] >= MIN_LISTED_PROBABILITY || components[left[row]] === components[right[row]],
    ),
  );
  const rows = sortDistinctRowIndexes(relevant.left, relevant.right, recordCount);
  return gatherLinks(
    relevant,
    rows.sort((a, b) => relevant.probability[b] - relevant.probability[a] || a - b),
  );
}
