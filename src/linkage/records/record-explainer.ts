import type { Side } from '../../graph/model/side.js';
import {
  type AgreementLevel,
  AGREEMENTS,
  CLOSE,
  DIFFERENT,
  DISTANT,
  EQUAL,
  SIMILAR,
} from '../features/comparators/agreement.js';
import { createValueComparator } from '../features/comparators/compare-values.js';
import { type MatchProbabilities, sampleProbablePairs } from '../pairs/pair-table.js';
import { normalizeColumns, type NormalizedColumns } from '../preprocessing/columns/normalize-columns.js';
import type { LinkageSources } from '../task/sources.js';
import { alignColumns, MAX_ALIGNMENT_SAMPLE_SIZE } from './column-alignment.js';
import { ColumnComparator, MISSING } from './column-comparator.js';
import {
  compareSample,
  type ComparedColumns,
  countMatchLevels,
  estimateRandomRates,
  getLevelRate,
  getRandomRate,
  type LevelCounts,
} from './column-model.js';
import { buildRecordTables, type RecordTables } from './record-tables.js';

/** Two values of corresponding columns. The literals are indexes among those of their entities. */
export interface ValueEvidence {
  readonly leftLiteral: number;
  readonly rightLiteral: number;
  readonly agreement: AgreementLevel;
  /** log(m/u): positive supports a match. */
  readonly weight: number;
}

/** By level of `LEVELS`: what users are shown. */
const AGREEMENTS_BY_LEVEL = [EQUAL, CLOSE, CLOSE, CLOSE, SIMILAR, SIMILAR, DISTANT, DIFFERENT, DIFFERENT];
const MAX_MATCH_SAMPLE_SIZE = 3000;

/** Compares any two records as the pretrained scorer does, with column weights that the final matches show. */
export class RecordExplainer {
  private readonly tables: RecordTables;
  private readonly normalized: Record<Side, NormalizedColumns>;
  private readonly comparator: ColumnComparator;
  private readonly compared: ComparedColumns;
  private readonly matchLevels: LevelCounts;

  constructor(sources: LinkageSources, probabilities: MatchProbabilities) {
    const tables = (this.tables = buildRecordTables(sources));
    const matches = sampleProbablePairs(probabilities, MAX_MATCH_SAMPLE_SIZE);
    // Without a probable match, the best candidates show which columns correspond.
    const sample = matches.length > 0 ? matches : sampleProbablePairs(probabilities, MAX_MATCH_SAMPLE_SIZE, 0);
    const columnPairs = alignColumns(
      tables,
      sample.slice(0, MAX_ALIGNMENT_SAMPLE_SIZE),
      sources.declaredCorrespondences,
    );
    const levels = compareSample(tables, columnPairs, matches);
    this.normalized = normalizeColumns(sources);
    this.comparator = new ColumnComparator(tables);
    this.compared = { columnPairs, levels, randomRates: estimateRandomRates(tables, columnPairs, matches) };
    this.matchLevels = countMatchLevels(this.compared, new Float32Array(matches.length).fill(1));
  }

  /** Returns the evidence of each column pair in which both records have a value. */
  compareRecords(leftRecord: number, rightRecord: number): ValueEvidence[] {
    const { tables, normalized, comparator, compared } = this;
    return compared.columnPairs.flatMap((columns, column) => {
      const level = comparator.compareColumn(columns, leftRecord, rightRecord);
      if (level === MISSING) return [];
      const randomRate = getRandomRate(tables, compared, column, level, leftRecord, rightRecord);
      const leftLiteral = tables.left.cellLiteral[comparator.leftCell];
      const rightLiteral = tables.right.cellLiteral[comparator.rightCell];
      const values = [
        normalized.left.values[leftRecord][leftLiteral],
        normalized.right.values[rightRecord][rightLiteral],
      ];
      return {
        leftLiteral,
        rightLiteral,
        agreement: columns.metric === 'number' ? gradeNumbers(values) : AGREEMENTS_BY_LEVEL[level],
        weight: Math.log(getLevelRate(this.matchLevels, column, level) / randomRate),
      };
    });
  }
}

/** The scorer's level of two numbers depends on the rest of their columns. Users see the grade that a diff has. */
function gradeNumbers(canonicalValues: readonly string[]): AgreementLevel {
  return AGREEMENTS.indexOf(createValueComparator(canonicalValues)(0, 1));
}
