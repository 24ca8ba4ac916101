import { expect, test } from 'vitest';
import { align } from '../../../src/align.js';
import { GraphBuilder } from '../../../src/graph/graph-builder.js';
import { Random } from '../../../src/compute/numeric/random.js';
import { CARDINALITIES } from '../../../src/graph/model/labels.js';
import { getCardinalityPolicy } from '../../../src/linkage/task/cardinality.js';

const random = new Random(1);
const createWord = () => Array.from({ length: 7 }, () => 'abdeiklmnoprstu'[random.nextInt(15)]).join('');
const PEOPLE = Array.from({ length: 100 }, () => ({
  name: `${createWord()} ${createWord()}`,
  email: `${createWord()}@example.org`,
  street: `${1 + random.nextInt(200)} ${createWord()} Road`,
}));

function buildTable(prefix: string, rows: Record<string, string>[]) {
  const builder = new GraphBuilder();
  rows.forEach((row, index) => {
    for (const [header, value] of Object.entries(row)) builder.addLiteral(`${prefix}${index}`, header, value);
  });
  return builder.build();
}

test.each(CARDINALITIES)('%s is estimated from duplicated records', async (cardinality) => {
  const policy = getCardinalityPolicy(cardinality);
  const leftRows = [...PEOPLE, ...(policy.isUnique('right') ? [] : PEOPLE.slice(0, 5))];
  const rightRows = [...PEOPLE, ...(policy.isUnique('left') ? [] : PEOPLE.slice(5, 10))];
  const alignment = await align({ left: buildTable('l', leftRows), right: buildTable('r', rightRows) });
  expect(alignment.cardinality).toBe(cardinality);
  expect([...alignment.links()]).toHaveLength(leftRows.length + rightRows.length - PEOPLE.length);
});

test('namesakes that nothing separates tie, and leave the cardinality one-to-one', async () => {
  const names = PEOPLE.map(({ name }) => ({ name }));
  const alignment = await align({ left: buildTable('l', names), right: buildTable('r', [...names, names[0]]) });
  expect(alignment.cardinality).toBe('one-to-one');
  expect([...alignment.links()].map(({ left }) => left)).not.toContain('l0');
});

test('a rejected duplicate leaves the cardinality one-to-one', async () => {
  const [left, right] = [buildTable('l', PEOPLE), buildTable('r', [...PEOPLE, PEOPLE[0]])];
  expect((await align({ left, right })).cardinality).toBe('one-to-many');
  expect((await align({ left, right, rejected: [['l0', 'r100']] })).cardinality).toBe('one-to-one');
  expect((await align({ left, right, noCounterpart: { right: ['r100'] } })).cardinality).toBe('one-to-one');
});
