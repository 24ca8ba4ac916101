import type { TopPairs } from './record-pairs.js';

// Distributions of a **signal**: a byte for each pair, which is `bytes[pair * stride + offset]`.

export interface Signal {
  readonly bytes: Uint8ClampedArray;
  readonly stride: number;
  readonly offset: number;
}

export const SIGNAL_VALUE_COUNT = 256;
/** Densities are summed over this many values on each side. */
const DENSITY_RADIUS = 10;

export function readSignal({ bytes, stride, offset }: Signal, pair: number): number {
  return bytes[pair * stride + offset];
}

/**
 * Returns, by value, the summed weight of the pairs whose signal is that value or worse. The last element is the total.
 * @param probablePairs The pairs whose weight is not 0.
 */
export function sumTailWeights(
  signal: Signal,
  isHighWorse: boolean,
  probablePairs: Int32Array,
  weights: Float32Array,
): Float32Array {
  const histogram = new Float64Array(SIGNAL_VALUE_COUNT);
  for (const pair of probablePairs) histogram[readSignal(signal, pair)] += weights[pair];
  const tail = new Float32Array(SIGNAL_VALUE_COUNT + 1);
  let sum = 0;
  for (let rank = 0; rank < SIGNAL_VALUE_COUNT; rank++) {
    const value = isHighWorse ? SIGNAL_VALUE_COUNT - 1 - rank : rank;
    tail[value] = sum += histogram[value];
  }
  tail[SIGNAL_VALUE_COUNT] = sum;
  return tail;
}

/** Returns the weighted mean of a signal, from 0 to 1. */
export function computeMean(signal: Signal, probablePairs: Int32Array, weights: Float32Array): number {
  let [sum, totalWeight] = [0, Number.EPSILON];
  for (const pair of probablePairs) {
    sum += weights[pair] * readSignal(signal, pair);
    totalWeight += weights[pair];
  }
  return sum / totalWeight / (SIGNAL_VALUE_COUNT - 1);
}

/**
 * Returns, by value, the share of second-best pairs among the best and second-best pairs near it. The second best are
 * **decoys**: mostly non-matches, so their share estimates the false discovery rate without labels.
 */
export function estimateDecoyRates(signal: Signal, { best, second }: TopPairs): Float32Array {
  const [bestCounts, decoyCounts] = [best, second].map((pairs) => {
    const histogram = new Int32Array(SIGNAL_VALUE_COUNT);
    for (const pair of pairs) if (pair >= 0) histogram[readSignal(signal, pair)]++;
    return histogram.map((_, value) =>
      histogram
        .subarray(Math.max(0, value - DENSITY_RADIUS), value + DENSITY_RADIUS + 1)
        .reduce((sum, count) => sum + count),
    );
  });
  return Float32Array.from(decoyCounts, (count, value) => (count + 0.5) / (count + bestCounts[value] + 2));
}
