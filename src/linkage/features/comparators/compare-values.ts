import type { DecimalSeparator } from '../../../graph/text/quantity.js';
import { type Agreement, type AgreementLevel, AGREEMENTS, DIFFERENT, EQUAL } from './agreement.js';
import { compareDates, compareNumbers } from './quantity-comparators.js';
import { compareSketches } from './text-comparator.js';
import { buildValueTable, VALUE_KINDS, type ValueTables } from './value-table.js';

// A **comparator** grades two attribute values with an agreement level. To add a comparator, such as for coordinates:
// 1. Write a function that returns an `AgreementLevel`, in a file of this directory.
// 2. In `value-table.ts`, add its kind to `VALUE_KINDS`, and parse the values into the columns that it needs.
// 3. Select it in `compareValues`: before the key comparison if punctuation is significant, and also for a pair of your
// kind with another, which would otherwise be compared as dates.
// The weight of each level is learned for each pair of attributes, so the features and saved models do not change.
// Explanations and entity diffs use the same comparators. So does reconciliation, which then applies its own rules in
// `services/reconciliation/query-properties.ts`.

/** Selects the comparator for the kinds of two values, each given by its index in its table, and applies it. */
export function compareValues({ left, right }: ValueTables, leftValue: number, rightValue: number): AgreementLevel {
  const leftKind = left.kind[leftValue];
  const rightKind = right.kind[rightValue];
  // Numbers are compared before keys, because 1.5 and 15 have the same key.
  if (leftKind === VALUE_KINDS.number && rightKind === VALUE_KINDS.number)
    return compareNumbers(left.quantity[leftValue], right.quantity[rightValue]);
  if (left.key[leftValue] === right.key[rightValue]) return EQUAL;
  if (leftKind === VALUE_KINDS.text || rightKind === VALUE_KINDS.text)
    return compareSketches(left.sketches, leftValue, right.sketches, rightValue);
  // At least one is a date. A number is then read as a year or as yyyymmdd.
  const isOrderAmbiguous = leftKind === VALUE_KINDS.looseDate || rightKind === VALUE_KINDS.looseDate;
  return compareDates(left.quantity[leftValue], right.quantity[rightValue], isOrderAmbiguous);
}

/** Returns the best agreement between any value of `leftField` and any value of `rightField`. */
export function compareFields(valueTables: ValueTables, leftField: number, rightField: number): AgreementLevel {
  const { left, right } = valueTables;
  let bestLevel = DIFFERENT;
  for (let leftValue = left.valueStart[leftField]; leftValue < left.valueStart[leftField + 1]; leftValue++) {
    for (let rightValue = right.valueStart[rightField]; rightValue < right.valueStart[rightField + 1]; rightValue++)
      bestLevel = Math.min(bestLevel, compareValues(valueTables, leftValue, rightValue));
  }
  return bestLevel;
}

/**
 * Returns a function that compares any two of `texts` by index. A text whose folded form is empty differs from all.
 * @param decimalSeparators By text: the convention of its column. Default: the decimal point.
 */
export function createValueComparator(
  texts: readonly string[],
  decimalSeparators: readonly DecimalSeparator[] = [],
): (leftIndex: number, rightIndex: number) => Agreement {
  const literals = texts.map((value) => [{ attribute: '', value, language: '', datatype: '' }]);
  const table = buildValueTable({ literals }, (_, index) => decimalSeparators.at(index) ?? '.');
  const valueTables = { left: table, right: table, attributes: [] };
  const { fieldStart } = table;
  const isEmpty = (index: number): boolean => fieldStart[index] === fieldStart[index + 1];
  return (leftIndex, rightIndex) => {
    if (isEmpty(leftIndex) || isEmpty(rightIndex)) return 'different';
    return AGREEMENTS[compareFields(valueTables, fieldStart[leftIndex], fieldStart[rightIndex])];
  };
}
