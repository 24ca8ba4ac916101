import { memoize } from '../../../common/memoize.js';
import { isNonExactVerdict } from '../../../graph/model/labels.js';
import type { LinkRecord } from '../link-records.js';
import { isPredictedOrigin } from '../link-writer.js';
import { classifyRelation, interpretRelation } from '../relations.js';
import { type Column, type ColumnMapping, type LinkField, NEGATIVE_LABEL_NAME, VERIFICATION_NAME } from './columns.js';
import { isMissingValue, normalizeLabel, parseBoolean, parseVerdict } from './label-values.js';

/** The cells of a table row or a JSON line. A field that the file lacks is undefined, and an empty one is ''. */
export type FieldValues = Partial<Record<LinkField, string>>;
/** What a cell asserts about its pair. Empty for a relation that is neither a match nor a rejection. */
type Assertion = Pick<LinkRecord, 'verdict' | 'note' | 'isWeakRejection'>;

const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
const RELATION_COLUMN_NAME = /^(relation|predicate)$/;
const DECISION_COLUMN_NAME = /^(verdict|decision)$/;

/** Converts table rows, or JSON lines with the same keys, to link records. */
export class RowInterpreter {
  /** The fields that the file has, each with the index of its column. */
  readonly columnIndexes: readonly (readonly [field: LinkField, index: number])[];
  private readonly parsers: Partial<Record<LinkField, (cell: string) => Assertion | undefined>> = {};
  /** True for a matcher's score. A `confidence`, or the score beside a relation, qualifies the assertion itself. */
  private readonly verdictOverridesScore: boolean;

  constructor(private readonly mapping: ColumnMapping) {
    const columns = Object.entries(mapping) as [LinkField, Column | undefined][];
    this.columnIndexes = columns.flatMap(([field, column]) => (column ? [[field, column.index] as const] : []));
    for (const field of ['verdict', 'label', 'match'] as const)
      if (mapping[field]) this.parsers[field] = createAssertionParser(mapping[field]);
    this.verdictOverridesScore =
      mapping.probability?.name !== 'confidence' && !RELATION_COLUMN_NAME.test(mapping.verdict?.name ?? '');
  }

  /** The order of precedence is `verdict`, `label`, `match`, `probability`. */
  createRecord(fields: FieldValues, line: number): LinkRecord {
    const { mapping } = this;
    const curated = this.findCuratedAssertion(fields, line);
    const [left, right] = [fields.left || null, fields.right || null];
    checkIds(left, right, curated?.verdict, line);

    const hasLabelColumn = (mapping.verdict ?? mapping.label) !== undefined;
    const needsScore = !hasLabelColumn && !mapping.match;
    const probability =
      fields.probability !== undefined && (needsScore || !isMissingValue(fields.probability))
        ? parseProbability(fields.probability, line, mapping.probability?.header)
        : undefined;
    const hasLowConfidence = (probability ?? 1) <= 0.5 && !(curated && this.verdictOverridesScore);
    const assertion = curated ?? this.inferAssertion(fields, probability, line);
    // Only a non-exact relation has a note.
    const isNonExact = assertion.note !== undefined || isNonExactVerdict(assertion.verdict);
    const { verdict, note, isWeakRejection }: Assertion = isNonExact && hasLowConfidence ? {} : assertion;
    return {
      left,
      right,
      leftSource: fields.leftSource || undefined,
      rightSource: fields.rightSource || undefined,
      verdict,
      line,
      probability,
      isWeakRejection,
      isPredicted: !curated && (hasLabelColumn || isPredictedOrigin(fields.origin?.trim().toLowerCase() ?? '')),
      isAutomatic: !curated && probability !== undefined && fields.origin !== 'known',
      hasLowConfidence,
      author: fields.author?.trim() || undefined,
      note: fields.note || note,
    };
  }

  /** A `status` of "confirmed" may confirm a negative label, so only a column named `verdict` overrides one. */
  private findCuratedAssertion(fields: FieldValues, line: number): Assertion | undefined {
    const { verdict: verdictColumn, probability, origin } = this.mapping;
    const verdict = this.parseAssertion('verdict', fields, line);
    if (verdict && (verdictColumn?.name === 'verdict' || verdict.verdict !== 'SAME')) return verdict;
    const assertion = this.parseAssertion('label', fields, line) ?? verdict;
    if (assertion?.verdict !== 'SAME' || (probability ?? origin)) return assertion;
    return this.parseAssertion('match', fields, line) ?? assertion;
  }

  /**
   * For a row with neither verdict nor label. In a matcher's output, a false `match` is a lower-ranked candidate, not a
   * rejection.
   */
  private inferAssertion(fields: FieldValues, probability: number | undefined, line: number): Assertion {
    const { verdict, label, match, origin } = this.mapping;
    if (!match) return (probability ?? Number(!verdict && !label)) > 0.5 ? { verdict: 'SAME' } : {};
    const assertion = this.parseAssertion('match', fields, line);
    if (!assertion) throw new Error(`line ${line}: ${match.header} must be true or false, not "${fields.match ?? ''}"`);
    const isMatcherOutput = (this.mapping.probability ?? origin ?? verdict ?? label) !== undefined;
    return isMatcherOutput && assertion.verdict !== 'SAME' ? {} : assertion;
  }

  /** Undefined if the row has no value for `field`. */
  private parseAssertion(
    field: 'verdict' | 'label' | 'match',
    fields: FieldValues,
    line: number,
  ): Assertion | undefined {
    const cell = fields[field];
    if (cell === undefined || isMissingValue(cell)) return undefined;
    const assertion = this.parsers[field]?.(cell);
    if (assertion) return assertion;
    const header = this.mapping[field]?.header ?? field;
    const expected =
      field === 'verdict'
        ? 'SAME, DIFFERENT, BROAD, NARROW, CLOSE, RELATED, UNSURE or NO_COUNTERPART'
        : 'true or false';
    throw new Error(`line ${line}: ${field === 'verdict' ? 'the ' : ''}${header} must be ${expected}, not "${cell}"`);
  }
}

/** The parser returns undefined for an unknown value. */
function createAssertionParser(column: Column): (cell: string) => Assertion | undefined {
  const [isNegated, isVerification] = [NEGATIVE_LABEL_NAME, VERIFICATION_NAME].map((name) => name.test(column.name));
  const isCurated = DECISION_COLUMN_NAME.test(column.name);
  // In a column that also contains 0, -1 may mean "true" or "unlabelled".
  const isMinusOneFalse = (): boolean => !column.listValues().some((value) => normalizeLabel(value) === '0');
  return memoize((cell: string): Assertion | undefined => {
    const booleanValue = normalizeLabel(cell) === '-1' && isMinusOneFalse() ? false : parseBoolean(cell);
    if (booleanValue === false && isVerification) return {};
    if (booleanValue !== undefined) return { verdict: booleanValue === isNegated ? 'DIFFERENT' : 'SAME' };
    const [verdict, kind] = [parseVerdict(cell), classifyRelation(cell)];
    return verdict ? { verdict } : kind && (interpretRelation(kind, cell.trim(), { isCurated }) ?? {});
  });
}

function checkIds(left: string | null, right: string | null, verdict: LinkRecord['verdict'], line: number): void {
  if (verdict === 'NO_COUNTERPART' && left !== null && right !== null)
    throw new Error(`line ${line}: NO_COUNTERPART takes either left or right`);
  const required = verdict === 'NO_COUNTERPART' || verdict === 'UNDO' ? [left ?? right] : [left, right];
  if (!required.includes(null)) return;
  throw new Error(`line ${line} has no ${left === null ? 'left id' : `right id beside "${left}"`}`);
}

/**
 * Parses a number from 0 to 1, or a percentage.
 * @param line For the error message.
 * @param name The column's name, for the error message.
 */
export function parseProbability(text: string, line?: number, name = 'probability'): number {
  const cell = text.trim();
  const [digits, scale] = cell.endsWith('%') ? [cell.slice(0, -1).trim(), 100] : [cell, 1];
  // A probability has no thousands separator, so a comma is a decimal separator.
  const probability = DECIMAL.test(digits) ? Number(digits.replace(',', '.')) / scale : NaN;
  if (probability <= 1) return probability;
  throw new Error(`${line ? `line ${line}: ` : ''}the ${name} must be a number from 0 to 1, not "${cell}"`);
}
