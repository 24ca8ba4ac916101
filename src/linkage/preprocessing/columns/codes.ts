import { type Column, measureFraction, type ValueNormalizer } from './column.js';
import { HEADERS } from './headers.js';
import { createSynonymRewriter } from './words/synonyms.js';
import { separateWords, tokenizeText, transliterateText } from './words/tokenize.js';

const CODE_SEPARATOR = /[,;|]|\*\*/;
const CODE_SHAPE = /^(?=.*\d)[a-z\d][a-z\d./_-]*(?: [a-z\d./_-]+){0,3}$/i;
const MAX_CODE_LENGTH = 40;
const ZIP_PLUS_FOUR = /^(\d{5})-?(\d{4})$/;
const ISBN_10 = /^\d{9}[\dx]$/;

const rewriteSex = createSynonymRewriter({
  m: 'male, man, boy, masculine, masculino, maschio, homme, hombre, h, mannlich, maennlich, muzhskoy, nan',
  f: 'female, woman, girl, feminine, femenino, feminino, femmina, femme, mujer, w, weiblich, v, vrouw, zhenskiy, zh, nu',
});

/** Whether `value` has a digit and, if it has spaces, no word of four letters. */
export function isCode(value: string): boolean {
  return value.length <= MAX_CODE_LENGTH && CODE_SHAPE.test(value) && !(value.includes(' ') && /[a-z]{4}/i.test(value));
}

export function isSexColumn(column: Column): boolean {
  const isSex = (value: string): boolean => /^[mf]$/.test(normalizeSex(value));
  if (HEADERS.sex.test(column.header)) return column.sample.every(({ length }) => length <= MAX_CODE_LENGTH);
  return column.sample.length === 2 && measureFraction(column, isSex) === 1;
}

/** Returns a function that gives one word for each code in a value, without separators or zero padding. */
export function createCodeNormalizer(column: Column): ValueNormalizer {
  if (isSexColumn(column)) return normalizeSex;
  const isPostcode = HEADERS.postcode.test(column.header);
  const isIsbn = /\bisbn/.test(column.header);
  const normalizeCode = (text: string): string => {
    // A data frame writes an integer as a float if its column has gaps.
    const code = text.trim().replace(/^(\d+)\.0$/, '$1');
    if (isPostcode && ZIP_PLUS_FOUR.test(code)) return removePadding(code.replace(ZIP_PLUS_FOUR, '$1 $2'));
    // These keep a decimal point or a final sign: 250.1 is not 25.01, and A+ is not A-.
    const compact = (/^\d+\.\d+$|[-+#*]$/.test(code) ? tokenizeText(code) : code).replace(/[^a-z\d]+/g, '');
    return isIsbn && ISBN_10.test(compact) ? convertToIsbn13(compact) : removePadding(compact);
  };
  return (value) => separateWords(transliterateText(value).split(CODE_SEPARATOR).map(normalizeCode).join(' '));
}

function normalizeSex(value: string): string {
  const words = rewriteSex(separateWords(transliterateText(value)));
  return /^(?:u|unknown)$/.test(words) ? '' : words;
}

/** From the first number only: the zero of `ol12 0sa` is no padding. */
function removePadding(code: string): string {
  return code.replace(/^([a-z]*)0+(?=\d)/, '$1');
}

function convertToIsbn13(isbn10: string): string {
  const digits = `978${isbn10.slice(0, -1)}`;
  const checksum = Array.from(digits, Number).reduce((sum, digit, index) => sum + digit * (index % 2 ? 3 : 1), 0);
  return `${digits}${(10 - (checksum % 10)) % 10}`;
}
