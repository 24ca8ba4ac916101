import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { updateRun } from '../../../../../src/storage/repositories/runs.js';
import { type Client, parseNumericId, selectResult } from '../../../../support/client.js';
import { credentials, TOKENS } from '../../../../support/credentials.js';
import { generateGraphPair } from '../../../../support/graphs.js';
import { openListener, restartServer, uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 1000, triplesPerEntity: 1.2, relationCount: 3 });
const expectedLinks = new Map(graphPair.links);
const PAIR_FIELDS = 'id status probability left { sourceId } right { sourceId }';
let alignment: string;
let run: string;

const flattenPair = ({ left, right, ...pair }: any) => ({ ...pair, left: left.sourceId, right: right.sourceId });
const queryAlignment = (fields: string) => server.client.get(`{ alignment(id: "${alignment}") { ${fields} } }`);
const fetchReviewQueue = async (args = 'first: 20') =>
  (await queryAlignment(`reviewQueue(${args}) { nodes { ${PAIR_FIELDS} } }`)).reviewQueue.nodes.map(flattenPair);
const fetchPair = async (left: string, right: string, fields = 'status linked') =>
  (await queryAlignment(`pair(left: "${left}", right: "${right}") { ${fields} }`)).pair;
const createCorrectDecision = ({ left, right }: any) => ({
  left,
  right,
  verdict: expectedLinks.get(left) === right ? 'SAME' : 'DIFFERENT',
});
const countDecisions = async () => (await queryAlignment('decisions { totalCount }')).decisions.totalCount;
const undoAfterwards = (id: string) => onTestFinished(() => server.client.undo(id));

async function claimPairs(client: Client, args = '') {
  const { claimId, pairs } = await client.get(
    `mutation { claimPairs(alignmentId: "${alignment}" ${args}) ${selectResult('Claim', `claimId pairs { ${PAIR_FIELDS} }`)} }`,
  );
  return { claimIdArgument: `claimId: "${claimId}"`, pairs: pairs.map(flattenPair) };
}

beforeAll(async () => {
  ({ alignment } = await uploadAlignment(server.client, graphPair, graphPair.links.slice(0, 150)));
  run = await server.client.runToCompletion(alignment);
});

test('the review queue is ordered by descending uncertainty, and omits decided pairs', async () => {
  const computeMeanUncertainty = (pairs: any[]) =>
    pairs.reduce((sum, { probability }) => sum + probability * (1 - probability), 0) / pairs.length;
  const head = await fetchReviewQueue();
  expect(computeMeanUncertainty(head)).toBeGreaterThan(0.15);
  expect(computeMeanUncertainty(await fetchReviewQueue('last: 20'))).toBeLessThan(0.01);
  undoAfterwards((await server.client.decideMany(alignment, head.map(createCorrectDecision))).batch.id);
  expect(
    (await fetchReviewQueue('first: 1000')).filter(({ id }: any) => head.some((pair: any) => pair.id === id)),
  ).toEqual([]);
});

test('concurrent claims get different entities, can be renewed, and expire', async () => {
  const createClient = await openListener(server, { credentials });
  const curators = [TOKENS.curator, TOKENS.curator, TOKENS.admin, TOKENS.admin].map(createClient);
  const claims = await Promise.all(curators.map((client) => claimPairs(client)));
  for (const side of ['left', 'right']) {
    const assignedIds = claims.flatMap(({ pairs }) => [...new Set(pairs.map((pair: any) => pair[side]))]);
    expect(new Set(assignedIds).size).toBe(assignedIds.length);
  }
  expect(claims.map(({ pairs }) => pairs.length)).toEqual([10, 10, 10, 10]);

  const [{ claimIdArgument, pairs }] = claims;
  expect((await claimPairs(curators[0], claimIdArgument)).pairs).toEqual(pairs);
  const unsure = await curators[0].decide('markUnsure', alignment, pairs[0].left, pairs[0].right);
  const refilledPairs = (await claimPairs(curators[0], claimIdArgument)).pairs;
  expect([refilledPairs.length, refilledPairs.slice(0, 9)]).toEqual([10, pairs.slice(1)]);
  undoAfterwards(unsure.id);

  await restartServer(server);
  const [best] = await fetchReviewQueue();
  expect((await claimPairs(server.client)).pairs).not.toContainEqual(best);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11 * 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const claimAfterExpiry = await claimPairs(server.client);
  expect(claimAfterExpiry.pairs[0]).toEqual(best);
  await claimPairs(server.client, `${claimAfterExpiry.claimIdArgument}, count: 0`);
  expect((await claimPairs(server.client)).pairs[0]).toEqual(best);
});

test('of 50 concurrent confirmations of one entity, one succeeds, and the other errors name it', async () => {
  const [left] = graphPair.links[600];
  const rights = graphPair.links.slice(600, 650).map(([, right]) => right);
  const results = await Promise.all(
    rights.map((right) => server.client.decide('confirmPair', alignment, left, right).catch((error) => error)),
  );
  const successes = results.filter((outcome) => !(outcome instanceof Error));
  expect(successes).toHaveLength(1);
  undoAfterwards(successes[0].id);
  expect(results.filter(({ kind, inTheWay }) => kind === 'TAKEN' && inTheWay[0].id === successes[0].id)).toHaveLength(
    49,
  );
});

test('a decision based on stale state gets a typed conflict', async () => {
  const { client } = server;
  const [{ left, right }] = await fetchReviewQueue();
  const first = await client.decide('confirmPair', alignment, left, right);
  await expect(client.decide('rejectPair', alignment, left, right)).rejects.toMatchObject({
    code: 'CONFLICT',
    kind: 'CONTRADICTION',
    inTheWay: [{ id: first.id }],
  });
  const second = await client.decide('rejectPair', alignment, left, right, { replaces: [first.id] });
  await expect(client.decide('markUnsure', alignment, left, right, { replaces: [first.id] })).rejects.toMatchObject({
    kind: 'STALE',
    inTheWay: [{ id: second.id }],
  });
  await client.undo(second.id);
  expect(await fetchPair(left, right, 'status decision { id }')).toEqual({
    status: 'CONFIRMED',
    decision: { id: first.id },
  });
  await client.undo(first.id);
});

test('a retry records nothing, and one with a requestId not even after an undo', async () => {
  const { client } = server;
  const [{ left, right, status }] = await fetchReviewQueue();
  const before = await countDecisions();
  const send = () => client.decide('rejectPair', alignment, left, right, { requestId: `${alignment} retry` });
  const [first, ...others] = await Promise.all([send(), send(), client.decide('rejectPair', alignment, left, right)]);
  expect(others).toEqual([first, first]);
  expect(await client.undo(first.id)).toEqual(await client.undo(first.id));
  expect(await send()).toEqual(first);
  expect([await countDecisions(), (await fetchPair(left, right)).status]).toEqual([before + 2, status]);
});

test('a pair that no run suggested can be confirmed and queried', async () => {
  const [[left], [, right]] = [graphPair.links[700], graphPair.links[701]];
  expect(await fetchPair(left, right)).toBeNull();
  const { id } = await server.client.decide('confirmPair', alignment, left, right);
  const fields = `status linked rank explanation { runnerUp { probability } } left { counterpart(alignmentId: "${alignment}") { sourceId } }`;
  expect(await fetchPair(left, right, fields)).toEqual({
    status: 'CONFIRMED',
    linked: true,
    rank: null,
    explanation: null,
    left: { counterpart: { sourceId: right } },
  });
  expect(
    (await queryAlignment(`pairs(status: CONFIRMED, last: 1) { nodes { ${PAIR_FIELDS} } }`)).pairs.nodes.map(
      flattenPair,
    ),
  ).toMatchObject([{ left, right, probability: 1 }]);
  await server.client.undo(id);
  expect(await fetchPair(left, right)).toMatchObject({ linked: false });
});

test('a batch is atomic, and its error gives the index of the invalid decision', async () => {
  const decisions = (await fetchReviewQueue('first: 3')).map(createCorrectDecision);
  const before = await countDecisions();
  const send = (last: object) => server.client.decideMany(alignment, [...decisions, last]);
  await expect(send({ verdict: 'SAME', left: decisions[0].left, right: 'nobody' })).rejects.toThrow(
    'NOT_FOUND: Decision 3: The right graph has no entity "nobody"',
  );
  await expect(send({ verdict: 'SAME', left: decisions[0].left })).rejects.toThrow(
    'BAD_INPUT: Decision 3: SAME takes both',
  );
  await expect(send({ verdict: 'NO_COUNTERPART', left: graphPair.links[0][0] })).rejects.toMatchObject({
    kind: 'TAKEN',
    index: 3,
  });
  await expect(server.client.decideMany(alignment, Array(1001).fill(decisions[0]))).rejects.toThrow('up to 1000');
  expect(await countDecisions()).toBe(before);
});

test('a batch rescores neighbouring pairs, survives a restart, and is undone exactly', async () => {
  const before = await server.client.listPairs(run);
  const { batch, decisions } = await server.client.decideMany(
    alignment,
    (await fetchReviewQueue('first: 50')).map(createCorrectDecision),
  );
  const after = await server.client.listPairs(run);
  const rescored = after.filter(
    ({ status, probability, runProbability }) => /MATCH|CANDIDATE/.test(status) && probability !== runProbability,
  );
  expect([decisions.length, rescored.length > 50]).toEqual([50, true]);
  await restartServer(server);
  expect(await server.client.listPairs(run)).toEqual(after);
  await server.client.undo(batch.id);
  expect(await server.client.listPairs(run)).toEqual(before);
});

test('the audit log reports the author, verdict and state of each decision', async () => {
  const curator = (await openListener(server, { credentials }))(TOKENS.curator);
  const [pair] = await fetchReviewQueue();
  const note = '<b>same</b> "postcode"';
  const { batch, decisions } = await curator.decideMany(alignment, [
    { left: pair.left, right: pair.right, verdict: 'SAME', note },
  ]);
  const [undo] = (await server.client.undo(batch.id)).decisions;
  const fields = 'id verdict author note stands undoes { id } undoneBy { id } batch { id } pair { id }';
  expect((await queryAlignment(`decisions(last: 2) { nodes { ${fields} } }`)).decisions.nodes).toMatchObject([
    {
      ...decisions[0],
      verdict: 'SAME',
      author: 'curator-1',
      note,
      stands: false,
      undoneBy: undo,
      batch,
      pair: { id: pair.id },
    },
    { ...undo, verdict: 'UNDO', author: 'local', undoes: decisions[0] },
  ]);
  expect(
    (await queryAlignment('decisions(author: "curator-1", verdict: SAME) { nodes { id } }')).decisions.nodes,
  ).toEqual(decisions);
});

test("an audit's interval contains the true precision of the matches", async () => {
  const { client } = server;
  const matches = (await client.listPairs(run)).filter(({ status }) => status === 'MATCH');
  const isCorrect = ({ left, right }: any) => expectedLinks.get(left) === right;
  const drawAudit = (size: number) =>
    client.get(
      `mutation { drawAudit(alignmentId: "${alignment}", size: ${size}) ${selectResult('Audit', `id population pairs(first: 1000) { nodes { ${PAIR_FIELDS} } }`)} }`,
    );
  const [small, other, exhaustive] = [await drawAudit(30), await drawAudit(30), await drawAudit(1000)];
  expect([small.population, small.pairs.nodes.length, exhaustive.pairs.nodes.length]).toEqual([
    matches.length,
    30,
    matches.length,
  ]);
  expect(small.pairs).not.toEqual(other.pairs);

  undoAfterwards(
    (await client.decideMany(alignment, exhaustive.pairs.nodes.map(flattenPair).map(createCorrectDecision))).batch.id,
  );
  const { nodes } = (await queryAlignment('audits { nodes { result { correct open precision { value low high } } } }'))
    .audits;
  expect(nodes[0].result).toMatchObject({
    correct: small.pairs.nodes.map(flattenPair).filter(isCorrect).length,
    open: 0,
  });
  const { value, low, high } = nodes[2].result.precision;
  expect(value).toBe(matches.filter(isCorrect).length / matches.length);
  expect([low, high]).toEqual([value, value]);
});

test('an unfinished audit leaves out what ordinary review has decided', async () => {
  const { client } = server;
  const audit = await client.get(
    `mutation { drawAudit(alignmentId: "${alignment}", size: 100) ${selectResult('Audit', `id pairs(first: 100) { nodes { ${PAIR_FIELDS} } }`)} }`,
  );
  const sample = audit.pairs.nodes.map(flattenPair);
  const decideAll = async (pairs: any[], verdict: string) =>
    undoAfterwards(
      (
        await client.decideMany(
          alignment,
          pairs.map(({ left, right }) => ({ left, right, verdict })),
        )
      ).batch.id,
    );
  const getResult = async () =>
    (
      await client.get(
        `{ node(id: "${audit.id}") { ... on Audit { result { wrong precision { value sampleSize } } } } }`,
      )
    ).result;
  await decideAll(sample.slice(50, 55), 'DIFFERENT');
  expect(await getResult()).toEqual({ wrong: 5, precision: null });
  await decideAll(sample.slice(0, 10), 'SAME');
  expect(await getResult()).toEqual({ wrong: 5, precision: { value: 1, sampleSize: 10 } });
});

test("an undo after a later run shows the model's probability of the pair, and its entity's candidates", async () => {
  const { client } = server;
  const [confirmed, rejected, leftUnmatchable, rightUnmatchable] = (await client.listPairs(run)).filter(
    ({ status }) => status === 'MATCH',
  );
  const { batch } = await client.decideMany(alignment, [
    { left: confirmed.left, right: confirmed.right, verdict: 'SAME' },
    { left: rejected.left, right: rejected.right, verdict: 'DIFFERENT' },
    { left: leftUnmatchable.left, verdict: 'NO_COUNTERPART' },
    { right: rightUnmatchable.right, verdict: 'NO_COUNTERPART' },
  ]);
  await client.runToCompletion(alignment);
  expect(await fetchPair(rejected.left, rejected.right, 'status probability rank')).toEqual({
    status: 'REJECTED',
    probability: 0,
    rank: null,
  });
  await client.undo(batch.id);
  for (const { left, right } of [confirmed, rejected, leftUnmatchable, rightUnmatchable]) {
    const pair = await fetchPair(left, right, 'status probability explanation { neighbours { weight } }');
    expect(pair).toMatchObject({ status: 'MATCH', probability: expect.closeTo(1, 0) });
    expect(pair.explanation.neighbours).not.toEqual([]);
  }
});

test('a client that sees a run change before the trainer publishes it also sees the alignment change', async () => {
  const fields = 'currentRun { id }';
  const { currentRun } = await queryAlignment(fields);
  const record = { id: parseNumericId(currentRun.id), alignment: parseNumericId(alignment) };
  await server.database.query(`MATCH (r:KgfuseRun {id: toInteger($id)}) SET r.status = 'STORING_PCG'`, record);
  await updateRun(server.database, record, { status: 'FAILED' });
  expect(await server.client.get(`{ run(id: "${currentRun.id}") { status } }`)).toEqual({ status: 'FAILED' });
  expect(await queryAlignment(fields)).toEqual({ currentRun: { id: run } });
});

test('runs start and end while curators decide, and respect decisions made after their start', async () => {
  const { client } = server;
  const pairs = await fetchReviewQueue('last: 4');
  expect(pairs).toHaveLength(4);
  let isRunning = true;
  const curators = pairs.map(async ({ left, right }: any) => {
    while (isRunning) await client.undo((await client.decide('rejectPair', alignment, left, right)).id);
    await client.decide('rejectPair', alignment, left, right);
  });
  await Promise.all([client.runToCompletion(alignment), client.runToCompletion(alignment)]).finally(
    () => (isRunning = false),
  );
  await Promise.all(curators);
  for (const { left, right } of pairs)
    expect(await fetchPair(left, right)).toEqual({ status: 'REJECTED', linked: false });
});
