// A simulated curator decides the head of the review queue from the gold links, with no run in between.
// The remaining pairs are evaluated before and after rescoring.
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { getReviewQueue } from '../src/domain/review/review-queue.js';
import { indexEntities } from '../src/graph/model/knowledge-graph.js';
import { align } from '../src/index.js';
import { buildRunResults, createProjection, listPairs, recordBatch } from '../test/support/pair-projections.js';
import { readDataSet } from './support/data-set.js';
import { formatMarkdownTable } from './support/tables.js';

const DECISION_COUNT = 1000;

const { positionals: directories } = parseArgs({ allowPositionals: true });
const rows: string[][] = [];
for (const directory of directories) {
  const { test, ...job } = await readDataSet(directory);
  const [lefts, rights] = [job.left, job.right].map(indexEntities);
  const toIndexPairs = (pairs: typeof test) =>
    pairs.map(([a, b]): [number, number] => [lefts.get(a) ?? -1, rights.get(b) ?? -1]);
  const seeds = toIndexPairs(job.seeds).filter(([x, y]) => x >= 0 && y >= 0);
  const gold = new Map(toIndexPairs(test));
  const projection = await createProjection(buildRunResults(await align(job), seeds.length), seeds);

  for (let decisionCount = 0; decisionCount < DECISION_COUNT; decisionCount++) {
    const queueItem = getReviewQueue(projection).items.find(({ tiebreaker }) => gold.has(tiebreaker));
    if (!queueItem) break;
    const { leftId: x, rightId: y } = projection.getPair(queueItem.pairIndex);
    await recordBatch(projection, (plan) =>
      plan.addDecision({ leftId: x, rightId: y, verdict: gold.get(x) === y ? 'SAME' : 'DIFFERENT', replaces: [] }),
    );
  }

  const { scores } = projection.results.pairTable;
  const undecided = listPairs(projection).filter(
    ({ leftId, status }) => gold.has(leftId) && (status === 'MATCH' || status === 'CANDIDATE'),
  );
  const evaluatePairs = (pairs: typeof undecided) => [
    pairs.filter(({ leftId, rightId, isLink }) => isLink && gold.get(leftId) === rightId).length.toLocaleString('en'),
    pairs.filter(({ leftId, rightId, isLink }) => isLink && gold.get(leftId) !== rightId).length.toLocaleString('en'),
    pairs
      .reduce(
        (sum, { leftId, rightId, probability }) => sum + (probability - Number(gold.get(leftId) === rightId)) ** 2,
        0,
      )
      .toFixed(0),
  ];
  const before = evaluatePairs(
    undecided.map((pair) => ({
      ...pair,
      probability: scores.probability[pair.pairIndex],
      isLink: scores.match[pair.pairIndex] === 1,
    })),
  );
  rows.push([basename(directory), ...evaluatePairs(undecided).map((after, column) => `${before[column]} → ${after}`)]);
}
console.log(formatMarkdownTable(['Relations of', 'Right matches', 'Wrong matches', 'Squared error'], rows));
