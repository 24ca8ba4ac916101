import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { align, benchmarkFolder, readGraph } from '../../../src/index.js';
import { runCli } from '../../support/command.js';
import { createTempDirectory } from '../../support/files.js';
import { generateGraphPair, listTriples } from '../../support/graphs.js';
import { listStatements, readFiles, writeTempFiles } from '../../support/reading.js';

const LAYOUTS = '../shared/formats/layouts';
const formatTsv = (rows: readonly (readonly unknown[])[]) => rows.map((cells) => `${cells.join('\t')}\n`).join('');

async function alignAndEvaluate(alignArguments: string[], evaluateArguments: string[]) {
  const links = join(createTempDirectory(), 'links.tsv');
  expect(await runCli(['align', ...alignArguments, '--out', links])).toMatchObject({ code: 0 });
  return JSON.parse((await runCli(['evaluate', ...evaluateArguments, '--links', links, '--json'])).stdout);
}

test("an OpenEA directory yields its first fold's training links, and its test links are never opened", async () => {
  const directory = writeTempFiles({
    rel_triples_1: '_:a\t<x:knew>\t<x:b>\r\n',
    'attr_triples_1.gz': gzipSync(
      formatTsv([
        ['_:a', 'x:name', '"Ada \\"AAL\\""@en'],
        ['_:a', 'x:born', '"1815"^^<http://www.w3.org/2001/XMLSchema#gYear>'],
        ['x:b', 'x:motto', '"Less" is\t"more"'],
        ['x:b', 'x:note', ''],
      ]),
    ),
    rel_triples_2: 'y:a\ty:met\ty:b\n',
    ent_links: Uint8Array.of(255),
    '721_5fold/1/train_links': '_:a\ty:a\n',
    '721_5fold/1/valid_links': Uint8Array.of(255),
    '721_5fold/1/test_links': Uint8Array.of(255),
    '721_5fold/2/train_links': 'x:b\ty:b\n',
  });
  const { left, right, seeds } = await benchmarkFolder(directory);
  expect(seeds).toEqual([['_:a', 'y:a']]);
  expect(listStatements(await readGraph(right))).toEqual(['y:a y:met y:b']);
  expect(listStatements(await readGraph(left))).toEqual([
    '_:a x:born "1815"^^gYear',
    '_:a x:knew x:b',
    '_:a x:name "Ada "AAL""@en',
    'x:b x:motto ""Less" is\t"more""',
  ]);
});

test('a DBP15K directory is aligned and evaluated, and its numeric ids and their order do not affect the graph', async () => {
  const { left, right, links } = generateGraphPair({ size: 300 });
  const numbers = new Map<string, number>();
  const getNumericId = (id: string) => numbers.set(id, numbers.get(id) ?? numbers.size).get(id);
  // As in the original data set, matching entities have consecutive numeric ids.
  const numbered = links.map((link) => link.map(getNumericId));
  const files: Record<string, string> = {
    sup_ent_ids: formatTsv(numbered.slice(0, 90)),
    ref_ent_ids: formatTsv(numbered.slice(90)),
  };
  [left, right].forEach((graph, side) => {
    files[`ent_ids_${side + 1}`] = formatTsv(graph.entities.toSorted().map((id) => [getNumericId(id), id]));
    files[`rel_ids_${side + 1}`] = formatTsv(graph.relations.map((id) => [getNumericId(id), id]));
    files[`triples_${side + 1}`] = formatTsv(
      listTriples(graph)
        .toReversed()
        .map((triple) => triple.map(getNumericId)),
    );
  });
  const directory = writeTempFiles(files);
  const dataset = await benchmarkFolder(directory);
  expect(dataset.seeds).toEqual(links.slice(0, 90));
  expect([await readGraph(dataset.left), await readGraph(dataset.right)]).toEqual([left, right]);

  const { goldLinks, matches } = await alignAndEvaluate(['--folder', directory], ['--folder', directory]);
  expect(goldLinks).toBe(links.length - 90);
  expect(matches.f1).toBeGreaterThan(0.8);
});

test('errors name the files that a benchmark directory lacks', async () => {
  await expect(readFiles({ triples_1: '1\t2\t3\n' })).rejects.toThrow('triples_1: its numeric ids require ent_ids_1');
  await expect(readFiles({ triples_1: '1\t2\t3\n', ent_ids_1: '1\tx:a\n' })).rejects.toThrow(
    'line 1: ent_ids_1 has no number 3',
  );
  await expect(benchmarkFolder(writeTempFiles({ triples_1: '' }))).rejects.toThrow('not a benchmark folder');
  await expect(benchmarkFolder(writeTempFiles({ triples_1: '', triples_2: '' }))).rejects.toThrow('no training links');
  const unseeded = writeTempFiles({ triples_1: '', triples_2: '', sup_ent_ids: '' });
  await expect(benchmarkFolder(unseeded)).rejects.toThrow('training links is empty');
  expect((await runCli(['align', '--left', 'a.nt'])).stderr).toContain('Give both --left and --right, or a --folder');
});

describe.skipIf(!existsSync(LAYOUTS))(`public data sets, as distributed (skipped without ${LAYOUTS})`, () => {
  test.each([
    ['dbp15k-bertint-zh-en', 4500],
    ['srprs-en-fr', 4500],
    ['openea-books', 57],
  ])('the %s seeds name entities of their graphs', async (name, count) => {
    const { left, right, seeds } = await benchmarkFolder(join(LAYOUTS, name));
    const [leftIds, rightIds] = [new Set((await readGraph(left)).entities), new Set((await readGraph(right)).entities)];
    expect(seeds.filter(([a, b]) => leftIds.has(a) && rightIds.has(b))).toHaveLength(count);
  });

  test('DBLP, which is Windows-1252, requires the encoding option and then aligns with ACM', async () => {
    const [left, right, gold] = ['DBLP2', 'ACM', 'DBLP-ACM_perfectMapping'].map(
      (name) => `${LAYOUTS}/leipzig-dblp-acm/${name}.csv`,
    );
    await expect(align({ left, right })).rejects.toThrow(/windows-1252, with its encoding option/);
    const { matches } = await alignAndEvaluate(
      ['--left', left, '--left-encoding', 'windows-1252', '--right', right],
      ['--gold', gold],
    );
    expect(matches.f1).toBeGreaterThan(0.98);
  });
});

test('quotes around every cell of a line are removed, and those of a single id are kept', async () => {
  const { statements } = await readFiles({
    rel_triples_1: '"x:a"\t"x:knew"\t"x:b"\nx:a\tx:sang\t"Heroes"\n',
    attr_triples_1: '"x:a"\t"x:name"\t"Ada"\n',
  });
  expect(statements).toEqual(['x:a x:knew x:b', 'x:a x:name "Ada"', 'x:a x:sang "Heroes"']);
});

test('a malformed number is reported in the file that has it', async () => {
  await expect(readFiles({ ent_ids_1: '0.0\tx:a\n', triples_1: '0\t0\t0\n' })).rejects.toThrow(
    'ent_ids_1: line 1: the first cell must be an integer, not "0.0"',
  );
});
