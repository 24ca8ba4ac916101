import { filterIndexes } from '../../graph/collections/typed-arrays.js';
import { encodeUnorderedPair, type EntityPair } from '../pairs/pair-table.js';
import { computeLinkage, type Merge, mergeByLinkage } from './average-linkage.js';
import { type ClusterConstraints, ConstrainedUnionFind, type EntityKeys } from './constrained-union-find.js';
import type { RecordLinks } from './record-links.js';

export type { RecordLinks };

/** Decisions on pairs of record indexes. */
export interface RecordLabels {
  /** In order of precedence. Each joins its records despite the constraints, unless that would join a rejected pair. */
  readonly confirmed: readonly EntityPair[];
  /** Their records are never in one cluster. */
  readonly rejected: readonly EntityPair[];
}

export interface ClusteringInput {
  readonly recordCount: number;
  /** A link of probability 1 is a rule, and is applied before the others. Ties are broken by their row order, and never by record index. */
  readonly links: RecordLinks;
  readonly threshold: number;
  /** Its tags are not negative. */
  readonly constraints: ClusterConstraints;
  readonly labels: RecordLabels;
}

/**
 * A `weak-bridge` is the best link between two parts of a cluster that little else joins. A `conflict` is a link above
 * the threshold whose records are in different clusters, although it is not rejected itself.
 */
export const LINK_ROLES = ['outside', 'inside', 'weak-bridge', 'conflict'] as const;
const [OUTSIDE, INSIDE, WEAK_BRIDGE, CONFLICT] = LINK_ROLES.keys();

export interface RecordClusters {
  readonly clusterCount: number;
  /** By record. Clusters are numbered from 0, in the order of their first records. */
  readonly clusterIndexes: Int32Array;
  /**
   * By record: its linkage to the rest of its cluster, or 1 if a decision or a rule joins it. For a singleton, 1 less the probability
   * of its best link that is not rejected.
   */
  readonly membershipProbability: Float64Array;
  /** By link: an index into `LINK_ROLES`. */
  readonly linkRoles: Uint8Array;
}

const NO_KEYS: EntityKeys = { entity: new Int32Array(), key: new Int32Array() };
export const NO_CONSTRAINTS: ClusterConstraints = { uniqueKeys: NO_KEYS, tags: NO_KEYS, cannotLinks: NO_KEYS };
export const NO_LABELS: RecordLabels = { confirmed: [], rejected: [] };

/** A merge is weak if its linkage lies in this lowest fraction of the range from the threshold to 1. */
const WEAK_LINKAGE_FRACTION = 0.4;

/**
 * Constrained average-linkage clustering. It is local: a connected component of the confirmed pairs and the links above
 * the threshold gives the same clusters alone, with its links in the same order.
 */
export function clusterRecords(input: ClusteringInput): RecordClusters {
  const { recordCount, links, threshold, constraints, labels } = input;
  const unionFind = new ConstrainedUnionFind(
    recordCount,
    addRejections(constraints, labels.rejected),
    constraints.cannotLinks.key.length,
  );
  for (const [left, right] of labels.confirmed) unionFind.merge(left, right, true);
  for (let row = 0; row < links.left.length; row++)
    if (links.probability[row] === 1) unionFind.merge(links.left[row], links.right[row], false);

  const linkRoles = new Uint8Array(links.left.length);
  for (const merge of mergeByLinkage(links, unionFind, threshold))
    if (isWeakMerge(merge, threshold)) linkRoles[merge.row] = WEAK_BRIDGE;

  const { clusterCount, clusterIndexes } = unionFind.numberClusters();
  const encodePair = (a: number, b: number): number => encodeUnorderedPair(a, b, recordCount);
  const rejectedKeys = new Set(labels.rejected.map((pair) => encodePair(...pair)));
  const isRejected = (row: number): boolean =>
    rejectedKeys.size > 0 && rejectedKeys.has(encodePair(links.left[row], links.right[row]));
  for (let row = 0; row < linkRoles.length; row++) {
    if (clusterIndexes[links.left[row]] === clusterIndexes[links.right[row]]) linkRoles[row] ||= INSIDE;
    else linkRoles[row] = links.probability[row] > threshold && !isRejected(row) ? CONFLICT : OUTSIDE;
  }
  const membershipProbability = computeMembershipProbabilities(input, unionFind, isRejected);
  return { clusterCount, clusterIndexes, membershipProbability, linkRoles };
}

/** Appends a cannot-link row for each rejected pair. Its tag is negative, and identifies one record. */
function addRejections(constraints: ClusterConstraints, rejected: readonly EntityPair[]): ClusterConstraints {
  const appendRows = ({ entity, key }: EntityKeys, column: number): EntityKeys => ({
    entity: Int32Array.from([...entity, ...rejected.map((pair) => pair[column])]),
    key: Int32Array.from([...key, ...rejected.map(([, right]) => ~right)]),
  });
  return { ...constraints, tags: appendRows(constraints.tags, 1), cannotLinks: appendRows(constraints.cannotLinks, 0) };
}

/** A link between two single records is no bridge, however uncertain: its probability alone ranks it for review. */
function isWeakMerge({ linkage, linkCount, smallerSize, largerSize }: Merge, threshold: number): boolean {
  if (largerSize === 1) return false;
  return linkage < threshold + WEAK_LINKAGE_FRACTION * (1 - threshold) || (linkCount === 1 && smallerSize > 1);
}

function computeMembershipProbabilities(
  { recordCount, links, labels }: ClusteringInput,
  unionFind: ConstrainedUnionFind,
  isRejected: (row: number) => boolean,
): Float64Array {
  const [sums, counts, bestOutside] = [0, 1, 2].map(() => new Float64Array(recordCount));
  links.probability.forEach((probability, row) => {
    const isInside = unionFind.findRoot(links.left[row]) === unionFind.findRoot(links.right[row]);
    if (!isInside && isRejected(row)) return;
    for (const record of [links.left[row], links.right[row]]) {
      if (!isInside) bestOutside[record] = Math.max(bestOutside[record], probability);
      else [sums[record], counts[record]] = [sums[record] + probability, counts[record] + 1];
    }
  });
  const probabilities = sums.map((sum, record) => {
    const otherCount = unionFind.getSize(record) - 1;
    return otherCount === 0 ? 1 - bestOutside[record] : computeLinkage(sum, counts[record], 1, otherCount);
  });
  const certainRows = filterIndexes(links.left.length, (row) => links.probability[row] === 1);
  for (const [left, right] of [
    ...labels.confirmed,
    ...Array.from(certainRows, (row) => [links.left[row], links.right[row]]),
  ])
    if (unionFind.findRoot(left) === unionFind.findRoot(right)) probabilities[left] = probabilities[right] = 1;
  return probabilities;
}
