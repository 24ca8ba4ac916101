import { encodeKey } from '../../src/domain/model/keys.js';
import { writeRows } from '../../src/storage/client/batches.js';
import type { Database } from '../../src/storage/client/database.js';
import { buildKeyRangePredicate, getKeyRange } from '../../src/storage/client/key-ranges.js';
import { type DataSetListing, getLookupKey, parseIdNumbers } from './data-set-listing.js';

/** Stores for the peer what kgfuse derives: labels, the queue order, and links as direct relationships. */
export async function setUpPeer(database: Database, { entities, queue, run }: DataSetListing) {
  await writeRows(
    database,
    'MATCH (e:KgfuseEntity {lookup: $lookup[i]}) SET e.label = $label[i]',
    entities.map((entity) => ({ lookup: getLookupKey(entity), label: entity.label })),
  );
  await writeRows(
    database,
    'MATCH (p:KgfusePair {key: toInteger($key[i])}) SET p.queueIndex = toInteger($queueIndex[i])',
    queue.map(({ id }, queueIndex) => ({ key: encodeKey(parseIdNumbers(run)[0], parseIdNumbers(id)[2]), queueIndex })),
  );
  await database.query(
    `MATCH (l)<-[:KGFUSE_LEFT]-(p:KgfusePair {match: true})-[:KGFUSE_RIGHT]->(r) WHERE ${buildKeyRangePredicate('p')}
     CALL (l, p, r) { MERGE (l)-[link:PEER_LINK]->(r) SET link.probability = p.probability } IN TRANSACTIONS`,
    getKeyRange(parseIdNumbers(run)[0]),
  );
  await database.query('CREATE INDEX peer_queue IF NOT EXISTS FOR (p:KgfusePair) ON (p.alignment, p.queueIndex)');
  await database.query('CALL db.awaitIndexes()');
}

/** Loads the data into Neo4j's page cache, so that neither server waits for the disk. */
export async function fillPageCache(database: Database) {
  await database.query('MATCH (e:KgfuseEntity)-[t:KGFUSE_TRIPLE]->() RETURN count(t.relation + e.label)');
  await database.query('MATCH (p:KgfusePair)-[:KGFUSE_LEFT]->(e) RETURN sum(p.probability + e.key)');
}
