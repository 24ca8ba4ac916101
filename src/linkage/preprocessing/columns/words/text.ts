import { rewriteNumerals } from './numerals.js';
import { rewriteQuantities, tokenizeText, transliterateText } from './tokenize.js';

/** The canonical words of free text. */
export function normalizeText(value: string): string {
  return rewriteNumerals(tokenizeText(rewriteQuantities(transliterateText(value))));
}
