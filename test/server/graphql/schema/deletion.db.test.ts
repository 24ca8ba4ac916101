import { expect, test } from 'vitest';
import { PairProjectionCache } from '../../../../src/services/decisions/pair-projection-cache.js';
import { findAlignments } from '../../../../src/storage/repositories/alignments.js';
import { saveAudit } from '../../../../src/storage/repositories/reviews.js';
import { collect, parseNumericId, selectResult } from '../../../support/client.js';
import { generateGraphPair, toNTriples } from '../../../support/graphs.js';
import { countOwnedNodes } from '../../../support/projections.js';
import { uploadAlignment, useServer } from '../../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 200, hasNames: true });

test('deleting the current run makes the previous run current, and keeps the decisions', async () => {
  const { client, database } = server;
  const { alignment } = await uploadAlignment(client, graphPair);
  const [first, second] = [await client.runToCompletion(alignment), await client.runToCompletion(alignment)];
  await client.decide('rejectPair', alignment, ...graphPair.links[0]);

  expect(await client.delete(second)).toEqual({ id: second });
  expect(
    await client.get(
      `{ alignment(id: "${alignment}") { currentRun { id } runs { totalCount } decisions { totalCount } } }`,
    ),
  ).toEqual({ currentRun: { id: first }, runs: { totalCount: 1 }, decisions: { totalCount: 1 } });
  expect(await countOwnedNodes(database, second)).toBe(0);
  await expect(client.delete(second)).rejects.toThrow('NOT_FOUND');
});

test('a run that is training or queued is stopped by its deletion', async () => {
  const { client, database } = server;
  const large = generateGraphPair({ size: 3000 });
  const { alignment } = await uploadAlignment(client, large, large.links.slice(0, 600));
  const longRunSettings = { method: 'IPTRANSE', options: { iptranse: { epochs: 5000 } } };
  const runs = [await client.startRun(alignment, longRunSettings), await client.startRun(alignment, longRunSettings)];
  const events = client.subscribeToProgress(runs[0]);
  while ((await events.next()).value.status !== 'TRAINING');

  for (const run of runs.toReversed()) await client.delete(run);
  await events.return(undefined).catch(() => undefined);
  expect(await countOwnedNodes(database, ...runs)).toBe(0);
  expect(await client.get(`{ alignment(id: "${alignment}") { runs { totalCount } } }`)).toEqual({
    runs: { totalCount: 0 },
  });
});

test('a graph can be deleted only after its alignments, and no nodes of either remain', async () => {
  const { client, database } = server;
  const { left, right, alignment } = await uploadAlignment(client, graphPair, graphPair.links.slice(0, 20));
  const run = await client.runToCompletion(alignment);
  await client.refreshGraph(left, new File([toNTriples(graphPair.left)], 'graph.nt'));
  const { version } = await server.graphs.getGraph(Number(left.split(':')[1]));
  await client.get(`mutation { drawAudit(alignmentId: "${alignment}", size: 5) { __typename } }`);
  const decisions = client.subscribe(`subscription { decisions(alignmentId: "${alignment}") { reset } }`);
  await decisions.next();

  await expect(client.delete(left)).rejects.toThrow(`CONFLICT: ${left} is in ${alignment}`);
  await client.delete(alignment);
  await expect(collect(decisions)).rejects.toMatchObject([
    { message: expect.stringContaining(alignment), extensions: { code: 'NOT_FOUND' } },
  ]);
  await client.delete(left);

  expect(await countOwnedNodes(database, left, `Graph:${version}`, alignment, run)).toBe(0);
  const ids = [left, alignment, run, `${left.replace('Graph', 'Entity')}:${graphPair.links[0][0]}`];
  expect(await client.get('query ($ids: [ID!]!) { nodes(ids: $ids) { id } }', { ids })).toEqual(ids.map(() => null));
  expect(await client.get(`{ graph(id: "${right}") { entityCount alignments { totalCount } } }`)).toEqual({
    entityCount: graphPair.right.entities.length,
    alignments: { totalCount: 0 },
  });
});

test('work that began before its alignment was deleted fails with NOT_FOUND, and stores nothing', async () => {
  const { client, database, graphs } = server;
  const { alignment } = await uploadAlignment(client, graphPair, graphPair.links.slice(0, 20));
  const run = parseNumericId(await client.runToCompletion(alignment));
  const [record] = await findAlignments(database, [parseNumericId(alignment)]);
  await client.delete(alignment);

  const notFound = { code: 'NOT_FOUND', message: expect.stringContaining(alignment) };
  await expect(new PairProjectionCache(database, graphs).getProjection(record, undefined)).rejects.toMatchObject(
    notFound,
  );
  const audit = { alignment: record.id, run, author: 'curator', population: 1, positions: [0] };
  await expect(saveAudit(database, audit)).rejects.toMatchObject(notFound);
});

test('reads, decisions and subscriptions that race the deletion of their alignment end with NOT_FOUND', async () => {
  const { client } = server;
  const { alignment } = await uploadAlignment(client, graphPair, graphPair.links.slice(0, 20));
  const run = await client.runToCompletion(alignment);
  const pairs =
    'nodes { status decision { stands } explanation { runnerUp { probability } } neighbours { totalCount } }';
  const subscribe = (field: string) =>
    collect(client.subscribe(`subscription { ${field}(alignmentId: "${alignment}") { alignment { name } } }`));
  const requests = [
    ...graphPair.links
      .slice(20, 23)
      .map((link) => async () => client.undo((await client.decide('rejectPair', alignment, ...link)).id)),
    () => client.get(`mutation { claimPairs(alignmentId: "${alignment}") ${selectResult('Claim', 'claimId')} }`),
    () =>
      client.get(
        `mutation { drawAudit(alignmentId: "${alignment}", size: 5) ${selectResult('Audit', 'result { open }')} }`,
      ),
    async () =>
      (await client.get(`{ run(id: "${run}") { pairs(first: 5) { ${pairs} } } }`)) ??
      Promise.reject(new Error('NOT_FOUND')),
    () => subscribe('pairsChanged'),
    () => subscribe('decisions'),
  ];
  const repeatUntilError = async (request: () => Promise<unknown>) => {
    try {
      for (;;) await request();
    } catch (error) {
      return error instanceof Error ? error.message : JSON.stringify(error);
    }
  };
  const errors = Promise.all(requests.map(repeatUntilError));
  await requests[4]();
  await client.delete(alignment);
  expect(await errors).toEqual(requests.map(() => expect.stringContaining('NOT_FOUND')));
});
