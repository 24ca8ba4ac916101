import { createL1DistanceFunction } from '../../src/compute/kernels/distances.js';
import { evaluate } from '../../src/evaluation/evaluate.js';
import { indexEntities } from '../../src/graph/model/knowledge-graph.js';
import { getVector } from '../../src/graph/model/vectors.js';
import { prepareRun, type RunOptions } from '../../src/linkage/align-graphs.js';
import type { IterationReport } from '../../src/linkage/methods/method.js';
import { getCandidates } from '../../src/linkage/pairs/candidate-table.js';
import { findPairIndex } from '../../src/linkage/pairs/pair-table.js';
import type { DataSet } from '../support/data-set.js';

/**
 * Runs a method, and evaluates each iteration by the model's own scores, as the papers do. All right entities that are
 * not seeds compete.
 */
export async function runAndRank({ left, right, seeds, test }: DataSet, options: RunOptions) {
  console.error(JSON.stringify(options));
  const { method, input } = await prepareRun(left, right, { seeds }, options);
  const [leftIndexes, rightIndexes] = [left, right].map(indexEntities);
  const gold = test.map(([x, y]) => [leftIndexes.get(x) ?? -1, rightIndexes.get(y) ?? -1]);
  const isSeed = new Set(input.labels.seeds.map(([, y]) => y));
  const computeFraction = (predicate: (link: number[]) => boolean) => gold.filter(predicate).length / gold.length;

  const evaluateIteration = ({ scores, pairs }: IterationReport) => {
    if (!scores) throw new Error(`${options.method} has no scores of its own`);
    const links = gold.flatMap(([x]) =>
      [...getCandidates(scores, x).entries()]
        .filter(([, y]) => !isSeed.has(y))
        .map(([k, y]) => ({
          left: left.entities[x],
          right: right.entities[y],
          // Only the order counts.
          probability: 0.5 + Math.atan(scores.columns[0][x * scores.stride + k]) / Math.PI,
        })),
    );
    const { hits, mrr } = evaluate({ links, gold: test }).ranking;
    const recall = computeFraction(([x, y]) => getCandidates(scores, x).includes(y));
    const matched = computeFraction(([x, y]) => findPairIndex(pairs, x, y) === pairs.start[x]);
    return { hits1: hits[1], hits10: hits[10], mrr, recall, matched };
  };
  const rounds: ReturnType<typeof evaluateIteration>[] = [];
  const { embeddings } = await method({
    ...input,
    onIteration: async (round) => void rounds.push(evaluateIteration(round)),
  });

  let meanRank = NaN;
  if (embeddings) {
    const computeDistances = createL1DistanceFunction(embeddings.right.entities);
    const competitors = [...right.entities.keys()].filter((y) => !isSeed.has(y));
    const computeRank = ([x, y]: number[]) => {
      const distances = computeDistances(getVector(embeddings.left.entities, x));
      return competitors.reduce((rank, competitor) => rank + Number(distances[competitor] < distances[y]), 1);
    };
    meanRank = gold.reduce((sum, link) => sum + computeRank(link), 0) / gold.length;
  }
  return { ...rounds[rounds.length - 1], meanRank, rounds };
}

export const formatFraction = (value: number) => value.toFixed(3);
export const formatPercent = (value: number) => (100 * value).toFixed(1);

/** Appends to each of `measured` its `published` figure in brackets, where there is one. */
export function appendPublished(measured: readonly string[], published = '') {
  const publishedFigures = published.split(' ');
  return measured.map((figure, index) => (publishedFigures[index] ? `${figure} (${publishedFigures[index]})` : figure));
}
