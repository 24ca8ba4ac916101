import { InputError } from '../../common/errors.js';
import { andThen } from '../../common/maybe-promise.js';
import { getSideGraphId } from '../../domain/model/alignment.js';
import type { Entity } from '../../domain/model/entity.js';
import type { Slice } from '../../domain/model/keys.js';
import type { Side } from '../../graph/model/side.js';
import { getVector, type GraphVectors } from '../../graph/model/vectors.js';
import { loadVectors } from '../../storage/arrays/vectors.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database } from '../../storage/client/database.js';
import { hasEnded, hasPairs, type RunRecord } from '../../storage/repositories/run-record.js';
import type { RequestContext } from '../requests/request-context.js';
import type { RequestLoaders } from '../requests/request-loaders.js';

/** Locates the embeddings that a run has stored for one graph, and describes their rows. */
export interface StoredEmbeddings {
  readonly run: number;
  readonly side: Side;
  /** The number of dimensions of each vector. */
  readonly width: number;
  readonly graph: number;
  /** Reads the graph version that the run used. Vectors are stored in the order of that version's entity indexes. */
  readonly runGraphs: GraphReader;
  readonly entityCount: number;
  readonly relations: readonly string[];
}

export interface EntityVector {
  readonly entity: Entity;
  readonly vector: number[];
}

export interface RelationVector {
  readonly relation: string;
  readonly vector: number[];
}

/** Returns undefined unless the run has stored embeddings. */
export function getDimensionCount({ status, dimensionCount }: RunRecord): number | undefined {
  return hasPairs(status) ? dimensionCount : undefined;
}

/** Throws NOT_FOUND, with the reason, if `run` has no embeddings. */
export async function locateEmbeddings(run: RunRecord, side: Side, loaders: RequestLoaders): Promise<StoredEmbeddings> {
  const width = getDimensionCount(run);
  if (width === undefined)
    throw new InputError(`Run:${run.id} has no embeddings: ${explainMissingEmbeddings(run)}`, 'NOT_FOUND');
  const graph = getSideGraphId(await loaders.getAlignment(run.alignment), side);
  const runGraphs = await loaders.getRunGraphs(run.id);
  const { entityCount, relations } = await runGraphs.getGraph(graph);
  return { run: run.id, side, width, graph, runGraphs, entityCount, relations };
}

function explainMissingEmbeddings({ method, status }: RunRecord): string {
  if (method !== 'iptranse') return `only iptranse learns them, and its method is ${method}`;
  return hasEnded(status) ? 'it failed' : 'it has not stored them yet';
}

export async function getEmbeddedEntity(
  { graph, side, runGraphs }: StoredEmbeddings,
  sourceId: string,
): Promise<Entity> {
  const entity = await runGraphs.findEntity(graph, sourceId);
  if (!entity)
    throw new InputError(
      `The ${side} graph has no entity "${sourceId}" in the version that this run used`,
      'NOT_FOUND',
    );
  return entity;
}

export async function getEntityVector(
  run: RunRecord,
  side: Side,
  sourceId: string,
  context: RequestContext,
): Promise<number[]> {
  const embeddings = await locateEmbeddings(run, side, context.loaders);
  const { index: offset } = await getEmbeddedEntity(embeddings, sourceId);
  return (await listVectors(context.database, embeddings, 'entities', { offset, limit: 1 }))[0];
}

export async function listEntityVectors(
  { database, graphs }: RequestContext,
  embeddings: StoredEmbeddings,
  slice: Slice,
): Promise<EntityVector[]> {
  const [entities, vectors] = await Promise.all([
    andThen(embeddings.runGraphs.getEntityIds(embeddings.graph, 'entities', slice), (entityIds) =>
      graphs.getEntities(embeddings.graph, entityIds),
    ),
    listVectors(database, embeddings, 'entities', slice),
  ]);
  return entities.map((entity, index) => ({ entity, vector: vectors[index] }));
}

export async function listRelationVectors(
  { database }: RequestContext,
  embeddings: StoredEmbeddings,
  slice: Slice,
): Promise<RelationVector[]> {
  const vectors = await listVectors(database, embeddings, 'relations', slice);
  return vectors.map((vector, index) => ({ relation: embeddings.relations[slice.offset + index], vector }));
}

async function listVectors(
  database: Database,
  embeddings: StoredEmbeddings,
  kind: keyof GraphVectors,
  slice: Slice,
): Promise<number[][]> {
  const vectors = await loadVectors(database, { ...embeddings, kind }, slice);
  return Array.from({ length: slice.limit }, (_, row) => [...getVector(vectors, row)]);
}
