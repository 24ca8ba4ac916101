import { type Assigner, createAssigner } from '../../../assignment/assigner.js';
import {
  type AssignmentResult,
  createAssignmentResult,
  getPairProbability,
  type Marginals,
} from '../../../assignment/assignment-result.js';
import { MIN_NODES_PER_ENTITY } from '../../../assignment/pcg-nodes.js';
import { MAX_CANDIDATES_PER_ROW } from '../../../blocking/blocker-registry.js';
import { createOddsTable, getCandidates, MAX_LOG_ODDS, type OddsTable } from '../../../pairs/candidate-table.js';
import { findPairIndex, type RankedCandidates } from '../../../pairs/pair-table.js';
import type { Anchors } from '../../../task/anchors.js';
import { getCardinalityPolicy } from '../../../task/cardinality.js';
import type { LinkageTask } from '../../../task/linkage-task.js';
import { isPairAllowed } from '../../../task/rules.js';

const MIN_PROBABILITY = Math.exp(-MAX_LOG_ODDS);
/** A reused row is stale once competing rows would change one of its probabilities by more than this. */
const STALENESS_TOLERANCE = 0.02;
/** A rescored probability counts as unchanged within `ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * p * (1 - p)`. */
const ABSOLUTE_TOLERANCE = 0.002;
const RELATIVE_TOLERANCE = 0.1;

/**
 * The odds table of an incremental run. A **reused** row has its previous pairs and probabilities until it is
 * invalidated and rescored. Its odds are the lowest that give those probabilities, so a competitor that could win shows
 * in the assignment, and both rows are then rescored.
 */
export class ReusedRows {
  readonly table: OddsTable;
  /** Whether the pairs of a row compete with each other. */
  readonly isLeftUnique: boolean;
  /** Whether rows compete for right entities. */
  readonly isRightUnique: boolean;
  /** By left entity: 1 if its row is reused. */
  readonly isReused: Uint8Array;
  /** By reused row: the probability that it can take a new match, which is 1 unless `isLeftUnique`. */
  readonly unmatchedProbability: Float64Array;
  /** By right entity: 1 if it has no previous pair. */
  readonly isRightUnlisted: Uint8Array;
  /** By right entity: its summed probability in the rows that are not reused, now and in the previous run. */
  readonly rescoredProbabilitySum: Float64Array;
  readonly previousProbabilitySum: Float64Array;
  /** By cell of a reused row: its previous probability. */
  private readonly reusedProbability: Float64Array;
  private readonly assigner: Assigner;
  private lastAssignment: AssignmentResult | undefined;

  /** @param previous The pairs of the previous run. Its rows need not be sorted. */
  constructor(
    readonly previous: RankedCandidates,
    private readonly task: LinkageTask,
  ) {
    const leftCount = task.sources.left.graph.entities.length;
    const rightCount = task.sources.right.graph.entities.length;
    this.table = createOddsTable(leftCount, MAX_CANDIDATES_PER_ROW);
    this.isLeftUnique = getCardinalityPolicy(task.cardinality).isUnique('left');
    this.isRightUnique = getCardinalityPolicy(task.cardinality).isUnique('right');
    this.isReused = new Uint8Array(leftCount).fill(1);
    this.unmatchedProbability = new Float64Array(leftCount);
    this.isRightUnlisted = new Uint8Array(rightCount).fill(1);
    for (let pair = 0; pair < previous.right.length; pair++) this.isRightUnlisted[previous.right[pair]] = 0;
    this.rescoredProbabilitySum = new Float64Array(rightCount);
    this.previousProbabilitySum = new Float64Array(rightCount);
    this.reusedProbability = new Float64Array(this.table.odds.length);
    this.assigner = createAssigner(task);
  }

  /** Writes the reused rows to the table, without anchored entities, and returns their probabilities. */
  writeReusedRows({ pairs: anchorPairs, isLeftAnchored, isRightAnchored }: Anchors): AssignmentResult {
    const { table, previous, reusedProbability } = this;
    for (let row = 0; row < this.isReused.length; row++) {
      if (isLeftAnchored[row]) this.invalidateRow(row);
      if (!this.isReused[row]) continue;
      const from = row * table.stride;
      let to = from;
      let unmatchedProbability = 1;
      for (let pair = previous.start[row]; pair < previous.start[row + 1] && to < from + table.stride; pair++) {
        if (isRightAnchored[previous.right[pair]] || findPairIndex(anchorPairs, row, previous.right[pair]) >= 0)
          continue;
        table.right[to] = previous.right[pair];
        unmatchedProbability -= reusedProbability[to++] = previous.probability[pair];
      }
      table.sizes[row] = to - from;
      this.unmatchedProbability[row] = this.isLeftUnique ? Math.max(MIN_PROBABILITY, unmatchedProbability) : 1;
      for (let cell = from; cell < to; cell++) {
        const alternativeProbability = this.isLeftUnique ? unmatchedProbability : 1 - reusedProbability[cell];
        table.odds[cell] = reusedProbability[cell] / Math.max(MIN_PROBABILITY, alternativeProbability);
      }
    }
    return createAssignmentResult(table, {
      probability: reusedProbability,
      rightUnmatchedProbability: new Float64Array(),
    });
  }

  /** Empties a reused row, so that it can be rescored. */
  invalidateRow(row: number): void {
    if (!this.isReused[row]) return;
    const { start, right, probability } = this.previous;
    this.isReused[row] = this.table.sizes[row] = 0;
    for (let pair = start[row]; pair < start[row + 1]; pair++)
      this.previousProbabilitySum[right[pair]] += probability[pair];
  }

  assignMatches(): AssignmentResult {
    this.lastAssignment = this.assigner.assignMatches(this.table, this.lastAssignment);
    return this.overlayReusedRows(this.lastAssignment);
  }

  /**
   * Reverts the rescored rows that are nearly unchanged, so that the stored result changes only where it must. A row
   * that has a new right entity as a candidate is not reverted.
   */
  revertUnchangedRows(assignment: AssignmentResult, anchors: Anchors, isRightChanged: Uint8Array): AssignmentResult {
    const { table, isReused, isRightUnlisted } = this;
    const isNew = (rightEntity: number): boolean =>
      isRightUnlisted[rightEntity] === 1 && isRightChanged[rightEntity] !== 0;
    for (let row = 0; row < isReused.length; row++) {
      if (isReused[row] || anchors.isLeftAnchored[row] || !this.isRowUnchanged(row, assignment)) continue;
      isReused[row] = Number(!getCandidates(table, row).some(isNew));
    }
    this.writeReusedRows(anchors);
    return this.overlayReusedRows(assignment);
  }

  /** Whether anchors and rescored rows have taken or freed enough of a reused row's right entities to change it. */
  isRowStale(row: number, { isRightAnchored }: Anchors): boolean {
    const { start, right, probability } = this.previous;
    for (let pair = start[row]; pair < start[row + 1]; pair++) {
      const rightEntity = right[pair];
      if (!this.isRightUnique && !isRightAnchored[rightEntity]) continue;
      const availability = isRightAnchored[rightEntity]
        ? 0
        : Math.max(MIN_PROBABILITY, 1 - this.rescoredProbabilitySum[rightEntity]);
      const previousAvailability = Math.max(
        MIN_PROBABILITY,
        probability[pair],
        1 - this.previousProbabilitySum[rightEntity],
      );
      if (probability[pair] * Math.abs(availability / previousAvailability - 1) > STALENESS_TOLERANCE) return true;
    }
    return false;
  }

  /**
   * Gives reused rows their previous probabilities, and scales the others down to what is left of each right entity.
   */
  private overlayReusedRows(marginals: Marginals): AssignmentResult {
    const { table, isReused, rescoredProbabilitySum } = this;
    const { stride, sizes, right } = table;
    const { probability } = marginals;
    const reusedProbabilitySum = new Float64Array(rescoredProbabilitySum.length);
    rescoredProbabilitySum.fill(0);
    for (let row = 0; row < sizes.length; row++) {
      for (let cell = row * stride, end = cell + sizes[row]; cell < end; cell++) {
        if (isReused[row]) reusedProbabilitySum[right[cell]] += probability[cell] = this.reusedProbability[cell];
        else rescoredProbabilitySum[right[cell]] += probability[cell];
      }
    }
    for (let row = 0; row < sizes.length && this.isRightUnique; row++) {
      if (isReused[row]) continue;
      for (let cell = row * stride, end = cell + sizes[row]; cell < end; cell++) {
        const availability = Math.max(0, 1 - reusedProbabilitySum[right[cell]]);
        const requested = rescoredProbabilitySum[right[cell]];
        if (requested > availability) probability[cell] *= availability / requested;
      }
    }
    return createAssignmentResult(table, marginals);
  }

  /**
   * Whether a row's previous pairs are allowed, are enough, have the same best pair and nearly the same probabilities.
   */
  private isRowUnchanged(row: number, assignment: AssignmentResult): boolean {
    const { table, previous } = this;
    const [from, to] = [previous.start[row], previous.start[row + 1]];
    const bestPair = findPairIndex(previous, row, assignment.best[row]);
    if (bestPair < 0 || to - from < Math.min(MIN_NODES_PER_ENTITY, table.sizes[row])) return false;
    for (let pair = from; pair < to; pair++) {
      const p = previous.probability[pair];
      const wasLabelled = p === 1;
      if (wasLabelled || (pair !== bestPair && p >= previous.probability[bestPair])) return false;
      if (!isPairAllowed(this.task.rules, row, previous.right[pair])) return false;
      const change = Math.abs(p - getPairProbability(assignment, row, previous.right[pair]));
      if (change > ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * p * (1 - p)) return false;
    }
    for (let cell = row * table.stride, end = cell + table.sizes[row]; cell < end; cell++)
      if (assignment.probability[cell] > ABSOLUTE_TOLERANCE && findPairIndex(previous, row, table.right[cell]) < 0)
        return false;
    return true;
  }
}
