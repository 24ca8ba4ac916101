import { allocateShared, allocateSharedFloats } from '../../graph/collections/typed-arrays.js';
import { LEVELS, MISSING } from './column-comparator.js';
import { getLevelRate, getRandomRate, isConflict, type LevelCounts } from './column-model.js';
import type { ComparedPairs } from './compared-pairs.js';
import type { Signal } from './distributions.js';
import { FeatureWriter } from './feature-writer.js';
import { PAIR_FEATURES } from './pair-features.js';

/** Each is compared with its distribution among the matches. The first four are computed here, and the others are pair features. */
export const SIGNALS = [
  { name: 'logRatio', isHighWorse: false },
  { name: 'surprise', isHighWorse: true },
  { name: 'conflictCount', isHighWorse: true },
  { name: 'deviationCount', isHighWorse: true },
  { name: 'similarity', isHighWorse: false },
  { name: 'record.similarity.max', isHighWorse: false },
  { name: 'name.similarity.min', isHighWorse: false },
  { name: 'name.similarity.max', isHighWorse: false },
  { name: 'name.unexplainedCount.min', isHighWorse: true },
  { name: 'name.unexplainedCount.max', isHighWorse: true },
  { name: 'record.unexplainedCodeCount.min', isHighWorse: true },
  { name: 'name.unexplainedCodeCount.max', isHighWorse: true },
  { name: 'name.variants', isHighWorse: true },
  { name: 'name.abbreviations', isHighWorse: true },
];
const COLUMN_SIGNAL_COUNT = 4;
export const [LOG_RATIO_SIGNAL, DEVIATION_SIGNAL, SIMILARITY_SIGNAL] = [0, 3, 4];
/** The indexes of the signals whose means say how noisy the matches of a data set are. */
export const NOISE_SIGNALS = [1, 2, 3, 4, 5, 6];

/** Returns each of `SIGNALS`, and by pair the sum of log(m/u) over its columns. */
export function computeSignals(
  compared: ComparedPairs,
  matchLevels: LevelCounts,
): { logRatio: Float32Array; signals: Signal[] } {
  const { tables, pairs, levels } = compared;
  const width = compared.columnPairs.length;
  const logRatio = allocateSharedFloats(pairs.left.length);
  const writer = new FeatureWriter(
    allocateShared<Uint8ClampedArray>(Uint8ClampedArray, logRatio.length * COLUMN_SIGNAL_COUNT),
  );
  for (let pair = 0; pair < logRatio.length; pair++) {
    let surprise = 0;
    let randomSurprise = 0;
    let conflictCount = 0;
    let deviationCount = 0;
    for (let column = 0; column < width; column++) {
      const level = levels[pair * width + column];
      if (level === MISSING) continue;
      surprise -= Math.log(getLevelRate(matchLevels, column, level));
      randomSurprise -= Math.log(getRandomRate(tables, compared, column, level, pairs.left[pair], pairs.right[pair]));
      if (isConflict(level)) conflictCount++;
      if (level > LEVELS.variant && level !== LEVELS.misplaced) deviationCount++;
    }
    logRatio[pair] = randomSurprise - surprise;
    writer.writeSigned(logRatio[pair], 12);
    writer.writeMagnitude(surprise, 8);
    writer.writeMagnitude(conflictCount, 2);
    writer.writeMagnitude(deviationCount, 2);
  }
  const signals = SIGNALS.map(({ name }, index): Signal =>
    index < COLUMN_SIGNAL_COUNT
      ? { bytes: writer.bytes, stride: COLUMN_SIGNAL_COUNT, offset: index }
      : { bytes: compared.features, stride: PAIR_FEATURES.length, offset: PAIR_FEATURES.indexOf(name) },
  );
  return { logRatio, signals };
}
