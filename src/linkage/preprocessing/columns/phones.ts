import { getNationalNumber, parsePhone, type PhoneNumber } from '../../../graph/text/phone-parser.js';
import type { Column, ValueNormalizer } from './column.js';

const PLACEHOLDER = /^(?:(\d)\1+|1234567890?)$/;
const NUMBER_SEPARATOR = /[;,|]| \/ | or /;
const PREFIX_LENGTHS = [1, 2, 3];
const MIN_NATIONAL_DIGIT_COUNT = 8;

/**
 * Returns a function that gives the national significant number, and any extension as a second word. A country code
 * without `+` or `00` is removed only if one of `columns` has the remaining digits as a number.
 */
export function createPhoneNormalizer(columns: readonly Column[]): ValueNormalizer {
  const knownNumbers = new Set(columns.flatMap(({ values }) => values.flatMap(parsePhones).map(getNationalNumber)));
  const formatPhone = (phone: PhoneNumber): string => {
    const digits = getNationalNumber(phone);
    if (PLACEHOLDER.test(digits)) return '';
    const knownNumber = (phone.isInternational ? [] : PREFIX_LENGTHS)
      .map((length) => digits.slice(length))
      .find((rest) => rest.length >= MIN_NATIONAL_DIGIT_COUNT && knownNumbers.has(rest));
    return `${knownNumber ?? digits} ${phone.extension}`.trim();
  };
  return (value) => {
    const phones = parsePhones(value);
    if (phones.length > 0) return phones.map(formatPhone).filter(Boolean).join(' ');
    return /[1-9a-z]/i.test(value) ? undefined : '';
  };
}

/** The numbers in `value`, which may list several. */
export function parsePhones(value: string): PhoneNumber[] {
  const phone = parsePhone(value);
  return phone ? [phone] : value.split(NUMBER_SEPARATOR).flatMap((part) => parsePhone(part) ?? []);
}
