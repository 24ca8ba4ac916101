import type { Mlp } from '../../../compute/models/mlp/network.js';
import { allocateSharedFloats, filterIndexes, toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { alignColumns } from '../../records/column-alignment.js';
import { estimateRandomRates } from '../../records/column-model.js';
import {
  type ComparedPairs,
  computeLevels,
  computePairFeatures,
  sampleBestPairs,
} from '../../records/compared-pairs.js';
import { countNamesakes, type PairFeatureInput } from '../../records/pair-features.js';
import { buildRecordIndexes } from '../../records/record-indexes.js';
import { buildRecordTables } from '../../records/record-tables.js';
import { MIN_ACTIVE_LOG_ODDS, runScoringPass } from '../../records/scoring-pass.js';
import { getValueConstraints } from '../../task/rules.js';
import type { LinkageSources } from '../../task/sources.js';
import { DuplicateBlocker } from './duplicate-blocker.js';
import { buildDuplicateContext, type DuplicateContext } from './duplicate-context.js';
import type { DuplicateThreadPool } from './duplicate-scorer.js';
import { groupRecords, type RecordGroups } from './duplicate-search.js';
import { mergeComparedPairs } from './merge-pairs.js';
import { findProvisionalClusters, PROVISIONAL_THRESHOLD } from './provisional-clusters.js';

/** What all passes over one table share. */
interface IndexedTable extends Pick<PairFeatureInput, 'tables' | 'indexes' | 'namesakes'> {
  readonly blocker: DuplicateBlocker;
  readonly threadPool: DuplicateThreadPool;
}

/** The first estimate of a pair's log-odds is linear in its similarity. */
const INITIAL_MODEL = { bias: -5, similarityWeight: 9 };
/** The score of a new candidate until it is scored. It is too low to affect the statistics of the matches. */
const NEW_PAIR_LOG_ODDS = -3;

/** The candidate pairs of one table before a scoring pass. */
export class DuplicatePass {
  readonly context: DuplicateContext;
  /** The pairs that may still be duplicates. */
  readonly activePairs: Int32Array;

  /** @param compared Its `initialLogOdds` are the scores of the previous pass. */
  private constructor(
    private readonly table: IndexedTable,
    readonly compared: ComparedPairs,
    clusters: RecordGroups,
  ) {
    const logOdds = compared.initialLogOdds;
    this.context = buildDuplicateContext(compared, logOdds, clusters);
    const { groupIndexes, maxProbabilities } = this.context.clusterEvidence;
    this.activePairs = filterIndexes(
      logOdds.length,
      (pair) => logOdds[pair] >= MIN_ACTIVE_LOG_ODDS || maxProbabilities[groupIndexes[pair]] > PROVISIONAL_THRESHOLD,
    );
  }

  /**
   * Blocks a table against itself, and compares each candidate pair.
   * @param sources From `preprocessSelfJoin`.
   */
  static async createFirst(sources: LinkageSources, threadPool: DuplicateThreadPool): Promise<DuplicatePass> {
    const tables = buildRecordTables(sources);
    const indexes = buildRecordIndexes(tables);
    const blocker = new DuplicateBlocker(tables.left, indexes, getValueConstraints(sources), threadPool);
    const featureInput = { tables, indexes, namesakes: countNamesakes(tables) };
    const pairs = await blocker.findInitialPairs();
    const pairFeatures = await computePairFeatures({ ...featureInput, pairs }, threadPool);
    const initialLogOdds = allocateSharedFloats(pairs.left.length);
    pairFeatures.similarity.forEach((similarity, pair) => {
      initialLogOdds[pair] = INITIAL_MODEL.bias + INITIAL_MODEL.similarityWeight * similarity;
    });
    const sample = sampleBestPairs(pairs, initialLogOdds);
    const columnPairs = alignColumns(tables, sample);
    const levels = await computeLevels({ tables, columnPairs, pairs }, threadPool);
    const randomRates = estimateRandomRates(tables, columnPairs, sample);
    const compared = { ...pairFeatures, tables, pairs, initialLogOdds, columnPairs, levels, randomRates };
    const singletons = groupRecords(toSharedInts([...new Array<number>(tables.left.recordCount).keys()]));
    return new DuplicatePass({ ...featureInput, blocker, threadPool }, compared, singletons);
  }

  /** Returns the log-odds of each pair. */
  scorePairs(network: Mlp): Promise<Float32Array> {
    const { compared, context, activePairs } = this;
    return runScoringPass({ compared, context, network, activePairs }, this.table.threadPool);
  }

  /** Clusters the records by `logOdds`, and returns the next pass, with the candidates that those clusters suggest. */
  async createNext(logOdds: Float32Array): Promise<DuplicatePass> {
    const { table } = this;
    const scored = { ...this.compared, initialLogOdds: logOdds };
    const provisional = findProvisionalClusters(scored.pairs, logOdds);
    const { tables, indexes, namesakes, threadPool } = table;
    const pairs = await table.blocker.findFurtherPairs(scored.pairs, logOdds, provisional);
    const added = {
      ...scored,
      ...(await computePairFeatures({ tables, indexes, namesakes, pairs }, threadPool)),
      pairs,
      levels: await computeLevels({ tables, columnPairs: scored.columnPairs, pairs }, threadPool),
      initialLogOdds: new Float32Array(pairs.left.length).fill(NEW_PAIR_LOG_ODDS),
    };
    return new DuplicatePass(table, mergeComparedPairs(scored, added), provisional.clusters);
  }
}
