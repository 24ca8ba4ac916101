import type { MaybePromise } from '../../common/maybe-promise.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import type { AdjacencyGroup, Entity, EntityRef, Neighbour } from './entity.js';
import type { GraphRecord } from './graph-record.js';
import type { Slice } from './keys.js';

/**
 * Incremental read access to graphs, for rules that cannot load a whole graph. Storage implements it. A cached value is
 * returned synchronously, and reads that are issued together share a round trip.
 */
export interface GraphSource {
  getGraph(graph: number): MaybePromise<GraphRecord>;
  /** Also returns a deleted entity. */
  getEntity(graph: number, entityId: number): MaybePromise<Entity>;
  getLiterals(entity: EntityRef): MaybePromise<Literal[]>;
  /** Returns `slice` of the concatenated neighbours of `groups`, or all of them by default. */
  getNeighbours(graph: number, groups: readonly AdjacencyGroup[], slice?: Slice): MaybePromise<Neighbour[]>;
}
