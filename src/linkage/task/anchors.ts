import { allocateShared } from '../../graph/collections/typed-arrays.js';
import { createPairTable, type EntityPair, type MatchProbabilities } from '../pairs/pair-table.js';
import { getCardinalityPolicy } from './cardinality.js';
import type { LabelledPairs } from './labels.js';
import type { LinkageTask } from './linkage-task.js';

/** The labels that are fixed during an iteration. The keys are stored in checkpoints. */
export interface Anchors {
  /** The pairs whose probability is fixed at 1. */
  readonly pairs: MatchProbabilities;
  /** By entity: 1 if it can get no further match, because an anchor pair takes it or it is labelled unmatchable. */
  readonly isLeftAnchored: Uint8Array;
  readonly isRightAnchored: Uint8Array;
}

/** Returns all pairs that are labelled as matches, except `excludedPairs`, which are compared by identity. */
export function listAnchorPairs(excludedPairs: readonly EntityPair[], labels: LabelledPairs): EntityPair[] {
  const excluded = new Set(excludedPairs);
  const { seeds, confirmed, sameIri, sameIdentifier } = labels;
  return [seeds, confirmed, sameIri, sameIdentifier].flat(1).filter((pair) => !excluded.has(pair));
}

/** Anchors the labels of `task`, except `excludedPairs`, which are compared by identity. */
export function createAnchors(
  excludedPairs: readonly EntityPair[],
  { sources, cardinality, labels }: LinkageTask,
): Anchors {
  const pairs = listAnchorPairs(excludedPairs, labels);
  const isLeftAnchored = allocateShared<Uint8Array>(Uint8Array, sources.left.graph.entities.length);
  const isRightAnchored = allocateShared<Uint8Array>(Uint8Array, sources.right.graph.entities.length);
  const policy = getCardinalityPolicy(cardinality);
  if (policy.isUnique('left')) for (const [leftEntity] of pairs) isLeftAnchored[leftEntity] = 1;
  if (policy.isUnique('right')) for (const [, rightEntity] of pairs) isRightAnchored[rightEntity] = 1;
  for (const leftEntity of labels.leftUnmatchable) isLeftAnchored[leftEntity] = 1;
  for (const rightEntity of labels.rightUnmatchable) isRightAnchored[rightEntity] = 1;
  return { pairs: createPairTable(pairs, isLeftAnchored.length), isLeftAnchored, isRightAnchored };
}
