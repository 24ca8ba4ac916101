import { type Entity, encodeEntityKey } from '../model/entity.js';
import type { FusionRule } from '../model/fusion-rule.js';
import { type ConflictResolution, resolveConflicts } from './conflict-resolution.js';
import type { FusedEntity } from './entity-fuser.js';
import { mergeLiterals, mergeNeighbours } from './fused-values.js';
import type { Property } from './property-mapping.js';
import {
  type PropertyStatements,
  readStatements,
  type Statement,
  type StatementQuery,
  type StatementReadOptions,
} from './statements.js';

/** The limit for each member and relation. */
export const MAX_FUSED_NEIGHBOURS = 100;

export interface FusedProperty extends Property, ConflictResolution {
  readonly rule: FusionRule;
  /** Whether a member has more than `MAX_FUSED_NEIGHBOURS` neighbours for this property. */
  readonly isTruncated: boolean;
}

/** Merges the members' statements into values, and resolves each property's conflicts by the rule from `getRule`. */
export async function fuseProperties(
  { members, component }: FusedEntity,
  getRule: (property: Property) => FusionRule,
  query: StatementQuery,
): Promise<FusedProperty[]> {
  const propertyMapping = await component.getPropertyMapping(query.source);
  const statementsByProperty = await readOutgoingStatements(members, { ...query, propertyMapping });
  return statementsByProperty.map((statements) => {
    const { property, literals, truncatedEntities } = statements;
    const rule = getRule(property);
    const neighbours = mergeNeighbours(statements, (entity) => component.getCluster(entity) ?? encodeEntityKey(entity));
    const values = [...mergeLiterals(literals), ...neighbours];
    const { hasConflict, kept, overruled } = resolveConflicts<Statement>(values, rule);
    return { hasConflict, kept, overruled, rule, isTruncated: truncatedEntities.length > 0, ...property };
  });
}

/** Reads the outgoing properties of `members`. They include incoming relations that are the inverse of an outgoing one. */
export function readOutgoingStatements(
  members: readonly Entity[],
  { source, budget, propertyMapping, only, isRequested }: Omit<StatementReadOptions, 'maxNeighbours'>,
): Promise<PropertyStatements[]> {
  return readStatements(members, {
    source,
    budget,
    propertyMapping,
    only,
    isRequested: (property) => property.isOutgoing && isRequested(property),
    maxNeighbours: MAX_FUSED_NEIGHBOURS,
  });
}
