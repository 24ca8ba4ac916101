import { unescape } from 'node:querystring';
import { InputError } from '../../common/errors.js';
import { getOrCreate } from '../../common/memoize.js';
import { type AdjacencyGroup, countNeighbours, type Entity } from '../../domain/model/entity.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import { getKeyItem } from '../../domain/model/keys.js';
import { decodeRelation, isIncoming } from '../../graph/model/directed-relation.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { getLocalName, matchesName, selectLabel } from '../../graph/text/names.js';
import { isSubclassRelation } from '../../graph/type-assertions.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database } from '../../storage/client/database.js';
import {
  MAX_SEARCH_TYPES,
  searchSimilarEntities,
  type SimilarityQuery,
} from '../../storage/projections/entity-search.js';
import type { BatchBudget } from './batch-budget.js';

/** An entity, a type or a property, as the Reconciliation API represents it. */
export interface EntitySummary {
  readonly id: string;
  readonly name: string;
}

/** The attribute names and relation indexes that a property id refers to. One name may be both. */
export interface ResolvedProperty {
  readonly attributes: readonly string[];
  readonly relations: readonly number[];
}

const LABEL_LANGUAGES = ['en'];
const MAX_TYPES_PER_ENTITY = 20;

export function summarizeEntity(entity: Entity): EntitySummary {
  return { id: entity.sourceId, name: selectLabel(entity, LABEL_LANGUAGES) ?? deriveNameFromId(entity.sourceId) };
}

export function summarizeProperty(id: string): EntitySummary {
  return { id, name: getLocalName(id) };
}

/** Returns a display name for an entity without labels: the decoded local name of an IRI, or any other id unchanged. */
export function deriveNameFromId(id: string): string {
  return getLocalName(id) === id ? id : unescape(getLocalName(id)).replaceAll('_', ' ');
}

/** Looks up the entities, types and properties of one graph, and memoizes the results for one request. */
export class SchemaLookup {
  private readonly propertiesById = new Map<string, ResolvedProperty>();
  // The queries of a batch often have the same values.
  private readonly searchCache = new Map<string, Promise<number[]>>();
  private readonly subjectIdCache = new Map<string, Promise<Int32Array>>();

  /** @param ensureSearchIndex Resolves once the full-text index covers the graph. */
  constructor(
    readonly database: Database,
    readonly graphs: GraphReader,
    readonly graph: GraphRecord,
    readonly budget: BatchBudget,
    readonly ensureSearchIndex: () => Promise<void>,
  ) {}

  async findEntity(id: string): Promise<Entity | null> {
    return this.graphs.findEntity(this.graph.id, id);
  }

  loadEntities(entityIds: Iterable<number>): Promise<Entity[]> {
    return this.graphs.getExistingEntities(this.graph.id, entityIds);
  }

  /** @param keys Entity keys, as `searchEntities` returns them. */
  loadSearchHits(keys: readonly number[]): Promise<Entity[]> {
    return this.loadEntities(keys.map(getKeyItem));
  }

  /** Returns the ids of up to `limit` entities that are similar to `query`, most similar first. */
  searchSimilar(query: SimilarityQuery, limit: number): Promise<number[]> {
    const types = query.types.map((list) => list.map(({ entityId }) => entityId));
    return getOrCreate(this.searchCache, JSON.stringify({ ...query, types, limit }), async () => {
      this.budget.spend('searches');
      await this.ensureSearchIndex();
      return (await searchSimilarEntities(this.database, this.graph.id, query, limit)).map(getKeyItem);
    });
  }

  /** Returns the sorted, distinct ids of the neighbours in `groups`, which are incoming adjacency groups. */
  loadSubjectIds(groups: readonly AdjacencyGroup[]): Promise<Int32Array> {
    return getOrCreate(this.subjectIdCache, JSON.stringify(groups), async () => {
      this.budget.spend('subjects', countNeighbours(groups));
      return this.graphs.getDistinctNeighbourIds(this.graph.id, groups);
    });
  }

  async loadNeighbours(groups: readonly AdjacencyGroup[], limit: number): Promise<Entity[]> {
    const neighbours = await this.graphs.getNeighbours(this.graph.id, groups, { offset: 0, limit });
    return this.loadEntities(new Set(neighbours.map(({ entityId }) => entityId)));
  }

  async loadTypes(entity: Entity): Promise<EntitySummary[]> {
    const groups = await this.graphs.getTypeGroups(entity, 'classes');
    return (await this.loadNeighbours(groups, MAX_TYPES_PER_ENTITY)).map(summarizeEntity);
  }

  /** Returns `classes` and their transitive subclasses in breadth-first order, up to `limit` in total. */
  async expandSubclasses(classes: readonly Entity[], limit = MAX_SEARCH_TYPES): Promise<Entity[]> {
    const classesById = new Map(classes.map((type) => [type.entityId, type]));
    for (const { adjacencyGroups } of classesById.values()) {
      if (classesById.size >= limit) break;
      const subclassGroups = adjacencyGroups.filter(
        ({ directedRelation }) =>
          isIncoming(directedRelation) && isSubclassRelation(this.graph.relations[decodeRelation(directedRelation)]),
      );
      for (const type of await this.loadNeighbours(subclassGroups, limit)) classesById.set(type.entityId, type);
    }
    return [...classesById.values()].slice(0, limit);
  }

  listProperties(): EntitySummary[] {
    return [...new Set([...this.graph.attributes, ...this.graph.relations])].map(summarizeProperty);
  }

  /**
   * Resolves an IRI or column header, or else a local name. Throws an `InputError` if the graph has no such property.
   */
  resolveProperty(id: string): ResolvedProperty {
    return getOrCreate(this.propertiesById, id, () => {
      const { attributes, relations } = this.graph;
      const isExact = attributes.includes(id) || relations.includes(id);
      const matchesId = (name: string): boolean => (isExact ? name === id : matchesName(name, id));
      const property = {
        attributes: attributes.filter(matchesId),
        relations: [...relations.keys()].filter((relation) => matchesId(relations[relation])),
      };
      if (property.attributes.length + property.relations.length === 0)
        throw new InputError(`The graph has no property "${id}"`);
      return property;
    });
  }

  async loadLiterals(entity: Entity, { attributes }: ResolvedProperty): Promise<Literal[]> {
    return (await this.graphs.getLiterals(entity)).filter(({ attribute }) => attributes.includes(attribute));
  }
}

/** Returns the entity's adjacency groups for the relations of a property. */
export function getPropertyGroups(
  { adjacencyGroups }: Entity,
  { relations }: ResolvedProperty,
  direction: 'outgoing' | 'incoming',
): AdjacencyGroup[] {
  return adjacencyGroups.filter(
    ({ directedRelation }) =>
      isIncoming(directedRelation) === (direction === 'incoming') &&
      relations.includes(decodeRelation(directedRelation)),
  );
}
