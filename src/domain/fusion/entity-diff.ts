import { groupBy } from '../../common/group-by.js';
import { deniesIdentity } from '../../graph/model/labels.js';
import { getOtherSide, type Side, SIDES } from '../../graph/model/side.js';
import { type Agreement, AGREEMENTS, getReportedAgreement } from '../../linkage/features/comparators/agreement.js';
import { createValueComparator } from '../../linkage/features/comparators/compare-values.js';
import { getCardinalityPolicy } from '../../linkage/task/cardinality.js';
import { getLinkHops } from '../decisions/link-traversal.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import { getEntityId } from '../model/decision.js';
import type { Entity, EntityRef } from '../model/entity.js';
import { findEntityPairIds, getRecordEntity, getRecordId } from '../model/record-id.js';
import { getNeighbourRef, mergeLiterals } from './fused-values.js';
import type { Property } from './property-mapping.js';
import {
  type LiteralStatement,
  type NeighbourStatement,
  type PropertyStatements,
  readStatements,
  type Statement,
  type StatementQuery,
} from './statements.js';

/** The limit for each entity and directed relation. */
export const MAX_COMPARED_NEIGHBOURS = 1000;
/** The limit for each side of a conflict group. Every left literal is compared with every right literal. */
const MAX_COMPARED_LITERALS = 30;

export interface StatementComparison extends Readonly<Record<Side, Statement>> {
  readonly agreement: Agreement;
}

export interface PropertyDiff extends Property {
  readonly agreed: readonly StatementComparison[];
  readonly contradicted: readonly StatementComparison[];
  /** By side: the statements that the other entity neither has nor contradicts. */
  readonly only: Readonly<Record<Side, readonly Statement[]>>;
  /** Whether an entity has more than `MAX_COMPARED_NEIGHBOURS` neighbours for this property. */
  readonly isTruncated: boolean;
}

/** Two different entities that can form a pair in the projection's alignment. */
interface ComparedEntities extends Readonly<Record<Side, Entity>> {
  readonly projection: PairProjection;
}

/** Compares the statements of a left and a right entity of the projection's alignment, property by property. */
export async function diffEntities(
  projection: PairProjection,
  entities: Readonly<Record<Side, Entity>>,
  query: StatementQuery,
): Promise<PropertyDiff[]> {
  const propertyMapping = await query.source.loadPropertyMapping([projection]);
  const options = { ...query, propertyMapping, maxNeighbours: MAX_COMPARED_NEIGHBOURS };
  const statementsByProperty = await readStatements([entities.left, entities.right], options);
  return statementsByProperty.map((statements) => diffProperty(statements, { ...entities, projection }));
}

function diffProperty(statements: PropertyStatements, entities: ComparedEntities): PropertyDiff {
  const { property, literals, neighbours, truncatedEntities } = statements;
  const comparisons = [...compareLiterals(literals, entities), ...compareNeighbours(neighbours, entities)];
  const compared = new Set(comparisons.flatMap(({ left, right }) => [left, right]));
  const [left, right] = splitBySide([...literals, ...neighbours], entities).map((sideStatements, sideIndex) => {
    const otherEntity = entities[getOtherSide(SIDES[sideIndex])];
    const mayMatchUnreadNeighbour = (statement: Statement): boolean =>
      truncatedEntities.includes(otherEntity) &&
      statement.neighbour !== undefined &&
      listEquivalentIds(statement, otherEntity.graph, entities.projection).length > 0;
    return sideStatements.filter((statement) => !compared.has(statement) && !mayMatchUnreadNeighbour(statement));
  });
  return {
    ...property,
    agreed: comparisons.filter(({ agreement }) => agreement === 'equal'),
    contradicted: comparisons.filter(({ agreement }) => agreement !== 'equal'),
    only: { left, right },
    isTruncated: truncatedEntities.length > 0,
  };
}

/** Returns the statements of the left entity and those of the right entity. */
function splitBySide<Item extends Statement>(statements: readonly Item[], entities: ComparedEntities): Item[][] {
  return SIDES.map((side) => statements.filter(({ entity }) => entity === entities[side]));
}

function compareLiterals(literals: readonly LiteralStatement[], entities: ComparedEntities): StatementComparison[] {
  const values = mergeLiterals(literals).map((value) => ({ ...value, sides: splitBySide(value.sources, entities) }));
  const isOnBothSides = ({ sides }: (typeof values)[number]): boolean => sides.every(({ length }) => length > 0);
  const agreed = values.filter(isOnBothSides).flatMap(({ sides: [lefts, rights] }) =>
    (lefts.length > rights.length ? lefts : rights).map((_, index): StatementComparison => ({
      left: lefts.at(index) ?? lefts[0],
      right: rights.at(index) ?? rights[0],
      agreement: 'equal',
    })),
  );
  const unmatched = values.filter((value) => !isOnBothSides(value) && value.conflictGroup !== undefined);
  const graded = [...groupBy(unmatched, ({ conflictGroup }) => conflictGroup).values()].flatMap((groupValues) => {
    const statements = groupValues.flatMap(({ sources }) => sources);
    return matchClosestLiterals(splitBySide(statements, entities));
  });
  return [...agreed, ...graded];
}

/** Greedily matches left with right literals, in order of agreement, until one side is exhausted. */
function matchClosestLiterals(sides: readonly LiteralStatement[][]): StatementComparison[] {
  const [lefts, rights] = sides.map((literals) => literals.slice(0, MAX_COMPARED_LITERALS));
  const statements = [...lefts, ...rights];
  const compare = createValueComparator(
    statements.map(({ literal }) => literal.value),
    statements.map(({ format }) => format?.decimalSeparator ?? '.'),
  );
  const getAgreement = (leftIndex: number, rightIndex: number): Agreement =>
    getReportedAgreement(compare(leftIndex, lefts.length + rightIndex), false);
  const matched = new Set<Statement>();
  return lefts
    .flatMap((left, leftIndex) =>
      rights.map((right, rightIndex) => ({ left, right, agreement: getAgreement(leftIndex, rightIndex) })),
    )
    .sort((a, b) => AGREEMENTS.indexOf(a.agreement) - AGREEMENTS.indexOf(b.agreement))
    .filter(({ left, right }) => !matched.has(left) && !matched.has(right) && matched.add(left).add(right));
}

/**
 * Linked neighbours agree. Unlinked neighbours may still be the same, and lists may be incomplete, so a contradiction
 * requires exactly one neighbour on each side, known to be distinct.
 */
function compareNeighbours(
  neighbours: readonly NeighbourStatement[],
  entities: ComparedEntities,
): StatementComparison[] {
  const { projection } = entities;
  const [lefts, rights] = splitBySide(neighbours, entities);
  const rightsById = groupBy(rights, ({ neighbour }) => neighbour);
  const agreed = lefts.flatMap((left) =>
    listEquivalentIds(left, entities.right.graph, projection)
      .flatMap((entityId) => rightsById.get(entityId) ?? [])
      .map((right): StatementComparison => ({ left, right, agreement: 'equal' })),
  );
  if (agreed.length > 0 || lefts.length !== 1 || rights.length !== 1) return agreed;
  const [[left], [right]] = [lefts, rights];
  const isContradiction = areKnownDistinct(getNeighbourRef(left), getNeighbourRef(right), projection);
  return isContradiction ? [{ left, right, agreement: 'different' }] : [];
}

/** Returns the ids of the entities of `graph` that count as the statement's neighbour: its cluster, or its links. */
function listEquivalentIds(statement: NeighbourStatement, graph: number, projection: PairProjection): number[] {
  const { alignment, partition } = projection;
  const neighbour = getNeighbourRef(statement);
  const equivalents = partition
    ? partition.getCluster(getRecordId(alignment, neighbour)).members.map((id) => getRecordEntity(alignment, id))
    : getLinkHops(neighbour, [projection]).map(({ target }) => target);
  return equivalents.filter((entity) => entity.graph === graph).map(({ entityId }) => entityId);
}

/** Whether a decision or a conflicting link implies that two unlinked entities differ. */
function areKnownDistinct(left: EntityRef, right: EntityRef, projection: PairProjection): boolean {
  const { alignment, decisionLog, cardinality } = projection;
  const pair = findEntityPairIds(alignment, left, right);
  if (!pair) return false;
  if (decisionLog.getNoCounterpartDecisions(pair).length > 0) return true;
  if (deniesIdentity(decisionLog.getPrimaryDecision(pair)?.verdict)) return true;
  const policy = getCardinalityPolicy(cardinality);
  return policy.findConflictingPairs((side) => projection.getLinks(side, getEntityId(side, pair))).length > 0;
}
