import type { Entity } from '../../domain/model/entity.js';
import { decodeRelation, isOutgoing } from '../../graph/model/directed-relation.js';
import { getLocalName, isTypeRelation } from '../../graph/text/names.js';
import { type SchemaLookup, summarizeEntity } from './schema-lookup.js';

export type Fact = readonly [property: string, value: string];

const MAX_DESCRIPTION_FACTS = 4;
const MAX_DESCRIPTION_VALUE_LENGTH = 60;

/** Returns up to `limit` literals and outgoing triples of an entity, excluding its display name and its types. */
export async function loadFacts(entity: Entity, limit: number, schemaLookup: SchemaLookup): Promise<Fact[]> {
  const { graph, graphs } = schemaLookup;
  const { name } = summarizeEntity(entity);
  const literals = (await graphs.getLiterals(entity)).filter(({ value }) => value !== name).slice(0, limit);
  const groups = entity.adjacencyGroups.filter(
    ({ directedRelation }) =>
      isOutgoing(directedRelation) && !isTypeRelation(graph.relations[decodeRelation(directedRelation)]),
  );
  const triples = await graphs.getNeighbours(graph.id, groups, { offset: 0, limit: limit - literals.length });
  const neighbours = await schemaLookup.loadEntities(triples.map(({ entityId }) => entityId));
  return [
    ...literals.map(({ attribute, value }): Fact => [getLocalName(attribute), value]),
    ...triples.map(({ directedRelation }, index): Fact => [
      getLocalName(graph.relations[decodeRelation(directedRelation)]),
      summarizeEntity(neighbours[index]).name,
    ]),
  ];
}

/** Returns a one-line description, which distinguishes entities that have the same name. */
export async function describeEntity(entity: Entity, schemaLookup: SchemaLookup): Promise<string> {
  const facts = await loadFacts(entity, MAX_DESCRIPTION_FACTS, schemaLookup);
  return facts
    .map(([property, value]) => `${property}: ${truncateText(value, MAX_DESCRIPTION_VALUE_LENGTH)}`)
    .join(' · ');
}

/** Truncates `text` to `maxLength` UTF-16 code units plus an ellipsis, without splitting a surrogate pair. */
export function truncateText(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength).replace(/\p{Surrogate}$/u, '')}…` : text;
}
