import { foldText } from '../../../graph/text/fold.js';
import type { ColumnType } from '../../task/column-types.js';
import { createCodeNormalizer } from './codes.js';
import type { Column, ValueNormalizer } from './column.js';
import { createPointNormalizer } from './coordinates.js';
import { createDateNormalizers } from './dates.js';
import { normalizeEmail, normalizeUrl } from './internet-addresses.js';
import { createPhoneNormalizer } from './phones.js';
import { createMeasurementNormalizer } from './quantities.js';
import { normalizeAddress } from './words/addresses.js';
import { appendIdeographs, hasIdeograph } from './words/ideographs.js';
import { normalizeOrganization } from './words/organizations.js';
import { normalizePersonName } from './words/person-names.js';
import { createVariantRewriter } from './words/spelling-variants.js';
import { normalizeText } from './words/text.js';

/** A placeholder such as `N/A` or `not available` is no longer than this. */
const MAX_PLACEHOLDER_LENGTH = 16;

/** The types whose values consist of words. Unlike the other normalizers, theirs do not depend on the column. */
export const WORD_NORMALIZERS: Readonly<Partial<Record<ColumnType, (value: string) => string>>> = {
  text: normalizeText,
  'person-name': normalizePersonName,
  organization: normalizeOrganization,
  address: normalizeAddress,
};

/** Returns the canonical form of the `values` of each column in `types`, which has the columns of both sources. */
export function normalizeValues(types: ReadonlyMap<Column, ColumnType>): Map<Column, string[]> {
  const selectColumns = (...selectedTypes: ColumnType[]): Column[] =>
    [...types].flatMap(([column, type]) => (selectedTypes.includes(type) ? [column] : []));
  const wordColumns = selectColumns('text', 'person-name', 'organization', 'address');
  const rewriteVariants = createVariantRewriter(wordColumns.map(({ values }) => values));
  const bothUseIdeographs = [0, 1].every((side) =>
    wordColumns.some((column) => column.side === side && column.values.some(hasIdeograph)),
  );
  const withVariants = (normalize: (value: string) => string) => () => (value: string) => {
    const text = rewriteVariants(normalize(value));
    return bothUseIdeographs ? appendIdeographs(text, value) : text;
  };
  const normalizePhone = createPhoneNormalizer(selectColumns('phone'));
  const dateNormalizers = createDateNormalizers(selectColumns('date'));
  const numericColumns = selectColumns('number', 'quantity');
  const otherNumericColumns = [1, 0].map((otherSide) => numericColumns.filter(({ side }) => side === otherSide));
  const createNumberNormalizer = (column: Column): ValueNormalizer =>
    createMeasurementNormalizer(column, otherNumericColumns[column.side]);
  const factories: Record<ColumnType, (column: Column) => ValueNormalizer | undefined> = {
    text: withVariants(normalizeText),
    'person-name': withVariants(normalizePersonName),
    organization: withVariants(normalizeOrganization),
    address: withVariants(normalizeAddress),
    phone: () => normalizePhone,
    email: () => normalizeEmail,
    url: () => normalizeUrl,
    code: createCodeNormalizer,
    date: (column) => dateNormalizers.get(column),
    number: createNumberNormalizer,
    quantity: createNumberNormalizer,
    coordinates: createPointNormalizer,
  };
  return new Map(
    [...types].map(([column, type]) => {
      const normalize = factories[type](column);
      const normalizeValue = (value: string, index: number): string =>
        isMissing(value) ? '' : (normalize?.(value, index) ?? normalizeText(value));
      return [column, column.values.map(normalizeValue)];
    }),
  );
}

/** Whether `value` is empty, only punctuation, or a placeholder such as `N/A`. */
export function isMissing(value: string): boolean {
  return value.length <= MAX_PLACEHOLDER_LENGTH && !/\d/.test(value) && foldText(value) === '';
}
