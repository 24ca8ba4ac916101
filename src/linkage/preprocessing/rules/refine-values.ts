// A canonical form drops details that a scorer can do without. A rule decides a pair alone, and needs some of them.
import type { ColumnType } from '../../task/column-types.js';
import { isEmail, listEmailAddresses } from '../columns/internet-addresses.js';
import { WORD_NORMALIZERS } from '../columns/normalize-values.js';
import { listIdeographs, removeIdeographs } from '../columns/words/ideographs.js';

/** Returns the values that a rule compares for the text `original`, whose canonical form is not empty. */
export type ValueRefiner = (canonical: string, original: string, type: ColumnType) => string[];

/** A double cannot represent every integer of this length. */
const LONG_INTEGER = /^[1-9]\d{15,}$/;

/** Keeps e-mail addresses, URLs and long integers exact but for case. In an e-mail column, any other text is dropped. */
export const refineForNeverMatch: ValueRefiner = (canonical, original, type) => {
  const text = original.trim().normalize('NFC').toLowerCase();
  if (type === 'email' || isEmail(text)) return listEmailAddresses(text);
  return [
    type === 'url' || (type === 'number' && LONG_INTEGER.test(text)) ? text : removeIdeographs(canonical, original),
  ];
};

/** Also keeps the ideographs of a name or text, since different ones have the same transliteration. */
export const refineForAlwaysMatch: ValueRefiner = (canonical, original, type) => {
  const ideographs = type in WORD_NORMALIZERS ? listIdeographs(original) : [];
  return refineForNeverMatch(canonical, original, type).map((value) => [value, ...ideographs].join(' '));
};
