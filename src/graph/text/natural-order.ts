import { compareText } from '../model/canonical-order.js';

const PADDED_NUMBER_LENGTH = 20;

/** Returns the indexes of `texts` in natural order, in which `row-2` precedes `row-10`. It does not depend on a locale. */
export function sortIndexesNaturally(texts: readonly string[]): number[] {
  const keys = texts.map((text) => text.replace(/\d+/g, (digits) => digits.padStart(PADDED_NUMBER_LENGTH, '0')));
  return [...texts.keys()].sort((a, b) => compareText(keys[a], keys[b]) || compareText(texts[a], texts[b]));
}
