import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { align } from '../../src/index.js';
import { runCli } from '../support/command.js';
import { createTempFile, createTempDirectory } from '../support/files.js';
import { toNTriples, generateGraphPair } from '../support/graphs.js';

const createPeopleArguments = () => [
  ...['--left', createTempFile('a.csv', 'id,name\n1,Ada Byron\n2,Alan Turing\n')],
  ...['--right', createTempFile('b.csv', 'id,name\n1,Alan Turing\n2,Ada Byron\n')],
];
const parseTsv = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((row) => row.split('\t'));

test('links go to standard output and progress to standard error, with no Java', async () => {
  const { code, stdout, stderr } = await runCli(['align', ...createPeopleArguments()], { PATH: '' });
  const [header, ...rows] = parseTsv(stdout);
  expect(header.slice(0, 4)).toEqual(['left', 'right', 'probability', 'match']);
  expect(rows.map(([left, right, , match]) => [left, right, match]).sort()).toEqual([
    ['1', '2', 'true'],
    ['2', '1', 'true'],
  ]);
  expect(stderr).toMatch(/^Round 1\/.*Found 2 new matches/s);
  expect(stderr).toContain('Column types of the left table: "name" person-name.');
  expect(code).toBe(0);
});

test('a CSV of links has the cells of a table without ids, and serves as seeds once it is reviewed', async () => {
  const left = createTempFile('a.csv', 'land,name,match\nUK,"Byron, Ada","=1;\n2"\nUK,Alan Turing,\n');
  const sides = [
    '--left',
    left,
    '--right',
    createTempFile('b.csv', 'id,name\n1,Alan Turing\n2,Ada Byron\n'),
    '--quiet',
  ];
  const out = join(createTempDirectory(), 'links.csv');
  await runCli(['align', ...sides, '--out', out]);
  const text = readFileSync(out, 'utf8');
  expect(text).toMatch(/^\uFEFFleft,right,probability,match,origin,left.land,left.name,left.match\n/);
  expect(text).toMatch(/^row-1,2,[\d.]+,true,predicted,UK,"Byron, Ada","'=1;\n2"$/m);
  expect(text).toMatch(/^row-2,1,[\d.]+,true,predicted,UK,Alan Turing,$/m);
  expect(await runCli(['align', ...sides, '--seeds', out])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no usable seed: skipped 2 predicted matches'),
  });
  const reviewed = createTempFile(
    'reviewed.csv',
    text.replace('left,', 'verdict,left,').replace(/^row-/gm, 'same,row-'),
  );
  const { stdout, stderr } = await runCli(['align', ...sides, '--seeds', reviewed]);
  expect([stdout.match(/\ttrue\tknown\n/g)?.length, stderr]).toEqual([2, '']);
});

test('several files per side, seeds and --top give the same links as the library', async () => {
  const { left, right, links } = generateGraphPair({ size: 2000, hasNames: true });
  const seeds = links.slice(0, 400);
  const lines = toNTriples(left).split(/(?<=\n)/);
  const out = join(createTempDirectory(), 'links.tsv');
  const { stderr } = await runCli([
    ...[
      'align',
      '--left',
      createTempFile('one.nt.gz', gzipSync(lines.slice(0, 99).join(''))),
      '--left',
      createTempFile('two.ttl', lines.slice(99).join('')),
    ],
    ...[
      '--right',
      createTempFile('right.nt', toNTriples(right)),
      '--seeds',
      createTempFile('seeds.csv', seeds.join('\n')),
    ],
    ...['--method', 'soft-pcg', '--top', '3', '--out', out, '--quiet'],
  ]);
  const expected = [...(await align({ left, right, seeds })).links(3)].map((link) => Object.values(link).map(String));
  expect(stderr).toBe('');
  expect(expected).not.toEqual([]);
  expect(parseTsv(readFileSync(out, 'utf8')).slice(1)).toEqual(expected);
});

test.each([
  [['--left', 'missing.nt'], 'missing.nt: no such file or directory'],
  [['--seeds', 'missing.tsv'], 'missing.tsv: no such file or directory'],
  [['--out', 'no/such/links.tsv'], 'no/such/links.tsv: cannot be written'],
  [['--out', 'links.xlsx'], 'must end in one of .sssom.tsv, .tsv'],
  [['--top', 'many'], 'must be an integer'],
  [['--method', 'magic'], 'soft-pcg'],
])('%j fails with one message', async (args, message) => {
  const { code, stdout, stderr } = await runCli(['align', ...createPeopleArguments(), ...args]);
  expect({ code, stdout, lines: stderr.trim().split('\n') }).toEqual({
    code: 1,
    stdout: '',
    lines: [expect.stringContaining(message)],
  });
});

test('a syntax error in a large file leaves the previous output unchanged', async () => {
  const invalidFile = createTempFile('big.nt', `${'<a:a> <a:p> <a:b> .\n'.repeat(20_000)}oops`);
  const out = createTempFile('links.tsv', 'earlier');
  const { stderr } = await runCli(['align', ...createPeopleArguments(), '--left', invalidFile, '--out', out]);
  expect(stderr).toBe(`error: ${invalidFile}: Unexpected "oops" on line 20001.\n`);
  expect([readdirSync(dirname(out)), readFileSync(out, 'utf8')]).toEqual([['links.tsv'], 'earlier']);
});

test('an input is not overwritten by the result', async () => {
  const args = createPeopleArguments();
  expect((await runCli(['align', ...args, '--out', args[1]])).stderr).toContain('it is also an input');
});

test('each side has its own encoding and id column, and explanations and correspondences go to files', async () => {
  const left = createTempFile('a.csv', Buffer.from('name,ref\nJörg Müller,Mü\n', 'latin1'));
  const [explain, correspondences] = ['why.jsonl', 'schema.jsonl'].map((name) => join(createTempDirectory(), name));
  await runCli([
    ...['align', '--left', left, '--left-encoding', 'windows-1252', '--left-id-column', 'ref'],
    ...[
      '--right',
      createTempFile('b.csv', 'id,label\nJö,Jörg Müller\n'),
      '--explain',
      explain,
      '--correspondences',
      correspondences,
    ],
  ]);
  expect(JSON.parse(readFileSync(explain, 'utf8'))).toMatchObject({
    left: 'Mü',
    right: 'Jö',
    values: [{ agreement: 'equal' }],
  });
  expect(JSON.parse(readFileSync(correspondences, 'utf8'))).toMatchObject({
    kind: 'attribute',
    left: 'name',
    right: 'label',
  });
});

test('--why prints the explanations of the given pairs in place of the links', async () => {
  const { code, stdout } = await runCli(['align', ...createPeopleArguments(), '--why', '1', '2', '--why', '1', '1']);
  expect(stdout).toMatch(/^1 and 2\n {2}A match: .*from name.*"Ada Byron" \| name "Ada Byron" \(equal\)\n1 and 1\n/s);
  expect(stdout).toMatch(/Not a match: .*Conflicts:\n +-\d.*"Ada Byron" \| name "Alan Turing"/s);
  expect(stdout).toMatch(/Unexplained words:\n +left: Ada, Byron\n +right: Alan, Turing\n/);
  expect(code).toBe(0);
  const { stderr } = await runCli(['align', ...createPeopleArguments(), '--why', '1']);
  expect(stderr).toContain('"1" has no right id');
});

function createGraphPairFiles() {
  const graphPair = generateGraphPair({ size: 150, hasNames: true, triplesPerEntity: 10 });
  const seeds = graphPair.links.slice(0, 80);
  const files = [
    ...[
      '--left',
      createTempFile('a.nt', toNTriples(graphPair.left)),
      '--right',
      createTempFile('b.nt', toNTriples(graphPair.right)),
    ],
    ...['--seeds', createTempFile('seeds.tsv', seeds.map((seed) => seed.join('\t')).join('\n'))],
  ];
  return { world: graphPair, seeds, files };
}

test("the papers' methods take their options as flags, and give the library's links", async () => {
  const { world: graphPair, seeds, files } = createGraphPairFiles();
  const relations = createTempFile('relations.csv', 'left,right\nr0,r0\nr1,r1\n');
  const cases = [
    [
      '--method epea --epochs 3 --seeds-only --representations names seeds',
      { method: 'epea', epea: { epochs: 3, seedsOnly: true, representations: ['names', 'seeds'] } },
    ],
    [
      `--method iptranse --epochs 30 --align-at 10,20 --most-aligned 5,0.5 --relation-pairs ${relations}`,
      {
        method: 'iptranse',
        iptranse: { epochs: 30, alignAt: [10, 20], mostAligned: [5, 0.5], relationPairs: relations },
      },
    ],
  ] as const;
  for (const [flags, options] of cases) {
    const { stdout, stderr } = await runCli(['align', ...files, '--top', '2', ...flags.split(' ')]);
    const expected = [...(await align({ ...graphPair, seeds, ...options })).links(2)];
    expect(
      parseTsv(stdout)
        .slice(1)
        .map((row) => row.slice(0, 2)),
    ).toEqual(expected.map(({ left, right }) => [left, right]));
    expect(stderr).toMatch(/^Round 1\/.* of the held-out seeds.*, on cpu\.\n$/s);
  }
});

test('iptranse exports its embeddings and measures completion', async () => {
  const { world: graphPair, files } = createGraphPairFiles();
  const vectors = join(createTempDirectory(), 'vectors.jsonl');
  const flags = ['--method', 'iptranse', '--dimensions', '10', '--embeddings', vectors, '--test-triples', files[1]];
  const { stderr } = await runCli(['align', ...files, ...flags]);
  expect(stderr).toMatch(/Completion of \d+ triples:\n +Mean rank +MRR +Hits@1 +Hits@10\nentities, raw +\d/);
  const lines = readFileSync(vectors, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ id }) => id)).toEqual(
    [graphPair.left, graphPair.right].flatMap((graph) => [...graph.entities, ...graph.relations]),
  );
  expect(lines[0]).toMatchObject({ side: 'left', kind: 'entity', vector: { length: 10 } });
});

test.each([
  ['--epochs 3', 'epochs is not an option of soft-pcg'],
  ['--method epea --joint linear', 'joint is not an option of epea'],
  ['--embeddings vectors.jsonl', '--embeddings and --test-triples need --method iptranse'],
  ['--device cuda', 'The cuda device cannot be used: '],
])('%s is rejected', async (flags, message) => {
  const { code, stderr } = await runCli(['align', ...createPeopleArguments(), ...flags.split(' ')], {
    CUDA_VISIBLE_DEVICES: '-1',
    KGFUSE_EMULATED_GPU: '',
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining(`error: ${message}`)]);
});

test('doctor reports for each device that it works, or why not', async () => {
  const { code, stdout } = await runCli(['doctor']);
  const statusPattern = process.env.KGFUSE_REQUIRE_DEVICES ? 'works, on' : '(works, on|does not work:)';
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(`^cuda +${statusPattern} .+\nwebgpu +${statusPattern} .+\ncpu +works, on .+\n$`),
  ]);
});

test('loading TensorFlow.js adds no handlers for uncaught errors', () => {
  const script = `
    await (await import('./dist/compute/devices/device.js')).DEVICES.cpu.run(() => {});
    console.log(process.listenerCount('uncaughtException'), process.listenerCount('unhandledRejection'));`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' })).toBe('0 0\n');
});
