import type { ObjectRef } from '@pothos/core';
import { InputError } from '../../../../common/errors.js';
import type { MaybePromise } from '../../../../common/maybe-promise.js';
import type { ClusterView } from '../../../../domain/clusters/partition.js';
import type { Pair } from '../../../../domain/decisions/pair-projection.js';
import type { AlignmentRecord } from '../../../../domain/model/alignment.js';
import type { Decision } from '../../../../domain/model/decision.js';
import type { Entity } from '../../../../domain/model/entity.js';
import type { GraphRecord } from '../../../../domain/model/graph-record.js';
import type { NodeTypeName } from '../../../../services/requests/global-ids.js';
import type { RunRecord } from '../../../../storage/repositories/run-record.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import type { Page } from './pagination.js';

type Types = typeof builder.$inferSchemaTypes;

// These types refer to each other cyclically, so they are declared here and implemented in their areas.
export const GraphType = builder.objectRef<GraphRecord>('Graph');
export const EntityType = builder.objectRef<Entity>('Entity');
export const AlignmentType = builder.objectRef<AlignmentRecord>('Alignment');
export const RunType = builder.objectRef<RunRecord>('Run');
export const PairType = builder.objectRef<Pair>('Pair');
export const DecisionType = builder.objectRef<Decision>('Decision');
export const ClusterType = builder.objectRef<ClusterView>('Cluster');

export const EntityConnection = createConnectionType(EntityType);
export const AlignmentConnection = createConnectionType(AlignmentType);
export const PairConnection = createConnectionType(PairType);
export const DecisionConnection = createConnectionType(DecisionType);
export const ClusterConnection = createConnectionType(ClusterType);

export const SideType = builder.enumType('Side', {
  description: "One of an alignment's two graphs.",
  values: {
    LEFT: { value: 'left', description: 'The left graph.' },
    RIGHT: { value: 'right', description: 'The right graph.' },
  } as const,
});

/** Creates the Relay connection and edge types of `type`. Call it only once per type. */
export function createConnectionType<Shape>(type: ObjectRef<Types, Shape>): ObjectRef<Types, Page<Shape>> {
  // Pothos cannot infer the shape of a generic connection.
  return builder.connectionObject({ type, name: `${type.name}Connection` } as never, {
    name: `${type.name}Edge`,
  }) as never;
}

/**
 * Returns the id and lookup options of `builder.node`, to be spread into its options.
 * @param getIdSuffix Returns the part of the global id after the type name.
 * @param getNode Takes a complete global id. A NOT_FOUND error makes `Query.node` return null.
 */
export function createNodeOptions<Shape>(
  type: NodeTypeName,
  getIdSuffix: (node: Shape, args: object, context: Context) => MaybePromise<number | string>,
  getNode: (id: string, context: Context) => MaybePromise<Shape>,
): { id: { resolve: typeof getIdSuffix }; loadWithoutCache: (id: string, context: Context) => Promise<Shape | null> } {
  const loadWithoutCache = async (id: string, context: Context): Promise<Shape | null> => {
    try {
      return await getNode(`${type}:${id}`, context);
    } catch (error) {
      if (error instanceof InputError && error.code === 'NOT_FOUND') return null;
      throw error;
    }
  };
  return { id: { resolve: getIdSuffix }, loadWithoutCache };
}
