import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../../src/index.js';
import { selectPcgNodes } from '../../../src/linkage/assignment/pcg-nodes.js';
import { generatePcgEdges } from '../../../src/linkage/pcg/edges.js';
import { generateUnorderedPcgEdges } from '../../../src/linkage/pcg/unordered-edges.js';
import { buildGraph, generateGraphPair, listTriples } from '../../support/graphs.js';

test('the edges are equation 1 over the nodes, with hubs, loops and parallel relations', () => {
  const id = fc.oneof(fc.constant('hub'), fc.nat(30).map(String));
  const graph = fc
    .array(fc.tuple(id, fc.constantFrom('p', 'q'), id), { minLength: 1, maxLength: 80, size: 'max' })
    .map((triples) => buildGraph(triples));
  fc.assert(
    fc.property(
      graph,
      graph,
      fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 200, size: 'max' }),
      (left, right, randomPairs) => {
        const pairs = randomPairs.map(
          ([leftEntity, rightEntity]) =>
            [leftEntity % left.entities.length, rightEntity % right.entities.length] as const,
        );
        const nodes = [...new Map(pairs.map((pair) => [String(pair), pair])).values()];
        const names = nodes.map(
          ([leftEntity, rightEntity]) => `${left.entities[leftEntity]}|${right.entities[rightEntity]}`,
        );
        const expected = listTriples(left)
          .flatMap(([a, r, b]) => listTriples(right).map(([c, s, d]) => [`${a}|${c}`, r, s, `${b}|${d}`]))
          .filter(([source, , , target]) => names.includes(source) && names.includes(target));
        const actual = [...generatePcgEdges(left, right, nodes)].map((edge) => [
          names[edge.source],
          left.relations[edge.leftRelation],
          right.relations[edge.rightRelation],
          names[edge.target],
        ]);
        expect(actual.map(String).sort()).toEqual(expected.map(String).sort());
      },
    ),
  );
});

test('the edges of unordered pairs are equation 1 within and between graphs, each once', () => {
  const id = fc.nat(5).map(String);
  const graph = fc.array(fc.tuple(id, fc.constantFrom('p', 'q'), id), { minLength: 1, maxLength: 20, size: 'max' });
  const recordPairs = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(fc.array(graph, { minLength: 1, maxLength: 3 }), recordPairs, (tripleLists, randomPairs) => {
      const graphs = tripleLists.map((triples, index) =>
        buildGraph(triples.map(([a, r, b]) => [`${index}:${a}`, r, `${index}:${b}`])),
      );
      const records = graphs.flatMap(({ entities }) => entities);
      const pairs = randomPairs
        .map((pair) => pair.map((record) => record % records.length))
        .filter(([a, b]) => a !== b);
      const nodes = [...new Map(pairs.map((pair) => [String(pair.toSorted()), pair])).values()];
      const findNode = (a: string, b: string) =>
        nodes.findIndex(([left, right]) => records[left] === a && records[right] === b);
      const triples = graphs.flatMap(listTriples);
      const expected = triples
        .flatMap(([a, r, b]) =>
          triples.map(([c, s, d]) => [findNode(a, c), r, s, Math.max(findNode(b, d), findNode(d, b))]),
        )
        .filter((edge) => !edge.includes(-1));
      const relations = ['q', 'p'];
      const [left, right] = [0, 1].map((column) => Int32Array.from(nodes, (pair) => pair[column]));
      const actual = [...generateUnorderedPcgEdges(graphs, { left, right }, relations)].map((edge) => [
        edge.source,
        relations[edge.leftRelation],
        relations[edge.rightRelation],
        edge.target,
      ]);
      expect(actual.map(String).sort()).toEqual([...new Set(expected.map(String))].sort());
    }),
  );
});

test("the nodes are each entity's best three pairs and all with probability 0.01 or more, in descending order", async () => {
  const { left, right, links } = generateGraphPair({ size: 300, triplesPerEntity: 3 });
  const alignment = await align({ left, right, seeds: links.slice(0, 90) });
  const allPairs = [...alignment.ranking.iterateRows(Infinity)].flat();
  const countBetter = (pair: (typeof allPairs)[0], side: 'leftIndex' | 'rightIndex') =>
    allPairs.filter((other) => other[side] === pair[side] && other.probability > pair.probability).length;
  const countBetterOrEqual = (pair: (typeof allPairs)[0], side: 'leftIndex' | 'rightIndex') =>
    allPairs.filter((other) => other[side] === pair[side] && other.probability >= pair.probability).length;
  const nodes = selectPcgNodes(alignment.ranking);
  const nodeKeys = new Set(nodes.map(({ leftIndex, rightIndex }) => `${leftIndex},${rightIndex}`));

  const omitted = allPairs.filter((pair) => !nodeKeys.has(`${pair.leftIndex},${pair.rightIndex}`));
  expect(omitted.length).toBeGreaterThan(0);
  expect(
    omitted.filter(
      (pair) =>
        pair.probability >= 0.01 ||
        countBetterOrEqual(pair, 'leftIndex') <= 3 ||
        countBetterOrEqual(pair, 'rightIndex') <= 3,
    ),
  ).toEqual([]);
  expect(
    nodes.filter(
      (pair) => pair.probability < 0.01 && countBetter(pair, 'leftIndex') >= 3 && countBetter(pair, 'rightIndex') >= 3,
    ),
  ).toEqual([]);
  expect(nodes.map(({ probability }) => probability)).toEqual(
    nodes.map(({ probability }) => probability).sort((a, b) => b - a),
  );
});
