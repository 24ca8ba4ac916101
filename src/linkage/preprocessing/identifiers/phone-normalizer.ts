import { parsePhone, PHONE_HEADER, PHONE_NOTATION } from '../../../graph/text/phone-parser.js';
import { type IdentifierColumn, isMostly, type Normalizer } from './normalizer.js';

const COUNTRY_CODE_LENGTHS = [1, 2, 3];

/**
 * Undefined unless one of `columns` holds phone numbers. The country of a national number is unknown, so it equals the
 * one number in `columns` that is the same but for a country code before it.
 */
export function createPhoneNormalizer(columns: readonly IdentifierColumn[]): Normalizer | undefined {
  if (!columns.some(isPhoneColumn)) return undefined;
  const longerNumbers = new Map<string, string[]>();
  for (const digits of new Set(
    columns.flatMap(({ values }) => values.flatMap((value) => parsePhone(value)?.digits ?? [])),
  )) {
    for (const length of COUNTRY_CODE_LENGTHS) {
      // Italian numbers keep their leading zero after the country code.
      const nationalNumber = digits.slice(length).replace(/^0/, '');
      const numbers = longerNumbers.get(nationalNumber) ?? [];
      if (!numbers.includes(digits)) longerNumbers.set(nationalNumber, [...numbers, digits]);
    }
  }
  return (value) => {
    const phone = parsePhone(value);
    if (!phone) return undefined;
    const internationalNumbers = (!value.includes('+') && longerNumbers.get(phone.digits)) || [];
    const fullNumber = internationalNumbers.length === 1 ? internationalNumbers[0] : phone.digits;
    return {
      type: 'phone',
      exactKey: `${fullNumber} ${phone.extension}`,
      compatibleKeys: [phone.digits, ...internationalNumbers],
    };
  };
}

function isPhoneColumn(column: IdentifierColumn): boolean {
  const hasPhoneMarker =
    PHONE_HEADER.test(column.attribute) || column.values.some((value) => PHONE_NOTATION.test(value));
  return hasPhoneMarker && isMostly(column, (value) => parsePhone(value) !== undefined);
}
