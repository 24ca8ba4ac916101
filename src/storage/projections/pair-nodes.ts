import type { AlignmentRecord } from '../../domain/model/alignment.js';
import { encodeEntityKey } from '../../domain/model/entity.js';
import { encodeKey } from '../../domain/model/keys.js';
import { getSideEntity } from '../../domain/model/record-id.js';
import type { Scores } from '../../domain/model/scores.js';
import { compareRows } from '../../graph/changes.js';
import { filterIndexes, gather, invertPermutation } from '../../graph/collections/typed-arrays.js';
import { findNameIndexes } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import { ORIGINS } from '../../linkage/assignment/ranking.js';
import { EDGE_COLUMNS, type Pcg } from '../arrays/pcg-columns.js';
import { matchEndpoints, type Row, writeRows } from '../client/batches.js';
import type { Database } from '../client/database.js';
import { deleteNodes, deleteRelationships } from '../client/key-ranges.js';

// The statements that write a `PcgProjection`.

const PAIR_PROPERTIES = `{key: toInteger($firstKey + $pairIndex[i]), run: toInteger($run), alignment: toInteger($alignment),
  rank: toInteger($pairIndex[i]) + 1, probability: $probability[i], match: $match[i], origin: $origin[i]}`;
const EDGE_ENDPOINTS = ['source', 'target'] as const;
const EDGE_PATTERN =
  '(source)-[e:KGFUSE_PCG {leftRelation: $leftRelation[i], rightRelation: $rightRelation[i]}]->(target)';

/** How a PCG differs from that of the previous run. */
interface PcgDiff {
  /** For each pair, its index in the previous PCG, or -1. */
  readonly previousPairIndexes: Int32Array;
  /** Indexes in the new PCG. */
  readonly added: Record<'pairs' | 'edges', Int32Array>;
  /** Indexes in the previous PCG. */
  readonly removed: Record<'pairs' | 'edges', Int32Array>;
}

/**
 * Creates the nodes and relationships of `pcg`. The entity nodes of the alignment's graphs must exist.
 * @param previousPcg A PCG whose nodes and relationships are reused, so that only the difference is written.
 */
export async function writePcgNodes(
  database: Database,
  alignment: AlignmentRecord,
  pcg: Pcg,
  previousPcg?: Pcg,
): Promise<void> {
  const { run, scores, edges } = pcg;
  const constants = { run, alignment: alignment.id, firstKey: encodeKey(run, 0) };
  const added = previousPcg && (await reusePcgNodes(database, pcg, previousPcg, constants));
  await writeRows(
    database,
    `MATCH (l:KgfuseEntity {key: toInteger($left[i])})
     MATCH (r:KgfuseEntity {key: toInteger($right[i])})
     CREATE (l)<-[:KGFUSE_LEFT]-(:KgfusePair ${PAIR_PROPERTIES})-[:KGFUSE_RIGHT]->(r)`,
    generatePairRows(scores, added?.pairs ?? scores.leftId.keys(), (pairIndex) => ({
      left: encodeEntityKey(getSideEntity(alignment, 'left', scores.leftId[pairIndex])),
      right: encodeEntityKey(getSideEntity(alignment, 'right', scores.rightId[pairIndex])),
    })),
    constants,
  );
  await writeRows(
    database,
    matchEndpoints('KgfusePair', EDGE_ENDPOINTS, `CREATE ${EDGE_PATTERN}`),
    generateEdgeRows(pcg, added?.edges ?? edges.source.keys()),
    constants,
  );
}

export async function deletePcgNodes(database: Database, run: number): Promise<void> {
  await deleteRelationships(database, 'KgfusePair', 'KGFUSE_PCG', run);
  await deleteNodes(database, 'KgfusePair', run);
}

/**
 * Deletes what only `previousPcg` has, and gives its other nodes the keys and properties that they have in `pcg`.
 * @param constants The parameters of `PAIR_PROPERTIES` that are the same in all rows.
 * @returns The indexes of the pairs and edges that remain to be created.
 */
async function reusePcgNodes(
  database: Database,
  pcg: Pcg,
  previousPcg: Pcg,
  constants: Record<string, number>,
): Promise<PcgDiff['added']> {
  const { previousPairIndexes, added, removed } = diffPcgs(previousPcg, pcg);
  const firstKey = encodeKey(previousPcg.run, 0);
  await writeRows(
    database,
    matchEndpoints('KgfusePair', EDGE_ENDPOINTS, `MATCH ${EDGE_PATTERN} DELETE e`),
    generateEdgeRows(previousPcg, removed.edges),
    { firstKey },
  );
  await writeRows(
    database,
    'MATCH (p:KgfusePair {key: toInteger($firstKey + $pairIndex[i])}) DETACH DELETE p',
    Array.from(removed.pairs, (pairIndex) => ({ pairIndex })),
    { firstKey },
  );
  const reusedIndexes = filterIndexes(previousPairIndexes.length, (pairIndex) => previousPairIndexes[pairIndex] >= 0);
  await writeRows(
    { query: database.query, concurrency: 2 },
    `MATCH (p:KgfusePair {key: toInteger($previousKey[i])}) SET p += ${PAIR_PROPERTIES}`,
    generatePairRows(pcg.scores, reusedIndexes, (pairIndex) => ({
      previousKey: firstKey + previousPairIndexes[pairIndex],
    })),
    constants,
  );
  return added;
}

function diffPcgs(previous: Pcg, { scores, edges, relations }: Pcg): PcgDiff {
  const pairChanges = compareRows([previous.scores.leftId, previous.scores.rightId], [scores.leftId, scores.rightId]);
  const remapPairs = (pairIndexes: Int32Array): Int32Array => gather(pairChanges.newIndexes, pairIndexes);
  const remapRelations = (side: Side): Int32Array =>
    gather(findNameIndexes(previous.relations[side], relations[side]), previous.edges[`${side}Relation`]);
  const edgeChanges = compareRows(
    [
      remapPairs(previous.edges.source),
      remapRelations('left'),
      remapRelations('right'),
      remapPairs(previous.edges.target),
    ],
    EDGE_COLUMNS.map((column) => edges[column]),
  );
  return {
    previousPairIndexes: invertPermutation(pairChanges.newIndexes, scores.leftId.length),
    added: { pairs: pairChanges.added, edges: edgeChanges.added },
    removed: { pairs: pairChanges.removed, edges: edgeChanges.removed },
  };
}

/** @param getKeyColumns Returns the keys of the existing nodes that the statement matches for a pair. */
function* generatePairRows(
  { probability, match, origin }: Scores,
  pairIndexes: Iterable<number>,
  getKeyColumns: (pairIndex: number) => Row,
): Generator<Row> {
  for (const pairIndex of pairIndexes) {
    yield {
      pairIndex,
      probability: probability[pairIndex],
      match: match[pairIndex] === 1,
      origin: ORIGINS[origin[pairIndex]],
      ...getKeyColumns(pairIndex),
    };
  }
}

function* generateEdgeRows({ edges, relations }: Pcg, edgeIndexes: Iterable<number>): Generator<Row> {
  for (const index of edgeIndexes) {
    yield {
      source: edges.source[index],
      leftRelation: relations.left[edges.leftRelation[index]],
      rightRelation: relations.right[edges.rightRelation[index]],
      target: edges.target[index],
    };
  }
}
