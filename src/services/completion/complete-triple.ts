import type { AdjacencyGroup, Entity } from '../../domain/model/entity.js';
import { decodeRelation, isIncoming } from '../../graph/model/directed-relation.js';
import type { Side } from '../../graph/model/side.js';
import { findRelation } from '../../graph/text/names.js';
import type { TriplePart } from '../../graph/triple-set.js';
import { getMissingPart, type PartialTriple } from '../../linkage/graph-completion.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';
import type { RequestContext } from '../requests/request-context.js';
import type { CompleterCache } from './completer-cache.js';
import { getEmbeddedEntity, locateEmbeddings, type StoredEmbeddings } from './embeddings.js';

export interface Completion {
  readonly head: Entity;
  readonly relation: string;
  readonly tail: Entity;
  readonly energy: number;
}

/**
 * Returns the same triples as the library's `predict`, lowest energy first, without loading the graph into memory.
 * @param request Exactly two of `head`, `relation` and `tail`, and the maximum `count` of triples.
 */
export async function completeTriple(
  run: RunRecord,
  request: PartialTriple<string> & { side: Side; count: number },
  { completerCache, loaders }: RequestContext & { readonly completerCache: CompleterCache },
): Promise<Completion[]> {
  const { side, count, ...query } = request;
  const missingPart = getMissingPart(query);
  const embeddings = await locateEmbeddings(run, side, loaders);
  const { graph, relations, runGraphs } = embeddings;
  const relation = query.relation == null ? undefined : findRelation(query.relation, relations, `The ${side} graph`);
  const [head, tail] = await Promise.all(
    [query.head, query.tail].map(async (id) => (id == null ? undefined : getEmbeddedEntity(embeddings, id))),
  );
  const knownParts = { head, relation, tail };
  const [completer, excluded] = await Promise.all([
    completerCache.get(embeddings),
    findExistingCompletions(embeddings, missingPart, knownParts),
  ]);
  const indexes = { head: head?.index, relation, tail: tail?.index };
  const getEntityByIndex = async (index: number): Promise<Entity> =>
    loaders.graphs.getEntity(graph, (await runGraphs.getEntityIds(graph, 'entities', { offset: index, limit: 1 }))[0]);
  return Promise.all(
    completer.best(indexes, count, new Set(excluded)).map(async ({ answer, energy }) => {
      const [headEntity, tailEntity] = await Promise.all([
        getEntityByIndex(indexes.head ?? answer),
        getEntityByIndex(indexes.tail ?? answer),
      ]);
      return { head: headEntity, relation: relations[relation ?? answer], tail: tailEntity, energy };
    }),
  );
}

/** Returns the relation or entity indexes that complete the triple to one that the graph already has. */
async function findExistingCompletions(
  { graph, runGraphs }: StoredEmbeddings,
  missingPart: TriplePart,
  { head, relation, tail }: { head?: Entity; relation?: number; tail?: Entity },
): Promise<number[]> {
  const matchesQuery = ({ directedRelation }: AdjacencyGroup): boolean =>
    isIncoming(directedRelation) === (missingPart === 'head') &&
    (missingPart === 'relation' || decodeRelation(directedRelation) === relation);
  const neighbours = await runGraphs.getNeighbours(graph, (head ?? tail)?.adjacencyGroups.filter(matchesQuery) ?? []);
  if (missingPart === 'relation')
    return neighbours
      .filter(({ entityId }) => entityId === tail?.entityId)
      .map(({ directedRelation }) => decodeRelation(directedRelation));
  const entityIds = neighbours.map(({ entityId }) => entityId);
  return (await runGraphs.getEntities(graph, entityIds)).map(({ index }) => index);
}
