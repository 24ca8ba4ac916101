import { beforeAll, describe, expect, test } from 'vitest';
import { align, type AlignOptions } from '../../../../../src/index.js';
import { collect, parseNumericId } from '../../../../support/client.js';
import { generateGraphPair } from '../../../../support/graphs.js';
import { listMatches, mapPredictedMatches } from '../../../../support/links.js';
import { uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 300, hasNames: true, triplesPerEntity: 10 });
const seeds = graphPair.links.slice(0, 120);

const relationPair = ['http://left.test/r0', 'r0'] as const;
const CASES: { method: string; options: object; library: Partial<AlignOptions>; minRoundCount: number }[] = [
  {
    method: 'EPEA',
    options: {
      epea: { epochs: 10, propagation: 'EDGE_AWARE', representations: ['NAMES', 'SEEDS'], margin: null },
      iptranse: null,
    },
    library: { method: 'epea', epea: { epochs: 10, propagation: 'edge-aware', representations: ['names', 'seeds'] } },
    minRoundCount: 1,
  },
  {
    method: 'IPTRANSE',
    options: {
      iptranse: { epochs: 60, iteration: 'HARD', relationPairs: [{ left: relationPair[0], right: relationPair[1] }] },
    },
    library: { method: 'iptranse', iptranse: { epochs: 60, iteration: 'hard', relationPairs: [relationPair] } },
    minRoundCount: 3,
  },
];

describe.each(CASES)('$method', ({ method, options, library, minRoundCount }) => {
  let alignment: string;
  let run: string;
  let progress: any[];
  let streamed: { events: any[]; held: Map<string, string> };
  let pairs: any[];

  beforeAll(async () => {
    const { client } = server;
    ({ alignment } = await uploadAlignment(client, graphPair, seeds));
    run = await client.startRun(alignment, { method, options });
    [progress, streamed] = await Promise.all([
      collect(client.subscribeToProgress(run)),
      client.collectStreamedPairs(run),
    ]);
    expect(progress.at(-1)).toMatchObject({ status: 'SUCCEEDED', error: null });
    pairs = await client.listPairs(run);
  });

  test('progress arrives round by round, with the recall of the candidates', () => {
    const rounds = progress.flatMap((event) => event.progress ?? []);
    expect(rounds.length).toBeGreaterThanOrEqual(minRoundCount);
    expect(rounds.map(({ round }) => round)).toEqual(Array.from({ length: rounds.at(-1).rounds }, (_, i) => i + 1));
    expect(rounds.at(-1).candidateRecall).toBeGreaterThan(0.5);
  });

  test('a pair that the run did not store is explained', async () => {
    const storedPairs = new Set(pairs.map(({ left, right }) => `${left} ${right}`));
    const [left] = graphPair.links[200];
    const right = graphPair.links.find(([, rightId]) => !storedPairs.has(`${left} ${rightId}`))?.[1];
    const { explanation } = await server.client.get(
      `{ alignment(id: "${alignment}") { explanation(left: "${left}", right: "${right}") { outcome { match probability } } } }`,
    );
    expect(explanation.outcome).toEqual({ match: false, probability: null });
  });

  test('applying the streamed pair events gives the stored matches', () => {
    expect(new Set(streamed.events.map(({ round }) => round)).size).toBeGreaterThanOrEqual(minRoundCount);
    expect(streamed.held.size).toBeGreaterThan(50);
    expect(streamed.held).toEqual(mapPredictedMatches(pairs));
  });

  test("the links and probabilities equal the library's exactly", async () => {
    expect(listMatches(pairs)).toEqual(listMatches((await align({ ...graphPair, seeds, ...library })).links()));
  });

  test('the run reports its method and the device that AUTO selected, and has its PCG', async () => {
    const [stored] = await server.database.query<any>(
      'MATCH (p:KgfusePair {run: toInteger($run)}) RETURN count(p) AS pairCount, sum(COUNT { (p)-[:KGFUSE_PCG]->() }) AS edgeCount',
      { run: parseNumericId(run) },
    );
    expect(stored.edgeCount).toBeGreaterThan(500);
    expect(await server.client.get(`{ run(id: "${run}") { method device pairCount edgeCount } }`)).toEqual({
      method,
      device: 'CPU',
      ...stored,
    });
  });

  test('the next run respects decisions', async () => {
    const { client } = server;
    const [rejected, first, second] = pairs.filter(({ match, origin }) => match && origin === 'PREDICTED');
    await client.decide('rejectPair', alignment, rejected.left, rejected.right);
    await client.decide('confirmPair', alignment, first.left, second.right);
    const next = await client.listPairs(await client.runToCompletion(alignment, { method, options }));
    expect(next.filter(({ left, right }) => left === rejected.left && right === rejected.right)).toEqual([]);
    expect(next.filter(({ left, right }) => left === first.left || right === second.right)).toMatchObject([
      { left: first.left, right: second.right, probability: 1, origin: 'KNOWN' },
    ]);
  });
});
