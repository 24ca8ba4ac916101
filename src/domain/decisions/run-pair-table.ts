import { groupByKey, type Groups } from '../../graph/collections/typed-arrays.js';
import type { Side } from '../../graph/model/side.js';
import { type Origin, ORIGINS, type ScoredPair } from '../../linkage/assignment/ranking.js';
import { type Scores, takeRows } from '../model/scores.js';

/** Converts `pairs` to columns, in the same order. */
export function buildScoreColumns(pairs: readonly ScoredPair[], getInfluence: (pair: ScoredPair) => number): Scores {
  return {
    leftId: Int32Array.from(pairs, ({ leftIndex }) => leftIndex),
    rightId: Int32Array.from(pairs, ({ rightIndex }) => rightIndex),
    probability: Float64Array.from(pairs, ({ probability }) => probability),
    reach: Float64Array.from(pairs, getInfluence),
    origin: Uint8Array.from(pairs, ({ origin }) => ORIGINS.indexOf(origin)),
    match: Uint8Array.from(pairs, ({ match }) => Number(match)),
  };
}

/**
 * Returns the rows that a run stores: its `ranked` pairs, then the `counterfactuals` that are not in `ranked`, and last
 * the `counterfactuals` that are, which get the origin `known`.
 */
export function appendCounterfactuals(
  ranked: readonly ScoredPair[],
  counterfactuals: readonly ScoredPair[],
): ScoredPair[] {
  const encodePairKey = ({ leftIndex, rightIndex }: ScoredPair): string => `${leftIndex} ${rightIndex}`;
  const leftIndexes = new Set(counterfactuals.map(({ leftIndex }) => leftIndex));
  const rankedKeys = new Set(ranked.filter(({ leftIndex }) => leftIndexes.has(leftIndex)).map(encodePairKey));
  return [
    ...ranked,
    ...counterfactuals.filter((pair) => !rankedKeys.has(encodePairKey(pair))),
    ...counterfactuals
      .filter((pair) => rankedKeys.has(encodePairKey(pair)))
      .map((pair) => ({ ...pair, origin: 'known' as const })),
  ];
}

/**
 * A run's immutable scored pairs, indexed by left and by right entity. A **pair index** is a zero-based rank.
 *
 * A **counterfactual** pair is one whose status was fixed by decisions before the run. It has a second probability,
 * which applies if those decisions are undone. The counterfactual pairs that decisions eliminated follow the ranked
 * pairs, with a run probability of 0.
 */
export class RunPairTable {
  readonly count: number;
  readonly scores: Scores;
  /** By pair index: the probability that rescoring starts from. */
  readonly prior: Float64Array;
  private readonly counterfactualFlags: Uint8Array;
  private readonly pairsByEntity: Record<Side, Groups>;

  /**
   * @param rows In the order of `appendCounterfactuals`.
   * @param rankedCount The number of leading rows that are ranked pairs.
   * @param idsPerGroup The number of consecutive ids that share an entry of the index. Record ids are sparse, and would
   * otherwise need 64 entries for each entity.
   */
  constructor(
    rows: Scores,
    readonly rankedCount = rows.leftId.length,
    private readonly idsPerGroup = 1,
  ) {
    const rowCount = rows.leftId.length;
    const firstRepeatedRow = rows.origin.indexOf(ORIGINS.indexOf('known'), rankedCount);
    this.count = firstRepeatedRow < 0 ? rowCount : firstRepeatedRow;
    this.scores = takeRows(rows, this.count);
    this.pairsByEntity = {
      left: groupByEntity(this.scores.leftId, idsPerGroup),
      right: groupByEntity(this.scores.rightId, idsPerGroup),
    };

    this.prior = this.scores.probability;
    this.counterfactualFlags = new Uint8Array(this.count).fill(1, rankedCount);
    if (rankedCount === rowCount) return;
    this.scores = { ...this.scores, probability: this.prior.slice().fill(0, rankedCount) };
    this.prior = this.prior.slice();
    for (let row = this.count; row < rowCount; row++) {
      const pairIndex = this.findPairIndex(rows.leftId[row], rows.rightId[row]);
      this.prior[pairIndex] = rows.probability[row];
      this.counterfactualFlags[pairIndex] = 1;
    }
  }

  /** Returns a table with another `match` column. It shares all other columns and the indexes. */
  withMatches(match: Uint8Array): RunPairTable {
    const table = Object.create(RunPairTable.prototype) as RunPairTable;
    return Object.assign(table, this, { scores: { ...this.scores, match } });
  }

  isCounterfactual(pairIndex: number): boolean {
    return this.counterfactualFlags[pairIndex] === 1;
  }

  /** Returns the indexes of an entity's pairs, in rank order. */
  getPairIndexes(side: Side, entityId: number): number[] {
    const { start, items } = this.pairsByEntity[side];
    const pairIndexes: number[] = [];
    const group = Math.floor(entityId / this.idsPerGroup);
    if (group + 1 >= start.length) return pairIndexes;
    for (let offset = start[group]; offset < start[group + 1]; offset++)
      if (this.getEntityId(side, items[offset]) === entityId) pairIndexes.push(items[offset]);
    return pairIndexes;
  }

  /** Whether the run reported the pair as a seed that the evidence contradicts. */
  isSuspectSeed(leftId: number, rightId: number): boolean {
    const pairIndex = this.findPairIndex(leftId, rightId);
    return pairIndex >= 0 && this.getOrigin(pairIndex) === 'suspect-seed';
  }

  getEntityId(side: Side, pairIndex: number): number {
    return (side === 'left' ? this.scores.leftId : this.scores.rightId)[pairIndex];
  }

  /** Returns undefined if `pairIndex` is beyond the run's pairs. */
  getOrigin(pairIndex: number): Origin | undefined {
    return pairIndex < this.count ? ORIGINS[this.scores.origin[pairIndex]] : undefined;
  }

  /** Returns -1 if the run lacks the pair. */
  private findPairIndex(leftId: number, rightId: number): number {
    return this.getPairIndexes('left', leftId).find((pairIndex) => this.scores.rightId[pairIndex] === rightId) ?? -1;
  }
}

function groupByEntity(entityIds: Int32Array, idsPerGroup: number): Groups {
  const groups = entityIds.map((entityId) => Math.floor(entityId / idsPerGroup));
  return groupByKey(groups, 1 + groups.reduce((max, group) => Math.max(max, group), 0));
}
