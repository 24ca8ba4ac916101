import { Random } from '../../src/compute/numeric/random.js';
import type { BaselineNeo4j } from './baseline-neo4j.js';
import { getGraphPair, RANDOM_SEED } from './inputs.js';
import { getAlignedServer, getServer } from './server-fixture.js';
import { type Fixture, memoizeByScope } from './setup.js';
import { measureMs } from './timing.js';

async function measureWrite(baselineNeo4j: BaselineNeo4j, write: () => Promise<void>) {
  const firstKey = baselineNeo4j.nodeCount;
  const time = await measureMs(write);
  const endKey = baselineNeo4j.nodeCount;
  return { time, remove: () => baselineNeo4j.deleteNodes(firstKey, endKey) };
}

/** An UNWIND loop over both graphs, one after the other. */
export const writeBaselineGraphs = memoizeByScope(async (fixture: Fixture) => {
  const [{ baselineNeo4j }, { left, right }] = [await getServer(fixture), await getGraphPair(fixture)];
  const [writeLeft, writeRight] = [baselineNeo4j.prepareGraphWriter(left), baselineNeo4j.prepareGraphWriter(right)];
  return measureWrite(baselineNeo4j, () => writeLeft().then(writeRight));
});

/**
 * An UNWIND loop over as many nodes and relationships as the run's PCG has, including each pair's two to its entities.
 */
export const writeBaselinePcg = memoizeByScope(async (fixture: Fixture) => {
  const { client, run, baselineNeo4j } = await getAlignedServer(fixture);
  const { pairCount, edgeCount } = await client.get(`{ run(id: "${run}") { pairCount edgeCount } }`);
  const random = new Random(RANDOM_SEED);
  const probability = Array.from({ length: pairCount }, () => random.next());
  const length = edgeCount + 2 * pairCount;
  const edges = {
    from: Array.from({ length }, (_, edge) => Math.floor((edge / length) * pairCount)),
    to: Array.from({ length }, () => random.nextInt(pairCount)),
    relation: Array<string>(length).fill('relation'),
  };
  return measureWrite(baselineNeo4j, async () =>
    baselineNeo4j.writeEdges(await baselineNeo4j.writeNodes({ probability }), edges),
  );
});
