import { type Side, SIDES } from '../../graph/model/side.js';
import type { Cardinality, CardinalityOption } from '../../linkage/task/cardinality.js';

export interface AlignmentGraph {
  readonly id: number;
  /** Whether no two of its entities may be clustered, unless a curator confirms them. Only in a resolving alignment. */
  readonly isDuplicateFree: boolean;
}

/** The graphs that an alignment covers. They never change. */
export interface AlignmentScope {
  /**
   * A **resolving alignment** clusters the entities of all its graphs, and its pairs are unordered. A **two-graph
   * alignment** links the entities of its left graph to those of its right one.
   */
  readonly isResolving: boolean;
  /** For a two-graph alignment, the left and the right graph. */
  readonly graphs: readonly AlignmentGraph[];
}

export interface NewAlignment extends AlignmentScope {
  readonly name: string;
  /** The default of its runs. */
  readonly cardinalityOption: CardinalityOption;
  /** The linkage rules that its runs inherit, as JSON. */
  readonly rules?: string;
}

export interface AlignmentRecord extends NewAlignment {
  readonly id: number;
  /** The id of the current version of each of `graphs`. */
  readonly versions: readonly number[];
  readonly createdAt: string;
  /**
   * `cardinalityOption`, or for `auto` the estimate from the seeds. It applies before the first run, and to the runs
   * and decisions that store no cardinality.
   */
  readonly initialCardinality: Cardinality;
  readonly warnings: readonly string[];
  /** Seeds are the first decisions, and `decisionCount` includes them. */
  readonly seedCount: number;
  readonly decisionCount: number;
  /** The sequence number of the last event in the alignment's event log. */
  readonly lastEvent: number;
  readonly currentRun?: number;
  /** The `adjustedThreshold` of the current run. */
  readonly adjustedThreshold?: number;
  /** The number of runs that have ended or been deleted since the last cleanup. */
  readonly untidyCount?: number;
  /** The cursor of its cluster registry, as JSON. Absent until its clusters are first read. */
  readonly clusterCursor?: string;
  /** The survivorship rules of its golden records, as JSON. */
  readonly survivorship?: string;
  /** The number of entries in its log of curators' choices for golden records. */
  readonly choiceCount?: number;
}

export function listGraphIds({ graphs }: AlignmentScope): number[] {
  return graphs.map(({ id }) => id);
}

export function hasGraph(alignment: AlignmentScope, graphId: number): boolean {
  return findGraphIndex(alignment, graphId) >= 0;
}

/** Returns the index of `graphId` in the alignment's `graphs`, or -1. */
export function findGraphIndex({ graphs }: AlignmentScope, graphId: number): number {
  return graphs.findIndex(({ id }) => id === graphId);
}

/**
 * Returns the id of the graph on `side` of a two-graph alignment. For a resolving alignment, whose pairs may have any
 * graph on either side, it is the first graph for `left`, and the second or only one for `right`.
 */
export function getSideGraphId({ graphs }: AlignmentScope, side: Side): number {
  return graphs[Math.min(SIDES.indexOf(side), graphs.length - 1)].id;
}

export function createTwoGraphScope(left: number, right: number): AlignmentScope {
  return { isResolving: false, graphs: [left, right].map((id) => ({ id, isDuplicateFree: false })) };
}
