import { expect, test } from 'vitest';
import { runCli } from '../support/command.js';
import { createTempFile } from '../support/files.js';
import { generatePeople } from '../support/records.js';

test('resolve --why explains records by id, or by source and id, in place of the crosswalk', async () => {
  const people = generatePeople(20, 1);
  const createSource = (name: string, ids: readonly string[]) => {
    const rows = ids.map((id, index) => [id, ...Object.values(people[index])].join());
    return ['--source', createTempFile(`${name}.csv`, [['id', ...Object.keys(people[0])].join(), ...rows].join('\n'))];
  };
  const listIds = (prefix: string) =>
    people.map((_, index) => (index === 0 ? 'shared' : `${prefix}${(7 * index) % 20}`));
  const sources = [...createSource('crm', listIds('c')), '--duplicate-free', ...createSource('shop', listIds('s'))];
  const { code, stdout } = await runCli([
    'resolve',
    ...sources,
    '--why',
    'crm.csv:shared',
    'shop.csv:shared',
    'c1',
    'c2',
  ]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^crm.csv:shared and shop.csv:shared\n {2}A match: /);
  expect(stdout).toContain('c1 and c2\n  Not a match: the two are from the same duplicate-free source.');
});

test('resolve --why rejects an odd number of records before it reads a source', async () => {
  const { code, stderr } = await runCli(['resolve', '--source', 'missing.csv', '--why', 'a']);
  expect(code).not.toBe(0);
  expect(stderr).toContain('"a" has no right id');
});
