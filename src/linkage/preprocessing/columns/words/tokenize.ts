import anyAscii from 'any-ascii';
import { NOT_ASCII } from '../../../../graph/text/fold.js';
import { type Dimension, formatNumber, UNITS } from '../units.js';

/** Ideographs and Hangul syllables, each of which becomes a word, and runs of kana. */
const UNSPACED_WORD = /[\p{sc=Han}\p{sc=Hangul}]|[\p{sc=Hiragana}ー]+|[\p{sc=Katakana}ー]+/gu;
/** Trademark signs, emoji and the like, which `anyAscii` would spell out. */
const DECORATION = /(?![♯−])[\p{So}\p{Sc}]/gu;
const NON_ASCII_RUN = /[^\t-~]+/g;
/** The hard and soft signs, which `anyAscii` turns into punctuation. */
const CYRILLIC_SIGN = /[ъь]/gi;
const APOSTROPHE = /(?<=[a-z])['`](?=[a-z])| '(?=s\b)/g;
/** `c++`, `s8+`, `c#`, `f*`, and the grade or blood group `a-`. */
const SIGNIFICANT_SYMBOL =
  /(?<=[a-z])\+\+|(?<=[a-z\d])\+(?![a-z\d+])|(?<=\b[a-z])[#*](?![a-z\d*#])|(?<=(?:^|[ (])(?:[a-fo]|ab))-(?=$|[,;)])/g;
const SYMBOL_WORDS: Readonly<Record<string, string>> = {
  '++': 'plusplus',
  '+': 'plus',
  '#': 'sharp',
  '*': 'star',
  '-': 'minus',
};
/** A number with its inner separators, and the next word if the number starts a word. */
const NUMBER_AND_UNIT = /(\d+(?:[.,]\d+)*)(?:([ -]?)(fl\.? ?oz|[a-z]+)\b)?/g;
const GROUPED_NUMBER = /^[1-9]\d{0,2}(?:(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3}){2,}(?:,\d+)?|\.\d{3},\d+)$/;
const DECIMAL_COMMA = /^\d+,\d\d?$|^0,\d+$/;
/** The unit in which a quantity within text is written. Other dimensions, and imperial units, are not converted. */
const TEXT_UNITS: Partial<Record<Dimension, string>> = {
  mass: 'g',
  volume: 'ml',
  length: 'mm',
  data: 'mb',
  power: 'w',
  frequency: 'hz',
};
/** Spellings that, after a number, are more often something else: `2005 in film`, `1990s`, `5 t shirts`. */
const AMBIGUOUS_UNIT = /^(?:ins?|s|t|h|ha|mi|hp|days?|seconds?)$/;

/** Transliterates `text` to lower-case ASCII. Punctuation is kept. */
export function transliterateText(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .replace(DECORATION, ' ')
    .normalize('NFKC')
    .replace(CYRILLIC_SIGN, '')
    .replace(UNSPACED_WORD, ' $& ')
    .replace(NON_ASCII_RUN, (run) => anyAscii(run))
    .toLowerCase();
}

/** Replaces each run of characters other than `[a-z0-9]` in `text` by one space, and trims the result. */
export function separateWords(text: string): string {
  // The pattern skips single spaces, which makes it several times faster on prose.
  return text.replace(/[^a-z0-9]{2,}|[^a-z0-9 ]/g, ' ').trim();
}

/** Like `separateWords`, but apostrophes, significant symbols and decimal numbers stay within their word. */
export function tokenizeText(asciiText: string): string {
  let text = asciiText;
  if (/['`&+#*]|-(?![a-z\d ])/.test(text))
    text = text
      .replace(APOSTROPHE, '')
      .replaceAll('&', ' and ')
      .replace(SIGNIFICANT_SYMBOL, (symbol) => `${SYMBOL_WORDS[symbol]} `);
  if (/\d[.,]\d/.test(text)) text = text.replace(/\d+(?:[.,]\d+)+/g, (digits) => formatDigits(readDigits(digits)));
  return separateWords(text);
}

/** Rewrites each metric quantity in `asciiText` as one word in a fixed unit: `0.5 kg` and `500g` both give `500g`. */
export function rewriteQuantities(asciiText: string): string {
  if (!/\d[ -]?[a-z]/.test(asciiText)) return asciiText;
  return asciiText.replace(
    NUMBER_AND_UNIT,
    (match, digits: string, gap: string | undefined, spelling: string | undefined, offset: number) => {
      const unit = spelling && UNITS.get(spelling.replace(/\W/g, ''));
      if (!unit || (AMBIGUOUS_UNIT.test(spelling) && (gap !== '' || spelling !== 'in'))) return match;
      // The number is part of a model code such as `kx-200m`, unless it is a factor, as in `6x330ml`.
      if (/[a-z]-?$/.test(asciiText.slice(Math.max(offset - 2, 0), offset).replace(/(?<=[\d ])x$/, ''))) return match;
      const textUnit = UNITS.get(TEXT_UNITS[unit.dimension] ?? '');
      const amount = Number(readDigits(digits));
      if (!textUnit || !Number.isInteger(Math.log10(unit.factor))) return ` ${digits} ${unit.symbol}`;
      if (!Number.isFinite(amount)) return match;
      return ` ${formatDigits(formatNumber((amount * unit.factor) / textUnit.factor))}${textUnit.symbol}`;
    },
  );
}

/** Removes the group separators of `digits`, and turns a decimal comma into a point. A list such as `1,2,3` is kept. */
function readDigits(digits: string): string {
  if (DECIMAL_COMMA.test(digits)) return digits.replace(',', '.');
  if (!GROUPED_NUMBER.test(digits)) return digits;
  return /^\d+,/.test(digits) ? digits.replaceAll(',', '') : digits.replaceAll('.', '').replace(',', '.');
}

/** Writes a decimal point as `p`, so that 1.5 is one word and differs from 15. A zero fraction is dropped. */
function formatDigits(digits: string): string {
  return digits.replace(/\.0{1,2}$/, '').replaceAll('.', 'p');
}
