import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { align, evaluate } from '../../src/index.js';
import { runCli } from '../support/command.js';
import { createTempFile, createTempDirectory } from '../support/files.js';
import { toNTriples, generateGraphPair } from '../support/graphs.js';

const formatTsv = (pairs: readonly (readonly string[])[]) => pairs.map((pair) => `${pair.join('\t')}\n`).join('');
const createLinkFile = () => createTempFile('links.csv', 'left,right,probability\na1,b1,0.9\na2,b1,0.4\na2,b2,0.4\n');

function createDataDirectory() {
  const { left, right, links } = generateGraphPair({ size: 300, hasNames: true });
  const [seeds, gold] = [links.slice(0, 60), links.slice(60)];
  const directory = createTempDirectory();
  const files = {
    'left.nt': toNTriples(left),
    'right.nt': toNTriples(right),
    'seeds.tsv': formatTsv(seeds),
    'test.tsv': formatTsv(gold),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  return { left, right, seeds, gold, directory, path: (name: string) => join(directory, name) };
}

test('the output of align has the same metrics as in the library', async () => {
  const { left, right, seeds, gold, path } = createDataDirectory();
  const seedArguments = ['--seeds', path('seeds.tsv')];
  const graphs = ['--left', path('left.nt'), '--right', path('right.nt')];
  await runCli(['align', ...graphs, ...seedArguments, '--top', '5', '--out', path('links.csv')]);
  const { stdout, stderr } = await runCli([
    ...['evaluate', '--links', path('links.csv'), '--gold', path('test.tsv'), path('seeds.tsv'), ...seedArguments],
    ...['--protocol', 'closed', '--incomplete-gold', '--hits-at', '1,5', '--json'],
  ]);
  const links = (await align({ left, right, seeds })).links(5);
  const expected = evaluate({ links, gold, seeds, protocol: 'closed', incompleteGold: true, hitsAt: [1, 5] });
  expect([JSON.parse(stdout), stderr]).toEqual([expected, '']);
  expect(expected.matches.f1).toBeGreaterThan(0.8);
});

test('the text report counts ties, and gold matches that are not listed', async () => {
  const gold = createTempFile('gold.tsv', 'a1\tb1\na2\tb2\na3\tb3\n');
  const { stdout } = await runCli(['evaluate', '--links', createLinkFile(), '--gold', gold]);
  expect(stdout).toMatch(/Hits@1 +0\.500\n.*Mean rank +unknown; 1\.250 .*Not listed +1.*Tied +1.*F1 +0\.500.*ECE/s);
});

test('gold links of other entities cause a warning', async () => {
  const { code, stderr } = await runCli([
    'evaluate',
    '--links',
    createLinkFile(),
    '--gold',
    createTempFile('g.csv', 'x,y'),
  ]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^warning: .*g\.csv: none of its ids occurs in the links/)]);
});

test.each([
  ['b1\ta1\nb2\ta2\n', [], 'gold.tsv: the columns are swapped'],
  ['a1\tb1\na2\n', [], 'gold.tsv: line 2 should contain two ids'],
  ['left\tright\n', [], 'no gold links'],
  ['ours\ttheirs\na1\tb1\n', ['--seeds', 'missing.tsv'], 'missing.tsv: no such file or directory'],
  ['a1\tb1\n', ['--hits-at', '0'], 'list of positive integers'],
])('the gold %j with %j fails with one message', async (gold, args, message) => {
  const files = ['--links', createLinkFile(), '--gold', createTempFile('gold.tsv', gold)];
  const { code, stdout, stderr } = await runCli(['evaluate', ...files, ...args]);
  expect([code, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]]);
});

test('the benchmark scores each peer, hides the test links from it, and continues after one fails', () => {
  const { directory, path } = createDataDirectory();
  const peers = [
    `oracle=cp '${path('test.tsv')}' {out}`,
    'neighbour=cp "$(dirname {left})/test.tsv" {out}',
    'seeds-only=cp {seeds} {out}',
  ].flatMap((peer) => ['--peer', peer]);
  const args = ['--import', 'tsx', 'benchmarks/compare.ts', directory, ...peers];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(stdout.trim().split('\n').slice(2)).toEqual([
    expect.stringMatching(/^\| kgfuse \| [\d.]+ s \| .* \| 1\.0× \| [\d.]+ \| [\d.]+ \|$/),
    expect.stringMatching(/^\| oracle .* 1\.000 \| 1\.000 \|$/),
    expect.stringMatching(/^\| neighbour \| failed /),
    expect.stringMatching(/^\| seeds-only .* 0\.000 \| 0\.000 \|$/),
  ]);
  expect(status).toBe(1);
});
