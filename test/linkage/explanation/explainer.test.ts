import { expect, test } from 'vitest';
import { align } from '../../../src/index.js';
import { buildPeopleGraphs } from '../../support/people.js';

const alignment = await align(buildPeopleGraphs());

test('relations, attributes and classes are aligned, even from five people', () => {
  expect(
    alignment
      .correspondences()
      .map(({ kind, left, right, inverse }) => `${kind} ${left} ${inverse ? '~' : '='} ${right}`)
      .sort(),
  ).toEqual([
    'attribute l:born = r:date',
    'attribute l:name = r:label',
    'class l:ns#City = r:ns#Town',
    'class l:ns#Person = r:ns#Human',
    'relation l:bornIn ~ r:birthplaceOf',
    'relation l:ns#type = r:ns#type',
  ]);
});

test('an explanation lists the matched neighbours, the values for and against the pair, and the runner-up', () => {
  const { neighbours, values, runnerUp } = alignment.explain('l:p4', 'r:p4');
  expect(neighbours[0]).toMatchObject({
    left: { relation: 'l:bornIn', isOutgoing: true, entity: 'l:Brno' },
    right: { relation: 'r:birthplaceOf', isOutgoing: false, entity: 'r:Brno' },
  });
  expect(neighbours[0].weight).toBeGreaterThan(neighbours[1].weight);
  expect(
    values.map(({ left, right, agreement, weight }) => [left.value, right.value, agreement, Math.sign(weight)]),
  ).toEqual([
    ['Kurt Gödel', 'Kurt Gödel', 'equal', 1],
    ['1906-04-28', '3 Jan 1960', 'different', -1],
  ]);
  const [, secondLink] = [...alignment.links(2)].filter(({ left }) => left === 'l:p4');
  expect(runnerUp).toEqual({ entity: secondLink.right, probability: secondLink.probability });
});

test('a pair that is not a candidate is explained too', () => {
  const { values, runnerUp } = alignment.explain('l:p2', 'r:p3');
  expect(values.map(({ left, right, weight }) => [left.attribute, right.attribute, Math.sign(weight)]).sort()).toEqual([
    ['l:born', 'r:date', -1],
    ['l:name', 'r:label', -1],
  ]);
  expect(runnerUp?.entity).toBe('r:p2');
  expect(() => alignment.explain('l:p2', 'nobody')).toThrow('The right graph has no entity "nobody"');
});
