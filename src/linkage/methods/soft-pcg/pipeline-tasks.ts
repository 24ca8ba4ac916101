import { ROWS_PER_BATCH, type BatchTask } from '../../../compute/parallel/thread-pool.js';
import { createBlocker, MAX_CANDIDATES_PER_ROW } from '../../blocking/blocker-registry.js';
import type { Blocker } from '../../blocking/blocker.js';
import { cacheTokenCandidates, TOKEN_CANDIDATES_PER_ROW, TokenBlocker } from '../../blocking/token-blocker.js';
import type { FeatureMatrix } from '../../features/feature-extractor.js';
import { createFeatureExtractor } from '../../features/feature-registry.js';
import type { TokenIndex } from '../../indexes/token-index.js';
import { MAX_LOG_ODDS, type OddsTable } from '../../pairs/candidate-table.js';
import { PairBatch, type RowRange } from '../../pairs/pair-batch.js';
import { createPairScorer } from '../../scoring/pair-scorer.js';
import type { ScoringContext } from './iteration-state.js';

// The work that `Pipeline` distributes over threads. Each task creates its stages once per thread, and passes one batch
// of `leftEntities` at a time through them. It writes its results to shared arrays in its input.

interface Rows {
  readonly leftEntities: Int32Array;
}

interface Pairs extends Rows {
  /** By index in `leftEntities`: the other entity of the pair. */
  readonly rightEntities: Int32Array;
}

interface TokenSearchInput extends Rows {
  readonly tokenIndexes: readonly TokenIndex[];
  readonly isRightExcluded: Uint8Array;
  readonly tokenCandidates: Int32Array;
}

/** By index in `leftEntities`, padded with zeros to `MAX_CANDIDATES_PER_ROW` candidates. */
export interface CandidateLists {
  readonly sizes: Int32Array;
  /** [listCount, MAX_CANDIDATES_PER_ROW] */
  readonly candidates: Int32Array;
  /** [listCount, MAX_CANDIDATES_PER_ROW, network.width] */
  readonly features: Float32Array;
}

const MAX_PAIRS_PER_BATCH = ROWS_PER_BATCH * MAX_CANDIDATES_PER_ROW;

const searchTokens: BatchTask<TokenSearchInput> = ({
  leftEntities,
  tokenIndexes,
  isRightExcluded,
  tokenCandidates,
}) => {
  const blocker = new TokenBlocker(tokenIndexes, isRightExcluded, TOKEN_CANDIDATES_PER_ROW);
  return (from, to) => cacheTokenCandidates(tokenCandidates, blocker.generateCandidates({ leftEntities, from, to }));
};

/** Blocking, feature extraction and scoring. */
const scoreRows: BatchTask<ScoringContext & Rows & { table: OddsTable }> = ({ leftEntities, table, ...context }) => {
  const blocker = createBlocker(context.state);
  const computeFeatures = createFeatureStage(context);
  const scorer = createPairScorer(context.network, MAX_PAIRS_PER_BATCH);
  return (from, to) => {
    const pairBatch = blocker.generateCandidates({ leftEntities, from, to });
    const featureMatrix = computeFeatures(pairBatch);
    const logOdds = scorer.scorePairs(featureMatrix);
    writeOdds(table, pairBatch, logOdds);
  };
};

/** Blocking and feature extraction, for training. With `rightEntities`, each list is that one pair. */
const extractLists: BatchTask<ScoringContext & Rows & Partial<Pairs> & { lists: CandidateLists }> = ({
  leftEntities,
  rightEntities,
  lists,
  ...context
}) => {
  const blocker = rightEntities ? createGivenPairBlocker(rightEntities) : createBlocker(context.state);
  const computeFeatures = createFeatureStage(context);
  return (from, to) => {
    const pairBatch = blocker.generateCandidates({ leftEntities, from, to });
    const { values, stride } = computeFeatures(pairBatch);
    const { start, right } = pairBatch;
    for (let row = 0; row < pairBatch.rowCount; row++) {
      const firstCell = (from + row) * MAX_CANDIDATES_PER_ROW;
      lists.sizes[from + row] = start[row + 1] - start[row];
      lists.candidates.set(right.subarray(start[row], start[row + 1]), firstCell);
      lists.features.set(values.subarray(start[row] * stride, start[row + 1] * stride), firstCell * stride);
    }
  };
};

/** Feature extraction and scoring. */
const scorePairs: BatchTask<ScoringContext & Pairs & { logOdds: Float32Array }> = ({
  leftEntities,
  rightEntities,
  logOdds,
  ...context
}) => {
  const blocker = createGivenPairBlocker(rightEntities);
  const computeFeatures = createFeatureStage(context);
  const scorer = createPairScorer(context.network, ROWS_PER_BATCH);
  return (from, to) => {
    const pairBatch = blocker.generateCandidates({ leftEntities, from, to });
    logOdds.set(scorer.scorePairs(computeFeatures(pairBatch)), from);
  };
};

/** The softmax of each pair against the other candidates of its left entity and "no match". */
const scorePairsWithinRows: BatchTask<ScoringContext & Pairs & { probabilities: Float32Array }> = ({
  leftEntities,
  rightEntities,
  probabilities,
  ...context
}) => {
  const [givenPairBlocker, blocker] = [createGivenPairBlocker(rightEntities), createBlocker(context.state)];
  const computeFeatures = createFeatureStage(context);
  const scorer = createPairScorer(context.network, MAX_PAIRS_PER_BATCH);
  return (from, to) => {
    const rowRange = { leftEntities, from, to };
    const givenLogOdds = scorer.scorePairs(computeFeatures(givenPairBlocker.generateCandidates(rowRange))).slice();
    const pairBatch = blocker.generateCandidates(rowRange);
    const candidateLogOdds = scorer.scorePairs(computeFeatures(pairBatch));
    givenLogOdds.forEach((logOdds, row) => {
      let oddsAgainst = Math.exp(-logOdds);
      for (let pair = pairBatch.start[row]; pair < pairBatch.start[row + 1]; pair++)
        if (pairBatch.right[pair] !== rightEntities[from + row])
          oddsAgainst += Math.exp(candidateLogOdds[pair] - logOdds);
      probabilities[from + row] = 1 / (1 + oddsAgainst);
    });
  };
};

export const PIPELINE_TASKS = { searchTokens, scoreRows, extractLists, scorePairs, scorePairsWithinRows };

/** Returns a function that extracts the features of a batch into a matrix, which its next call overwrites. */
function createFeatureStage({ state, network }: ScoringContext): (pairBatch: PairBatch) => FeatureMatrix {
  const extractor = createFeatureExtractor(state);
  const featureMatrix = {
    values: new Float32Array(MAX_PAIRS_PER_BATCH * network.width),
    stride: network.width,
    pairCount: 0,
  };
  return (pairBatch) => {
    extractor.extractFeatures(pairBatch, featureMatrix);
    return featureMatrix;
  };
}

/** Proposes `rightEntities[i]` alone for `leftEntities[i]`, even if it is anchored or the rules exclude the pair. */
function createGivenPairBlocker(rightEntities: Int32Array): Blocker {
  const batch = new PairBatch(1);
  return {
    generateCandidates: (rowRange: RowRange) =>
      batch.fillRows(rowRange, (_, row) => batch.addPair(rightEntities[rowRange.from + row])),
  };
}

/** Replaces the rows of `pairBatch` in `table`. A row that exceeds `MAX_LOG_ODDS` is shifted down as a whole. */
function writeOdds(table: OddsTable, { rowCount, leftEntities, start, right }: PairBatch, logOdds: Float32Array): void {
  for (let row = 0; row < rowCount; row++) {
    const from = start[row];
    const to = start[row + 1];
    let excess = 0;
    for (let pair = from; pair < to; pair++) excess = Math.max(excess, logOdds[pair] - MAX_LOG_ODDS);
    table.sizes[leftEntities[row]] = to - from;
    for (let pair = from, cell = leftEntities[row] * table.stride; pair < to; pair++, cell++) {
      table.right[cell] = right[pair];
      table.odds[cell] = Math.exp(logOdds[pair] - excess);
    }
  }
}
