import { getOrCreate } from '../../common/memoize.js';
import { isCertain } from '../../linkage/assignment/ranking.js';
import { computeInformativeness } from '../../linkage/explanation/active-learning.js';
import { getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import { isEliminated } from '../decisions/status-override.js';
import { compareSortKeys, countKeysBefore, type SortKey } from './sort-key.js';

/** The pair to review of a left entity. `score` is its informativeness or more, and `tiebreaker` is the entity id. */
export interface ReviewItem extends SortKey {
  readonly pairIndex: number;
}

interface ReviewCandidate {
  readonly pairIndex: number;
  readonly probability: number;
  readonly isUnsure: boolean;
}

/** Exceeds every informativeness, since an incorrect seed biases every run. */
const SUSPECT_SEED_SCORE = Number.MAX_VALUE;
/** Also exceeds every informativeness. A weak bridge or a conflict gets 1 + its probability times this. */
const FLAGGED_PAIR_SCORE = 1e9;
/** Each in-place update shifts the whole array. For more updates, sorting the nearly sorted array is cheaper. */
const MAX_IN_PLACE_UPDATES = 100;
/** Once an entity has a known match, its less probable candidates for a further match are not reviewed. */
const MIN_FURTHER_MATCH_PROBABILITY = 0.01;

const queuesByProjection = new WeakMap<PairProjection, ReviewQueue>();

/** Returns the review queue of `projection`, which is built on first use and then updated with each change. */
export function getReviewQueue(projection: PairProjection): ReviewQueue {
  return getOrCreate(queuesByProjection, projection, () => {
    const queue = new ReviewQueue(projection);
    projection.addChangeListener(({ pairStates }) => {
      queue.updateItems(new Set([...pairStates.keys()].map((pairIndex) => projection.getPairIds(pairIndex).leftId)));
    });
    return queue;
  });
}

/** The pairs that remain to be reviewed, at most one for each left entity, in descending order of informativeness. */
export class ReviewQueue {
  private sortedItems: ReviewItem[];
  private readonly itemsByLeftId = new Map<number, ReviewItem>();

  constructor(private readonly projection: PairProjection) {
    const leftIds = new Set<number>();
    for (let pairIndex = 0; pairIndex < projection.pairCount; pairIndex++)
      leftIds.add(projection.getPairIds(pairIndex).leftId);
    for (const leftId of leftIds) this.refreshItem(leftId);
    this.sortedItems = [...this.itemsByLeftId.values()].sort(compareSortKeys);
  }

  get items(): readonly ReviewItem[] {
    return this.sortedItems;
  }

  getItem(leftId: number): ReviewItem | undefined {
    return this.itemsByLeftId.get(leftId);
  }

  /** Recomputes the items of `leftIds` from the current state of the projection. */
  updateItems(leftIds: ReadonlySet<number>): void {
    if (leftIds.size > MAX_IN_PLACE_UPDATES) {
      const updatedItems = [...leftIds].flatMap((leftId) => this.refreshItem(leftId) ?? []);
      const otherItems = this.sortedItems.filter(({ tiebreaker }) => !leftIds.has(tiebreaker));
      this.sortedItems = [...otherItems, ...updatedItems].sort(compareSortKeys);
      return;
    }
    for (const leftId of leftIds) {
      const [oldItem, newItem] = [this.itemsByLeftId.get(leftId), this.refreshItem(leftId)];
      if (oldItem) this.sortedItems.splice(countKeysBefore(this.sortedItems, oldItem), 1);
      if (newItem) this.sortedItems.splice(countKeysBefore(this.sortedItems, newItem), 0, newItem);
    }
  }

  private refreshItem(leftId: number): ReviewItem | undefined {
    const item = computeReviewItem(this.projection, leftId);
    if (item) this.itemsByLeftId.set(leftId, item);
    else this.itemsByLeftId.delete(leftId);
    return item;
  }
}

function computeReviewItem(projection: PairProjection, leftId: number): ReviewItem | undefined {
  const { decisionLog, results, cardinality } = projection;
  const isLeftUnique = getCardinalityPolicy(cardinality).isUnique('left');
  const candidates: ReviewCandidate[] = [];
  const flagged: ReviewCandidate[] = [];
  let hasKnownMatch = false;
  for (const pairIndex of projection.getPairIndexes('left', leftId)) {
    const { override, probability, role } = projection.getPairState(pairIndex);
    const origin = results.pairTable.getOrigin(pairIndex);
    if (origin === 'suspect-seed' && !override && decisionLog.getPrimaryDecision(projection.getPairIds(pairIndex)))
      return { pairIndex, score: SUSPECT_SEED_SCORE, tiebreaker: leftId };
    if (role && override?.status !== 'UNSURE') flagged.push({ pairIndex, probability, isUnsure: false });
    // A manually added pair whose decision was undone is not a candidate.
    if (isEliminated(override) || (!origin && probability === 0)) continue;
    // The pair is confirmed, directly or by transitivity, or else a rule or a label of the run has fixed it.
    if (override?.probability === 1 || (origin && isCertain({ origin }) && !override)) {
      if (isLeftUnique) return undefined;
      hasKnownMatch = true;
    } else candidates.push({ pairIndex, probability, isUnsure: override?.status === 'UNSURE' });
  }
  const flaggedPair = findMax(flagged, ({ probability }) => probability);
  if (flaggedPair) {
    const { pairIndex, probability } = flaggedPair;
    return { pairIndex, score: FLAGGED_PAIR_SCORE * (1 + probability), tiebreaker: leftId };
  }
  const selected = isLeftUnique
    ? selectMostProbable(candidates)
    : selectMostUncertain(candidates, hasKnownMatch ? MIN_FURTHER_MATCH_PROBABILITY : 0);
  if (!selected) return undefined;
  const { pairIndex, probability } = selected;
  const influence = results.pairTable.scores.reach.at(pairIndex) ?? 1;
  return { pairIndex, score: computeInformativeness(probability, influence), tiebreaker: leftId };
}

/** For competing candidates. If a curator is unsure of the best one, the others are not worth a review. */
function selectMostProbable(candidates: readonly ReviewCandidate[]): ReviewCandidate | undefined {
  const best = findMax(candidates, ({ probability }) => probability);
  return best?.isUnsure ? undefined : best;
}

/** For independent candidates, each of which may be a match. */
function selectMostUncertain(
  candidates: readonly ReviewCandidate[],
  minProbability: number,
): ReviewCandidate | undefined {
  return findMax(
    candidates.filter(({ probability, isUnsure }) => !isUnsure && probability >= minProbability),
    ({ probability }) => computeInformativeness(probability, 1),
  );
}

/** Returns the first of the `candidates` with the highest score. */
function findMax(
  candidates: readonly ReviewCandidate[],
  getScore: (candidate: ReviewCandidate) => number,
): ReviewCandidate | undefined {
  let best = candidates.at(0);
  for (const candidate of candidates) if (best && getScore(candidate) > getScore(best)) best = candidate;
  return best;
}
