import { beforeEach, describe, expect, test } from 'vitest';
import { loadSnapshot } from '../../../../../src/storage/arrays/snapshots.js';
import { findGraph } from '../../../../../src/storage/repositories/graphs.js';
import { parseNumericId, selectResult } from '../../../../support/client.js';
import { generateVersions } from '../../../../support/graph-versions.js';
import { generateGraphPair, toNTriples } from '../../../../support/graphs.js';
import { listGraphFacts, readProjectedFacts } from '../../../../support/projections.js';
import { useServer } from '../../../../support/server.js';

const server = useServer();
const NAMES = 'Ada Byron,Alan Turing,Grace Hopper,Kurt Gödel,Emmy Noether,Paul Erdős,Sofia Kovalevskaya'.split(',');
const createTableFile = (rows: string[], header = 'id,name') => new File([[header, ...rows].join('\n')], 'people.csv');
const LEFT = NAMES.map((name, row) => `l${row},${name}`);
const RIGHT = NAMES.map((name, row) => `r${row},${name}`);
const omitLeftRow = (id: string) => LEFT.filter((row) => !row.startsWith(id));
const CHANGES = `changes { addedEntities changedEntities removedEntities addedLiterals removedLiterals
  added: examples(change: ADDED) changed: examples(change: CHANGED) removed: examples(change: REMOVED) }`;

describe('a refreshed table', () => {
  let [left, alignment] = ['', ''];
  let right: string | undefined;
  const getEntityId = (sourceId: string) => `${left.replace('Graph', 'Entity')}:${sourceId}`;
  const fetchPair = async (leftId: string, rightId: string, fields = 'status linked') =>
    (
      await server.client.get(
        `{ alignment(id: "${alignment}") { pair(left: "${leftId}", right: "${rightId}") { ${fields} } } }`,
      )
    ).pair;

  beforeEach(async () => {
    const { client } = server;
    left = await client.importGraph(createTableFile(LEFT));
    alignment = await client.createAlignment(left, (right ??= await client.importGraph(createTableFile(RIGHT))));
  });

  test('reports the changes that its dry run predicted, and is searchable by its new names', async () => {
    const { client } = server;
    const file = createTableFile([...omitLeftRow('l1').slice(1), 'l0,Ada Lovelace', 'l9,John Backus']);
    const preview = await client.get(
      `mutation ($file: File!) { previewImport(graphId: "${left}", files: [$file])
         ${selectResult('ImportPreview', `doubts report { entityCount } ${CHANGES}`)} }`,
      { file },
    );
    const changes = {
      addedEntities: 1,
      changedEntities: 1,
      removedEntities: 1,
      addedLiterals: 2,
      removedLiterals: 2,
      added: ['l9'],
      changed: ['l0'],
      removed: ['l1'],
    };
    expect(preview).toEqual({ doubts: [], report: { entityCount: 7 }, changes });

    expect(await client.refreshGraph(left, file)).toEqual({ id: left, version: { number: 2 } });
    const buildSearchField = (text: string) => `${text}: search(text: "${text}") { nodes { sourceId } }`;
    expect(
      await client.get(`{ graph(id: "${left}") { versions { nodes { ${CHANGES} } } entities { totalCount }
        version { entities(change: REMOVED) { nodes { label vanished } } } gone: entity(sourceId: "l1") { id }
        ${['Lovelace', 'Byron', 'Turing', 'Backus'].map(buildSearchField).join(' ')} } }`),
    ).toEqual({
      versions: { nodes: [{ changes: null }, { changes }] },
      entities: { totalCount: 7 },
      version: { entities: { nodes: [{ label: 'Alan Turing', vanished: true }] } },
      gone: null,
      Lovelace: { nodes: [{ sourceId: 'l0' }] },
      Byron: { nodes: [] },
      Turing: { nodes: [] },
      Backus: { nodes: [{ sourceId: 'l9' }] },
    });
  });

  test('keeps decisions and fused ids, flags those of a deleted entity, and restores them when it is added again', async () => {
    const { client } = server;
    await client.decide('confirmPair', alignment, 'l0', 'r0');
    const { id } = await client.decide('confirmPair', alignment, 'l1', 'r1');
    const fetchFusedEntity = (sourceId: string) =>
      client.get(`{ fusedEntity(id: "Fused${getEntityId(sourceId)}") { id vanished members { totalCount } } }`);
    const before = [await fetchFusedEntity('l0'), await fetchFusedEntity('l1')];
    const links = client.subscribe(
      `subscription { pairsChanged(alignmentId: "${alignment}") { reset aligned { left { sourceId } } } }`,
    );
    await links.next();

    await client.refreshGraph(left, createTableFile([...omitLeftRow('l1'), 'l8,Alan M. Turing']));
    expect((await links.next()).value).toEqual({ reset: true, aligned: [{ left: { sourceId: 'l0' } }] });
    await links.return(undefined);
    expect([await fetchFusedEntity('l0'), await fetchFusedEntity('l1')]).toEqual([
      before[0],
      { id: `Fused${getEntityId('l1')}`, vanished: true, members: { totalCount: 1 } },
    ]);
    expect(await fetchPair('l1', 'r1')).toEqual({ status: 'VANISHED', linked: false });
    expect(
      await client.get(
        `{ alignment(id: "${alignment}") { decisions(vanished: true) { nodes { id stands left { label } } } } }`,
      ),
    ).toEqual({ decisions: { nodes: [{ id, stands: true, left: { label: 'Alan Turing' } }] } });
    await client.runToCompletion(alignment);
    expect(await fetchPair('l8', 'r1')).toEqual({ status: 'MATCH', linked: true });

    await client.refreshGraph(left, createTableFile([...LEFT, 'l8,Alan M. Turing']));
    expect(await fetchFusedEntity('l1')).toEqual(before[1]);
    expect(await fetchPair('l8', 'r1')).toEqual({ status: 'EXCLUDED', linked: false });
  });

  test('gives the counterpart of a restored entity one link: that of the later confirmation', async () => {
    const { client } = server;
    await client.decide('confirmPair', alignment, 'l1', 'r1');
    await client.refreshGraph(left, createTableFile([...omitLeftRow('l1'), 'l8,Alan M. Turing']));
    const { id } = await client.decide('confirmPair', alignment, 'l8', 'r1');
    await client.refreshGraph(left, createTableFile([...LEFT, 'l8,Alan M. Turing']));
    const getStatuses = async () => [(await fetchPair('l1', 'r1')).status, (await fetchPair('l8', 'r1')).status];
    expect(await getStatuses()).toEqual(['EXCLUDED', 'CONFIRMED']);
    await expect(client.decide('confirmPair', alignment, 'l1', 'r1')).rejects.toMatchObject({ kind: 'TAKEN' });

    const pairs = await client.listPairs(await client.runToCompletion(alignment));
    expect(pairs.filter(({ right, match }) => right === 'r1' && match)).toMatchObject([{ left: 'l8' }]);
    await client.undo(id);
    expect(await getStatuses()).toEqual(['CONFIRMED', 'EXCLUDED']);
  });

  test('has a history that imports completely into graphs that never had its deleted entities', async () => {
    const { client } = server;
    await client.decide('confirmPair', alignment, 'l0', 'r0');
    await client.decide('confirmPair', alignment, 'l1', 'r1');
    await client.refreshGraph(left, createTableFile(omitLeftRow('l1')));
    const fetchHistory = async (id: string) =>
      (await fetch(new URL(`/export/${id}/decisions.jsonl`, client.url))).text();
    const history = await fetchHistory(alignment);

    left = await client.importGraph(createTableFile(omitLeftRow('l1')));
    alignment = await client.createAlignment(left, String(right), new File([history], 'decisions.jsonl'));
    expect(await fetchHistory(alignment)).toBe(history);
    expect(await fetchPair('l1', 'r1')).toEqual({ status: 'VANISHED', linked: false });
    await client.decideMany(alignment, [{ verdict: 'NO_COUNTERPART', right: 'r1' }]);
    await client.refreshGraph(left, createTableFile(LEFT));
    expect(
      await fetchPair('l1', 'r1', `status right { decisions(alignmentId: "${alignment}") { nodes { verdict } } }`),
    ).toEqual({ status: 'CONFIRMED', right: { decisions: { nodes: [{ verdict: 'SAME' }] } } });
  });

  test('never has a rejected pair suggested again, even after its entity was deleted and restored', async () => {
    const { client } = server;
    await client.decide('rejectPair', alignment, 'l2', 'r2');
    for (const rows of [LEFT.toReversed(), omitLeftRow('l2'), LEFT]) {
      await client.refreshGraph(left, createTableFile(rows));
      const pairs = await client.listPairs(await client.runToCompletion(alignment));
      expect(pairs).not.toEqual([]);
      expect(pairs.filter(({ left: id, right }) => id === 'l2' && right === 'r2')).toEqual([]);
    }
    expect(await fetchPair('l2', 'r2')).toEqual({ status: 'REJECTED', linked: false });
  });

  test('is aligned with a warm start, with a report of new, changed and removed links', async () => {
    const { client } = server;
    await client.refreshGraph(left, createTableFile(LEFT.slice(0, 6)));
    const first = await client.runToCompletion(alignment);
    const values = 'explanation { values { left { value } } }';
    await client.refreshGraph(left, createTableFile([...LEFT.slice(2, 6), 'l0,Alan Turing', 'l6,Sofia Kovalevskaya']));
    expect(await fetchPair('l0', 'r0', values)).toEqual({
      explanation: { values: [{ left: { value: 'Ada Byron' } }] },
    });
    const { added, deleted } = await client.get(`{ alignment(id: "${alignment}") {
      added: explanation(left: "l6", right: "r6") { outcome { reason } }
      deleted: pair(left: "l1", right: "r1") { explanation { outcome { reason } } } } }`);
    expect([added.outcome.reason, deleted.explanation.outcome.reason]).toEqual(['NOT_IN_RUN', 'DELETED']);

    const fetchLinkChanges = (run: string) =>
      client.get(`{ run(id: "${run}") { warm previousRun { id } gone: linkChanges(kind: GONE) { nodes { left { vanished } } }
        linkChanges { nodes { kind left { sourceId } before { sourceId } after { sourceId } } } } }`);
    const [l0, l1, l6, r0, r1, r6] = ['l0', 'l1', 'l6', 'r0', 'r1', 'r6'].map((sourceId) => ({ sourceId }));
    expect(await fetchLinkChanges(await client.runToCompletion(alignment))).toEqual({
      warm: true,
      previousRun: { id: first },
      gone: { nodes: [{ left: { vanished: true } }] },
      linkChanges: {
        nodes: [
          { kind: 'NEW', left: l6, before: null, after: r6 },
          { kind: 'CHANGED', left: l0, before: r0, after: r1 },
          { kind: 'GONE', left: l1, before: r1, after: null },
        ],
      },
    });
    expect(await fetchLinkChanges(first)).toEqual({ warm: false, previousRun: null, gone: null, linkChanges: null });
    expect(await fetchLinkChanges(await client.runToCompletion(alignment))).toMatchObject({ warm: false });
  });

  test.each([
    ['loses many rows', createTableFile(LEFT.slice(0, 3)), 'would lose 4 of its 7 entities and 4 of its 7 values'],
    ['has all new ids', createTableFile(LEFT.map((row) => `new-${row}`)), 'would lose 7 of its 7 entities.'],
  ])('that %s requires force', async (_, file, expectedWarning) => {
    await expect(server.client.refreshGraph(left, file)).rejects.toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining(expectedWarning),
    });
    expect(await server.client.refreshGraph(left, file, true)).toMatchObject({ version: { number: 2 } });
  });

  test('that cannot be read changes nothing', async () => {
    await expect(server.client.refreshGraph(left, createTableFile([...LEFT, 'l9,too,many']))).rejects.toThrow(
      'people.csv: line 9',
    );
    expect(await server.client.get(`{ graph(id: "${left}") { version { number } } }`)).toEqual({
      version: { number: 1 },
    });
  });
});

test('rows without ids that may have moved require force, and a refresh keeps the options of the import', async () => {
  const { client } = server;
  const rows = ['UK,Ada', 'UK,Alan', 'US,Grace'];
  const graphWithoutIds = await client.importGraph(createTableFile(rows, 'land,who'));
  await expect(client.refreshGraph(graphWithoutIds, createTableFile(['DE,Emmy', ...rows], 'land,who'))).rejects.toThrow(
    'no id column',
  );
  const alignment = await client.createAlignment(graphWithoutIds, await client.importGraph(createTableFile(RIGHT)));
  await client.decide('confirmPair', alignment, 'row-3', 'r2');
  await client.refreshGraph(graphWithoutIds, createTableFile(rows.slice(0, 2), 'land,who'), true);
  await expect(
    client.refreshGraph(graphWithoutIds, createTableFile([...rows.slice(0, 2), 'DE,Emmy'], 'land,who')),
  ).rejects.toThrow('A decision names row-3');

  const { id } = await client.get(
    `mutation ($file: File!) { importGraph(files: [$file], idColumn: "who") ${selectResult('Graph')} }`,
    { file: createTableFile(rows, 'land,who') },
  );
  await client.refreshGraph(id, createTableFile(['DE,Emmy', ...rows], 'land,who'));
  expect(await client.get(`{ graph(id: "${id}") { version { changes { examples(change: ADDED) } } } }`)).toEqual({
    version: { changes: { examples: ['Emmy'] } },
  });
});

test('ids from another column require force, even if none is lost', async () => {
  const { client } = server;
  const graph = await client.importGraph(createTableFile(['1,Ada', '2,Alan'], 'staff,name'));
  await expect(client.refreshGraph(graph, createTableFile(['1,2,Alan', '2,1,Ada'], 'rank,staff,name'))).rejects.toThrow(
    'The ids came from "staff" and would now come from "rank"',
  );
  const renamed = await client.refreshGraph(graph, createTableFile(['1,Ada', '2,Alan', '3,Grace'], 'number,name'));
  expect(renamed.version.number).toBe(2);
});

test('after each of several refreshes, the arrays and the graph projection equal those of a new import', async () => {
  const { client, database } = server;
  const versions = generateVersions(generateGraphPair({ size: 400, hasNames: true }).left, 0.1, 1, 3);
  const createGraphFile = (graph: (typeof versions)[number]) => new File([toNTriples(graph)], 'graph.nt');
  const graph = await client.importGraph(createGraphFile(versions[0]));
  for (const version of [...versions.slice(1), versions[0]]) {
    await client.refreshGraph(graph, createGraphFile(version), true);
    expect((await loadSnapshot(database, await findGraph(database, parseNumericId(graph)))).graph).toEqual(version);
    expect(await readProjectedFacts(database, graph)).toEqual(listGraphFacts(version));
    const { entities } = await client.get(`{ graph(id: "${graph}") { entities(first: 1000) { nodes { sourceId } } } }`);
    expect(entities.nodes.map(({ sourceId }: any) => sourceId)).toEqual(version.entities);
  }
});
