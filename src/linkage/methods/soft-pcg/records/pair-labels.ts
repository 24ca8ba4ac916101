import { sigmoid } from '../../../../compute/numeric/sigmoid.js';
import { allocateSharedFloats } from '../../../../graph/collections/typed-arrays.js';
import { SIDES } from '../../../../graph/model/side.js';
import { type EntityPair, findPairIndex } from '../../../pairs/pair-table.js';
import type { ComparedPairs } from '../../../records/compared-pairs.js';
import { agreesBeyondName } from '../../../records/estimate-cardinality.js';
import type { LabelledExamples } from '../../../records/fine-tuning.js';
import type { PassContext } from '../../../records/pass-context.js';
import { findTopPairs, getCompetitor, type RecordPairs } from '../../../records/record-pairs.js';
import { createAnchors, listAnchorPairs } from '../../../task/anchors.js';
import { type Cardinality, getCardinalityPolicy } from '../../../task/cardinality.js';
import { type LabelledPairs, selectUnambiguousPairs } from '../../../task/labels.js';
import type { LinkageTask } from '../../../task/linkage-task.js';

/** The score of a labelled match as evidence for other pairs, and the negative of that of a non-match. */
const LABEL_LOG_ODDS = 8;
/** A seed is suspect if its probability is below the first, and that of a competing pair is above the second. */
const MAX_SUSPECT_PROBABILITY = 0.005;
const MIN_COMPETITOR_PROBABILITY = 0.9;
/** If fewer of the improbable seeds have such a competitor, they are synonyms that the scorer cannot judge. */
const MIN_OUTSCORED_FRACTION = 1 / 3;

/** The labels of a task, applied to its candidate pairs. */
export class PairLabels {
  readonly isEmpty: boolean;
  private readonly pairs: RecordPairs;

  constructor(
    private readonly task: LinkageTask,
    private readonly compared: ComparedPairs,
  ) {
    this.pairs = compared.pairs;
    this.isEmpty = Object.values(task.labels).every(({ length }: readonly unknown[]) => length === 0);
  }

  /** Confirmed pairs count as decisions only beside rejected ones. Alone, they say nothing about where matches end. */
  listExamples({ logOdds }: PassContext): LabelledExamples {
    const { seeds, sameIdentifier, confirmed, rejected, leftUnmatchable, rightUnmatchable } = this.task.labels;
    const nonMatches = new Set(this.findPairs(rejected));
    [leftUnmatchable, rightUnmatchable].forEach((records, sideIndex) => {
      const best = records.length > 0 ? findTopPairs(this.pairs, SIDES[sideIndex], logOdds).best : [];
      for (const record of records) if (best[record] >= 0) nonMatches.add(best[record]);
    });
    const hasDecisions = nonMatches.size > 0;
    return {
      seeds: this.findPairs([...seeds, ...sameIdentifier]),
      matches: hasDecisions ? this.findPairs(confirmed) : [],
      nonMatches: [...nonMatches],
    };
  }

  /** @param logOdds By pair: its score without the labels. */
  findSuspectSeeds(logOdds: Float32Array, cardinality: Cardinality): EntityPair[] {
    const { pairs } = this;
    const improbableSeeds = selectUnambiguousPairs(this.task.labels.seeds, 'one-to-one').filter((seed) => {
      const pair = findPairIndex(pairs, ...seed);
      return sigmoid(logOdds[pair]) < MAX_SUSPECT_PROBABILITY && !agreesBeyondName(this.compared, pair);
    });
    if (improbableSeeds.length === 0) return [];
    const isDecided = this.flagDecidedPairs(improbableSeeds, cardinality);
    const openLogOdds = logOdds.map((value, pair) => (isDecided[pair] ? -Infinity : value));
    const { uniqueSides } = getCardinalityPolicy(cardinality);
    const topPairs = uniqueSides.map((side) => findTopPairs(pairs, side, openLogOdds));
    const outscoredSeeds = improbableSeeds.filter((seed) => {
      const pair = findPairIndex(pairs, ...seed);
      return uniqueSides.some((side, index) => {
        const competitor = getCompetitor(topPairs[index], pairs[side][pair], pair);
        return competitor >= 0 && sigmoid(openLogOdds[competitor]) > MIN_COMPETITOR_PROBABILITY;
      });
    });
    return outscoredSeeds.length >= MIN_OUTSCORED_FRACTION * improbableSeeds.length ? outscoredSeeds : [];
  }

  /** Returns, by pair, 1 if it is labelled or if a label has taken one of its records. */
  flagDecidedPairs(suspectSeeds: readonly EntityPair[], cardinality: Cardinality): Uint8Array {
    const { labels } = this.task;
    const isDecided = this.flagTakenPairs(labels, suspectSeeds, cardinality);
    for (const pair of this.findPairs([...listAnchorPairs(suspectSeeds, labels), ...labels.rejected]))
      isDecided[pair] = 1;
    return isDecided;
  }

  /** Returns, by pair, 1 if a label other than a curator's decision has taken one of its records for another pair. */
  flagCompetitorsOfSeeds(suspectSeeds: readonly EntityPair[], cardinality: Cardinality): Uint8Array {
    const labels = { ...this.task.labels, confirmed: [], leftUnmatchable: [], rightUnmatchable: [] };
    const isCompetitor = this.flagTakenPairs(labels, suspectSeeds, cardinality);
    for (const pair of this.findPairs(listAnchorPairs(suspectSeeds, labels))) isCompetitor[pair] = 0;
    return isCompetitor;
  }

  /** Returns `logOdds` with -Infinity for each rejected pair, and for each pair of a record that has no counterpart. */
  excludeNonMatches(logOdds: Float32Array): Float32Array {
    if (this.isEmpty) return logOdds;
    const { labels } = this.task;
    const isUnmatchable = this.flagTakenPairs(labels, [], 'many-to-many');
    const remaining = logOdds.map((value, pair) => (isUnmatchable[pair] ? -Infinity : value));
    for (const pair of this.findPairs(labels.rejected)) remaining[pair] = -Infinity;
    return remaining;
  }

  /** Returns `logOdds` with the decided pairs as certain matches or non-matches. */
  clampLogOdds(logOdds: Float32Array, suspectSeeds: readonly EntityPair[], cardinality: Cardinality): Float32Array {
    const isDecided = this.flagDecidedPairs(suspectSeeds, cardinality);
    const clamped = allocateSharedFloats(logOdds.length);
    logOdds.forEach((value, pair) => (clamped[pair] = isDecided[pair] ? Math.min(value, -LABEL_LOG_ODDS) : value));
    for (const pair of this.findPairs(listAnchorPairs(suspectSeeds, this.task.labels))) clamped[pair] = LABEL_LOG_ODDS;
    return clamped;
  }

  private flagTakenPairs(
    labels: LabelledPairs,
    suspectSeeds: readonly EntityPair[],
    cardinality: Cardinality,
  ): Uint8Array {
    const { left, right } = this.pairs;
    const { isLeftAnchored, isRightAnchored } = createAnchors(suspectSeeds, { ...this.task, labels, cardinality });
    return new Uint8Array(left.length).map((_, pair) => isLeftAnchored[left[pair]] | isRightAnchored[right[pair]]);
  }

  /** Returns the indexes of those of `entityPairs` that are candidates. */
  private findPairs(entityPairs: readonly EntityPair[]): number[] {
    return entityPairs.map((pair) => findPairIndex(this.pairs, ...pair)).filter((pair) => pair >= 0);
  }
}
