import type { Labels } from '../../graph/text/names.js';
import { encodeKey } from './keys.js';

/** Identifies an entity among all graphs. */
export interface EntityRef {
  readonly graph: number;
  /** A dense integer, which is the same in all versions of the graph. */
  readonly entityId: number;
}

/** The fields that are retained after an entity is deleted from its graph. */
export interface Tombstone extends Labels {
  /** The entity's id in the imported files, verbatim. */
  readonly sourceId: string;
}

export interface Entity extends EntityRef, Tombstone {
  /** Index among the entities of this graph version, or -1 if the entity is deleted. */
  readonly index: number;
  /** Sorted by directed relation. */
  readonly adjacencyGroups: readonly AdjacencyGroup[];
}

/** An entity's neighbours by one directed relation: a range of the graph version's neighbour array. */
export interface AdjacencyGroup {
  /** 2r if the entity is the subject of relation r, and 2r + 1 if it is the object. */
  readonly directedRelation: number;
  readonly start: number;
  readonly size: number;
}

/** One triple of an entity. `entityId` is the entity at the other end, in the same graph. */
export interface Neighbour {
  readonly directedRelation: number;
  readonly entityId: number;
}

export function isDeleted({ index }: Entity): boolean {
  return index < 0;
}

export function countNeighbours(groups: readonly AdjacencyGroup[]): number {
  return groups.reduce((sum, { size }) => sum + size, 0);
}

export function encodeEntityKey({ graph, entityId }: EntityRef): number {
  return encodeKey(graph, entityId);
}
