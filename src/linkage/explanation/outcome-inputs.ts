import { groupBy } from '../../common/group-by.js';
import { getOtherSide, type Side } from '../../graph/model/side.js';
import { selectPcgNodes } from '../assignment/pcg-nodes.js';
import { isCertain, type Ranking, type ScoredPair } from '../assignment/ranking.js';
import { createPairTable, findPairIndex, type PairTable } from '../pairs/pair-table.js';
import { getCardinalityPolicy } from '../task/cardinality.js';
import { createEntityConstraint, findConstraint, selectConstraint } from './constraints.js';
import type { CompetingPair, Constraint, OutcomeInput } from './outcome.js';

/** Indexes a ranking, to look up what it knows about any pair. Entities are identified by index. */
export class OutcomeInputFinder {
  private readonly pairsByEntity: Record<Side, Map<number, ScoredPair[]>>;
  private readonly confirmed: PairTable;
  private readonly unmatchable: Record<Side, ReadonlySet<number>>;

  constructor(private readonly ranking: Ranking) {
    const { labels, sources } = ranking.task;
    const pairs = selectPcgNodes(ranking);
    this.pairsByEntity = {
      left: groupBy(pairs, ({ leftIndex }) => leftIndex),
      right: groupBy(pairs, ({ rightIndex }) => rightIndex),
    };
    this.confirmed = createPairTable(labels.confirmed, sources.left.graph.entities.length);
    this.unmatchable = { left: new Set(labels.leftUnmatchable), right: new Set(labels.rightUnmatchable) };
  }

  findInput(leftIndex: number, rightIndex: number): OutcomeInput<number> {
    const { task } = this.ranking;
    const indexes = { left: leftIndex, right: rightIndex };
    const pair = this.ranking.getPairs(leftIndex, Infinity).find((candidate) => candidate.rightIndex === rightIndex);
    const match = pair?.match ?? false;
    return {
      match,
      probability: pair?.probability ?? null,
      threshold: task.options.threshold,
      constraint:
        this.findLabel(indexes, pair) ??
        selectConstraint({ match, origin: pair?.origin }, findConstraint(task, leftIndex, rightIndex)),
      competingPairs: getCardinalityPolicy(task.cardinality).findConflictingPairs((side) =>
        this.listOtherPairs(side, indexes),
      ),
    };
  }

  private findLabel(indexes: Record<Side, number>, pair: ScoredPair | undefined): Constraint | undefined {
    const isPairIn = (table: PairTable): boolean => findPairIndex(table, indexes.left, indexes.right) >= 0;
    if (pair?.origin === 'known') return { reason: isPairIn(this.confirmed) ? 'confirmed' : 'seed' };
    if (isPairIn(this.ranking.task.rules.rejected)) return { reason: 'rejected' };
    return createEntityConstraint('no-counterpart', (side) => this.unmatchable[side].has(indexes[side]));
  }

  /** Returns the other pairs of the entity on `sharedSide`. */
  private listOtherPairs(sharedSide: Side, indexes: Record<Side, number>): CompetingPair<number>[] {
    const side = getOtherSide(sharedSide);
    return (this.pairsByEntity[sharedSide].get(indexes[sharedSide]) ?? [])
      .filter((pair) => pair[`${side}Index`] !== indexes[side])
      .map((pair) => ({
        side,
        entity: pair[`${side}Index`],
        probability: pair.probability,
        match: pair.match,
        isCertain: isCertain(pair),
      }));
  }
}
