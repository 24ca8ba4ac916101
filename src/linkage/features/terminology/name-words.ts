import { foldLetters } from '../../../graph/text/fold.js';
import { splitIdentifier } from '../../../graph/text/iri-names.js';
import { romaniseText } from '../../../graph/text/romanise.js';
import { AMBIGUOUS_NUMERALS, rewriteNumerals } from '../../preprocessing/columns/words/numerals.js';
import { toAmericanSpelling } from './spelling-variants.js';

/** Both graphs are converted alike, so these count as numerals in any position. */
const AMBIGUOUS_NUMERAL = /\b(?:xi?|[iv])\b/g;
/** The symbols of `C++`, `C#`, `CD4+` and `CD4-`. */
const SYMBOL = /\+|(?<=\p{L})#|(?<=[\p{Lu}\d])-(?![\p{L}\d])/gu;
const SYMBOL_WORDS: Record<string, string> = { '+': 'positive', '#': 'sharp', '-': 'negative' };
export const PROPERTY_PREFIX = 'has';
/** Prepositions are not among them, as they give the direction of a property: `author of`. */
const PROPERTY_STOP_WORDS = /^(is|was)( an?)?(?= )|(?<=^has) an?(?= )|\bthe\b/g;
/** `a` is not among them, as it may be a code: `vitamin A`. */
const CLASS_STOP_WORDS = /\b(the|of|and)\b/g;
/** Words that have an opposite, and so tell sibling terms apart. */
const POLAR_WORDS = new Set(
  'left right male female acute chronic benign malignant positive negative north south east west non not without'.split(
    ' ',
  ),
);
const POSSESSIVE = /(?<=\p{L})['’]s\b/gu;
const WORD = /[a-z]+|\d+/g;

/** Splits the name of a term into words in Latin letters: singular, with numerals as digits, and without stop words. */
export function splitName(name: string, isProperty: boolean): string[] {
  const spelledOut = splitIdentifier(name.replace(POSSESSIVE, '')).replace(SYMBOL, (sign) => ` ${SYMBOL_WORDS[sign]} `);
  const text = rewriteNumerals(romaniseText(foldLetters(spelledOut))).replace(
    AMBIGUOUS_NUMERAL,
    (numeral) => AMBIGUOUS_NUMERALS[numeral],
  );
  const words = text.replace(isProperty ? PROPERTY_STOP_WORDS : CLASS_STOP_WORDS, '').match(WORD) ?? text.match(WORD);
  return (words ?? []).map((word) => toAmericanSpelling(removePluralSuffix(word)));
}

/** Whether `word` tells the members of a series apart: a number, a single letter or a word such as `left`. */
export function isCode(word: string): boolean {
  return word.length === 1 || /^\d/.test(word) || POLAR_WORDS.has(word);
}

function removePluralSuffix(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, 'y').replace(/(?<=ss|x|[cs]h)es$|(?<![isu])s$/, '') : word;
}
