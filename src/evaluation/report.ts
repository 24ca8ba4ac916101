import type { CalibrationMetrics } from './calibration.js';
import type { ClassificationMetrics } from './classification.js';
import type { ClusterEvaluation, ClusterMetrics } from './clusters.js';
import type { CompletionEvaluation, RankMetrics } from './completion.js';
import type { Evaluation } from './evaluate.js';
import type { RankingMetrics } from './ranking.js';

/** Formats an evaluation as text for a terminal. */
export function formatEvaluation({ goldLinks, ranking, matches, calibration }: Evaluation): string {
  return [formatRanking(ranking, goldLinks), formatMatches(matches), formatCalibration(calibration)]
    .map((lines) => lines.join('\n  '))
    .join('\n\n');
}

function formatRanking(ranking: RankingMetrics, goldLinks: number): string[] {
  const { protocol, hits, mrr, meanRank, meanRankOfListed, unlisted, tied } = ranking;
  const listedSuffix = meanRankOfListed === null ? '' : `; ${meanRankOfListed.toFixed(3)} among the listed partners`;
  return [
    `Ranking of ${goldLinks} gold links, ${protocol} protocol`,
    ...Object.entries(hits).map(([k, fraction]) => formatMetric(`Hits@${k}`, fraction)),
    formatMetric('MRR', mrr),
    formatMetric('Mean rank', meanRank ?? `unknown${listedSuffix}`),
    ...(unlisted > 0 ? [formatMetric('Not listed', `${unlisted}, counted as misses`)] : []),
    ...(tied > 0 ? [formatMetric('Tied', `${tied}, averaged over the ranks they share`)] : []),
  ];
}

function formatMatches({ precision, recall, f1, correct, wrong, unjudged }: ClassificationMetrics): string[] {
  return [
    `Matches: ${correct} correct, ${wrong} wrong${unjudged > 0 ? `, ${unjudged} not judged` : ''}`,
    formatMetric('Precision', precision),
    formatMetric('Recall', recall),
    formatMetric('F1', f1),
  ];
}

function formatCalibration(calibration: CalibrationMetrics | null): string[] {
  if (!calibration) return ['Calibration: no probabilities to judge'];
  const formatRow = (range: string, ...cells: string[]): string =>
    formatMetric(range, cells.map((cell) => cell.padStart(9)).join(''));
  return [
    "Calibration of each left entity's best candidate",
    formatMetric('ECE', calibration.ece),
    formatRow('Probability', 'Entities', 'Stated', 'Correct'),
    ...calibration.reliability.map(({ from, to, count, meanProbability, shareCorrect }) =>
      formatRow(
        `${from.toFixed(1)} to ${to.toFixed(1)}`,
        String(count),
        meanProbability.toFixed(3),
        shareCorrect.toFixed(3),
      ),
    ),
  ];
}

function formatMetric(name: string, value: number | string): string {
  return `${name.padEnd(11)} ${typeof value === 'number' ? value.toFixed(3) : value}`;
}

/** Formats the metrics of a clustering as a text table. */
export function formatClusterEvaluation(evaluation: ClusterEvaluation): string {
  const { recordCount, predictedClusterCount, goldClusterCount, unscoredCount, pairwise, bCubed } = evaluation;
  const unscoredNote = unscoredCount > 0 ? `, excluding ${unscoredCount} records without a gold cluster` : '';
  const formatCells = ({ precision, recall, f1 }: ClusterMetrics): string[] =>
    [precision, recall, f1].map((value) => value.toFixed(3));
  return [
    `${recordCount} records in ${predictedClusterCount} clusters, against ${goldClusterCount} gold clusters${unscoredNote}:`,
    formatRow('', ['Precision', 'Recall', 'F1']),
    formatRow('Pairwise', formatCells(pairwise)),
    formatRow('B-cubed', formatCells(bCubed)),
  ].join('\n');
}

/** Formats the metrics of graph completion as a text table. */
export function formatCompletionReport({ triples, skipped, entities, relations }: CompletionEvaluation): string {
  const skippedNote = skipped > 0 ? `, excluding ${skipped} with an unknown entity or relation` : '';
  return [
    `Completion of ${triples} triples${skippedNote}:`,
    formatRow('', ['Mean rank', 'MRR', 'Hits@1', 'Hits@10']),
    ...Object.entries({ entities, relations }).flatMap(([target, { raw, filtered }]) => [
      formatRow(`${target}, raw`, formatMetrics(raw)),
      formatRow(`${target}, filtered`, formatMetrics(filtered)),
    ]),
  ].join('\n');
}

function formatMetrics({ meanRank, mrr, hits1, hits10 }: RankMetrics): string[] {
  return [meanRank.toFixed(1), ...[mrr, hits1, hits10].map((value) => value.toFixed(3))];
}

function formatRow(heading: string, cells: readonly string[]): string {
  return heading.padEnd(20) + cells.map((cell) => cell.padStart(10)).join('');
}
