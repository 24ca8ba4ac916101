import { countCandidates, forEachCell, type OddsTable } from '../pairs/candidate-table.js';
import type { Marginals } from './assignment-result.js';

const SWEEP_COUNT = 8;
/** A pair with lower odds has a negligible effect on other pairs, and is left out of the sweeps. */
const MIN_ODDS = 0.005;
/** From 0 for independent pairs, whose false matches reinforce each other in a graph, to 1 for exclusive ones. */
const COMPETITION_EXPONENT = 0.6;

/** The pairs that take part in belief propagation, in compressed sparse row form, with their messages. */
interface MessageBuffers {
  readonly start: Int32Array;
  readonly right: Int32Array;
  readonly odds: Float32Array;
  /** By pair, the message μ to its right entity: its odds against the other options of its left entity. */
  readonly messages: Float64Array;
  /** By right entity: the sum of its messages, plus 1 for being unmatched. */
  readonly messageSums: Float64Array;
}

/**
 * Computes the marginals of a partial one-to-one matching by loopy belief propagation.
 * @param probability Receives the marginals, in the layout of `table`.
 */
export function computeOneToOneMarginals(table: OddsTable, rightCount: number, probability: Float64Array): Marginals {
  const buffers = createMessageBuffers(table, rightCount);
  for (let sweep = 0; sweep < SWEEP_COUNT; sweep++) updateMessages(buffers, table.stride);
  writeMarginals(table, buffers, probability);
  return { probability, rightUnmatchedProbability: buffers.messageSums.map((sum) => 1 / sum) };
}

/**
 * Computes the marginals of a many-to-one matching. Rows do not compete, so each is a softmax with a "no match" class.
 * @param probability Receives the marginals, in the layout of `table`.
 */
export function computeManyToOneMarginals(table: OddsTable, rightCount: number, probability: Float64Array): Marginals {
  const { stride, sizes, odds } = table;
  for (let row = 0; row < sizes.length; row++) {
    const from = row * stride;
    const to = from + sizes[row];
    let oddsSum = 1;
    for (let cell = from; cell < to; cell++) oddsSum += odds[cell];
    for (let cell = from; cell < to; cell++) probability[cell] = odds[cell] / oddsSum;
  }
  return { probability, rightUnmatchedProbability: new Float64Array(rightCount).fill(1) };
}

/**
 * Computes the marginals of a one-to-many matching: a softmax with a "no match" class for each right entity.
 * @param probability Receives the marginals, in the layout of `table`.
 */
export function computeOneToManyMarginals(table: OddsTable, rightCount: number, probability: Float64Array): Marginals {
  const { right, odds } = table;
  const oddsSums = new Float64Array(rightCount).fill(1);
  forEachCell(table, (cell) => (oddsSums[right[cell]] += odds[cell]));
  forEachCell(table, (cell) => (probability[cell] = odds[cell] / oddsSums[right[cell]]));
  return { probability, rightUnmatchedProbability: oddsSums.map((sum) => 1 / sum) };
}

/**
 * Computes the marginals of a many-to-many matching. No pair excludes another, but the scorers learn only to rank a
 * match above its competitors, so a clearly worse candidate can still have high odds. Each pair's odds are therefore
 * discounted by those of the other pairs of its entities.
 * @param probability Receives the marginals, in the layout of `table`.
 */
export function computeManyToManyMarginals(table: OddsTable, rightCount: number, probability: Float64Array): Marginals {
  const { sizes, right, odds } = table;
  const leftSums = new Float64Array(sizes.length).fill(1);
  const rightSums = new Float64Array(rightCount).fill(1);
  forEachCell(table, (cell, leftEntity) => {
    leftSums[leftEntity] += odds[cell];
    rightSums[right[cell]] += odds[cell];
  });
  forEachCell(table, (cell, leftEntity) => {
    const competingOdds = Math.sqrt((leftSums[leftEntity] - odds[cell]) * (rightSums[right[cell]] - odds[cell]));
    probability[cell] = odds[cell] / (odds[cell] + competingOdds ** COMPETITION_EXPONENT);
  });
  return { probability, rightUnmatchedProbability: new Float64Array(rightCount).fill(1) };
}

function createMessageBuffers(table: OddsTable, rightCount: number): MessageBuffers {
  const { stride, sizes } = table;
  const capacity = countCandidates(table);
  const start = new Int32Array(sizes.length + 1);
  const right = new Int32Array(capacity);
  const odds = new Float32Array(capacity);
  let pairCount = 0;
  for (let row = 0; row < sizes.length; row++) {
    for (let cell = row * stride, end = cell + sizes[row]; cell < end; cell++) {
      if (table.odds[cell] < MIN_ODDS) continue;
      right[pairCount] = table.right[cell];
      odds[pairCount++] = table.odds[cell];
    }
    start[row + 1] = pairCount;
  }
  return {
    start,
    right,
    odds,
    messages: new Float64Array(pairCount),
    messageSums: new Float64Array(rightCount).fill(1),
  };
}

/** A synchronous update: all rows read the previous sums, so that symmetric pairs keep exactly equal probabilities. */
function updateMessages({ start, right, odds, messages, messageSums }: MessageBuffers, maxRowSize: number): void {
  const nextSums = new Float64Array(messageSums.length).fill(1);
  // By pair of the current row: its odds against the other options of its right entity.
  const incoming = new Float64Array(maxRowSize);
  for (let row = 0; row + 1 < start.length; row++) {
    const from = start[row];
    const to = start[row + 1];
    let incomingSum = 1;
    for (let pair = from; pair < to; pair++)
      incomingSum += incoming[pair - from] = odds[pair] / (messageSums[right[pair]] - messages[pair]);
    for (let pair = from; pair < to; pair++)
      nextSums[right[pair]] += messages[pair] = odds[pair] / (incomingSum - incoming[pair - from]);
  }
  messageSums.set(nextSums);
}

/** The marginals by row and by column are equal only at convergence. Their minimum keeps both sums at most 1. */
function writeMarginals(
  { stride, sizes, right, odds }: OddsTable,
  { messages, messageSums }: MessageBuffers,
  probability: Float64Array,
): void {
  for (let row = 0, pair = 0; row < sizes.length; row++) {
    const from = row * stride;
    const to = from + sizes[row];
    let incomingSum = 1;
    for (let cell = from, rowPair = pair; cell < to; cell++) {
      const message = odds[cell] < MIN_ODDS ? 0 : messages[rowPair++];
      incomingSum += probability[cell] = odds[cell] / (messageSums[right[cell]] - message);
    }
    for (let cell = from; cell < to; cell++) {
      const columnMarginal = odds[cell] < MIN_ODDS ? 1 : messages[pair++] / messageSums[right[cell]];
      probability[cell] = Math.min(probability[cell] / incomingSum, columnMarginal);
    }
  }
}
