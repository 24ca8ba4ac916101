import { beforeAll, expect, test } from 'vitest';
import { align, type IdPair } from '../../../../../src/index.js';
import { collect, selectResult } from '../../../../support/client.js';
import { downloadExport } from '../../../../support/exports.js';
import { generateGraphPair } from '../../../../support/graphs.js';
import { uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 1000, hasNames: true });
const wrongSeed: IdPair = [graphPair.links[0][0], graphPair.links[1][1]];
const seeds = [wrongSeed, ...graphPair.links.slice(700)];
const expected = await align({ ...graphPair, seeds });
const ENDPOINT_FIELDS = 'left { sourceId } right { sourceId }';
let alignment: string;
let run: string;

const fetchPairs = async (id: string, list: string, fields = '') =>
  (
    await server.client.get(
      `{ run(id: "${id}") { list: ${list} { edges { node { ${ENDPOINT_FIELDS} ${fields} } } } } }`,
    )
  ).list.edges.map(({ node }: any) => ({ ...node, left: node.left.sourceId, right: node.right.sourceId }));

beforeAll(async () => {
  ({ alignment } = await uploadAlignment(server.client, graphPair, seeds));
  run = await server.client.runToCompletion(alignment);
});

test("a run's review queue and correspondences equal the library's", async () => {
  const { nodes } = (
    await server.client.get(
      `{ alignment(id: "${alignment}") { reviewQueue(first: 30) { nodes { ${ENDPOINT_FIELDS} } } } }`,
    )
  ).reviewQueue;
  // The suspect seed comes first, in place of its left entity's best pair.
  const unlabelledPairs = expected.questions(40).filter(({ left }) => left !== wrongSeed[0]);
  expect(nodes.map(({ left, right }: any) => [left.sourceId, right.sourceId])).toEqual([
    wrongSeed,
    ...unlabelledPairs.slice(0, 29).map(({ left, right }) => [left, right]),
  ]);
  const { correspondences } = await server.client.get(
    `{ run(id: "${run}") { correspondences(kind: RELATION) { nodes { left right support } } } }`,
  );
  expect(correspondences.nodes).toHaveLength(12);
  expect(expected.correspondences().filter(({ kind }) => kind === 'relation')).toMatchObject(correspondences.nodes);
});

test("the explanation of each stored pair equals the library's", async () => {
  const edge = '{ relation direction entity { sourceId } }';
  const fields = `explanation { neighbours { left ${edge} right ${edge} weight } values { left { value } right { value } agreement weight }
    runnerUp { entity { sourceId } probability } }`;
  const toApiEdge = (side: any) => ({
    relation: side.relation,
    direction: side.isOutgoing ? 'OUTGOING' : 'INCOMING',
    entity: { sourceId: side.entity },
  });
  const pairs = [
    ...(await fetchPairs(run, 'pairs(first: 10, origin: PREDICTED)', fields)),
    ...(await fetchPairs(run, 'pairs(last: 10)', fields)),
  ];
  expect(pairs).toHaveLength(20);
  for (const evidence of ['neighbours', 'values'])
    expect(pairs.flatMap(({ explanation }) => explanation[evidence])).not.toEqual([]);
  for (const pair of pairs) {
    const { neighbours, values, runnerUp } = expected.explain(pair.left, pair.right);
    expect(pair.explanation).toEqual({
      neighbours: neighbours.map(({ left, right, weight }) => ({
        left: toApiEdge(left),
        right: toApiEdge(right),
        weight,
      })),
      values: values.map(({ left, right, agreement, weight }) => ({
        left: { value: left.value },
        right: { value: right.value },
        agreement: agreement.toUpperCase(),
        weight,
      })),
      runnerUp: runnerUp && { entity: { sourceId: runnerUp.entity }, probability: runnerUp.probability },
    });
  }
});

const fetchExplanation = async ([left, right]: IdPair, fields: string, id = alignment) =>
  (
    await server.client.get(
      `{ alignment(id: "${id}") { explanation(left: "${left}", right: "${right}") { ${fields} } } }`,
    )
  ).explanation;
const fetchReason = async (pair: IdPair, id = alignment) =>
  (await fetchExplanation(pair, 'outcome { reason }', id)).outcome.reason;

test("the outcome, conflicts and unexplained words of any two entities equal the library's", async () => {
  const unstoredPairs = [5, 6, 700].map((index): IdPair => [graphPair.links[index][0], graphPair.links[400][1]]);
  const storedPairs = [
    ...(await fetchPairs(run, 'pairs(first: 3, origin: PREDICTED)')),
    ...(await fetchPairs(run, 'pairs(last: 3)')),
  ].map(({ left, right }): IdPair => [left, right]);
  const fields = `outcome { match reason summary probability competitor { side probability entity { sourceId } } }
    conflicts { left { value } weight } unexplainedWords { left right }`;
  const reasons = new Set<string>();
  for (const pair of [wrongSeed, seeds[1], ...storedPairs, ...unstoredPairs]) {
    const { outcome, conflicts, unexplainedWords } = expected.explain(...pair);
    const { competitor } = outcome;
    reasons.add(outcome.reason);
    expect(await fetchExplanation(pair, fields)).toEqual({
      outcome: {
        ...outcome,
        reason: outcome.reason.toUpperCase().replace('-', '_'),
        competitor: competitor && {
          ...competitor,
          side: competitor.side.toUpperCase(),
          entity: { sourceId: competitor.entity },
        },
      },
      unexplainedWords,
      conflicts: conflicts.map(({ left, weight }) => ({ left: { value: left.value }, weight })),
    });
  }
  expect([...reasons].sort()).toEqual(['competitor', 'evidence', 'not-candidate', 'seed', 'suspect-seed']);
  expect(expected.explain(...unstoredPairs[0]).conflicts).not.toEqual([]);
  await expect(fetchReason([wrongSeed[0], 'nobody'])).rejects.toThrow('has no entity "nobody"');
});

test('an outcome follows the decisions made since the run', async () => {
  const { client } = server;
  const match = graphPair.links[10];
  const unstoredPair: IdPair = [match[0], graphPair.links[401][1]];
  const confirmation = await client.decide('confirmPair', alignment, ...unstoredPair);
  expect([await fetchReason(unstoredPair), await fetchReason(match)]).toEqual(['CONFIRMED', 'COMPETITOR']);
  await client.undo(confirmation.id);
  expect([await fetchReason(unstoredPair), await fetchReason(match)]).toEqual(['NOT_CANDIDATE', 'EVIDENCE']);
  for (const [decision, reason] of [
    [{ left: match[0], right: match[1], verdict: 'DIFFERENT' }, 'REJECTED'],
    [{ left: match[0], verdict: 'NO_COUNTERPART' }, 'NO_COUNTERPART'],
  ] as const) {
    const { batch } = await client.decideMany(alignment, [decision]);
    expect(await fetchReason(match)).toBe(reason);
    await client.undo(batch.id);
  }
});

const fetchPair = async ([left, right]: IdPair, fields = 'status linked') =>
  (
    await server.client.get(
      `{ alignment(id: "${alignment}") { pair(left: "${left}", right: "${right}") { ${fields} } } }`,
    )
  ).pair;

test('a suspect seed is reported, and is neither linked, exported nor fused, as in the library', async () => {
  expect(await fetchPairs(run, 'pairs(origin: SUSPECT_SEED)', 'status linked decision { stands suspended }')).toEqual([
    {
      left: wrongSeed[0],
      right: wrongSeed[1],
      status: 'CANDIDATE',
      linked: false,
      decision: { stands: true, suspended: true },
    },
  ]);
  const rows = (await downloadExport(server.client, alignment, 'links.jsonl'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const listPairs = (links: { left: string; right: string; match: boolean }[]) =>
    links.flatMap(({ left, right, match }) => (match ? `${left} ${right}` : [])).sort();
  expect(listPairs(rows).length).toBeGreaterThan(seeds.length);
  expect(listPairs(rows)).toEqual(listPairs([...expected.links()]));
  const { left } = await fetchPair(wrongSeed, 'left { fused { members { nodes { sourceId } } } }');
  expect(left.fused.members.nodes.map(({ sourceId }: any) => sourceId).sort()).toEqual([...graphPair.links[0]].sort());
});

test('a suspect seed blocks no decision, and stays excluded by one after the next run', async () => {
  const { client } = server;
  await client.undo((await client.decideMany(alignment, [{ left: wrongSeed[0], verdict: 'NO_COUNTERPART' }])).batch.id);
  const { id } = await client.decide('confirmPair', alignment, ...graphPair.links[0]);
  await expect(client.decide('confirmPair', alignment, ...wrongSeed)).rejects.toMatchObject({ kind: 'TAKEN' });
  const laterRun = await client.runToCompletion(alignment);
  expect(await fetchPair(wrongSeed)).toEqual({ status: 'EXCLUDED', linked: false });
  await client.delete(laterRun);
  await client.undo(id);
  expect(await fetchPair(wrongSeed)).toEqual({ status: 'CANDIDATE', linked: false });
});

test('a suspect seed that a curator confirms is a link, and no later run flags it', async () => {
  await server.client.decide('confirmPair', alignment, ...wrongSeed);
  expect(await fetchPair(graphPair.links[0])).toEqual({ status: 'EXCLUDED', linked: false });
  expect(await fetchPairs(await server.client.runToCompletion(alignment), 'pairs(origin: SUSPECT_SEED)')).toEqual([]);
  expect(await fetchPair(wrongSeed)).toEqual({ status: 'CONFIRMED', linked: true });
});

test('"no counterpart" excludes an entity at once and from the next run, until a pair of it is confirmed', async () => {
  const { client } = server;
  const [left, right] = graphPair.links[5];
  const markNoCounterpart = () =>
    client.get(
      `mutation { markNoCounterpart(alignmentId: "${alignment}", side: RIGHT, sourceId: "${right}") ${selectResult('Decision', `id verdict ${ENDPOINT_FIELDS}`)} }`,
    );
  const fetchStatuses = async (id: string) => [
    ...new Set((await client.listPairs(id)).filter((pair) => pair.right === right).map(({ status }) => status)),
  ];
  const { id, ...marked } = await markNoCounterpart();
  expect(marked).toEqual({ verdict: 'NO_COUNTERPART', left: null, right: { sourceId: right } });
  expect(await fetchStatuses(run)).toEqual(['EXCLUDED']);
  expect(await fetchStatuses(await client.runToCompletion(alignment))).toEqual([]);
  await expect(client.decide('confirmPair', alignment, left, right)).rejects.toMatchObject({ kind: 'CONTRADICTION' });
  await client.decide('confirmPair', alignment, left, right, { replaces: [id] });
  expect(await fetchStatuses(run)).toContain('CONFIRMED');
  await expect(markNoCounterpart()).rejects.toThrow(/^CONFLICT/);
});

test('options are passed to the run, and an invalid one fails it with the cause', async () => {
  const { client } = server;
  const importTable = (text: string) => client.importGraph(new File([text], 'table.csv'));
  const [left, right] = [
    await importTable('id,name,vat\na,Ada,1\nb,Ada,\nc,Alan,77\n'),
    await importTable('id,name,vat\nx,Ada,\ny,Turing,77\n'),
  ];
  const { id } = await client.get(
    `mutation { createAlignment(leftGraphId: "${left}", rightGraphId: "${right}", manyToOne: true) ${selectResult('Alignment')} }`,
  );
  const runWithOptions = async (options: string) => {
    const started = await client.get(
      `mutation { startRun(alignmentId: "${id}", options: ${options}) ${selectResult('Run')} }`,
    );
    const { error } = (await collect(client.subscribeToProgress(started.id))).at(-1);
    return (
      error ??
      (await client.listPairs(started.id))
        .filter(({ match }) => match)
        .map((pair) => `${pair.left}=${pair.right} ${pair.origin}`)
        .sort()
    );
  };
  expect(await runWithOptions('{identifierProperties: ["vat"]}')).toEqual([
    'a=x PREDICTED',
    'b=x PREDICTED',
    'c=y SAME_IDENTIFIER',
  ]);
  expect(await runWithOptions('{ignoredProperties: ["tax"]}')).toContain('Neither graph has the property "tax"');
  await expect(runWithOptions('{threshold: 2}')).rejects.toThrow('BAD_INPUT: threshold');
  for (const duplicate of ['a', 'b']) await client.decide('confirmPair', id, duplicate, 'x');
});

test('a run reports its column types, and warns of an identifier that excludes most supported matches', async () => {
  const { client } = server;
  const [left, right] = await Promise.all(
    ['A', 'B'].map((prefix) =>
      client.importGraph(
        new File([`id,name,badge\na,Nora Quill,${prefix}40\nb,Otto Marsh,${prefix}97\n`], 'staff.csv'),
      ),
    ),
  );
  const { id } = await client.get(
    `mutation { createAlignment(leftGraphId: "${left}", rightGraphId: "${right}") ${selectResult('Alignment')} }`,
  );
  expect(await fetchExplanation(['a', 'a'], 'outcome { reason }', id)).toBeNull();
  const run = await client.get(
    `mutation { startRun(alignmentId: "${id}", options: {identifierProperties: ["badge"]}) ${selectResult('Run')} }`,
  );
  await collect(client.subscribeToProgress(run.id));
  const { warnings, columns } = await client.get(
    `{ run(id: "${run.id}") { warnings columns { side name type isInferred } } }`,
  );
  expect(warnings).toEqual([
    expect.stringContaining('exclude 2 of 2'),
    expect.stringMatching(/^Found no match\. Different identifiers exclude/),
  ]);
  expect(await fetchReason(['a', 'a'], id)).toBe('DIFFERENT_IDENTIFIERS');
  expect(columns).toEqual(
    ['LEFT', 'RIGHT'].flatMap((side) => [
      { side, name: '(id)', type: 'TEXT', isInferred: true },
      { side, name: 'badge', type: 'CODE', isInferred: true },
      { side, name: 'name', type: 'PERSON_NAME', isInferred: true },
    ]),
  );
});
