import { setTimeout as delay } from 'node:timers/promises';
import type { Database } from '../../src/storage/client/database.js';
import { findAlignmentsPendingCleanup } from '../../src/storage/repositories/run-cleanup.js';
import { type Client, selectResult } from './client.js';
import { toNTriples } from './graphs.js';
import { buildPeopleGraphs } from './people.js';

/** The ids that `populateStore` gives the graphs and the alignment. */
export const [LEFT, RIGHT, ALIGNMENT] = ['Graph:1', 'Graph:2', 'Alignment:3'];

/** Fills an empty store with every kind of node and relationship. */
export async function populateStore(client: Client, database: Database) {
  // IPTransE needs ten seeds.
  const extraNames = Array.from({ length: 7 }, (_, index) => `x${index}`);
  const seeds = ['p0', 'p1', 'London', ...extraNames].map((name) => `l:${name}\tr:${name}`);
  const [left, right] = Object.entries(buildPeopleGraphs()).map(
    ([[side], graph]) =>
      toNTriples(graph) +
      extraNames.map((name, index) => `<${side}:${name}> <${side}:cites> <${side}:p${index % 2}> .\n`).join(''),
  );
  const createFile = (text: string) => new File([text], 'people.nt');
  const mutate = (field: string) => client.get(`mutation { ${field} { ... on Error { code message } } }`);
  for (const text of [left, right]) await client.importGraph(createFile(text));
  await client.createAlignment(LEFT, RIGHT, new File([seeds.join('\n')], 'seeds.tsv'));
  await client.runToCompletion(ALIGNMENT, { method: 'IPTRANSE', options: { iptranse: { epochs: 3, dimensions: 4 } } });
  const translations = [{ from: 'Brno', to: 'Brünn' }];
  await mutate(
    `cancelRun(id: "${await client.startRun(ALIGNMENT, { method: 'EPEA', options: { epea: { translations } } })}")`,
  );
  await client.runToCompletion(ALIGNMENT);

  // Creates the cluster registry, so that its log has the changes below.
  await synchronizeRegistry(client, ALIGNMENT);
  await confirmIdempotently(client);
  await client.undo((await client.decide('rejectPair', ALIGNMENT, 'l:p3', 'r:p3')).id);
  await client.decideMany(ALIGNMENT, [
    { verdict: 'SAME', left: 'l:p4', right: 'r:p4', note: 'Two\nlines,\u2028"quotes", `ticks` and 𝔾ödel' },
    { verdict: 'UNSURE', left: 'l:Brno', right: 'r:Brno' },
  ]);
  const withoutGödel = left.replace(/^<l:p4>.*\n/gm, '');
  await client.refreshGraph(LEFT, createFile(withoutGödel), true);
  await client.refreshGraph(
    LEFT,
    createFile(`${withoutGödel}<l:p5> <l:name> "Paul Erdős"@hu .\n<l:p5> <l:bornIn> <l:Brno> .\n`),
  );
  await client.runToCompletion(ALIGNMENT);
  await mutate(`drawAudit(alignmentId: "${ALIGNMENT}", size: 3)`);
  await mutate(`claimPairs(alignmentId: "${ALIGNMENT}", claimId: "tab", count: 1)`);
  await client.get(
    `mutation { setFusionRule(rule: { strategy: PREFER, graphIds: ["${RIGHT}"] }) ${selectResult('FusionRule', 'strategy')} }`,
  );
  await chooseGoldenValue(
    client,
    await getClusterId(client, ALIGNMENT, 'Entity:1:l:p0'),
    'column: "l:name", value: "Ada"',
  );
  await synchronizeRegistry(client, ALIGNMENT);
  await waitForCleanup(database);
}

/** Adds a resolving alignment with cluster edits, golden choices, a changed threshold and a draft run. */
export async function addResolvingAlignment(client: Client, database: Database) {
  const mutate = (field: string) => client.get(`mutation { ${field} { ... on Error { code message } } }`);
  const createTable = (prefix: string, people: string[]) => {
    const rows = people.map((name, index) => `${prefix}${index},${name},${name.replace(' ', '.')}@example.org\n`);
    return new File([`id,name,email\n${rows.join('')}`], `${prefix}.csv`);
  };
  const [ada, kurt, emmy, alan] = ['Ada Lovelace', 'Kurt Goedel', 'Emmy Noether', 'Alan Turing'];
  const crm = await client.importGraph(createTable('crm', [ada, ada, kurt, emmy, alan]));
  const billing = await client.importGraph(createTable('billing', [ada, kurt, 'Paul Erdos']));
  const { id: alignment } = await client.get(
    `mutation { createAlignment(graphIds: ["${crm}", "${billing}"], duplicateFreeGraphIds: ["${billing}"]) ${selectResult('Alignment')} }`,
  );
  const getEntityId = (sourceId: string) =>
    `${(sourceId.startsWith('crm') ? crm : billing).replace('Graph', 'Entity')}:${sourceId}`;
  const findCluster = (sourceId: string) => getClusterId(client, alignment, getEntityId(sourceId));
  await synchronizeRegistry(client, alignment);
  await client.runToCompletion(alignment);

  await mutate(`mergeClusters(clusterIds: ["${await findCluster('crm3')}", "${await findCluster('billing2')}"])`);
  await mutate(
    `removeClusterMember(clusterId: "${await findCluster('crm2')}", entityId: "${getEntityId('billing1')}")`,
  );
  await chooseGoldenValue(client, await findCluster('crm3'), `column: "name", entityId: "${getEntityId('billing2')}"`);
  await mutate(
    `setSurvivorship(alignmentId: "${alignment}", survivorship: { columns: [{ column: "email", strategy: MOST_COMPLETE }] })`,
  );
  await client.refreshGraph(crm, createTable('crm', [ada, ada, kurt, emmy]), true);
  await mutate(`setThreshold(alignmentId: "${alignment}", threshold: 0.6)`);
  await client.runToCompletion(alignment, { draft: true });
  await synchronizeRegistry(client, alignment);
  await waitForCleanup(database);
}

async function waitForCleanup(database: Database) {
  while ((await findAlignmentsPendingCleanup(database)).length > 0) await delay(50);
}

async function getClusterId(client: Client, alignment: string, entityId: string): Promise<string> {
  return (await client.get(`{ cluster(id: "${entityId}", alignmentId: "${alignment}") { id } }`)).id;
}

/** @param choice The arguments `column`, and `value` or `entityId`. */
function chooseGoldenValue(client: Client, cluster: string, choice: string) {
  return client.get(`mutation { chooseGoldenValue(clusterId: "${cluster}", ${choice}) ${selectResult('Cluster')} }`);
}

function synchronizeRegistry(client: Client, alignment: string) {
  return client.get(`{ alignment(id: "${alignment}") { clusterEventCursor } }`);
}

/** Confirms a pair under a fixed `requestId`, so only the first call has an effect. */
export function confirmIdempotently(client: Client, right = 'r:p2') {
  return client.decide('confirmPair', ALIGNMENT, 'l:p2', right, { requestId: 'once' });
}

const selectNodes = (field: string, selection: string, args = '') =>
  `${field}(first: 30 ${args}) { nodes { ${selection} } }`;
const queryAlignment = (selection: string) => `{ alignment(id: "${ALIGNMENT}") { ${selection} } }`;
const queryRuns = (selection: string) => queryAlignment(`runs(first: 5) { nodes { id ${selection} } }`);
const queryGraphs = (selection: string) => `{ graphs(first: 3) { nodes { id ${selection} } } }`;

/** Queries on the store of `populateStore` whose responses depend only on stored data, and not on the scoring code. */
export const STORED_DATA_QUERIES = [
  queryGraphs(`name createdAt entityCount tripleCount literalCount ${selectNodes('classes', 'entity { id } instanceCount')}
    versions(first: 5) { nodes { number createdAt report { entityCount nameProperties files { name format } }
      changes { addedTriples removedLiterals added: examples(change: ADDED) } ${selectNodes('entities', 'label vanished', 'change: REMOVED')} } }`),
  queryGraphs(
    selectNodes(
      'entities',
      `id label literals { attribute value language } ${selectNodes('neighbours', 'relation direction entity { id }')}`,
    ),
  ),
  queryGraphs(`known: entity(sourceId: "l:p5") { label } gone: entity(sourceId: "l:p4") { label }
    name: ${selectNodes('search', 'id', 'text: "erd"')} value: ${selectNodes('search', 'id', 'text: "1882"')} vanished: ${selectNodes('search', 'id', 'text: "Gödel"')}`),
  `{ graph(id: "${LEFT}") { ${selectNodes('search', 'id', 'text: "Ada", type: "l:ns#Person"')} } }`,
  queryAlignment(`name createdAt seedCount manyToOne warnings eventCursor currentRun { id } left { id } right { id }
    ${selectNodes('decisions', 'id verdict author createdAt note stands vanished batch { id } undoes { id } left { id } right { id }')}
    ${selectNodes('audits', `id author createdAt population run { id } ${selectNodes('pairs', 'id')}`)}`),
  queryRuns(`status method device warm createdAt threshold pairCount matchCount edgeCount dimensions previousRun { id }
    timings { training } history { round loss matches } ${selectNodes('correspondences', 'kind left right strength')}
    ${selectNodes('linkChanges', 'kind left { id } before { id } after { id }')}`),
  queryRuns(
    selectNodes(
      'pairs',
      `id rank runProbability origin explanation { values { agreement weight left { value } } neighbours { weight left { entity { id } } } }`,
      'status: [CONFIRMED, VANISHED, UNSURE]',
    ),
  ),
  queryAlignment(
    selectNodes(
      'pairs',
      `id ${selectNodes('neighbours', 'leftRelation rightRelation direction pair { id }')}`,
      'status: CONFIRMED',
    ),
  ),
  `{ run(id: "Run:4") { ${selectNodes('entityVectors', 'entity { id } vector')} ${selectNodes('relationVectors', 'relation vector', 'side: RIGHT')} } }`,
  '{ fusionRules { property strategy graphs { id } } }',
  queryAlignment(selectNodes('clusterEvents', 'cursor kind from to createdAt entities { id }')),
];

/** Likewise, on all alignments after `addResolvingAlignment`. */
export const STORED_CLUSTER_QUERIES = [
  'graphs { id } currentRun { id } runs(first: 5) { nodes { id status draft threshold pairCount } }',
  selectNodes('decisions', 'id verdict author left { id } right { id }'),
  `clusterEventCursor ${selectNodes('clusterEvents', 'cursor kind from to createdAt entities { id }')}`,
  selectNodes('clusters', 'id members(first: 5) { nodes { entity { id } } }'),
  selectNodes('clusters', 'goldenRecord { choice { author createdAt } }'),
].map((selection) => `{ alignments(first: 2) { nodes { id ${selection} } } }`);

export const ALL_QUERIES = [
  ...STORED_DATA_QUERIES,
  queryRuns(selectNodes('pairs', 'id status probability linked')),
  queryAlignment(selectNodes('pairs', selectNodes('neighbours', 'leftRelation direction pair { id }'))),
  queryAlignment(`clusterEventCursor ${selectNodes('clusters', 'id version')}`),
  queryAlignment(`metrics { linkCount histogram expectedPrecision } ${selectNodes('reviewQueue', 'id')}`),
  queryGraphs(selectNodes('entities', 'fused { id properties { name conflict values { text } } }')),
  '{ run(id: "Run:4") { completions(head: "l:p0", relation: "l:bornIn") { energy tail { id } } } }',
];

export async function executeQueries(client: Client, queries: string[]) {
  const responses: Record<string, unknown> = {};
  for (const query of queries) responses[query] = await client.get(query);
  return responses;
}
