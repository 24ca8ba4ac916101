import type { MaybePromise } from '../../common/maybe-promise.js';
import { getOrCreate } from '../../common/memoize.js';
import { WorkBudget } from '../../common/work-budget.js';
import { compareText } from '../../graph/model/canonical-order.js';
import { describeDirectedRelation } from '../../graph/model/directed-relation.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { type FormattedLiteral, getValueFormat, type ValueFormats } from '../../graph/text/value-formats.js';
import type { PairProjection } from '../decisions/pair-projection.js';
import { type AdjacencyGroup, countNeighbours, type Entity, type Neighbour } from '../model/entity.js';
import type { GraphRecord } from '../model/graph-record.js';
import type { GraphSource } from '../model/graph-source.js';
import type { Property, PropertyMapping, Term } from './property-mapping.js';

interface BaseStatement extends Term {
  readonly entity: Entity;
}
export type LiteralStatement = BaseStatement & FormattedLiteral & { readonly neighbour?: undefined };
/** `neighbour` is an entity id in the graph of `entity`. */
export type NeighbourStatement = BaseStatement & { readonly neighbour: number; readonly literal?: undefined };
/** One literal or triple of an entity. */
export type Statement = LiteralStatement | NeighbourStatement;

/** The statements of some entities for one property, in the order of the entities. */
export interface PropertyStatements {
  readonly property: Property;
  readonly literals: readonly LiteralStatement[];
  readonly neighbours: readonly NeighbourStatement[];
  /** The entities that have more neighbours than `maxNeighbours`. */
  readonly truncatedEntities: readonly Entity[];
}

/** The data that fusion reads: graphs, and what is inferred from samples of them. The services implement and cache it. */
export interface FusionSource {
  readonly graphs: GraphSource;
  loadValueFormats(graph: GraphRecord): MaybePromise<ValueFormats>;
  loadPropertyMapping(projections: readonly PairProjection[]): Promise<PropertyMapping>;
}

export interface StatementQuery {
  readonly source: FusionSource;
  /** Charged one unit for each entity and each statement. */
  readonly budget: WorkBudget;
  readonly isRequested: (property: Property) => boolean;
}

export interface StatementReadOptions extends StatementQuery {
  readonly propertyMapping: PropertyMapping;
  /** The limit for each entity and directed relation. */
  readonly maxNeighbours: number;
  /** Restricts the read to one kind of statement. */
  readonly only?: 'literals' | 'neighbours';
}

interface EntityData {
  readonly entity: Entity;
  readonly relations: readonly string[];
  readonly literals: readonly Literal[];
  readonly formats?: ValueFormats;
  readonly neighbours: readonly Neighbour[];
  readonly truncatedGroups: readonly AdjacencyGroup[];
}

interface MutablePropertyStatements extends PropertyStatements {
  readonly literals: LiteralStatement[];
  readonly neighbours: NeighbourStatement[];
  readonly truncatedEntities: Entity[];
}

export const MAX_READS_PER_OPERATION = 500_000;

/** Creates the budget of one API operation. Static query complexity cannot bound an entity's members and values. */
export function createReadBudget(): WorkBudget {
  return new WorkBudget(
    MAX_READS_PER_OPERATION,
    `An operation may read up to ${MAX_READS_PER_OPERATION} members and values. Request smaller pages or fewer properties`,
  );
}

/** Reads the statements of `entities`, grouped by property. Properties are sorted by name, outgoing before incoming. */
export async function readStatements(
  entities: readonly Entity[],
  options: StatementReadOptions,
): Promise<PropertyStatements[]> {
  options.budget.spend(entities.length);
  const groups = new Map<Property, MutablePropertyStatements>();
  const getGroup = (term: Term, { graph }: Entity): MutablePropertyStatements => {
    const property = options.propertyMapping.getProperty(term, graph);
    return getOrCreate(groups, property, () => ({ property, literals: [], neighbours: [], truncatedEntities: [] }));
  };
  const entityData = await Promise.all(entities.map((entity) => readEntityData(entity, options)));
  for (const { entity, relations, literals, formats, neighbours, truncatedGroups } of entityData) {
    for (const literal of literals) {
      const format = getValueFormat(literal, formats);
      const statement = { entity, name: literal.attribute, isOutgoing: true, literal, format };
      getGroup(statement, entity).literals.push(statement);
    }
    for (const { directedRelation, entityId } of neighbours) {
      const { name, isOutgoing } = getRelationTerm(relations, directedRelation);
      const statement = { entity, name, isOutgoing, neighbour: entityId };
      getGroup(statement, entity).neighbours.push(statement);
    }
    for (const { directedRelation } of truncatedGroups)
      getGroup(getRelationTerm(relations, directedRelation), entity).truncatedEntities.push(entity);
  }
  return [...groups.values()].sort(
    ({ property: a }, { property: b }) => compareText(a.name, b.name) || Number(b.isOutgoing) - Number(a.isOutgoing),
  );
}

async function readEntityData(entity: Entity, options: StatementReadOptions): Promise<EntityData> {
  const { source, budget, propertyMapping, isRequested, maxNeighbours, only } = options;
  const { graphs } = source;
  const isTermRequested = (term: Term): boolean => isRequested(propertyMapping.getProperty(term, entity.graph));
  const graph = await graphs.getGraph(entity.graph);
  const { relations } = graph;
  const requestedGroups = (only === 'literals' ? [] : entity.adjacencyGroups).filter(({ directedRelation }) =>
    isTermRequested(getRelationTerm(relations, directedRelation)),
  );
  const limitedGroups = requestedGroups.map(({ directedRelation, start, size }) => ({
    directedRelation,
    start,
    size: Math.min(size, maxNeighbours),
  }));
  budget.spend(countNeighbours(limitedGroups));
  const [allLiterals, formats, neighbours] = await Promise.all([
    only === 'neighbours' ? [] : graphs.getLiterals(entity),
    only === 'neighbours' ? undefined : source.loadValueFormats(graph),
    graphs.getNeighbours(entity.graph, limitedGroups),
  ]);
  const literals = allLiterals.filter(({ attribute }) => isTermRequested({ name: attribute, isOutgoing: true }));
  budget.spend(literals.length);
  const truncatedGroups = requestedGroups.filter(({ size }) => size > maxNeighbours);
  return { entity, relations, literals, formats, neighbours, truncatedGroups };
}

function getRelationTerm(relations: readonly string[], directedRelation: number): Term {
  const { relation, isOutgoing } = describeDirectedRelation(relations, directedRelation);
  return { name: relation, isOutgoing };
}
