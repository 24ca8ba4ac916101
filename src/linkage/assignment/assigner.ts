import type { OddsTable } from '../pairs/candidate-table.js';
import type { Cardinality } from '../task/cardinality.js';
import type { LinkageTask } from '../task/linkage-task.js';
import { type AssignmentResult, createAssignmentResult, type Marginals } from './assignment-result.js';
import {
  computeManyToManyMarginals,
  computeManyToOneMarginals,
  computeOneToManyMarginals,
  computeOneToOneMarginals,
} from './marginals.js';

/** The assignment stage: converts the independent odds of pairs to probabilities that respect a cardinality. */
export interface Assigner {
  /** @param previous An earlier result for a table of the same size. It is overwritten, to reuse its memory. */
  assignMatches(scoredPairs: OddsTable, previous?: AssignmentResult): AssignmentResult;
}

/** @param probability Receives the marginals, in the layout of `table`. */
type ComputeMarginals = (table: OddsTable, rightCount: number, probability: Float64Array) => Marginals;

const MARGINALS_BY_CARDINALITY: Record<Cardinality, ComputeMarginals> = {
  'one-to-one': computeOneToOneMarginals,
  'many-to-one': computeManyToOneMarginals,
  'one-to-many': computeOneToManyMarginals,
  'many-to-many': computeManyToManyMarginals,
};

/** Returns the assigner for the cardinality of `task`. */
export function createAssigner({ sources, cardinality }: Pick<LinkageTask, 'sources' | 'cardinality'>): Assigner {
  const computeMarginals = MARGINALS_BY_CARDINALITY[cardinality];
  const rightCount = sources.right.graph.entities.length;
  return {
    assignMatches(scoredPairs, previous) {
      const probability = previous?.probability ?? new Float64Array(scoredPairs.odds.length);
      return createAssignmentResult(scoredPairs, computeMarginals(scoredPairs, rightCount, probability));
    },
  };
}
