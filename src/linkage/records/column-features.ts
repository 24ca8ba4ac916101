import type { ColumnType } from '../task/column-types.js';
import { type ColumnPair, findCell } from './column-alignment.js';
import { LEVEL_COUNT, LEVELS, MISSING } from './column-comparator.js';
import { getLevelRate, getRandomRate, isConflict } from './column-model.js';
import type { ComparedPairs } from './compared-pairs.js';
import { type FeatureWriter, prefixNames } from './feature-writer.js';
import type { MatchStatistics } from './match-statistics.js';
import { measureDistance } from './value-dictionary.js';

/** Columns that mean the same for a match. A `category` has few values, as a sex does. */
const COLUMN_KINDS = [
  'person',
  'name',
  'address',
  'identifier',
  'date',
  'number',
  'coordinates',
  'category',
  'text',
] as const;
type ColumnKind = (typeof COLUMN_KINDS)[number];

const KINDS_BY_TYPE: Partial<Record<ColumnType, ColumnKind>> = {
  'person-name': 'person',
  organization: 'name',
  address: 'address',
  phone: 'identifier',
  email: 'identifier',
  url: 'identifier',
  code: 'identifier',
  date: 'date',
  number: 'number',
  quantity: 'number',
  coordinates: 'coordinates',
};
/** Random pairs agree on a category at least this often. */
const MIN_CATEGORY_AGREEMENT_RATE = 0.2;
/** By level: how far it is from agreement. 0 is left for a kind of which no column was compared. */
const LEVEL_SEVERITIES = [0.1, 0.2, 0.3, 0.25, 0.45, 0.6, 0.8, 0.85, 1];

export const COLUMN_FEATURES = [
  ...prefixNames('columns', ['comparedCount', 'comparedFraction', 'equalCount', 'agreementCount', 'conflictCount']),
  ...prefixNames('logRatio', ['sum', 'posterior', 'decorrelated', 'withoutBest', 'min', 'max', 'negativeSum']),
  ...prefixNames('hardLogRatio', ['sum', 'min', 'negativeSum']),
  ...prefixNames('surprise', ['sum', 'max', 'second']),
  ...prefixNames('conflict', ['max', 'second', 'code']),
  ...COLUMN_KINDS.flatMap((kind) => prefixNames(kind, ['agreement', 'severity'])),
  ...prefixNames('distance', ['hasCoordinates', 'metres', 'hasNumbers', 'relativeDifference']),
];

/** The agreement of a pair's columns, weighted by how matches and non-matches agree on them in this data set. */
export class ColumnFeatureWriter {
  /** By column pair: an index into `COLUMN_KINDS`. */
  private readonly kinds: readonly number[];
  /** By column pair: how much more often random pairs conflict on it than matches. */
  private readonly reliabilities: readonly number[];
  private readonly distanceColumns: readonly (ColumnPair | undefined)[];
  private readonly priorLogOdds: number;
  private readonly agreements = new Float32Array(COLUMN_KINDS.length);
  private readonly severities = new Float32Array(COLUMN_KINDS.length);

  /** @param matchRate The fraction of the left records that have a match. */
  constructor(
    private readonly compared: ComparedPairs,
    private readonly context: MatchStatistics,
    private readonly writer: FeatureWriter,
    matchRate: number,
  ) {
    const { tables, columnPairs, randomRates } = compared;
    const conflictLevels = Object.values<number>(LEVELS).filter(isConflict);
    const sumConflicts = (getRate: (level: number) => number): number =>
      conflictLevels.reduce((sum, level) => sum + getRate(level), 0);
    this.kinds = columnPairs.map(({ left, right }, column) => {
      const [a, b] = [tables.left.columns[left], tables.right.columns[right]];
      if (randomRates[column * LEVEL_COUNT] >= MIN_CATEGORY_AGREEMENT_RATE) return COLUMN_KINDS.indexOf('category');
      return COLUMN_KINDS.indexOf(KINDS_BY_TYPE[a.type] ?? KINDS_BY_TYPE[b.type] ?? (a.isName ? 'name' : 'text'));
    });
    this.reliabilities = columnPairs.map((_, column) => {
      const randomRate = sumConflicts((level) => randomRates[column * LEVEL_COUNT + level]);
      return Math.max(0, randomRate - sumConflicts((level) => getLevelRate(context.matchLevels, column, level)));
    });
    this.distanceColumns = ['coordinates', 'number'].map((metric) =>
      columnPairs.find((columns) => columns.metric === metric),
    );
    this.priorLogOdds = Math.log((matchRate + 1 / (tables.left.recordCount + 1)) / (tables.right.recordCount + 1));
  }

  writeFeatures(pair: number): void {
    this.writeLevelCounts(pair);
    this.writeLikelihoods(pair);
    this.writeConflicts(pair);
    for (const columns of this.distanceColumns) this.writeDistance(pair, columns);
  }

  private writeLevelCounts(pair: number): void {
    const { writer } = this;
    const { levels, columnPairs } = this.compared;
    let [comparedCount, equalCount, agreementCount, conflictCount] = [0, 0, 0, 0];
    for (let index = pair * columnPairs.length; index < (pair + 1) * columnPairs.length; index++) {
      if (levels[index] !== MISSING) comparedCount++;
      if (levels[index] === LEVELS.equal) equalCount++;
      if (levels[index] <= LEVELS.misplaced) agreementCount++;
      if (isConflict(levels[index])) conflictCount++;
    }
    writer.writeMagnitude(comparedCount, 3);
    writer.write(comparedCount && comparedCount / columnPairs.length);
    writer.writeMagnitude(equalCount, 3);
    writer.writeMagnitude(agreementCount, 3);
    writer.writeMagnitude(conflictCount, 2);
  }

  private writeLikelihoods(pair: number): void {
    const { writer, compared, context } = this;
    const { tables, pairs, levels } = compared;
    const width = compared.columnPairs.length;
    let sum = 0,
      decorrelatedSum = 0,
      min = Infinity,
      max = 0,
      negativeSum = 0;
    let hardSum = 0,
      hardMin = Infinity,
      hardNegativeSum = 0;
    let surpriseSum = 0,
      maxSurprise = 0,
      secondSurprise = 0;
    for (let column = 0; column < width; column++) {
      const level = levels[pair * width + column];
      if (level === MISSING) continue;
      const surprise = -Math.log(getLevelRate(context.matchLevels, column, level, context.matchWeights[pair]));
      const logRatio =
        -surprise - Math.log(getRandomRate(tables, compared, column, level, pairs.left[pair], pairs.right[pair]));
      const hardLogRatio =
        -surprise -
        Math.log(getLevelRate(context.hardNegativeLevels, column, level, context.hardNegativeWeights[pair]));
      sum += logRatio;
      decorrelatedSum += context.columnWeights[column] * logRatio;
      min = Math.min(min, logRatio);
      max = Math.max(max, logRatio);
      negativeSum -= Math.min(0, logRatio);
      hardSum += hardLogRatio;
      hardMin = Math.min(hardMin, hardLogRatio);
      hardNegativeSum -= Math.min(0, hardLogRatio);
      surpriseSum += surprise;
      secondSurprise = Math.max(secondSurprise, Math.min(maxSurprise, surprise));
      maxSurprise = Math.max(maxSurprise, surprise);
    }
    writer.writeSigned(sum, 10);
    writer.writeSigned(sum + this.priorLogOdds, 6);
    writer.writeSigned(decorrelatedSum + this.priorLogOdds, 6);
    writer.writeSigned(sum - max, 6);
    writer.writeSigned(min < Infinity ? min : 0, 3);
    writer.writeMagnitude(max, 5);
    writer.writeMagnitude(negativeSum, 4);
    writer.writeSigned(hardSum, 6);
    writer.writeSigned(hardMin < Infinity ? hardMin : 0, 3);
    writer.writeMagnitude(hardNegativeSum, 4);
    writer.writeMagnitude(surpriseSum, 6);
    writer.writeMagnitude(maxSurprise, 3);
    writer.writeMagnitude(secondSurprise, 3);
  }

  private writeConflicts(pair: number): void {
    const { writer, kinds, reliabilities, agreements, severities } = this;
    const { levels } = this.compared;
    let maxConflict = 0,
      secondConflict = 0,
      codeConflict = 0;
    for (let kind = 0; kind < COLUMN_KINDS.length; kind++) agreements[kind] = severities[kind] = 0;
    for (let column = 0; column < kinds.length; column++) {
      const level = levels[pair * kinds.length + column];
      if (level === MISSING) continue;
      agreements[kinds[column]] = Math.max(agreements[kinds[column]], 1.1 - LEVEL_SEVERITIES[level]);
      severities[kinds[column]] = Math.max(severities[kinds[column]], LEVEL_SEVERITIES[level]);
      if (!isConflict(level)) continue;
      secondConflict = Math.max(secondConflict, Math.min(maxConflict, reliabilities[column]));
      maxConflict = Math.max(maxConflict, reliabilities[column]);
      if (level === LEVELS.otherCode) codeConflict = Math.max(codeConflict, reliabilities[column]);
    }
    writer.write(maxConflict * maxConflict);
    writer.write(secondConflict * secondConflict);
    writer.write(codeConflict);
    for (let kind = 0; kind < COLUMN_KINDS.length; kind++) {
      writer.write(agreements[kind]);
      writer.write(severities[kind]);
    }
  }

  private writeDistance(pair: number, columns: ColumnPair | undefined): void {
    const { tables, pairs } = this.compared;
    const leftCell = columns ? findCell(tables.left, pairs.left[pair], columns.left) : -1;
    const rightCell = columns ? findCell(tables.right, pairs.right[pair], columns.right) : -1;
    const distance =
      columns && leftCell >= 0 && rightCell >= 0
        ? measureDistance(
            tables.values,
            columns.metric,
            tables.left.cellValue[leftCell],
            tables.right.cellValue[rightCell],
          )
        : NaN;
    this.writer.write(Number(distance >= 0));
    // The scale is logarithmic: from 10 m to 200 km, and from 0.1% to 100%. NaN is stored as 0.
    this.writer.write(columns?.metric === 'number' ? Math.log1p(1000 * distance) / 7 : Math.log1p(distance / 10) / 10);
  }
}
