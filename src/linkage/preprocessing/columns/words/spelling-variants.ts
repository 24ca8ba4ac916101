import { getOrCreate } from '../../../../common/memoize.js';
import type { WordRewriter } from './synonyms.js';
import { separateWords, transliterateText } from './tokenize.js';

const DIGRAPHS: Readonly<Record<string, string>> = { ä: 'ae', ö: 'oe', ü: 'ue', ø: 'oe', å: 'aa' };
const UMLAUT = /[äöüøå]/g;
const UMLAUT_OR_CYRILLIC = /[äöüøåа-я]|[\u0308\u030a]/i;
const CYRILLIC = /[а-я]/;
const DIGRAPH_WORD = /\b[a-z]*(?:[aou]e|aa)[a-z]*/g;
const MIN_WORD_LENGTH = 3;
/** Fewer Cyrillic values in a column are not worth computing a key for every Latin word. */
const MIN_CYRILLIC_FRACTION = 0.005;
/** Rules, in order, that reduce the English, French, German and Polish romanisations of a Cyrillic word to one key. */
const ROMANISATION_RULES: readonly (readonly [RegExp, string])[] = [
  [/ph/g, 'f'],
  [/th/g, 't'],
  [/x/g, 'ks'],
  [/t?s?ch|[szk]?h|[sc]z|j(?=i)/g, 'H'],
  [/Ht?H/g, 'H'],
  [/c(?=[aoukrlt])/g, 'k'],
  [/t[sz]|[cz]/g, 's'],
  [/w|ff$/g, 'v'],
  [/ou/g, 'u'],
  [/gu(?=[ei])/g, 'g'],
  [/[yj]/g, 'i'],
  [/i+o/g, 'e'],
  [/i+(?=[aeu])/g, ''],
  [/(?<=in)e$/g, ''],
  [/(.)\1+/g, '$1'],
];

/**
 * Returns a function that replaces the Latin spellings of the words in `valueLists` that have an umlaut or are
 * Cyrillic. If `Müller` occurs, `mueller` becomes `muller`, while `samuel` is unchanged. If `Юлия` occurs, `julia` and
 * `yulia` become `yuliya`.
 */
export function createVariantRewriter(valueLists: readonly (readonly string[])[]): WordRewriter {
  const words = new Set(valueLists.flatMap(listVariantWords));
  const [wordsByDigraphSpelling, wordsByKey] = [new Map<string, string>(), new Map<string, string>()];
  for (const word of [...words].sort()) {
    const romanised = romaniseWord(word);
    if (CYRILLIC.test(word)) wordsByKey.set(getRomanisationKey(romanised), romanised);
    else wordsByDigraphSpelling.set(romaniseWord(word.replace(UMLAUT, (letter) => DIGRAPHS[letter])), romanised);
  }
  const replacements = new Map<string, string>();
  const replaceDigraphs = (word: string): string => wordsByDigraphSpelling.get(word) ?? word;
  const replaceRomanisation = (word: string): string =>
    getOrCreate(replacements, word, () => wordsByKey.get(getRomanisationKey(word)) ?? word);
  return (text) => {
    const hasDigraph = wordsByDigraphSpelling.size > 0 && /[aou]e|aa/.test(text);
    const rewritten = hasDigraph ? text.replace(DIGRAPH_WORD, replaceDigraphs) : text;
    return wordsByKey.size > 0 ? rewritten.replace(/\b[a-z]{4,}\b/g, replaceRomanisation) : rewritten;
  };
}

/** The lower-case words in the `values` of one column that have an umlaut or are Cyrillic. */
function listVariantWords(values: readonly string[]): string[] {
  const texts = values.filter((value) => UMLAUT_OR_CYRILLIC.test(value)).map((text) => text.normalize().toLowerCase());
  const usesCyrillic = texts.filter((text) => CYRILLIC.test(text)).length >= MIN_CYRILLIC_FRACTION * values.length;
  return texts
    .flatMap((text) => text.split(/\P{L}+/u))
    .filter(
      (word) => word.length >= MIN_WORD_LENGTH && (CYRILLIC.test(word) ? usesCyrillic : UMLAUT_OR_CYRILLIC.test(word)),
    );
}

function romaniseWord(word: string): string {
  return separateWords(transliterateText(word));
}

function getRomanisationKey(word: string): string {
  return ROMANISATION_RULES.reduce((key, [pattern, replacement]) => key.replace(pattern, replacement), word);
}
