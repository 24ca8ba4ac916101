import type { Benchmark } from './benchmark.js';
import { PAIR } from './first-pair.js';
import { type AlignedServer, buildRoundTripQuery, getAlignedServer } from './server-fixture.js';
import type { Fixture } from './setup.js';
import { measureInterleaved } from './timing.js';

interface SampleEntity {
  readonly id: string;
  readonly sourceId: string;
  readonly label: string;
}

/** A gold pair, and the right entity of another. */
type Sample = Record<'left' | 'right' | 'other', SampleEntity>;
type SendQuery = (aligned: AlignedServer, sample: Sample) => Promise<unknown>;

const SAMPLE_COUNT = 25;
const NAME = 'sourceId label';

/** Each benchmark has its own samples, so that an earlier one has not cached them. */
async function drawSamples(
  { client, left, right, graphPair }: AlignedServer,
  benchmarkIndex: number,
): Promise<Sample[]> {
  const fetchEntity = async (graph: string, id: string): Promise<SampleEntity> =>
    (await client.get(`{ graph(id: "${graph}") { entity(sourceId: "${id}") { id ${NAME} } } }`)).entity;
  const links = Array.from(
    { length: SAMPLE_COUNT },
    (_, index) => graphPair.testLinks[(benchmarkIndex * SAMPLE_COUNT + index) % graphPair.testLinks.length],
  );
  const pairs = await Promise.all(
    links.map(async ([a, b]) => ({ left: await fetchEntity(left, a), right: await fetchEntity(right, b) })),
  );
  return pairs.map((pair, index) => ({ ...pair, other: pairs[(index + 1) % SAMPLE_COUNT].right }));
}

const QUERIES: Record<string, SendQuery> = {
  search: ({ client }, { left }) =>
    client.get(`query ($text: String!) { search(text: $text, first: 20) { nodes { ${NAME} } } }`, { text: left.label }),
  'entity page': ({ client, alignment }, { left }) =>
    client.get(
      `query ($id: ID!, $alignment: ID!) { entity(id: $id) { ${NAME} literals { attribute value }
        neighbours(first: 20) { nodes { relation entity { ${NAME} } } } counterpart(alignmentId: $alignment) { ${NAME} }
        candidates(alignmentId: $alignment, first: 10) { nodes { probability right { ${NAME} } } } } }`,
      { id: left.id, alignment },
    ),
  'pair page with explanation': (aligned, sample) => queryPair(aligned, sample, 'pair', PAIR),
  'review queue, 20 pairs': ({ client, alignment }) =>
    client.get(`{ alignment(id: "${alignment}") { reviewQueue(first: 20) { nodes { ${PAIR} } } } }`),
  'two-hop neighbourhood': ({ client }, { left }) =>
    client.get(
      `query ($id: ID!) { entity(id: $id) { neighbourhood(depth: 2, perEntity: 10) {
        nodes { distance entity { ${NAME} } } edges { source { id } target { id } } } } }`,
      { id: left.id },
    ),
  'shortest path': ({ client }, { left, other }) =>
    client.get(
      `query ($from: ID!, $to: ID!) { shortestPath(from: $from, to: $to) { outcome path { entities { ${NAME} } } } }`,
      { from: left.id, to: other.id },
    ),
  'fused entity': ({ client }, { left }) =>
    client.get(
      `query ($id: ID!) { entity(id: $id) { fused { label members { nodes { ${NAME} } }
        properties { name conflict values { text entity { ${NAME} } } } } } }`,
      { id: left.id },
    ),
  diff: (aligned, sample) =>
    queryPair(
      aligned,
      sample,
      'diff',
      'name agreed { agreement } contradicted { agreement } onlyLeft { property } onlyRight { property }',
    ),
};

function queryPair({ client, alignment }: AlignedServer, { left, right }: Sample, field: string, selection: string) {
  return client.get(
    `query ($alignment: ID!, $left: String!, $right: String!) {
      alignment(id: $alignment) { ${field}(left: $left, right: $right) { ${selection} } } }`,
    { alignment, left: left.sourceId, right: right.sourceId },
  );
}

function createBenchmark(
  name: string,
  benchmarkIndex: number,
  prepareQuery: (fixture: Fixture) => Promise<SendQuery>,
): Benchmark {
  return {
    name,
    baseline: 'A request with one round trip to Neo4j',
    async measure(fixture) {
      const [aligned, sendQuery] = [await getAlignedServer(fixture), await prepareQuery(fixture)];
      const [first, ...samples] = await drawSamples(aligned, benchmarkIndex);
      // This compiles the operation.
      await sendQuery(aligned, first);
      return measureInterleaved(
        (trial) => sendQuery(aligned, samples[trial % samples.length]),
        () => aligned.client.get(buildRoundTripQuery(aligned)),
      );
    },
  };
}

async function prepareReconciliation(fixture: Fixture): Promise<SendQuery> {
  const { client, right } = await getAlignedServer(fixture);
  const { reconciliationUrl } = await client.get(`{ graph(id: "${right}") { reconciliationUrl } }`);
  return async (_, { left }) => {
    const body = new URLSearchParams({ queries: JSON.stringify({ one: { query: left.label } }) });
    const response = await fetch(reconciliationUrl, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
}

export const QUERY_BENCHMARKS = [
  ...Object.entries(QUERIES).map(([name, sendQuery], benchmarkIndex) =>
    createBenchmark(`GraphQL: ${name}`, benchmarkIndex, async () => sendQuery),
  ),
  createBenchmark('Reconciling one name', Object.keys(QUERIES).length, prepareReconciliation),
];
