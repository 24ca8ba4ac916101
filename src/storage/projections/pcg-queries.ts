import { getKeyItem, type Slice } from '../../domain/model/keys.js';
import type { Database } from '../client/database.js';
import { findByKeys } from '../client/key-ranges.js';

/** An edge of a PCG, relative to one of its pairs. `pairIndex` is that of the other pair. */
export interface PairEdge {
  readonly leftRelation: string;
  readonly rightRelation: string;
  readonly isOutgoing: boolean;
  readonly pairIndex: number;
}

/** While a warm run reuses a PCG's nodes, some of them still have the previous run's keys. */
const EDGE_PATTERN = '(n)-[e:KGFUSE_PCG]-(q) WHERE q.run = n.run';

/** Returns the number of edges for each pair key, which is 0 for a pair whose node is not yet written. */
export async function countPairEdges(database: Database, keys: readonly number[]): Promise<number[]> {
  const counts = await findByKeys<number>(database, 'KgfusePair', keys, `COUNT { ${EDGE_PATTERN} }`);
  return counts.map((count) => (typeof count === 'number' ? count : 0));
}

/** Returns a slice of the edges for each pair key, ordered by the rank of the other pair. */
export async function findPairEdges(
  database: Database,
  requests: readonly (Slice & { key: number })[],
): Promise<PairEdge[][]> {
  const rows = await database.query<{ i: number; page: [number, boolean, string, string][] }>(
    `UNWIND range(0, size($keys) - 1) AS i MATCH (n:KgfusePair {key: toInteger($keys[i])})
     RETURN i, COLLECT {
       MATCH ${EDGE_PATTERN} RETURN [q.key, startNode(e) = n, e.leftRelation, e.rightRelation] AS edge ORDER BY edge
     }[toInteger($starts[i])..toInteger($ends[i])] AS page`,
    {
      keys: requests.map(({ key }) => key),
      starts: requests.map(({ offset }) => offset),
      ends: requests.map(({ offset, limit }) => offset + limit),
    },
  );
  const pages = requests.map((): PairEdge[] => []);
  for (const { i, page } of rows) {
    pages[i] = page.map(([key, isOutgoing, leftRelation, rightRelation]) => ({
      pairIndex: getKeyItem(key),
      isOutgoing,
      leftRelation,
      rightRelation,
    }));
  }
  return pages;
}
