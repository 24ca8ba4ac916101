import { DecisionLog } from '../../domain/decisions/decision-log.js';
import { collectRecordLabels } from '../../domain/decisions/record-labels.js';
import type { Decision } from '../../domain/model/decision.js';
import { gather } from '../../graph/collections/typed-arrays.js';
import { ORIGINS } from '../../linkage/assignment/ranking.js';
import type { RecordLabels } from '../../linkage/clustering/cluster-records.js';
import type { EntityKeys } from '../../linkage/clustering/constrained-union-find.js';
import type { EntityPair } from '../../linkage/pairs/pair-table.js';
import { generateUnorderedPcgEdges } from '../../linkage/pcg/unordered-edges.js';
import type { EarlierResolution } from '../../linkage/resolution/warm-start.js';
import { type ColumnMatch, resolveGraphs, type ResolutionResult } from '../../linkage/resolve-graphs.js';
import { collectEdgeColumns, listPcgRelations } from '../../storage/arrays/pcg-columns.js';
import type { Database } from '../../storage/client/database.js';
import { findColumnMatches } from '../../storage/repositories/runs.js';
import { getLinkageOptions } from './linkage-rules.js';
import type { RecordIndexMap } from './record-index-map.js';
import { ResolutionEventTracker } from './resolution-events.js';
import { ResolutionInput } from './resolution-input.js';
import type { PreviousResult, RunOutput, TrainingInput, TrainingResult } from './trainer.js';

/** The `Trainer` of a resolving alignment. */
export async function trainResolution(input: TrainingInput): Promise<TrainingResult> {
  const { database, run, alignment, decisions, options, previous, reportProgress } = input;
  const resolutionInput = new ResolutionInput(alignment, input.snapshots, input.sourceNames);
  const { sources, indexMap } = resolutionInput;
  const tracker = new ResolutionEventTracker(run.id, alignment, indexMap);
  let lastRound = 1;
  const result = await resolveGraphs(sources, collectLabels(decisions, indexMap), {
    ...options,
    earlier: previous && (await loadEarlierResolution(database, previous, indexMap)),
    onProgress: (progress) => {
      const { device, round, rounds, candidates, secondsLeft } = progress;
      const events = tracker.trackRound(round, progress);
      const matches = tracker.matchCount;
      lastRound = round;
      return reportProgress(
        device,
        { round, rounds, loss: null, candidates, candidateRecall: null, matches, secondsLeft },
        events,
      );
    },
  });
  return {
    properties: { device: result.device, isWarm: result.isWarm },
    // The final clusters may differ from those of the last round.
    events: tracker.trackRound(lastRound, result),
    buildOutput: () => buildOutput(result, input, resolutionInput),
  };
}

function collectLabels(decisions: readonly Decision[], indexMap: RecordIndexMap): RecordLabels {
  const isDeleted = (recordId: number | null): boolean => recordId !== null && indexMap.getRecordIndex(recordId) < 0;
  const log = new DecisionLog({
    cardinality: 'many-to-many',
    hasDeletedEntity: ({ leftId, rightId }) => isDeleted(leftId) || isDeleted(rightId),
  });
  for (const decision of decisions) log.append(decision);
  const { confirmed, rejected } = collectRecordLabels(log);
  const toIndexes = ([a, b]: EntityPair): EntityPair => [indexMap.getRecordIndex(a), indexMap.getRecordIndex(b)];
  return { confirmed: confirmed.map(toIndexes), rejected: rejected.map(toIndexes) };
}

async function loadEarlierResolution(
  database: Database,
  { run, scores, changes }: PreviousResult,
  indexMap: RecordIndexMap,
): Promise<EarlierResolution> {
  const [columnMatches] = await findColumnMatches(database, [run.id]);
  return {
    links: indexMap.getLinks(scores),
    changed: new Uint8Array(Buffer.concat(changes.map(({ changed }) => changed))),
    columnMatches: JSON.parse(columnMatches) as ColumnMatch[],
    options: getLinkageOptions(run),
  };
}

/** The rows keep the order of the engine's links, by which clustering breaks ties. */
function buildOutput(result: ResolutionResult, input: TrainingInput, resolutionInput: ResolutionInput): RunOutput {
  const { indexMap } = resolutionInput;
  const { links, constraints, clusters, columnMatches } = result;
  const { clusterIndexes } = clusters;
  const pairCount = links.left.length;
  const rows = {
    ...indexMap.getPairIds(links),
    probability: links.probability,
    reach: new Float64Array(pairCount).fill(1),
    origin: new Uint8Array(pairCount).fill(ORIGINS.indexOf('predicted')),
    match: Uint8Array.from(links.left, (left, row) =>
      Number(clusterIndexes[left] === clusterIndexes[links.right[row]]),
    ),
  };
  const graphs = input.snapshots.map(({ graph }) => graph);
  const relations = listPcgRelations(input.alignment, graphs).left;
  const toRecordIds = ({ entity, key }: EntityKeys): EntityKeys => ({
    entity: gather(indexMap.recordIds, entity),
    key,
  });
  const explainPair = resolutionInput.createExplainer(links, input.options);
  return {
    rows,
    pairCount,
    explainRow: (rowIndex) => explainPair(rows.leftId[rowIndex], rows.rightId[rowIndex]),
    edges: collectEdgeColumns(generateUnorderedPcgEdges(graphs, indexMap.getLinks(rows), relations)),
    constraints: {
      uniqueKeys: toRecordIds(constraints.uniqueKeys),
      tags: toRecordIds(constraints.tags),
      cannotLinks: toRecordIds(constraints.cannotLinks),
    },
    properties: { cardinality: 'many-to-many', columnMatches: JSON.stringify(columnMatches) },
  };
}
