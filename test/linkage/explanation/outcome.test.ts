import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align, type AlignOptions } from '../../../src/index.js';
import { findOutcomeCause, type OutcomeInput } from '../../../src/linkage/explanation/outcome.js';
import { buildGraph, buildTable } from '../../support/graphs.js';
import { buildPeopleGraphs } from '../../support/people.js';

const people = buildPeopleGraphs();
const alignPeople = (options: Partial<AlignOptions> = {}) =>
  align({ ...people, onWarning: () => undefined, ...options });

test('a predicted match names its evidence and its conflicts', async () => {
  const alignment = await alignPeople();
  const { outcome, conflicts } = alignment.explain('l:p4', 'r:p4');
  expect(outcome).toMatchObject({ match: true, reason: 'evidence', competitor: null });
  expect(outcome.summary).toMatch(/^A match: .*%, from .*l:name.*, although they differ in l:born\.$/);
  expect(conflicts.map(({ left, right }) => [left.value, right.value])).toEqual([['1906-04-28', '3 Jan 1960']]);
  expect(alignment.explain('l:p0', 'r:p0').conflicts).toEqual([]);
});

test('the outcome of every pair agrees with the links', async () => {
  const alignment = await alignPeople({ seeds: [['l:p0', 'r:p0']] });
  const links = [...alignment.links(100)];
  for (const left of people.left.entities) {
    for (const right of people.right.entities) {
      const link = links.find((candidate) => candidate.left === left && candidate.right === right);
      const { outcome } = alignment.explain(left, right);
      expect([outcome.match, outcome.probability]).toEqual([link?.match ?? false, link?.probability ?? null]);
      expect(outcome.summary).toMatch(outcome.match ? /^A match: / : /^Not a match: /);
    }
  }
});

test('labels decide their own pairs, and are the competitors of others', async () => {
  const alignment = await alignPeople({
    seeds: [['l:p0', 'r:p0']],
    confirmed: [['l:p1', 'r:p1']],
    rejected: [['l:p2', 'r:p2']],
    noCounterpart: { right: ['r:p3'] },
  });
  const outcomes = [0, 1, 2, 3].map((index) => alignment.explain(`l:p${index}`, `r:p${index}`).outcome);
  expect(outcomes.map(({ reason }) => reason)).toEqual(['seed', 'confirmed', 'rejected', 'no-counterpart']);
  expect(outcomes[3].summary).toBe('Not a match: a curator marked the right entity as having no counterpart.');
  expect(alignment.explain('l:p0', 'r:p2').outcome).toMatchObject({
    reason: 'competitor',
    competitor: { side: 'right', entity: 'r:p0', probability: 1 },
  });
  expect(alignment.explain('l:p2', 'r:p1').outcome).toMatchObject({
    reason: 'competitor',
    competitor: { side: 'left', entity: 'l:p1' },
    summary: expect.stringMatching(/the right entity is matched with .*l:p1.* instead/),
  });
});

test('identifiers and rules decide pairs, and a rule is named', async () => {
  const alignment = await align({
    left: buildTable({
      a: { name: 'Nora Quill', vat: 'DE4417' },
      b: { name: 'Otto Marsh', vat: 'DE9021' },
      c: { name: 'Ida Brandt', born: '1961-02-03' },
      d: { name: 'Paul Okafor', email: 'po@mail.example' },
    }),
    right: buildTable({
      w: { name: 'Quill Trading', vat: 'DE4417' },
      x: { name: 'Otto Marsh', vat: 'DE7350' },
      y: { name: 'Ida Brandt', born: '1988-11-20' },
      z: { name: 'Okafor and Sons', email: 'po@mail.example' },
    }),
    identifierProperties: ['vat'],
    rules: { neverMatchIfDifferent: ['born'], alwaysMatchIfEqual: [{ columns: ['email'] }] },
    onWarning: () => undefined,
  });
  const outcomes = ['aw', 'bx', 'cy', 'dz'].map(([left, right]) => alignment.explain(left, right).outcome);
  expect(outcomes.map(({ reason, match }) => [reason, match])).toEqual([
    ['same-identifier', true],
    ['different-identifiers', false],
    ['never-rule', false],
    ['always-rule', true],
  ]);
  expect(outcomes[2].summary).toBe('Not a match: rules.neverMatchIfDifferent[0] (born) excludes it.');
});

test('a type filter and a shared IRI are reported', async () => {
  const alignment = await alignPeople({ types: ['Person', 'Human'] });
  expect(alignment.explain('l:p0', 'r:London').outcome).toMatchObject({
    reason: 'excluded-type',
    summary: expect.stringContaining('the right entity'),
  });
  const iri = 'http://example.org/brno';
  const graph = buildGraph([], [[iri, 'name', 'Brno']]);
  expect((await align({ left: graph, right: graph })).explain(iri, iri).outcome.reason).toBe('same-iri');
});

test('a threshold, a tie and a lack of common evidence are distinguished', async () => {
  const strict = await alignPeople({ threshold: 0.999999999 });
  expect(strict.explain('l:p0', 'r:p0').outcome).toMatchObject({
    reason: 'below-threshold',
    summary: expect.stringContaining('threshold of 99.9999999%'),
  });
  const alignment = await align({
    left: buildTable({ a: { name: 'Nora Quill' }, b: { name: 'Otto Marsh' }, c: { name: 'Zbigniew' } }),
    right: buildTable({ x: { name: 'Nora Quill' }, y: { name: 'Nora Quill' }, z: { name: 'Otto Marsh' } }),
    cardinality: 'one-to-one',
  });
  expect(alignment.explain('a', 'x').outcome).toMatchObject({
    reason: 'tie',
    competitor: { side: 'right', entity: 'y' },
    summary: expect.stringContaining('"Nora Quill" (y)'),
  });
  expect(alignment.explain('c', 'x').outcome).toMatchObject({
    reason: 'not-candidate',
    probability: null,
    summary: expect.stringContaining('too little in common'),
  });
});

test('the summary quotes the words that distinguish lookalikes', async () => {
  const alignment = await align({
    left: buildTable({ a: { name: 'Harbour Fund II' }, b: { name: 'Harbour Fund III' }, c: { name: 'Otto Marsh' } }),
    right: buildTable({ x: { name: 'Harbour Fund III' }, y: { name: 'Otto Marsh' } }),
    cardinality: 'one-to-one',
  });
  expect(alignment.explain('a', 'x').outcome.summary).toMatch(
    /^Not a match: the right entity is matched with "Harbour Fund III" \(b\) instead, .*"II" against "III"\.$/,
  );
});

test('the cause of an unconstrained non-match is consistent with its competing pairs', () => {
  const probability = fc.integer({ min: 0, max: 10 }).map((tenths) => tenths / 10);
  const competingPair = fc.record({
    side: fc.constantFrom('left', 'right'),
    entity: fc.nat(),
    probability,
    match: fc.boolean(),
    isCertain: fc.constant(false),
  });
  fc.assert(
    fc.property(probability, fc.array(competingPair, { maxLength: 4 }), (pairProbability, competingPairs) => {
      const input: OutcomeInput<number> = {
        match: false,
        probability: pairProbability,
        threshold: 0.5,
        constraint: undefined,
        competingPairs,
      };
      const { reason, competitor } = findOutcomeCause(input);
      const matchProbabilities = competingPairs.filter(({ match }) => match).map((pair) => pair.probability);
      expect(reason === 'competitor').toBe(matchProbabilities.length > 0);
      const expected = { competitor: Math.max(...matchProbabilities), tie: pairProbability }[reason as string];
      expect(competitor?.probability).toBe(expected);
    }),
    { seed: 1 },
  );
});
