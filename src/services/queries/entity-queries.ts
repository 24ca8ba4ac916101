import { andThen, type MaybePromise } from '../../common/maybe-promise.js';
import { getLinkHops, type LinkHop, listEntityPairs } from '../../domain/decisions/link-traversal.js';
import type { Pair, PairProjection } from '../../domain/decisions/pair-projection.js';
import { type AdjacencyGroup, type Entity, isDeleted } from '../../domain/model/entity.js';
import { encodeKey, type Slice } from '../../domain/model/keys.js';
import { getRecordId } from '../../domain/model/record-id.js';
import { compareSortKeys, type SortKey } from '../../domain/review/sort-key.js';
import { describeDirectedRelation } from '../../graph/model/directed-relation.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { buildCaption, isReadableId } from '../../graph/text/caption.js';
import { deriveIriName } from '../../graph/text/iri-names.js';
import { getLocalName, isInLanguage, matchesName, selectLabel } from '../../graph/text/names.js';
import type { Edge } from '../../linkage/explanation/evidence.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { searchEntities } from '../../storage/projections/entity-search.js';
import type { GraphService } from '../graphs/graph-service.js';
import { getClassesByName } from '../requests/node-lookup.js';
import type { RequestContext } from '../requests/request-context.js';

/** Limits the literals or neighbours that a caption reads, so that its cost does not depend on the entity's degree. */
const MAX_CAPTION_SOURCES = 20;

/** A list that is read from the store one slice at a time. */
export interface LazyList<Item> {
  readonly count: number;
  readonly readSlice: (slice: Slice) => Promise<Item[]>;
}

export interface NeighbourFilter {
  /** An IRI or its local name. */
  readonly relation?: string | null;
  readonly direction?: 'OUTGOING' | 'INCOMING' | null;
}

/** Some of an entity's adjacency groups, with the relation names of its graph. */
export interface NeighbourSelection {
  readonly graph: number;
  readonly relations: readonly string[];
  readonly groups: readonly AdjacencyGroup[];
}

/**
 * Returns the entity's label, or the words of its id if that is readable, or a summary of its literals or neighbours.
 * @param languages Language tags in order of preference.
 */
export function getCaption(entity: Entity, languages: readonly string[], graphs: GraphReader): MaybePromise<string> {
  const label = selectLabel(entity, languages);
  if (label !== undefined) return label;
  if (isReadableId(entity.sourceId)) return deriveIriName(entity.sourceId) ?? entity.sourceId;
  return isDeleted(entity) ? entity.sourceId : summarizeEntity(entity, languages, graphs);
}

async function summarizeEntity(entity: Entity, languages: readonly string[], graphs: GraphReader): Promise<string> {
  const { graph, adjacencyGroups, sourceId } = entity;
  if ((await graphs.getGraph(graph)).literalCount === 0) return sourceId;
  const literals = (await graphs.getLiterals(entity)).slice(0, MAX_CAPTION_SOURCES);
  if (literals.length > 0) return buildCaption(literals.map(({ value }) => value)) ?? sourceId;

  const neighbours = await graphs.getNeighbours(graph, adjacencyGroups, { offset: 0, limit: MAX_CAPTION_SOURCES });
  const neighbourIds = neighbours.map(({ entityId }) => entityId);
  const names = (await graphs.getEntities(graph, neighbourIds)).flatMap(
    (neighbour) =>
      selectLabel(neighbour, languages) ?? (isReadableId(neighbour.sourceId) ? getLocalName(neighbour.sourceId) : []),
  );
  const caption = buildCaption(names);
  // The brackets distinguish the caption from a neighbour's own.
  return caption === undefined ? sourceId : `[${caption}]`;
}

/**
 * Returns the entity's literals that match `filter`, and charges them to the request's work budget.
 * @param filter.attribute An IRI, its local name, or a column header.
 * @param filter.language A language tag. Literals without a tag always match.
 */
export function listLiterals(
  entity: Entity,
  filter: { attribute?: string | null; language?: string | null },
  { graphs, loaders }: RequestContext,
): MaybePromise<Literal[]> {
  const { attribute } = filter;
  const language = filter.language?.toLowerCase();
  return andThen(graphs.getLiterals(entity), (allLiterals) => {
    const literals = allLiterals.filter(
      (literal) =>
        (attribute == null || matchesName(literal.attribute, attribute)) &&
        (language === undefined || literal.language === '' || isInLanguage(literal.language, language)),
    );
    loaders.workBudget.spend(literals.length);
    return literals;
  });
}

/** @param relations The relation names of the groups' graph, by index. */
export function filterAdjacencyGroups(
  groups: readonly AdjacencyGroup[],
  relations: readonly string[],
  filter: NeighbourFilter,
): AdjacencyGroup[] {
  return groups.filter(({ directedRelation }) => {
    const { relation, isOutgoing } = describeDirectedRelation(relations, directedRelation);
    return (
      (filter.relation == null || matchesName(relation, filter.relation)) &&
      (filter.direction == null || isOutgoing === (filter.direction === 'OUTGOING'))
    );
  });
}

/** Returns a slice of the selected groups' concatenated edges. */
export function listNeighbours(
  { graph, relations, groups }: NeighbourSelection,
  slice: Slice,
  graphs: GraphReader,
): MaybePromise<Edge<Entity>[]> {
  return andThen(graphs.getNeighbours(graph, groups, slice), (neighbours) => {
    const entityIds = neighbours.map(({ entityId }) => entityId);
    return andThen(graphs.getEntities(graph, entityIds), (entities) =>
      neighbours.map(({ directedRelation }, index) => ({
        ...describeDirectedRelation(relations, directedRelation),
        entity: entities[index],
      })),
    );
  });
}

/** Returns the distinct ids of the direct instances of those `classes` that are in `graph`. */
export async function listInstanceIds(
  graph: number,
  classes: readonly Entity[],
  graphs: GraphReader,
): Promise<Int32Array> {
  const ownClasses = classes.filter((classEntity) => classEntity.graph === graph);
  const groups = await Promise.all(ownClasses.map((classEntity) => graphs.getTypeGroups(classEntity, 'instances')));
  return graphs.getDistinctNeighbourIds(graph, groups.flat());
}

/**
 * Returns the storage keys of the best full-text matches in `graphIds`, best first. The index may lag behind a refresh,
 * so a key may be that of a deleted entity.
 * @param query.type The IRI or local name of a class.
 */
export async function searchEntityKeys(
  graphIds: readonly number[],
  query: { text: string; type?: string | null },
  { database, graphs, graphService }: RequestContext & { readonly graphService: GraphService },
): Promise<number[]> {
  const classes = query.type == null ? undefined : await getClassesByName(query.type, graphIds, graphs);
  await graphService.makeSearchable(graphIds);
  return searchEntities(database, query.text, graphIds, classes);
}

/** Returns the entity's links in `projections`: confirmed ones first, then by descending probability. */
export function rankCounterparts(entity: Entity, projections: readonly PairProjection[]): (LinkHop & SortKey)[] {
  return getLinkHops(entity, projections)
    .map(({ pair, target }) => {
      const score = pair.probability + Number(pair.status === 'CONFIRMED');
      const { alignment } = pair.projection;
      return { pair, target, score, tiebreaker: encodeKey(alignment.id, getRecordId(alignment, target)) };
    })
    .sort(compareSortKeys);
}

/** Returns all pairs of the entity in `projection`, by descending probability. */
export function rankCandidates(entity: Entity, projection: PairProjection): ({ pair: Pair } & SortKey)[] {
  return listEntityPairs(projection, entity)
    .map((pair) => ({ score: pair.probability, tiebreaker: pair.pairIndex, pair }))
    .sort(compareSortKeys);
}
