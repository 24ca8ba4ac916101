import { getOrCreate } from '../../common/memoize.js';
import { encodeIncoming, encodeOutgoing, invertDirection } from '../../graph/model/directed-relation.js';
import type { Side } from '../../graph/model/side.js';
import type { Correspondence } from '../../linkage/explanation/correspondences.js';
import { computeNeighbourLogRatio } from '../../linkage/pcg/edge-compatibility.js';
import type { EntityIdPair } from '../model/decision.js';
import { SHIFT_UNITS_PER_LOG_ODDS } from './rescore.js';
import type { RunPairTable } from './run-pair-table.js';

/** A change in a pair's `StatusOverride.residual`. */
export interface ResidualChange extends EntityIdPair {
  readonly before: number;
  readonly after: number;
}

/** The part of one graph that rescoring reads. */
export interface AdjacencySource {
  readonly relations: readonly string[];
  /** Returns an entity's neighbours by directed relation, without the groups that are larger than `maxGroupSize`. */
  readonly loadNeighbours: (
    entityId: number,
    maxGroupSize: number,
  ) => Promise<{ directedRelation: number; entityIds: Int32Array }[]>;
}

/** The fraction of a neighbour's log-likelihood ratio that is propagated. Fitted to a simulated curator's decisions. */
const PROPAGATION_WEIGHT = 0.5;
const MIN_PROPAGATED_RESIDUAL = 0.02;
/** An edge in a larger adjacency group carries negligible evidence. */
const MAX_GROUP_SIZE = 200;

/** Propagates decisions on a pair, which need not be one of the run's, to the run's pairs of neighbouring entities. */
export class NeighbourEvidence {
  /** The strength of each relation correspondence, by left and then by right directed relation. */
  private readonly strengths = new Map<number, Map<number, number>>();

  constructor(
    private readonly graphs: Record<Side, AdjacencySource>,
    private readonly pairTable: RunPairTable,
    correspondences: readonly Correspondence[],
  ) {
    const [leftIndexes, rightIndexes] = [graphs.left, graphs.right].map(
      ({ relations }) => new Map(relations.map((relation, index) => [relation, index])),
    );
    for (const { kind, left, right, inverse, strength } of correspondences) {
      if (kind !== 'relation') continue;
      const [leftRelation, rightRelation] = [leftIndexes.get(left), rightIndexes.get(right)];
      if (leftRelation === undefined || rightRelation === undefined) continue;
      for (const encodeDirection of [encodeOutgoing, encodeIncoming]) {
        const [leftDirected, rightDirected] = [encodeDirection(leftRelation), encodeDirection(rightRelation)];
        const byRight = getOrCreate(this.strengths, leftDirected, () => new Map<number, number>());
        byRight.set(inverse ? invertDirection(rightDirected) : rightDirected, strength);
      }
    }
  }

  /** Returns the amount to add to each affected pair's `logOddsShift`, by pair index. */
  async computeShifts(changes: readonly ResidualChange[]): Promise<Map<number, number>> {
    const shifts = new Map<number, number>();
    if (this.strengths.size === 0) return shifts;
    const propagateChange = async ({ leftId, rightId, before, after }: ResidualChange): Promise<void> => {
      for (const [pairIndex, weight] of await this.computeNeighbourWeights(leftId, rightId)) {
        const [oldShift, newShift] = [before, after].map((residual) =>
          Math.round(SHIFT_UNITS_PER_LOG_ODDS * weight * scaleResidual(residual)),
        );
        shifts.set(pairIndex, (shifts.get(pairIndex) ?? 0) + newShift - oldShift);
      }
    };
    await Promise.all(
      changes.filter(({ before, after }) => scaleResidual(before) !== scaleResidual(after)).map(propagateChange),
    );
    return shifts;
  }

  /** Returns the largest log-likelihood ratio of an edge from the given pair to each neighbouring pair, by pair index. */
  private async computeNeighbourWeights(leftId: number, rightId: number): Promise<Map<number, number>> {
    const { pairTable, graphs } = this;
    const [leftGroups, rightGroups] = await Promise.all([
      graphs.left.loadNeighbours(leftId, MAX_GROUP_SIZE),
      graphs.right.loadNeighbours(rightId, MAX_GROUP_SIZE),
    ]);
    const weights = new Map<number, number>();
    for (const left of leftGroups) {
      for (const right of rightGroups) {
        const strength = this.strengths.get(left.directedRelation)?.get(right.directedRelation);
        if (strength === undefined) continue;
        const meanGroupSize = Math.sqrt(left.entityIds.length * right.entityIds.length);
        const weight = computeNeighbourLogRatio(strength ** 2 / meanGroupSize);
        const rightNeighbours = new Set(right.entityIds);
        for (const leftNeighbour of left.entityIds) {
          for (const pairIndex of pairTable.getPairIndexes('left', leftNeighbour)) {
            if (rightNeighbours.has(pairTable.getEntityId('right', pairIndex)))
              weights.set(pairIndex, Math.max(weight, weights.get(pairIndex) ?? 0));
          }
        }
      }
    }
    return weights;
  }
}

function scaleResidual(residual: number): number {
  return Math.abs(residual) < MIN_PROPAGATED_RESIDUAL ? 0 : PROPAGATION_WEIGHT * residual;
}
