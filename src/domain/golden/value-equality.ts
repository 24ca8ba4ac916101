import type { Literal } from '../../graph/model/knowledge-graph.js';
import { canonicalizeLiteral } from '../../graph/text/canonical-value.js';
import { groupEqualLiterals, isBlank } from '../../graph/text/literal-equality.js';
import { normalizeUrl } from '../../linkage/preprocessing/columns/internet-addresses.js';
import { WORD_NORMALIZERS } from '../../linkage/preprocessing/columns/normalize-values.js';
import { createPhoneNormalizer } from '../../linkage/preprocessing/columns/phones.js';
import type { ColumnType } from '../../linkage/task/column-types.js';
import { subtractTokens } from '../fusion/part-attributes.js';
import type { SourceColumn } from './source-columns.js';

/** A literal, and the column that holds it. */
export interface ColumnValue {
  readonly literal: Literal;
  readonly column: SourceColumn;
}

const normalizePhone = createPhoneNormalizer([]);

/** The types whose values have more equal spellings than literal equality knows. */
const NORMALIZERS: Partial<Record<ColumnType, (value: string) => string | undefined>> = {
  'person-name': WORD_NORMALIZERS['person-name'],
  organization: WORD_NORMALIZERS.organization,
  address: WORD_NORMALIZERS.address,
  phone: (value) => normalizePhone(value, 0),
  email: (value) => value.trim().toLowerCase(),
  url: normalizeUrl,
};

/** Returns words that two spellings of a value of `type` share. */
export function normalizeValue({ literal, column }: ColumnValue, type: ColumnType): string {
  return NORMALIZERS[type]?.(literal.value) ?? canonicalizeLiteral(literal, column.format).key.replace(/^\w+ /, '');
}

/** Returns a key for each of `values`, which is the same for equal values, and empty for a placeholder. */
export function computeValueKeys(values: readonly ColumnValue[], type: ColumnType): string[] {
  const keys = new Array<string>(values.length).fill('');
  const statements = values.flatMap((value, index) =>
    isPlaceholder(value) ? [] : { value, index, literal: value.literal, format: value.column.format },
  );
  if (type in NORMALIZERS) for (const { value, index } of statements) keys[index] = normalizeValue(value, type);
  else if (statements.length > 0)
    groupEqualLiterals(statements).forEach((group, groupIndex) => {
      for (const { index } of group) keys[index] = String(groupIndex);
    });
  return keys;
}

/** Whether `fullKey` has all the information of `key`, as `sam jackson` has that of `s jackson` and `jackson`. */
export function isSubsumedKey(key: string, fullKey: string, type: ColumnType): boolean {
  if (key === fullKey || key === '') return true;
  if (key.length >= fullKey.length || (type !== 'person-name' && type !== 'address')) return false;
  const fullWords = fullKey.split(' ');
  // `subtractTokens` also accepts Jan for Joan, and Lopez for Lopz.
  const isSubsumedWord = (word: string): boolean =>
    fullWords.some((fullWord) => (word.length === 1 ? fullWord.startsWith(word) : fullWord === word));
  const words = key.split(' ');
  return words.every(isSubsumedWord) && subtractTokens(fullWords, words) !== undefined;
}

export function isPlaceholder({ literal: { value }, column }: ColumnValue): boolean {
  return isBlank(value) || column.isPlaceholderDate?.(value) === true;
}
