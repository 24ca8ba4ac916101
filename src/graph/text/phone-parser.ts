export interface PhoneNumber {
  /** Without the international prefix, the trunk prefix and the extension. */
  readonly digits: string;
  readonly extension: string;
  /** Whether the number has an international prefix, so that `digits` starts with a country code. */
  readonly isInternational: boolean;
}

export const PHONE_HEADER =
  /phone|mobil|tel[eé]fon|whatsapp|телефон|电话|電話|(^|[^a-z])((tel|cell|fax|handy)(no|nr|number|nummer)?|contact[\W_]?(no|number)|msisdn)([^a-z]|$)/i;
const PHONE_NUMBER = /^(?:tel:)?(\(?\+?[\d\s()./\u2010-\u2015-]{7,30}?)(?:[,;]?\s*(?:x|ext\.?=?|#)\s*(\d{1,6}))?$/i;
/** A notation that only phone numbers have: an international prefix, or an area code in parentheses. */
export const PHONE_NOTATION = /^(tel:|\+\d|00[1-9]\d{0,2} \d|\(\+?\d+\))/i;
/** The country codes of ITU-T E.164 form a prefix code: those not listed here have three digits. */
const COUNTRY_CODE = /^([17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})0?/;
/** North American digit groups, or a trunk prefix and an area code. */
const NATIONAL_NOTATION = /^(?:1[ .-])?\d{3}[ ./-]+\d{3}[ .-]\d{4}$|^0[1-9]\d{0,3}[ /-]\d[\d ]{5,}$/;
const NORTH_AMERICAN_TRUNK_PREFIX = /^1(?=[2-9]\d{9}$)/;
const MIN_DIGIT_COUNT = 7;
const INTERNATIONAL_PREFIX = /^\(?(?:\+|00[1-9])/;

/** Undefined unless all of `value` is one phone number, with an optional extension. */
export function parsePhone(value: string): PhoneNumber | undefined {
  // A data frame writes a number as a float if its column has gaps.
  const match = PHONE_NUMBER.exec(value.trim().replace(/^(\d+)\.0$/, '$1'));
  const digits = match?.[1].replace('(0)', '').replace(/\D/g, '').replace(/^0+/, '') ?? '';
  if (!match || digits.length < MIN_DIGIT_COUNT) return undefined;
  return { digits, extension: match.at(2) ?? '', isInternational: INTERNATIONAL_PREFIX.test(match[1]) };
}

/** Whether `value` is written as only phone numbers are. */
export function hasPhoneNotation(value: string): boolean {
  return (PHONE_NOTATION.test(value) || NATIONAL_NOTATION.test(value)) && parsePhone(value) !== undefined;
}

/** The digits without any country code. */
export function getNationalNumber({ digits, isInternational }: PhoneNumber): string {
  // The second replacement also shortens Chinese mobile numbers, equally in their national and international form.
  return (isInternational ? digits.replace(COUNTRY_CODE, '') : digits).replace(NORTH_AMERICAN_TRUNK_PREFIX, '');
}

/** Empty unless the number is international. */
export function getCountryCode({ digits, isInternational }: PhoneNumber): string {
  return (isInternational ? COUNTRY_CODE.exec(digits)?.[1] : undefined) ?? '';
}
