import { groupBy } from '../../common/group-by.js';
import { getOrCreate } from '../../common/memoize.js';
import { canonicalizeLiteral, type CanonicalValue, parseQuantity } from './canonical-value.js';
import { foldText } from './fold.js';
import { getCountryCode, getNationalNumber, hasPhoneNotation, parsePhone, PHONE_HEADER } from './phone-parser.js';
import type { FormattedLiteral, ValueFormat } from './value-formats.js';

/**
 * Whether `text` is a placeholder such as N/A, or only punctuation, and so no evidence. NA is Namibia's code, and not
 * blank.
 */
export function isBlank(text: string): boolean {
  return foldText(text) === '' && !/\p{S}|^\W*na\W*$/iu.test(text);
}

/**
 * Partitions non-empty `statements` by value, keeping their order. A spelling that is less specific than others, such as `5`
 * beside `$5`, or an ambiguous date, joins a group only if exactly one group fits it.
 */
export function groupEqualLiterals<Statement extends FormattedLiteral>(
  statements: readonly Statement[],
): (readonly Statement[])[] {
  const [first] = statements;
  const isIdentical = ({ literal, format }: FormattedLiteral): boolean =>
    literal.value === first.literal.value &&
    literal.datatype === first.literal.datatype &&
    format?.dateOrder === first.format?.dateOrder &&
    format?.decimalSeparator === first.format?.decimalSeparator;
  if (statements.every(isIdentical)) return [statements];

  const values = canonicalizeStatements(statements);
  const keys = resolveAmbiguousDates(values);
  const qualifiersByKey = new Map<string, Set<string>>();
  values.forEach(({ qualifier }, index) => {
    if (qualifier) getOrCreate(qualifiersByKey, keys[index], () => new Set()).add(qualifier);
  });
  const getGroupKey = (index: number): string => {
    const isQualifierDistinctive = (qualifiersByKey.get(keys[index])?.size ?? 0) > 1;
    return isQualifierDistinctive ? `${keys[index]}\n${values[index].qualifier}` : keys[index];
  };
  return [...groupBy(statements.keys(), getGroupKey).values()].map((group) => group.map((index) => statements[index]));
}

export function areLiteralsEqual(left: FormattedLiteral, right: FormattedLiteral): boolean {
  return groupEqualLiterals([left, right]).length === 1;
}

/** Among equal statements, the first that has the currency or time of day, if any has. */
export function findMostSpecific(statements: readonly FormattedLiteral[]): FormattedLiteral {
  const [first] = statements;
  if (statements.every(({ literal }) => literal.value === first.literal.value)) return first;
  return statements.find(({ literal }) => canonicalizeLiteral(literal).qualifier !== '') ?? first;
}

/** Where an attribute's format is unknown, its text is read in the format of an identical text. */
function canonicalizeStatements(statements: readonly FormattedLiteral[]): CanonicalValue[] {
  const formatsByText = new Map<string, ValueFormat>();
  for (const { literal, format } of statements)
    if (format) formatsByText.set(literal.value, mergeFormats(formatsByText.get(literal.value), format));
  const hasPhones = statements.some(isPhone);
  return statements.map(
    ({ literal, format }) =>
      (hasPhones ? canonicalizePhone(literal.value) : undefined) ??
      canonicalizeLiteral(literal, mergeFormats(format, formatsByText.get(literal.value))),
  );
}

/** Without a header that says so, `+1500000` is a signed number. */
function isPhone({ literal: { attribute, value } }: FormattedLiteral): boolean {
  return PHONE_HEADER.test(attribute) || (hasPhoneNotation(value) && !parseQuantity(value));
}

/** The qualifier is the country code, which a national spelling omits. */
function canonicalizePhone(value: string): CanonicalValue | undefined {
  const phone = parsePhone(value);
  if (!phone) return undefined;
  return { key: `phone ${getNationalNumber(phone)} ${phone.extension}`, qualifier: getCountryCode(phone) };
}

function mergeFormats(preferred: ValueFormat | undefined, fallback: ValueFormat | undefined): ValueFormat {
  return {
    decimalSeparator: preferred?.decimalSeparator ?? fallback?.decimalSeparator,
    dateOrder: preferred?.dateOrder ?? fallback?.dateOrder,
  };
}

/** The key of each value. 03/04/2020 takes the one reading that another value has, unless 04/03/2020 is there too. */
function resolveAmbiguousDates(values: readonly CanonicalValue[]): string[] {
  const keys = new Set(values.map(({ key }) => key));
  const dayFirstKeys = new Set(values.map(({ ambiguousDate }) => ambiguousDate?.readingKeys[0]));
  return values.map(({ key, ambiguousDate }) => {
    if (!ambiguousDate || ambiguousDate.isResolved || dayFirstKeys.has(ambiguousDate.readingKeys[1])) return key;
    const confirmedKeys = ambiguousDate.readingKeys.filter((readingKey) => keys.has(readingKey));
    return confirmedKeys.length === 1 ? confirmedKeys[0] : key;
  });
}
