import type { AlignmentScope } from '../../domain/model/alignment.js';
import type { Scores } from '../../domain/model/scores.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import type { PcgEdge } from '../../linkage/pcg/edges.js';
import type { Database } from '../client/database.js';
import { encodeArrayChunks, loadInt32Array, saveChunks } from './chunks.js';

export const EDGE_COLUMNS = ['source', 'leftRelation', 'rightRelation', 'target'] as const;

/** `source` and `target` are indexes of the run's pairs. The other two columns index `Pcg.relations`. */
export type PcgEdges = Readonly<Record<(typeof EDGE_COLUMNS)[number], Int32Array>>;

/** A run's pair-wise connectivity graph, as columns. */
export interface Pcg {
  readonly run: number;
  readonly scores: Scores;
  readonly edges: PcgEdges;
  /** The relation names of the graph versions that the run used. */
  readonly relations: Readonly<Record<Side, readonly string[]>>;
}

/**
 * Returns the `relations` of a PCG. Either side of a resolving alignment has the distinct relations of all its graphs.
 * @param graphs The versions of the alignment's graphs that the run used.
 */
export function listPcgRelations(
  { isResolving }: AlignmentScope,
  graphs: readonly Pick<KnowledgeGraph, 'relations'>[],
): Pcg['relations'] {
  if (!isResolving) return { left: graphs[0].relations, right: graphs[1].relations };
  const relations = [...new Set(graphs.flatMap((graph) => graph.relations))];
  return { left: relations, right: relations };
}

export function collectEdgeColumns(edges: Iterable<PcgEdge>): PcgEdges {
  const [sources, leftRelations, rightRelations, targets]: number[][] = [[], [], [], []];
  for (const edge of edges) {
    sources.push(edge.source);
    leftRelations.push(edge.leftRelation);
    rightRelations.push(edge.rightRelation);
    targets.push(edge.target);
  }
  return {
    source: new Int32Array(sources),
    leftRelation: new Int32Array(leftRelations),
    rightRelation: new Int32Array(rightRelations),
    target: new Int32Array(targets),
  };
}

export function saveEdgeColumns(database: Database, run: number, edges: PcgEdges): Promise<void> {
  const columns = EDGE_COLUMNS.map((column) => encodeArrayChunks([run, `edge ${column}`], edges[column]));
  return saveChunks(database, ...columns);
}

export async function loadEdgeColumns(database: Database, run: number, edgeCount: number): Promise<PcgEdges> {
  const [source, leftRelation, rightRelation, target] = await Promise.all(
    EDGE_COLUMNS.map((column) => loadInt32Array(database, [run, `edge ${column}`], edgeCount)),
  );
  return { source, leftRelation, rightRelation, target };
}
