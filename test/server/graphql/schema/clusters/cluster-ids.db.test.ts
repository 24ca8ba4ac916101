import { afterEach, expect, test, vi } from 'vitest';
import { encodeRecordId } from '../../../../../src/domain/model/record-id.js';
import { ClusterRegistries } from '../../../../../src/services/clusters/cluster-registries.js';
import { PairProjectionCache } from '../../../../../src/services/decisions/pair-projection-cache.js';
import { AlignmentCache } from '../../../../../src/services/requests/alignment-cache.js';
import { getKeyRange } from '../../../../../src/storage/client/key-ranges.js';
import { parseNumericId } from '../../../../support/client.js';
import { waitUntil } from '../../../../support/deployment.js';
import { restartServer, useServer } from '../../../../support/server.js';

const server = useServer();
afterEach(() => void vi.restoreAllMocks());

const NAMES = ['Ada Lovelace', 'Kurt Gödel', 'Emmy Noether', 'Alan Turing'];
const EVENT_FIELDS = 'cursor kind from to entities { sourceId }';

/** The row of `names[i]` has the id `<prefix><i>`. An empty name omits the row. */
function createTable(prefix: string, names = NAMES) {
  const rows = names.flatMap((name, index) => (name ? `${prefix}${index},${name}\n` : []));
  return new File([`id,name\n${rows.join('')}`], 'people.csv');
}

async function createAlignment(leftNames = NAMES) {
  const left = await server.client.importGraph(createTable('l', leftNames));
  const right = await server.client.importGraph(createTable('r'));
  return { left, right, alignment: await server.client.createAlignment(left, right) };
}

const queryAlignment = (alignment: string, selection: string) =>
  server.client.get(`{ alignment(id: "${alignment}") { ${selection} } }`);

/** Maps each source id to its cluster id, as the clusters give them. */
async function readCrosswalk(alignment: string): Promise<Record<string, string>> {
  const { clusters } = await queryAlignment(
    alignment,
    'clusters(first: 100) { nodes { clusterId members { nodes { entity { sourceId } } } } }',
  );
  return Object.fromEntries(
    clusters.nodes.flatMap(({ clusterId, members }: any) =>
      members.nodes.map(({ entity }: any) => [entity.sourceId, clusterId]),
    ),
  );
}

async function readEvents(alignment: string, after = '0', first = 1000) {
  const events: any[] = [];
  for (let hasNextPage = true; hasNextPage;) {
    const { clusterEvents } = await queryAlignment(
      alignment,
      `clusterEvents(first: ${first}, after: "${events.at(-1)?.cursor ?? after}") {
        pageInfo { hasNextPage } nodes { ${EVENT_FIELDS} } }`,
    );
    events.push(...clusterEvents.nodes);
    ({ hasNextPage } = clusterEvents.pageInfo);
  }
  return events;
}

function applyEvents(crosswalk: Record<string, string>, events: any[]) {
  for (const { from, to, entities } of events) {
    for (const { sourceId } of entities) {
      expect(crosswalk[sourceId] ?? null).toBe(from);
      if (to) crosswalk[sourceId] = to;
      else Reflect.deleteProperty(crosswalk, sourceId);
    }
  }
  return crosswalk;
}

function lookUpCluster(alignment: string, id: string) {
  return server.client.get(
    `{ clusterLookup(id: "${id}", alignmentId: "${alignment}") { status cluster { clusterId } } }`,
  );
}

async function countEventNodes(alignment: string) {
  const [{ count }] = await server.database.query<{ count: number }>(
    'MATCH (n:KgfuseClusterEvents) WHERE $from <= n.key < $to RETURN count(n) AS count',
    getKeyRange(parseNumericId(alignment)),
  );
  return count;
}

test('a merged id redirects, returns with an undo, and outlives a restart', async () => {
  const { left, right, alignment } = await createAlignment();
  const initial = await readCrosswalk(alignment);
  expect(new Set(Object.values(initial)).size).toBe(8);
  const [older, newer] = [initial.l0, initial.r0].sort();
  const decision = await server.client.decide('confirmPair', alignment, 'l0', 'r0');
  const merged = { ...initial, l0: older, r0: older };
  expect(await readCrosswalk(alignment)).toEqual(merged);

  await restartServer(server);
  expect(await readCrosswalk(alignment)).toEqual(merged);
  const [olderId, newerId] = [older, newer].map((id) => `Cluster:${parseNumericId(alignment)}:${id}`);
  expect(await server.client.get(`{ node(id: "${newerId}") { id } }`)).toEqual({ id: olderId });
  expect(await server.client.get(`{ cluster(id: "${newerId}") { id size } }`)).toEqual({ id: olderId, size: 2 });
  expect(await lookUpCluster(alignment, newer)).toEqual({ status: 'REDIRECTED', cluster: { clusterId: older } });
  for (const id of [`FusedEntity:${parseNumericId(right)}:r0`, `Entity:${parseNumericId(left)}:l0`, olderId])
    expect(await lookUpCluster(alignment, id)).toEqual({ status: 'CURRENT', cluster: { clusterId: older } });

  await server.client.undo(decision.id);
  expect(await readCrosswalk(alignment)).toEqual(initial);
});

test('an id that was never issued, or a cursor beyond the feed, is an error that names it', async () => {
  const { alignment } = await createAlignment();
  await expect(lookUpCluster(alignment, 'c9')).rejects.toThrow('NOT_FOUND: There is no Cluster with the id "c9"');
  await expect(lookUpCluster(alignment, 'Cluster:0:c1')).rejects.toThrow(`"Cluster:0:c1" is not in ${alignment}`);
  await expect(server.client.get('{ cluster(id: "c1") { id } }')).rejects.toThrow('"c1" needs an alignmentId');
  expect(await server.client.get(`{ node(id: "Cluster:${parseNumericId(alignment)}:x") { id } }`)).toBeNull();
  await expect(readEvents(alignment, '9')).rejects.toThrow('"9" is not a cursor');
  const updates = server.client.subscribe(
    `subscription { clustersChanged(alignmentId: "${alignment}", after: "x") { cursor } }`,
  );
  await expect(updates.next()).rejects.toThrow('"x" is not a cursor');
});

test('a consumer of the feed keeps the crosswalk exact through a run, decisions and refreshes', async () => {
  const { client } = server;
  const { left, alignment } = await createAlignment();
  const subscribe = (args: string) =>
    client.subscribe(`subscription { clustersChanged(alignmentId: "${alignment}" ${args}) {
      cursor upToDate events { ${EVENT_FIELDS} } } }`);
  const copy: Record<string, string> = {};
  let updates = subscribe('');
  /** Applies the next update, and returns its cursor and the kinds of its events. */
  const consumeUpdate = async () => {
    const { cursor, upToDate, events } = (await updates.next()).value;
    expect([upToDate, applyEvents(copy, events)]).toEqual([true, await readCrosswalk(alignment)]);
    return { cursor, kinds: events.map(({ kind }: any) => kind).sort() };
  };
  const { cursor: initialCursor } = await consumeUpdate();
  const splits = subscribe(`after: "${initialCursor}", kinds: [SPLIT]`);
  expect((await splits.next()).value).toEqual({ cursor: initialCursor, upToDate: true, events: [] });

  await client.runToCompletion(alignment);
  const { cursor, kinds } = await consumeUpdate();
  expect(kinds).toEqual(NAMES.map(() => 'MERGED'));

  await updates.return(undefined);
  await client.decide('rejectPair', alignment, 'l1', 'r1');
  updates = subscribe(`after: "${cursor}"`);
  expect((await consumeUpdate()).kinds).toEqual(['SPLIT']);
  expect((await splits.next()).value.events).toMatchObject([{ kind: 'SPLIT' }]);

  const beforeRefresh = { ...copy };
  await client.refreshGraph(left, createTable('l', ['', '', NAMES[2], NAMES[3], 'Paul Erdős']), true);
  expect((await consumeUpdate()).kinds).toEqual(['CREATED', 'DELETED', 'REMOVED']);
  expect(await lookUpCluster(alignment, beforeRefresh.l1)).toEqual({ status: 'DELETED', cluster: null });
  await expect(
    client.get(`{ cluster(id: "${beforeRefresh.l1}", alignmentId: "${alignment}") { id } }`),
  ).rejects.toThrow('have been deleted from their graphs');

  await client.refreshGraph(left, createTable('l'), true);
  await consumeUpdate();
  expect(copy).toEqual(beforeRefresh);
  expect(applyEvents({}, await readEvents(alignment, '0', 3))).toEqual(copy);
  await Promise.all([updates, splits].map((stream) => stream.return(undefined)));
});

test('a registry is created at first use, stored in pages, kept current, and deleted with its alignment', async () => {
  const { alignment } = await createAlignment(Array.from({ length: 2500 }, (_, index) => `Person ${index}`));
  await server.client.decide('confirmPair', alignment, 'l0', 'r0');
  expect(await countEventNodes(alignment)).toBe(0);
  const events = await readEvents(alignment, '0', 900);
  expect(events.map(({ cursor }) => Number(cursor))).toEqual(Array.from({ length: 2503 }, (_, index) => index + 1));
  expect(Object.keys(applyEvents({}, events))).toHaveLength(2504);
  expect(await countEventNodes(alignment)).toBe(3);

  await server.client.decide('confirmPair', alignment, 'l1', 'r1');
  await waitUntil(async () => (await countEventNodes(alignment)) === 4);
  await server.client.delete(alignment);
  await waitUntil(async () => (await countEventNodes(alignment)) === 0);
});

test('replicas agree on the ids, also after a commit that failed or whose response was lost', async () => {
  const { database, graphs, client } = server;
  const { alignment } = await createAlignment();
  const id = parseNumericId(alignment);
  const replicas = [0, 1].map(() => {
    const replicaDatabase = database.withFencingToken({ member: 'replica', leases: [] });
    const alignments = new AlignmentCache(replicaDatabase, () => false);
    const projections = new PairProjectionCache(replicaDatabase, graphs);
    const registries = new ClusterRegistries(replicaDatabase, graphs, { alignments, projections }, () => undefined);
    return { replicaDatabase, registries };
  });
  const recordIds = [0, 1].flatMap((graphIndex) => NAMES.map((_, entityId) => encodeRecordId(graphIndex, entityId)));
  const expectAgreement = async (clusterCount: number, feedCursor: string) => {
    const snapshots = await Promise.all(replicas.map(({ registries }) => registries.takeSnapshot({ id })));
    const [first, second] = snapshots.map(({ getClusterId }) => recordIds.map(getClusterId));
    expect(second).toEqual(first);
    expect(new Set(first).size).toBe(clusterCount);
    expect(snapshots).toMatchObject([{ feedCursor }, { feedCursor }]);
  };
  await expectAgreement(8, '8');

  const [{ replicaDatabase, registries }] = replicas;
  const error = new Error('The connection was lost');
  const transaction = vi.spyOn(replicaDatabase, 'transaction');
  await client.decide('confirmPair', alignment, 'l0', 'r0');
  transaction.mockImplementationOnce((work) =>
    database.transaction((query) => work(query).then(() => Promise.reject(error))),
  );
  await expect(registries.synchronize(id)).rejects.toBe(error);
  await expectAgreement(7, '9');

  await client.decide('confirmPair', alignment, 'l1', 'r1');
  transaction.mockImplementationOnce((work) => database.transaction(work).then(() => Promise.reject(error)));
  await expect(registries.synchronize(id)).rejects.toBe(error);
  await expectAgreement(6, '10');
  expect(applyEvents({}, await readEvents(alignment))).toEqual(await readCrosswalk(alignment));
});
