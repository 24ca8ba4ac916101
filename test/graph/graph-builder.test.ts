import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildAdjacency } from '../../src/graph/adjacency.js';
import { getLabels, selectLabel } from '../../src/graph/text/names.js';
import { buildGraph, listTriples } from '../support/graphs.js';

const id = fc.constantFrom(...'abcdefg');
const triples = fc.array(fc.tuple(id, fc.constantFrom('p', 'q'), id), { maxLength: 40 });

test('the same statements give the same graph, in any order and with duplicates', () => {
  fc.assert(
    fc.property(triples, triples, (links, literals) => {
      const graph = buildGraph(links, literals);
      expect(buildGraph([...links.toReversed(), ...links], [...literals.toReversed(), ...literals])).toEqual(graph);
      expect(listTriples(graph).map(String).sort()).toEqual([...new Set(links.map(String))].sort());
    }),
  );
});

test('both adjacency indexes hold every edge, in both directions', () => {
  fc.assert(
    fc.property(triples, (links) => {
      const graph = buildGraph(links);
      const { subject, relation, object } = graph.triples;
      const expected = [...subject]
        .flatMap((s, i) =>
          s === object[i]
            ? []
            : [
                [s, 2 * relation[i], object[i]],
                [object[i], 2 * relation[i] + 1, s],
              ],
        )
        .map(String);
      const adjacency = buildAdjacency(graph);
      const listRange = (start: Int32Array, i: number) =>
        Array.from({ length: start[i + 1] - start[i] }, (_, k) => start[i] + k);
      const byNeighbour = graph.entities.flatMap((_, entity) =>
        listRange(adjacency.neighbourStart, entity).flatMap((neighbourIndex) =>
          listRange(adjacency.edgeStart, neighbourIndex).map(
            (edge) => `${entity},${adjacency.edgeRelation[edge]},${adjacency.neighbours[neighbourIndex]}`,
          ),
        ),
      );
      const byGroup = graph.entities.flatMap((_, entity) =>
        listRange(adjacency.groupStart, entity).flatMap((group) =>
          listRange(adjacency.groupNeighbourStart, group).map(
            (index) => `${entity},${adjacency.groupRelation[group]},${adjacency.groupNeighbours[index]}`,
          ),
        ),
      );
      expect(byNeighbour.sort()).toEqual(expected.sort());
      expect(byGroup.sort()).toEqual(expected);
    }),
  );
});

test('a label falls back from the preferred languages to mul, and then to any', () => {
  const createLabel = (value: string, language: string) => ({ attribute: 'label', value, language, datatype: '' });
  const names = [createLabel('Wien', 'de'), createLabel('Vienna', 'en-gb'), createLabel('Vindobona', 'mul')];
  expect(selectLabel(getLabels(names), ['fr', 'EN', 'de'])).toBe('Vienna');
  expect(selectLabel(getLabels(names), ['de-CH'])).toBe('Wien');
  expect(selectLabel(getLabels(names), ['fr'])).toBe('Vindobona');
  expect(selectLabel(getLabels(names.slice(0, 1)), ['fr'])).toBe('Wien');
  expect(selectLabel(getLabels([{ ...createLabel('1900', ''), attribute: 'year' }]), [])).toBeUndefined();
});
