import { allocateSharedFloats, toSharedInts } from '../../graph/collections/typed-arrays.js';
import type { Side } from '../../graph/model/side.js';
import { createPairTable, findPairIndex, type MatchProbabilities, type PairTable } from '../pairs/pair-table.js';
import type { ModelState } from '../scoring/model-state.js';
import type { LinkageTask } from '../task/linkage-task.js';
import type { LinkageSources } from '../task/sources.js';
import { applyCardinalityEstimate, type Predictions, selectMatches } from './match-selection.js';

/**
 * `known` is a seed or a confirmed pair. A `suspect-seed` is a seed that the evidence contradicts, and is not a match.
 * Runs store an origin as its index here.
 */
export const ORIGINS = ['known', 'same-iri', 'same-identifier', 'suspect-seed', 'predicted'] as const;
export type Origin = (typeof ORIGINS)[number];

/** A pair of a run's result, by entity index. */
export interface ScoredPair {
  readonly leftIndex: number;
  readonly rightIndex: number;
  readonly probability: number;
  readonly match: boolean;
  readonly origin: Origin;
}

/** The predictions of a method's last iteration, with all candidates and the model that scored them. */
export interface FinalPredictions extends Predictions {
  readonly state?: ModelState;
  /** Only for tables: the pairs of attributes that the scorer compared. */
  readonly comparedColumns?: readonly Readonly<Record<Side, string>>[];
}

const MIN_EVIDENCE_PROBABILITY = 0.03;

/** Whether the pair is a match because of a label, not a prediction. */
export function isCertain({ origin }: Pick<ScoredPair, 'origin'>): boolean {
  return origin !== 'predicted' && origin !== 'suspect-seed';
}

/** The result of a task: a method's candidates merged with the labelled pairs, by left entity. */
export class Ranking {
  /** It has the cardinality of the result. */
  readonly task: LinkageTask;
  private readonly matches: PairTable;
  private readonly certainPairs: readonly (PairTable & { readonly origin: Origin })[];
  private readonly suspectSeeds: PairTable;

  constructor(
    task: LinkageTask,
    readonly result: FinalPredictions,
  ) {
    const { seeds, contradictedSeeds, confirmed, sameIri, sameIdentifier } = task.labels;
    this.task = applyCardinalityEstimate(task, result);
    this.matches = selectMatches(result, task);
    const { leftCount } = this;
    const suspects = new Set(result.suspectSeeds);
    this.suspectSeeds = createPairTable(
      [...suspects, ...contradictedSeeds].filter((seed) => findPairIndex(this.matches, ...seed) < 0),
      leftCount,
    );
    this.certainPairs = [
      {
        origin: 'known',
        ...createPairTable([...seeds.filter((seed) => !suspects.has(seed)), ...confirmed], leftCount),
      },
      { origin: 'same-iri', ...createPairTable(sameIri, leftCount) },
      { origin: 'same-identifier', ...createPairTable(sameIdentifier, leftCount) },
    ];
  }

  get sources(): LinkageSources {
    return this.task.sources;
  }

  /** Yields `getPairs` of each left entity of the requested types. */
  *iterateRows(candidateCount: number): Generator<ScoredPair[]> {
    const { isOutOfScope } = this.sources.left;
    for (let leftIndex = 0; leftIndex < this.leftCount; leftIndex++)
      if (!isOutOfScope[leftIndex]) yield this.getPairs(leftIndex, candidateCount);
  }

  /** Returns a left entity's matches, suspect seeds and best `candidateCount` candidates, by descending probability. */
  getPairs(leftIndex: number, candidateCount: number): ScoredPair[] {
    const pairs: ScoredPair[] = [];
    for (const { origin, start, right } of this.certainPairs) {
      for (let pair = start[leftIndex]; pair < start[leftIndex + 1]; pair++)
        pairs.push({ leftIndex, rightIndex: right[pair], probability: 1, match: true, origin });
    }
    const certainCount = pairs.length;
    const { suspectSeeds } = this;
    const { start, right, probability } = this.result.pairs;
    for (let pair = start[leftIndex], rank = 0; pair < start[leftIndex + 1]; pair++) {
      const rightIndex = right[pair];
      if (certainCount > 0 && this.certainPairs.some((table) => findPairIndex(table, leftIndex, rightIndex) >= 0))
        continue;
      const match = findPairIndex(this.matches, leftIndex, rightIndex) >= 0;
      const isSuspect = findPairIndex(suspectSeeds, leftIndex, rightIndex) >= 0;
      if (rank++ >= candidateCount && !match && !isSuspect) continue;
      const origin = isSuspect ? 'suspect-seed' : 'predicted';
      pairs.push({ leftIndex, rightIndex, probability: probability[pair], match, origin });
    }
    for (let seed = suspectSeeds.start[leftIndex]; seed < suspectSeeds.start[leftIndex + 1]; seed++) {
      const rightIndex = suspectSeeds.right[seed];
      if (findPairIndex(this.result.pairs, leftIndex, rightIndex) < 0)
        pairs.push({ leftIndex, rightIndex, probability: 0, match: false, origin: 'suspect-seed' });
    }
    return pairs;
  }

  /** Returns the pairs that are probable enough to be evidence, including those of out-of-scope entities. */
  getMatchProbabilities(): MatchProbabilities {
    return collectMatchProbabilities(this.leftCount, (leftIndex) => this.getPairs(leftIndex, Infinity));
  }

  private get leftCount(): number {
    return this.sources.left.graph.entities.length;
  }
}

/** Tabulates the pairs of `getRow` that are probable enough to be evidence. */
export function collectMatchProbabilities(
  leftCount: number,
  getRow: (leftIndex: number) => readonly ScoredPair[],
): MatchProbabilities {
  const start = [0];
  const pairs: ScoredPair[] = [];
  for (let leftIndex = 0; leftIndex < leftCount; leftIndex++) {
    for (const pair of getRow(leftIndex)) if (pair.probability >= MIN_EVIDENCE_PROBABILITY) pairs.push(pair);
    start.push(pairs.length);
  }
  const probability = allocateSharedFloats(pairs.length);
  pairs.forEach((pair, index) => (probability[index] = pair.probability));
  return { start: toSharedInts(start), right: toSharedInts(pairs.map(({ rightIndex }) => rightIndex)), probability };
}
