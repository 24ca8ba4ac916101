import { expect, test } from 'vitest';
import { selectResult } from '../../../../support/client.js';
import { downloadExport } from '../../../../support/exports.js';
import { useServer } from '../../../../support/server.js';

const server = useServer();

const PEOPLE = ['Ada Byron', 'Alan Turing', 'Grace Hopper', 'Kurt Gödel'];
const LEFT_TABLE = ['id,name', ...PEOPLE.map((name, index) => `a${index},${name}`)].join('\n');
const RIGHT_TABLE = `${LEFT_TABLE.replaceAll('\na', '\nb')}\nc0,${PEOPLE[0]}`;
let graphs: Promise<string[]> | undefined;

async function createAlignment(args: string, seedFile?: File) {
  const { client } = server;
  graphs ??= client.importGraphs([LEFT_TABLE, RIGHT_TABLE].map((text) => new File([text], 'people.csv')));
  const [left, right] = await graphs;
  return client.get(
    `mutation ($seedFile: File) { createAlignment(leftGraphId: "${left}", rightGraphId: "${right}", seedFile: $seedFile, ${args})
      ${selectResult('Alignment', 'id cardinalityOption cardinality uniqueSides')} }`,
    { seedFile },
  );
}

/** Returns the alignment's cardinalities, and the links of the left entity a0. */
async function fetchState(id: string) {
  const { left, ...cardinalities } = await server.client.get(`{ alignment(id: "${id}") {
    cardinality currentRun { cardinality }
    left { entity(sourceId: "a0") {
      counterpart(alignmentId: "${id}") { sourceId }
      counterparts(alignmentId: "${id}", first: 5) { nodes { entity { sourceId } pair { status } } } } } } }`);
  const { counterpart, counterparts } = left.entity;
  const links = counterparts.nodes.map(({ entity, pair }: any) => `${entity.sourceId} ${pair.status}`).sort();
  return { ...cardinalities, best: counterpart?.sourceId, links };
}

test.each([
  ['', 'AUTO', 'ONE_TO_ONE', ['LEFT', 'RIGHT']],
  ['manyToOne: false', 'ONE_TO_ONE', 'ONE_TO_ONE', ['LEFT', 'RIGHT']],
  ['manyToOne: true', 'MANY_TO_ONE', 'MANY_TO_ONE', ['LEFT']],
  ['cardinality: MANY_TO_MANY', 'MANY_TO_MANY', 'MANY_TO_MANY', []],
  ['seeds: [{left: "a0", right: "b0"}, {left: "a0", right: "c0"}]', 'AUTO', 'ONE_TO_MANY', ['RIGHT']],
])('an alignment with "%s" has the option %s and the cardinality %s', async (args, option, cardinality, sides) => {
  expect(await createAlignment(args)).toMatchObject({ cardinalityOption: option, cardinality, uniqueSides: sides });
});

test('cardinality and manyToOne must agree', async () => {
  await expect(createAlignment('cardinality: ONE_TO_MANY, manyToOne: true')).rejects.toThrow('Omit manyToOne');
});

test('the current run sets the cardinality, and confirmations survive a stricter run and a re-import', async () => {
  const { client } = server;
  const { id } = await createAlignment('cardinality: ONE_TO_ONE');
  await client.runToCompletion(id, { options: { cardinality: 'ONE_TO_MANY' } });
  await client.decide('confirmPair', id, 'a0', 'c0');
  expect(await fetchState(id)).toEqual({
    cardinality: 'ONE_TO_MANY',
    currentRun: { cardinality: 'ONE_TO_MANY' },
    best: 'c0',
    links: ['b0 MATCH', 'c0 CONFIRMED'],
  });
  expect((await downloadExport(client, id, 'links.tsv')).match(/^a0\t/gm)).toHaveLength(2);

  await client.decide('confirmPair', id, 'a0', 'b0');
  await client.runToCompletion(id);
  const links = ['b0 CONFIRMED', 'c0 CONFIRMED'];
  expect(await fetchState(id)).toMatchObject({ cardinality: 'ONE_TO_ONE', links });
  await expect(client.decide('confirmPair', id, 'a0', 'b1')).rejects.toThrow('already has a match');

  const history = await downloadExport(client, id, 'decisions.jsonl');
  const copy = await createAlignment('', new File([history], 'decisions.jsonl'));
  expect(await fetchState(copy.id)).toMatchObject({ links });
  expect(await downloadExport(client, copy.id, 'decisions.jsonl')).toBe(history);
});

test('many-to-many matches are exported and fused, except across a non-exact match', async () => {
  const { client } = server;
  // Imported in sequence: a fused entity takes its IRI from its member in the oldest graph.
  const left = await client.importGraph(new File([`${LEFT_TABLE}\nd0,${PEOPLE[0]}`], 'people.csv'));
  const right = await client.importGraph(new File([RIGHT_TABLE], 'people.csv'));
  const id = await client.createAlignment(left, right);
  await client.runToCompletion(id, { options: { cardinality: 'MANY_TO_MANY' } });
  const fetchFusedEntity = async () => {
    const { entity } = await client.get(`{ graph(id: "${left}") { entity(sourceId: "a0") {
      fused { members { nodes { sourceId } } conflicts { nodes { kind } } } } } }`);
    return {
      members: entity.fused.members.nodes.map(({ sourceId }: any) => sourceId).sort(),
      conflicts: entity.fused.conflicts.nodes.map(({ kind }: any) => kind),
    };
  };
  expect(await fetchFusedEntity()).toEqual({ members: ['a0', 'b0', 'c0', 'd0'], conflicts: [] });
  expect((await downloadExport(client, id, 'links.tsv')).match(/^[ad]0\t[bc]0\t/gm)).toHaveLength(4);
  expect(await downloadExport(client, id, 'links.rdf')).toContain('<type>**</type>');
  const fusedQuads = await downloadExport(client, id, 'fused.nq');
  const subjects = [...fusedQuads.matchAll(/^<\S+:(\w+)> <\S+#sameAs>/gm)].map(([, sourceId]) => sourceId);
  expect(subjects.sort()).toEqual(['a0', 'a0', 'a0', 'a1', 'a2', 'a3']);

  await client.get(
    `mutation { markRelatedMatch(alignmentId: "${id}", left: "a0", right: "c0") ${selectResult('Decision')} }`,
  );
  const { members, conflicts } = await fetchFusedEntity();
  expect(members).not.toContain('c0');
  expect(conflicts).toEqual(['REJECTED']);
  const mappings = await downloadExport(client, id, 'links.sssom.tsv');
  expect([/skos:exactMatch/g, /skos:relatedMatch/g].map((pattern) => mappings.match(pattern)?.length)).toEqual([6, 1]);
});
