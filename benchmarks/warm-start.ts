// Compares warm starts with cold runs, after both graphs change or a curator decides. A warm start continues from the
// previous run's PCG nodes, as on the server. Arguments: the data directory, and substrings that select cases.
import { join } from 'node:path';
import { type Alignment, evaluate, type IdPair } from '../src/index.js';
import { alignGraphs, type RunOptions } from '../src/linkage/align-graphs.js';
import { selectPcgNodes } from '../src/linkage/assignment/pcg-nodes.js';
import { remapPreviousAlignment } from '../src/linkage/remap-previous-run.js';
import { generateVersions } from '../test/support/graph-versions.js';
import { readDataSet } from './support/data-set.js';
import { formatMarkdownTable } from './support/tables.js';

const FILES = { structure: ['relations.nt.gz'], names: ['relations.nt.gz', 'names.nt.gz'], table: ['csv'] };

interface Case {
  set: string;
  kind: keyof typeof FILES;
  isUnseeded?: boolean;
  fraction?: number;
  refreshCount?: number;
  decisionCount?: number;
}

const CASES: Case[] = [
  { set: 'dbp15k-fr-en', kind: 'names', fraction: 0.01 },
  { set: 'dbp15k-fr-en', kind: 'names', fraction: 0.1 },
  { set: 'dbp15k-fr-en', kind: 'names', fraction: 0.01, isUnseeded: true },
  { set: 'dbp15k-fr-en', kind: 'structure', fraction: 0.01 },
  { set: 'dbp15k-fr-en', kind: 'structure', fraction: 0.01, refreshCount: 10 },
  { set: 'dbp15k-fr-en', kind: 'structure', decisionCount: 400 },
  { set: 'srprs-en-fr', kind: 'structure', fraction: 0.01, refreshCount: 10 },
  { set: 'dbp-fb-thinned', kind: 'names', fraction: 0.1 },
  { set: 'abt-buy', kind: 'table', fraction: 0.01, refreshCount: 10 },
  { set: 'dblp-acm', kind: 'table', fraction: 0.1, isUnseeded: true },
];

function formatCaseName({ set, kind, isUnseeded, fraction = 0, refreshCount = 1, decisionCount }: Case) {
  const change = decisionCount
    ? `${decisionCount} answers`
    : `${refreshCount > 1 ? `${refreshCount} × ` : ''}${100 * fraction}%`;
  return `${set}/${kind}${isUnseeded ? '/unseeded' : ''}, ${change}`;
}

function simulateDecisions(alignment: Alignment, goldLinks: ReadonlyMap<string, string>, count: number) {
  const questions = count > 0 ? alignment.questions(Infinity).filter(({ left }) => goldLinks.has(left)) : [];
  const pairs = questions.slice(0, count).map(({ left, right }): IdPair => [left, right]);
  const isTrue = ([left, right]: IdPair) => goldLinks.get(left) === right;
  return { confirmed: pairs.filter(isTrue), rejected: pairs.filter((pair) => !isTrue(pair)) };
}

function listPcgNodes({ left, right, ranking }: Alignment) {
  return selectPcgNodes(ranking).map(
    ({ leftIndex, rightIndex }) => `${left.entities[leftIndex]}\t${right.entities[rightIndex]}`,
  );
}

async function measureCase(
  directory: string,
  { set, kind, isUnseeded, fraction = 0, refreshCount = 1, decisionCount = 0 }: Case,
) {
  const data = await readDataSet(join(directory, set), FILES[kind]);
  const [seeds, goldLinks] = isUnseeded ? [[], [...data.seeds, ...data.test]] : [data.seeds, data.test];
  const [lefts, rights] = [
    generateVersions(data.left, fraction, 1, refreshCount),
    generateVersions(data.right, fraction, 2, refreshCount),
  ];
  let before = await alignGraphs(lefts[0], rights[0], { seeds }, { threads: 1 });
  const links = { seeds, ...simulateDecisions(before, new Map(goldLinks), decisionCount) };
  const run = async (version: number, options: RunOptions) => {
    const start = performance.now();
    const alignment = await alignGraphs(lefts[version], rights[version], links, { threads: 1, ...options });
    return { alignment, time: performance.now() - start };
  };
  const runWarm = (version: number) =>
    run(version, {
      earlier: remapPreviousAlignment(before, lefts[version], rights[version], [selectPcgNodes(before.ranking)]),
    });
  for (let version = 1; version < refreshCount; version++) before = (await runWarm(version)).alignment;
  const runs = [await runWarm(refreshCount), await run(refreshCount, {}), await run(refreshCount, { randomSeed: 2 })];

  const [inLeft, inRight] = [new Set(lefts[refreshCount].entities), new Set(rights[refreshCount].entities)];
  const gold = goldLinks.filter(([left, right]) => inLeft.has(left) && inRight.has(right));
  const incompleteGold = set.startsWith('dbp15k');
  const figures = runs.map(({ alignment }) => evaluate({ links: alignment.links(3), gold, seeds, incompleteGold }));
  const columns = (values: number[]) => [values[0].toFixed(3), `${values[1].toFixed(3)}, ${values[2].toFixed(3)}`];
  const stored = new Set(listPcgNodes(before));
  const newNodeFractions = runs.slice(0, 2).map(({ alignment }) => {
    const nodes = listPcgNodes(alignment);
    return `${((100 * nodes.filter((node) => !stored.has(node)).length) / nodes.length).toFixed(0)}%`;
  });
  return [
    ...columns(figures.map(({ ranking }) => ranking.hits[1])),
    ...columns(figures.map(({ matches }) => matches.f1)),
    ...newNodeFractions,
    (runs[0].time / runs[1].time).toFixed(2),
  ];
}

const [directory, ...filters] = process.argv.slice(2);
const rows: string[][] = [];
for (const benchmarkCase of CASES.filter((benchmarkCase) =>
  filters.every((filter) => formatCaseName(benchmarkCase).includes(filter)),
)) {
  rows.push([formatCaseName(benchmarkCase), ...(await measureCase(directory, benchmarkCase))]);
  console.error(rows[rows.length - 1].join('  '));
}
console.log(formatMarkdownTable(['Case', 'Hits@1', 'Cold', 'F1', 'Cold', 'New nodes', 'Cold', 'Time, of cold'], rows));
