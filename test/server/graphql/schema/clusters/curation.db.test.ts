import { beforeAll, expect, test } from 'vitest';
import { downloadExport } from '../../../../support/exports.js';
import { createSmallAlignment, useServer } from '../../../../support/server.js';

const server = useServer();

const PEOPLE = {
  a: 'Ada Lovelace,ada@engine.example,12 Marylebone Road,London,1815-12-10',
  g: 'Grace Hopper,hopper@navy.example,4 Harbor Street,Arlington,1906-12-09',
  k: 'Kurt Goedel,kurt@logic.example,145 Linden Lane,Princeton,1906-04-28',
  e: 'Emmy Noether,noether@rings.example,8 Hauptstrasse,Erlangen,1882-03-23',
  s: 'Srinivasa Ramanujan,sr@series.example,17 Sannidhi Street,Kumbakonam,1887-12-22',
  m: 'Maryam Mirzakhani,maryam@moduli.example,90 Serra Mall,Stanford,1977-05-12',
};
/** The letter of a source id is its key in `PEOPLE`. */
const SOURCE_IDS = [
  ['a1', 'a2', 'g1', 'k1', 'e1', 's1'],
  ['a3', 'g2', 'm1'],
];
const RUN_CLUSTERS = ['a1 a2 a3', 'g1 g2'];

const CLUSTER_FIELDS = 'id version members { nodes { entity { sourceId } } }';
const EDIT_RESULT = `{ ... on ClusterEdit { batch { id } clusters { ${CLUSTER_FIELDS} } }
  ... on DecisionConflict { kind decisions { id } } ... on Error { code message } }`;

const graphs: string[] = [];
let alignment: string;

beforeAll(async () => {
  const { client } = server;
  for (const sourceIds of SOURCE_IDS) {
    const rows = sourceIds.map((id) => `${id},${PEOPLE[id[0] as keyof typeof PEOPLE]}`);
    graphs.push(await client.importGraph(new File([['id,name,email,street,city,born', ...rows].join('\n')], 'a.csv')));
  }
  alignment = await client.createResolvingAlignment(graphs);
  await client.runToCompletion(alignment);
});

function getEntityId(sourceId: string) {
  return `${graphs[SOURCE_IDS.findIndex((ids) => ids.includes(sourceId))].replace('Graph', 'Entity')}:${sourceId}`;
}

function formatMembers({ members }: any): string {
  return members.nodes
    .map(({ entity }: any) => entity.sourceId)
    .sort()
    .join(' ');
}

async function fetchCluster(sourceId: string, fields = CLUSTER_FIELDS) {
  const selection = `... on Entity { cluster(alignmentId: "${alignment}") { ${fields} } }`;
  return (await server.client.get(`{ node(id: "${getEntityId(sourceId)}") { ${selection} } }`)).cluster;
}

async function fetchClusterPage(args: string, alignmentId = alignment) {
  const selection = `totalCount pageInfo { endCursor } nodes { ${CLUSTER_FIELDS} }`;
  return (await server.client.get(`{ alignment(id: "${alignmentId}") { clusters(${args}) { ${selection} } } }`))
    .clusters;
}

async function listClusters(args = 'minSize: 2'): Promise<string[]> {
  return (await fetchClusterPage(args)).nodes.map(formatMembers);
}

function editClusters(mutation: 'mergeClusters' | 'splitCluster' | 'removeClusterMember', args: object) {
  const argumentList = Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return server.client.get(`mutation { ${mutation}(${argumentList.join()}) ${EDIT_RESULT} }`);
}

async function mergeClusters(sourceIds: string[], args = {}) {
  const clusters = await Promise.all(sourceIds.map((sourceId) => fetchCluster(sourceId)));
  return editClusters('mergeClusters', { clusterIds: clusters.map(({ id }) => id), ...args });
}

async function undoEdits(...edits: any[]) {
  for (const { batch } of edits.toReversed()) await server.client.undo(batch.id);
  expect(await listClusters()).toEqual(RUN_CLUSTERS);
}

test('clusters are counted, filtered, sorted, searched and paginated', async () => {
  const { clusterCounts } = await server.client.get(
    `{ alignment(id: "${alignment}") { clusterCounts { total singletons records maxSize } } }`,
  );
  expect(clusterCounts).toEqual({ total: 6, singletons: 4, records: 9, maxSize: 3 });
  const firstPage = await fetchClusterPage('first: 1');
  expect(firstPage.totalCount).toBe(6);
  expect(await listClusters(`first: 1, after: "${firstPage.pageInfo.endCursor}"`)).toEqual(['g1 g2']);
  expect(await listClusters('minSize: 2, orderBy: SMALLEST_FIRST')).toEqual(RUN_CLUSTERS.toReversed());
  expect(await listClusters(`maxSize: 1, graphIds: ["${graphs[1]}"]`)).toEqual(['m1']);
  expect(await listClusters('text: "hopp"')).toEqual(['g1 g2']);
  expect(await listClusters('hasConflict: true')).toEqual([]);
  await expect(listClusters('graphIds: ["Graph:999999"]')).rejects.toThrow("not one of the alignment's graphs");
});

test('a cluster is a node, to which its entities and their fused entity lead', async () => {
  const cluster = await fetchCluster('a2', 'id label size probability reviewed graphs { id } links { totalCount }');
  expect(cluster).toMatchObject({ label: 'Ada Lovelace', size: 3, reviewed: false, links: { totalCount: 3 } });
  expect(cluster.graphs).toEqual(graphs.map((id) => ({ id })));
  expect(cluster.probability).toBeGreaterThan(0.5);
  expect(await server.client.get(`{ node(id: "${cluster.id}") { ... on Cluster { size } } }`)).toEqual({ size: 3 });
  const { clusters } = await server.client.get(
    `{ fusedEntity(id: "Fused${getEntityId('a3')}") { clusters { nodes { id } } } }`,
  );
  expect(clusters.nodes).toEqual([{ id: cluster.id }]);
});

test('edits are audited, obeyed by the next run, and undone as units', async () => {
  const merge = await mergeClusters(['g1', 'k1'], { note: 'One household' });
  expect(merge.clusters.map(formatMembers)).toEqual(['g1 g2 k1']);
  const clusterId = (await fetchCluster('a1')).id;
  const removal = await editClusters('removeClusterMember', { clusterId, entityId: getEntityId('a2') });
  expect(removal.clusters.map(formatMembers)).toEqual(['a2', 'a1 a3']);
  expect(removal.clusters[1].id).toBe(clusterId);

  const { decisions } = await fetchCluster('k1', 'decisions { nodes { verdict author note batch { id } } }');
  const decision = { verdict: 'SAME', author: 'local', note: 'One household', batch: merge.batch };
  expect(decisions.nodes).toEqual([decision, decision]);
  expect(await downloadExport(server.client, alignment, 'decisions.jsonl')).toContain('One household');
  expect((await listClusters('reviewed: true')).sort()).toEqual(['a1 a3', 'a2', 'g1 g2 k1']);

  await server.client.runToCompletion(alignment);
  expect(await listClusters()).toEqual(['g1 g2 k1', 'a1 a3']);
  await undoEdits(merge, removal);
});

test('a merge that contradicts a split lists its rejections, and succeeds if it replaces them', async () => {
  const parts = [[getEntityId('a1')], [getEntityId('a2')]];
  const split = await editClusters('splitCluster', { clusterId: (await fetchCluster('a1')).id, parts });
  expect(split.clusters.map(formatMembers)).toEqual(['a1', 'a2', 'a3']);
  const conflict = await mergeClusters(['a1', 'a2', 'a3']).catch((error) => error);
  expect(conflict).toMatchObject({ code: 'CONFLICT', kind: 'CONTRADICTION', decisions: { length: 3 } });
  const merge = await mergeClusters(['a1', 'a2', 'a3'], { replaces: conflict.decisions.map(({ id }: any) => id) });
  expect(merge.clusters.map(formatMembers)).toEqual(['a1 a2 a3']);
  await undoEdits(split, merge);
});

test('a confirmation that a rejection overrides is a conflict, and heads the review queue', async () => {
  const { client } = server;
  const graphIds = { leftGraphId: graphs[0], rightGraphId: graphs[0] };
  const recorded = await client.decideMany(alignment, [
    { verdict: 'DIFFERENT', left: 'k1', right: 's1', ...graphIds },
    { verdict: 'SAME', left: 'k1', right: 'e1', ...graphIds },
    { verdict: 'SAME', left: 'e1', right: 's1', ...graphIds },
  ]);
  expect(await listClusters('hasConflict: true')).toEqual(['e1 k1', 's1']);
  const selection = 'nodes { role status linked }';
  const { reviewQueue } = await client.get(
    `{ alignment(id: "${alignment}") { reviewQueue(first: 1) { ${selection} } } }`,
  );
  expect(reviewQueue.nodes).toEqual([{ role: 'CONFLICT', status: 'CONFIRMED', linked: false }]);
  expect(await fetchCluster('s1', `conflicts { ${selection} }`)).toEqual({ conflicts: reviewQueue });
  await undoEdits(recorded);
});

test('former ids follow a merge, a stale version is a conflict, and a retry records nothing', async () => {
  const [kurt, emmy, maryam] = await Promise.all(['k1', 'e1', 'm1'].map((sourceId) => fetchCluster(sourceId)));
  const request = { clusterIds: [kurt.id, emmy.id], versions: [kurt.version, emmy.version], requestId: kurt.id };
  const merge = await editClusters('mergeClusters', request);
  expect(await editClusters('mergeClusters', request)).toEqual(merge);
  expect(await editClusters('mergeClusters', { clusterIds: request.clusterIds })).toEqual({ ...merge, batch: null });
  await expect(
    editClusters('mergeClusters', { clusterIds: [emmy.id, maryam.id], versions: [emmy.version, maryam.version] }),
  ).rejects.toThrow(`CONFLICT: The members of ${emmy.id} have changed`);
  await undoEdits(merge);
});

test('concurrent merges with one cluster give the union', async () => {
  const [kurt, ...others] = await Promise.all(['k1', 'e1', 's1'].map((sourceId) => fetchCluster(sourceId)));
  const merges = await Promise.all(
    others.map(({ id }) => editClusters('mergeClusters', { clusterIds: [kurt.id, id] })),
  );
  expect(formatMembers(await fetchCluster('k1'))).toBe('e1 k1 s1');
  await undoEdits(...merges);
});

test.each([
  [[], 'BAD_INPUT: "parts" must list at least one part'],
  [[['a1', 'a2', 'a3']], 'BAD_INPUT: A split must leave at least two parts'],
  [[['a1'], ['a1']], ':a1 is listed more than once'],
  [[['g1']], ':g1 is not a member of Cluster:'],
])('a split into %j fails', async (sourceIds, message) => {
  const parts = sourceIds.map((part) => part.map(getEntityId));
  const clusterId = (await fetchCluster('a1')).id;
  await expect(editClusters('splitCluster', { clusterId, parts })).rejects.toThrow(message);
});

test('a two-graph alignment merges a left and a right entity, but not two left ones', async () => {
  const twoGraphAlignment = await createSmallAlignment(server.client);
  const { nodes } = await fetchClusterPage('first: 4', twoGraphAlignment);
  const ids = Object.fromEntries(nodes.map((cluster: any) => [formatMembers(cluster), cluster.id]));
  await expect(editClusters('mergeClusters', { clusterIds: [ids.a, ids.b] })).rejects.toThrow(
    'an entity of each graph',
  );
  await expect(editClusters('mergeClusters', { clusterIds: [ids.a, (await fetchCluster('a1')).id] })).rejects.toThrow(
    'belong to different alignments',
  );
  const { clusters } = await editClusters('mergeClusters', { clusterIds: [ids.a, ids.y] });
  expect(clusters.map(formatMembers)).toEqual(['a y']);
});
