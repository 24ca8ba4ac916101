import { readFile } from 'node:fs/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { generateVersions } from '../../test/support/graph-versions.js';
import { generateNTripleLines } from '../../test/support/graphs.js';
import { parseWithBaseline } from './baseline-parsers.js';
import type { Benchmark } from './benchmark.js';
import { runEmptyNode, runKgfuse } from './commands.js';
import { readAsFile } from './first-pair.js';
import { getTempPath, RANDOM_SEED, writeTempFile } from './inputs.js';
import { getAlignedServer } from './server-fixture.js';
import { type Fixture, memoizeByScope } from './setup.js';
import { measureNewNeo4jStart } from './start-up-benchmarks.js';
import { writeBaselineGraphs, writeBaselinePcg } from './storage-baselines.js';
import { measureMs } from './timing.js';

const CHANGED_FRACTION = 0.01;

const getBackup = memoizeByScope(async (fixture: Fixture) => {
  const [{ directory }, file] = [await getAlignedServer(fixture), await getTempPath(fixture, 'backup.jsonl.gz')];
  return { file, time: await measureMs(() => runKgfuse('backup', file, '--data-dir', directory)) };
});

/** These must run last, since the final one deletes the alignment. */
export const MAINTENANCE_BENCHMARKS: Benchmark[] = [
  {
    name: '`kgfuse backup`',
    baseline: '`node -e 0`, the driver reading the chunks, and gzip',
    async measure(fixture) {
      const [{ baselineNeo4j }, { file, time }] = [await getAlignedServer(fixture), await getBackup(fixture)];
      const text = gunzipSync(await readFile(file));
      const baseline = await measureMs(async () => {
        await runEmptyNode();
        await baselineNeo4j.run('MATCH (chunk:KgfuseChunk) RETURN properties(chunk)');
        gzipSync(text);
      });
      return { kgfuse: time, baseline };
    },
  },
  {
    name: '`kgfuse restore`',
    baseline: 'A new Neo4j, and UNWIND loops',
    async measure(fixture) {
      const [{ file }, directory] = [await getBackup(fixture), await getTempPath(fixture, 'restored')];
      const kgfuse = await measureMs(() => runKgfuse('restore', file, '--data-dir', directory));
      const [graphs, pcg] = [await writeBaselineGraphs(fixture), await writeBaselinePcg(fixture)];
      return { kgfuse, baseline: (await measureNewNeo4jStart(fixture.rootScope)).withStop + graphs.time + pcg.time };
    },
  },
  {
    name: 'GraphQL: refreshing a graph, 1% changed',
    baseline: 'N3.js, and a bare write of 1%',
    async measure(fixture) {
      const { client, left, graphPair, baselineNeo4j } = await getAlignedServer(fixture);
      const [, changed] = generateVersions(
        graphPair.left,
        Math.max(CHANGED_FRACTION, 1 / fixture.entityCount),
        RANDOM_SEED,
        1,
      );
      const path = await writeTempFile(fixture, 'changed.nt', generateNTripleLines(changed));
      const id = changed.entities.slice(0, Math.ceil(CHANGED_FRACTION * fixture.entityCount));
      return {
        kgfuse: await measureMs(async () => client.refreshGraph(left, await readAsFile(path), true)),
        baseline: await measureMs(() => parseWithBaseline([path]).then(() => baselineNeo4j.writeNodes({ id }))),
      };
    },
  },
  {
    name: 'GraphQL: deleting the alignment and both graphs',
    baseline: 'DETACH DELETE of as much',
    async measure(fixture) {
      const [{ remove }, graphs, pcg] = [
        await getAlignedServer(fixture),
        await writeBaselineGraphs(fixture),
        await writeBaselinePcg(fixture),
      ];
      return { kgfuse: await measureMs(remove), baseline: await measureMs(() => pcg.remove().then(graphs.remove)) };
    },
  },
];
