import { join } from 'node:path';
import { evaluateCompletion } from '../../src/evaluation/completion.js';
import { readGraph } from '../../src/formats/read-graph.js';
import { alignGraphs } from '../../src/linkage/align-graphs.js';
import { GraphEmbeddings } from '../../src/linkage/graph-completion.js';
import type { IptranseOptions } from '../../src/linkage/task/options/iptranse-options.js';
import { buildGraph, listTriples, type Triple } from '../../test/support/graphs.js';
import { createEmbedder, type DataSet, readDataSet } from '../support/data-set.js';
import { formatMarkdownTable } from '../support/tables.js';
import { appendPublished, formatPercent, runAndRank } from './ranks.js';

const VARIANTS = {
  'MTransE (LT)': { embedding: 'transe', joint: 'linear', iteration: 'none' },
  'MTransE (TB)': { embedding: 'transe', joint: 'translation', iteration: 'none' },
  'TransE + PS': { embedding: 'transe', iteration: 'none' },
  'ITransE (HA)': { embedding: 'transe', iteration: 'hard' },
  'ITransE (SA)': { embedding: 'transe', iteration: 'soft' },
  'PTransE + PS': { embedding: 'ptranse', iteration: 'none' },
  'IPTransE (HA)': { embedding: 'ptranse', iteration: 'hard' },
  'IPTransE (SA)': { embedding: 'ptranse', iteration: 'soft' },
  "IPTransE (SA), the paper's preset": { preset: 'paper' },
  'Our default': { pairing: 'matched' },
} satisfies Record<string, Partial<IptranseOptions>>;

/** Hits@1, Hits@10 and mean rank in the paper's Table 2, in the order of the variants. */
const PUBLISHED: Record<string, string[]> = {
  'dfb237-1': [
    '38.9 61.0 237.7',
    '13.6 35.1 547.7',
    '61.9 79.2 105.2',
    '62.6 78.9 100.0',
    '67.1 83.1 80.1',
    '65.8 83.4 62.9',
    '66.1 83.3 59.1',
    '71.7 86.5 49.0',
  ],
  'dfb237-2': [
    '12.3 33.8 419.2',
    '13.9 35.4 675.7',
    '41.1 67.0 154.9',
    '41.2 66.9 151.9',
    '57.7 77.7 109.3',
    '46.3 72.1 96.8',
    '46.2 72.6 94.2',
    '63.5 82.2 67.5',
  ],
  'dfb237-3': [
    '6.5 22.0 699.8',
    '4.5 16.1 1255.5',
    '12.2 34.6 431.9',
    '12.3 33.7 432.3',
    '16.2 40.9 367.2',
    '15.8 40.2 346.9',
    '15.1 39.7 337.6',
    '20.4 47.4 281.0',
  ],
};

/** Table 2 for one set, and the curve of Figure 3. */
export async function measureIptranse(data: string, set: string) {
  const dataSet = await readDataSet(join(data, set));
  const rows: string[][] = [];
  for (const [index, [variant, options]] of Object.entries(VARIANTS).entries()) {
    const iptranse = { pairing: 'nearest', ...options } as const;
    const { hits1, hits10, meanRank, matched, rounds } = await runAndRank(dataSet, { method: 'iptranse', iptranse });
    const published = 'preset' in options ? PUBLISHED[set].at(-1) : PUBLISHED[set][index];
    const figures = appendPublished(
      [formatPercent(hits1), formatPercent(hits10), meanRank.toFixed(1), formatPercent(matched)],
      published,
    );
    rows.push([variant, ...figures, rounds.map((round) => formatPercent(round.hits1)).join(' → ')]);
  }
  return formatMarkdownTable([set, 'Hits@1', 'Hits@10', 'Mean rank', 'Matched', 'Hits@1 by iteration'], rows);
}

/** Table 3, with the paper's figures in the order of the columns. */
export async function measureCompletion(data: string) {
  const directory = join(data, 'dfb237-4');
  const dataSet = await readDataSet(directory);
  const test = await readGraph([join(directory, 'left.test-relations.nt.gz')]);
  const createJointTrainer = (variant: keyof typeof VARIANTS) => async () => {
    const { left, right, seeds } = dataSet;
    return (
      await alignGraphs(
        left,
        right,
        { seeds },
        { method: 'iptranse', iptranse: { pairing: 'nearest', ...VARIANTS[variant] } },
      )
    ).embeddings?.left;
  };
  const createSingleGraphTrainer = (embedding: IptranseOptions['embedding'], extra: Triple[]) => async () => {
    const left = buildGraph([...listTriples(dataSet.left), ...extra]);
    if (String([left.entities, left.relations]) !== String([dataSet.left.entities, dataSet.left.relations])) {
      throw new Error('The auxiliary triples change the numbering');
    }
    const { embedder, train } = await createEmbedder(
      { left, right: buildGraph([]), seeds: [] },
      { iptranse: { embedding } },
    );
    await train();
    return new GraphEmbeddings(dataSet.left, { entities: embedder.space[0], relations: embedder.space[2] });
  };
  const auxiliary = listAuxiliaryTriples(dataSet);
  const models = [
    ['MTransE (LT)', createJointTrainer('MTransE (LT)'), '240.8 131.3 36.4 47.3 37.2 36.9 48.3 56.9'],
    ['MTransE (TB)', createJointTrainer('MTransE (TB)'), '851.3 759.7 9.4 10.8 293.7 293.4 27.4 27.7'],
    ['TransE', createSingleGraphTrainer('transe', []), '246.1 131.6 42.5 54.3 55.9 55.6 44.2 50.7'],
    ['TransE + Aux', createSingleGraphTrainer('transe', auxiliary), '232.8 121.5 43.3 54.9 50.1 49.8 44.4 50.9'],
    ['ITransE (SA)', createJointTrainer('ITransE (SA)'), '209.2 101.0 44.2 55.1 19.8 19.6 54.2 60.7'],
    ['PTransE', createSingleGraphTrainer('ptranse', []), '213.0 97.2 50.9 72.1 2.33 1.96 67.4 86.9'],
    ['PTransE + Aux', createSingleGraphTrainer('ptranse', auxiliary), '206.3 80.4 52.7 80.7 2.34 1.93 68.8 90.5'],
    ['IPTransE (SA)', createJointTrainer('IPTransE (SA)'), '197.5 70.6 53.0 80.8 2.03 1.62 68.6 90.8'],
  ] as const;

  const [entityRows, relationRows]: string[][][] = [[], []];
  for (const [name, train, published] of models) {
    console.error(name);
    const { entities, relations } = evaluateCompletion((await train()) as GraphEmbeddings, test);
    const cells = appendPublished(
      [
        ...[entities.raw, entities.filtered].map(({ meanRank }) => meanRank.toFixed(1)),
        ...[entities.raw, entities.filtered].map(({ hits10 }) => formatPercent(hits10)),
        ...[relations.raw, relations.filtered].map(({ meanRank }) => meanRank.toFixed(2)),
        ...[relations.raw, relations.filtered].map(({ hits1 }) => formatPercent(hits1)),
      ],
      published,
    );
    entityRows.push([name, ...cells.slice(0, 4)]);
    relationRows.push([name, ...cells.slice(4)]);
  }
  const buildHeader = (title: string, hits: string) => [
    title,
    'Mean rank, raw',
    'filtered',
    `${hits}, raw`,
    'filtered',
  ];
  return `${formatMarkdownTable(buildHeader('Head or tail', 'Hits@10'), entityRows)}\n\n${formatMarkdownTable(buildHeader('Relation', 'Hits@1'), relationRows)}`;
}

/** The right graph's triples whose head and tail are both seeds, in the left graph's ids. */
function listAuxiliaryTriples({ right, seeds }: DataSet) {
  const leftIdsByRightId = new Map(seeds.map(([x, y]) => [y, x]));
  return listTriples(right).flatMap(([head, relation, tail]): Triple[] => {
    const [h, t] = [leftIdsByRightId.get(head), leftIdsByRightId.get(tail)];
    return h && t ? [[h, relation, t]] : [];
  });
}
