import { expect, onTestFinished, test } from 'vitest';
import { createConsistentLoader } from '../../../src/storage/cache/batch-loader.js';
import { Database } from '../../../src/storage/client/database.js';
import { testDatabase } from '../../support/test-database.js';

const GRAPH_ID = -1;

test.each([
  ['sometimes agree', '0'],
  ['never agree', 'rand()'],
])('under continuous writes, reads that %s never return a partly applied commit', async (_, nonce) => {
  const [writer, reader] = [0, 1].map(() => new Database(testDatabase.connection));
  onTestFinished(async () => {
    await writer.query(`MATCH (n:TestCounter|KgfuseGraph) WHERE n:TestCounter OR n.id = ${GRAPH_ID} DELETE n`);
    await Promise.all([writer.close(), reader.close()]);
  });
  // Applying a commit to this many nodes takes long enough for an unprotected read to overlap it.
  await writer.query('UNWIND range(1, 2000) AS index CREATE (:TestCounter {count: 0})');
  await writer.query(`CREATE (:KgfuseGraph {id: ${GRAPH_ID}})`);
  const load = createConsistentLoader<{ counts: number[] }>(reader, 'KgfuseGraph', ({ query }) =>
    query(`MATCH (n:TestCounter) WITH collect(DISTINCT n.count) AS counts RETURN counts, ${nonce} AS nonce`),
  );
  const state = { isReading: true, writeCount: 0 };
  const writeLoop = (async () => {
    while (state.isReading) {
      await writer.query(
        `MATCH (g:KgfuseGraph {id: ${GRAPH_ID}}) SET g.count = $count WITH g MATCH (n:TestCounter) SET n.count = $count`,
        { count: ++state.writeCount },
      );
    }
  })();
  const distinctCounts: number[] = [];
  while (distinctCounts.length < 40 || state.writeCount < 40) distinctCounts.push((await load(GRAPH_ID)).counts.length);
  state.isReading = false;
  await writeLoop;
  expect(new Set(distinctCounts)).toEqual(new Set([1]));
  expect((await load(GRAPH_ID)).counts).toEqual([state.writeCount]);
});
