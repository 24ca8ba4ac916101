import type { IdPair } from '../../src/graph/model/knowledge-graph.js';
import type { Benchmark } from './benchmark.js';
import { type AlignedServer, getAlignedServer, sendEmptyRequest } from './server-fixture.js';
import { measureMedian, measureMs } from './timing.js';

export const WRITE_BASELINE = 'An empty request, and a bare write';

export function measureBaselineWrite(aligned: AlignedServer, links: readonly IdPair[]) {
  const columns = { left: links.map(([left]) => left), right: links.map(([, right]) => right) };
  return measureMs(() => sendEmptyRequest(aligned).then(() => aligned.baselineNeo4j.writeNodes(columns)));
}

/** Returns a different gold link for each `trial`, until they run out. */
export function selectLink({ graphPair }: AlignedServer, trial: number) {
  return graphPair.testLinks[trial % graphPair.testLinks.length];
}

export async function confirmLinks({ client, alignment }: AlignedServer, links: readonly IdPair[]): Promise<string> {
  if (links.length === 1) return (await client.decide('confirmPair', alignment, ...links[0])).id;
  const decisions = links.map(([left, right]) => ({ left, right, verdict: 'SAME' }));
  return (await client.decideMany(alignment, decisions)).batch.id;
}

/** Each trial confirms and then undoes, which leaves the alignment unchanged. */
function createBenchmarks(
  description: string,
  selectLinks: (aligned: AlignedServer, trial: number) => IdPair[],
): Benchmark[] {
  return (['confirming', 'undoing'] as const).map((step) => ({
    name: `GraphQL: ${step} ${description}`,
    baseline: WRITE_BASELINE,
    async measure(fixture) {
      const aligned = await getAlignedServer(fixture);
      return measureMedian(async (trial) => {
        const links = selectLinks(aligned, trial);
        let id = '';
        const confirming = await measureMs(async () => (id = await confirmLinks(aligned, links)));
        const undoing = await measureMs(() => aligned.client.undo(id));
        return { kgfuse: { confirming, undoing }[step], baseline: await measureBaselineWrite(aligned, links) };
      });
    },
  }));
}

export const DECISION_BENCHMARKS = [
  ...createBenchmarks('one pair', (aligned, trial) => [selectLink(aligned, trial)]),
  ...createBenchmarks('a batch, 1% of the open pairs', ({ graphPair: { testLinks } }) =>
    testLinks.slice(0, Math.max(2, testLinks.length / 100)),
  ),
];
