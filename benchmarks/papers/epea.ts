import { join } from 'node:path';
import { Random } from '../../src/compute/numeric/random.js';
import type { EpeaOptions } from '../../src/linkage/task/options/epea-options.js';
import { readDataSet } from '../support/data-set.js';
import { formatMarkdownTable } from '../support/tables.js';
import { appendPublished, formatFraction, runAndRank } from './ranks.js';

const TRANSLATED = [
  ['relations.nt.gz', 'translated-names.nt.gz'],
  ['relations.nt.gz', 'names.nt.gz'],
];
const FILES: Record<string, string[][]> = {
  'dbp15k-zh-en-attributes': [
    ['facts.nt.gz', 'translated-names.nt.gz'],
    ['facts.nt.gz', 'names.nt.gz'],
  ],
  'dbp15k-zh-en': TRANSLATED,
  'dbp15k-fr-en': TRANSLATED,
  'dwy100k-names': [['names.nt.gz']],
  'dblp-acm': [['csv']],
};
const VARIANTS: Record<string, Partial<EpeaOptions>> = {
  CNN: { seedsOnly: true, propagation: 'none' },
  'CNN+GAT': { seedsOnly: true, propagation: 'gat' },
  EPEA: { seedsOnly: true },
  'EPEA, our default': {},
};
const PUBLISHED_ZH_EN = ['0.612 0.840 0.694', '0.726 0.916 0.803', '0.885 0.953 0.911'];
/** Hits@1, Hits@10 and MRR in the paper's Table 2, in the order of the variants. */
const PUBLISHED: Record<string, string[] | undefined> = {
  'dbp15k-zh-en-attributes': PUBLISHED_ZH_EN,
  'dbp15k-zh-en': PUBLISHED_ZH_EN,
  'dbp15k-fr-en': ['0.777 0.930 0.833', '0.758 0.960 0.839', '0.955 0.986 0.967'],
};

const readEpeaDataSet = (data: string, set: string) => readDataSet(join(data, set), ...FILES[set]);

export async function measureEpea(data: string, sets: readonly string[]) {
  const rows: string[][] = [];
  for (const set of sets) {
    const dataSet = await readEpeaDataSet(data, set);
    const hasEdges = dataSet.left.triples.subject.length > 0;
    for (const [index, [variant, epea]] of Object.entries(VARIANTS).entries()) {
      if (!hasEdges && variant !== 'CNN' && variant !== 'EPEA') continue;
      const { hits1, hits10, mrr, recall, matched } = await runAndRank(dataSet, { method: 'epea', epea });
      rows.push([
        `${set}, ${variant}`,
        ...appendPublished([hits1, hits10, mrr, recall, matched].map(formatFraction), PUBLISHED[set]?.[index]),
      ]);
    }
  }
  return formatMarkdownTable(['Data and variant', 'Hits@1', 'Hits@10', 'MRR', 'Recall', 'Matched'], rows);
}

export async function measureEpeaCandidates(data: string) {
  const choices: Record<string, Partial<EpeaOptions>> = {
    'Name n-grams': { representations: ['names'] },
    'Attribute n-grams': { representations: ['attributes'] },
    'Seed neighbourhoods': { representations: ['seeds'] },
    'All three': { seedsOnly: true },
    'All three, our default': {},
  };
  const sets = ['dbp15k-zh-en', 'dbp15k-fr-en', 'dblp-acm'];
  const rows = Object.keys(choices).map((name) => [name]);
  for (const set of sets) {
    const dataSet = await readEpeaDataSet(data, set);
    for (const [index, choice] of Object.values(choices).entries()) {
      const lacksEdges = dataSet.left.triples.subject.length === 0 && choice.representations?.[0] === 'seeds';
      const result = lacksEdges
        ? undefined
        : await runAndRank(dataSet, { method: 'epea', epea: { ...choice, propagation: 'none' } });
      rows[index].push(result ? formatFraction(result.recall) : '');
    }
  }
  return formatMarkdownTable(['Sets', ...sets], rows);
}

export async function measureEpeaSeedFractions(data: string) {
  const dataSet = await readEpeaDataSet(data, 'dbp15k-fr-en');
  const seeds = new Random(1).shuffle(dataSet.seeds);
  const rows: string[][] = [];
  for (const percentage of [5, 10, 15, 20, 25, 30]) {
    const seedSample = seeds.slice(0, (percentage / 100) * (seeds.length + dataSet.test.length));
    const { hits1, hits10, matched } = await runAndRank(
      { ...dataSet, seeds: seedSample },
      { method: 'epea', epea: VARIANTS.EPEA },
    );
    rows.push([
      `${percentage}%`,
      ...appendPublished(
        [hits1, hits10, matched].map(formatFraction),
        { 10: '>0.70 >0.95', 30: '0.955 0.986' }[percentage],
      ),
    ]);
  }
  return formatMarkdownTable(['Links given as seeds', 'Hits@1', 'Hits@10', 'Matched'], rows);
}
