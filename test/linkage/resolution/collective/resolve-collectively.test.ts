import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../../src/compute/numeric/random.js';
import { readGraph } from '../../../../src/formats/read-graph.js';
import type { KnowledgeGraph } from '../../../../src/graph/model/knowledge-graph.js';
import { preprocessSelfJoin } from '../../../../src/linkage/preprocessing/preprocess-graphs.js';
import {
  COLLECTIVE_FEATURES,
  CollectiveFeatureExtractor,
} from '../../../../src/linkage/resolution/collective/collective-features.js';
import { CollectivePass } from '../../../../src/linkage/resolution/collective/collective-pass.js';
import { NodeClasses } from '../../../../src/linkage/resolution/collective/node-classes.js';
import { COLLECTIVE_SCORER } from '../../../../src/linkage/resolution/collective/resolve-collectively.js';
import { ResolutionExplanationBuilder } from '../../../../src/linkage/resolution/explanation/explanation-builder.js';
import { resolveGraphs } from '../../../../src/linkage/resolve-graphs.js';
import { DEFAULT_OPTIONS } from '../../../../src/linkage/task/options/linkage-options.js';
import { createTempFile } from '../../../support/files.js';
import { buildGraph, generateGraphPair, listTriples, type Triple } from '../../../support/graphs.js';
import { generateProperName } from '../../../support/records.js';
import { listDuplicates } from '../../../support/resolutions.js';

const LABELS = {
  Person: ['Irene Fontaine', 'I. Fontaine', 'Bruno Fontaine', 'B. Fontaine', 'Oscar Lindqvist', 'Lindqvist'],
  Organization: ['National Maritime Museum', 'NMM', 'Leeds Observatory', 'Leeds Observ.'],
  Location: ['Leeds', 'Exeter', 'Dundee', 'Greenwich', 'Fontaine'],
};
const EDGES: Triple[] = [
  ['Irene Fontaine', 'BORN_IN', 'Exeter'],
  ['I. Fontaine', 'BORN_IN', 'Exeter'],
  ['Irene Fontaine', 'SPOUSE', 'Bruno Fontaine'],
  ['I. Fontaine', 'SPOUSE', 'B. Fontaine'],
  ['Bruno Fontaine', 'BORN_IN', 'Leeds'],
  ['B. Fontaine', 'BORN_IN', 'Leeds'],
  ['Oscar Lindqvist', 'BORN_IN', 'Dundee'],
  ['Lindqvist', 'BORN_IN', 'Dundee'],
  ['Oscar Lindqvist', 'WORKED_AT', 'National Maritime Museum'],
  ['Lindqvist', 'WORKED_AT', 'NMM'],
  ['National Maritime Museum', 'LOCATED_IN', 'Greenwich'],
  ['NMM', 'LOCATED_IN', 'Greenwich'],
  ['Leeds Observatory', 'LOCATED_IN', 'Leeds'],
  ['Leeds Observ.', 'LOCATED_IN', 'Leeds'],
];
const DUPLICATES = [
  ['B. Fontaine', 'Bruno Fontaine'],
  ['I. Fontaine', 'Irene Fontaine'],
  ['Leeds Observ.', 'Leeds Observatory'],
  ['Lindqvist', 'Oscar Lindqvist'],
  ['NMM', 'National Maritime Museum'],
];
const NODES = Object.entries(LABELS).flatMap(([label, names]) => names.map((name) => ({ name, label })));
const NO_LINKS = { left: new Int32Array(), right: new Int32Array(), probability: new Float64Array() };

const readNodeAndEdgeFiles = () =>
  readGraph([
    createTempFile(
      'nodes.csv',
      ['id:ID,:LABEL', ...NODES.map(({ name, label }) => `${name},__Entity__;${label}`)].join('\n'),
    ),
    createTempFile('edges.csv', [':START_ID,:TYPE,:END_ID', ...EDGES].join('\n')),
  ]);

async function findDuplicates(...graphs: KnowledgeGraph[]) {
  const sources = graphs.map((graph, index) => ({ name: `source ${index}`, graph }));
  return listDuplicates(sources, await resolveGraphs(sources));
}

test('the shipped model fits the features', () => {
  expect(COLLECTIVE_SCORER.acceptsModel(COLLECTIVE_SCORER.loadModel())).toBe(true);
});

test('node and edge files whose ids are names are resolved and explained by their neighbours', async () => {
  const sources = [{ name: 'extracted', graph: await readNodeAndEdgeFiles() }];
  const result = await resolveGraphs(sources);
  expect(listDuplicates(sources, result)).toEqual(DUPLICATES);
  const builder = new ResolutionExplanationBuilder(sources, result);
  const { entities } = sources[0].graph;
  const explain = (left: string, right: string) =>
    builder.buildExplanation(entities.indexOf(left), entities.indexOf(right));
  const neighbours = explain('Lindqvist', 'Oscar Lindqvist').neighbours.map(({ left, right }) => [
    left.entity.id,
    right.entity.id,
  ]);
  expect(neighbours).toEqual(
    expect.arrayContaining([
      ['Dundee', 'Dundee'],
      ['NMM', 'National Maritime Museum'],
    ]),
  );
  expect(explain('Fontaine', 'B. Fontaine').outcome).toMatchObject({ match: false, reason: 'different-kinds' });
});

test('RDF with opaque IRIs has its names in an id property', async () => {
  const getIri = (name: string) => `http://example.org/n${NODES.findIndex((node) => node.name === name)}`;
  const lines = [
    ...NODES.map(
      ({ name, label }) => `<${getIri(name)}> a <http://example.org/${label}>; <http://example.org/id> "${name}".`,
    ),
    ...EDGES.map(
      ([subject, relation, object]) => `<${getIri(subject)}> <http://example.org/${relation}> <${getIri(object)}>.`,
    ),
  ];
  const graph = await readGraph([createTempFile('graph.ttl', lines.join('\n'))]);
  expect(await findDuplicates(graph)).toEqual(DUPLICATES.map((names) => names.map(getIri).sort()).sort());
});

test('the duplicates within one graph all join their counterpart in another', async () => {
  const { left, right, links } = generateGraphPair({ size: 150, hasNames: true });
  const copiedIds = new Set(links.slice(0, 40).map(([id]) => id));
  const listIds = (id: string) => (copiedIds.has(id) ? [id, `${id}b`] : [id]);
  const graph = buildGraph(
    listTriples(left).flatMap(([subject, relation, object]) =>
      listIds(subject).flatMap((from) => listIds(object).map((to): Triple => [from, relation, to])),
    ),
    left.entities.flatMap((id, entity) =>
      left.literals[entity].flatMap(({ attribute, value }) =>
        listIds(id).map((copy): Triple => [copy, attribute, value]),
      ),
    ),
  );
  const clusters = new Set((await findDuplicates(graph, right)).map(String));
  const correctLinks = links.filter(([leftId, rightId]) => clusters.has(String([...listIds(leftId), rightId].sort())));
  expect(correctLinks.length).toBeGreaterThan(0.9 * links.length);
});

test('classes are disjoint unless a node has both, one is a subclass, or their namespaces differ', () => {
  const types = {
    a: 'Entity Person',
    b: 'Entity Person Actor',
    c: 'Entity Person Director Actor',
    d: 'Entity Place',
    e: 'Entity',
    f: 'City',
  };
  const graph = buildGraph([
    ...Object.entries(types).flatMap(([id, names]) =>
      names.split(' ').map((name): Triple => [id, 'type', `http://one.example/${name}`]),
    ),
    ['g', 'type', 'http://two.example/Human'],
    ['http://one.example/City', 'subClassOf', 'http://one.example/Place'],
    ['h', 'knows', 'a'],
  ]);
  const classes = new NodeClasses(graph);
  const areDisjoint = (pair: string) =>
    classes.areDisjoint(graph.entities.indexOf(pair[0]), graph.entities.indexOf(pair[1]));
  expect(['ab', 'bc', 'ad', 'cd', 'ae', 'df', 'fd', 'af', 'ag', 'ah'].filter(areDisjoint)).toEqual(['ad', 'cd', 'af']);
});

test('a hub adds no candidates, except for its neighbours that share a word', () => {
  const random = new Random(1);
  const names = [
    ...Array.from({ length: 2000 }, () => `${generateProperName(random)} ${generateProperName(random)}`),
    'Ada Lovelace',
    'Lovelace',
  ];
  const graph = buildGraph(
    names.map((_, index) => [`n${index}`, 'LIVES_IN', 'hub']),
    names.map((name, index) => [`n${index}`, 'name', name]),
  );
  const { left, right } = CollectivePass.createFirst(preprocessSelfJoin(graph, DEFAULT_OPTIONS), NO_LINKS).context
    .pairs;
  const pairs = Array.from(left, (node, pair) => [graph.entities[node], graph.entities[right[pair]]].sort());
  expect(pairs).toContainEqual(['n2000', 'n2001']);
  expect(pairs.length).toBeLessThan(5 * names.length);
});

test('any graph gives distinct ordered pairs, each with all features and a probability below 1', () => {
  const id = fc.constantFrom(...'abcdefg'.split(''));
  const triples = fc.array(fc.tuple(id, fc.constantFrom('r', 's', 'type'), id), { minLength: 1, maxLength: 20 });
  const literals = fc.array(
    fc.tuple(id, fc.constantFrom('name', 'note'), fc.constantFrom('Ann Lee', 'A. Lee', 'AL', 'the', '7', '')),
  );
  const [network] = COLLECTIVE_SCORER.decodeModel();
  fc.assert(
    fc.property(triples, literals, (graphTriples, graphLiterals) => {
      const pass = CollectivePass.createFirst(
        preprocessSelfJoin(buildGraph(graphTriples, graphLiterals), DEFAULT_OPTIONS),
        NO_LINKS,
      );
      const { left, right, probability } = pass.scorePairs(network);
      const extractor = new CollectiveFeatureExtractor(pass.context, new Uint8ClampedArray(COLLECTIVE_FEATURES.length));
      expect(new Set(Array.from(left, (node, pair) => `${node} ${right[pair]}`)).size).toBe(left.length);
      left.forEach((node, pair) => {
        expect(node).toBeLessThan(right[pair]);
        expect(probability[pair]).toBeLessThan(1);
        expect(extractor.extractFeatures(pair, 0)).toBe(
          COLLECTIVE_FEATURES.filter((name) => !name.startsWith('padding')).length,
        );
      });
    }),
    { seed: 1, numRuns: 40 },
  );
});
