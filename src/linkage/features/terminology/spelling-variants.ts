/** Latin, Greek and English endings of nouns, and of the adjectives derived from them. */
const NOUN_SUFFIXES = ['', 'a', 'ae', 'e', 'en', 'es', 'i', 'is', 'ium', 'ia', 'on', 'um', 'us', 'x', 'y'];
const ADJECTIVE_SUFFIXES = ['al', 'eal', 'geal', 'ial', 'inal', 'ar', 'ary', 'ian', 'ic', 'ical', 'ous'];
const MIN_STEM_LENGTH = 4;
/** A shorter word is too often one letter from an unrelated one. */
const MIN_TYPO_LENGTH = 7;

/** British spellings and their American forms. Both graphs are converted, so a wrong conversion is harmless. */
const RESPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/[ao]e(?=[a-z]{2})/g, 'e'],
  [/(?<=[a-z]{3})our/g, 'or'],
  [/(?<=[a-z]{3}[iy])s(?=e|ing|ation)/g, 'z'],
  [/(?<=[a-z]{2}[bt])re$/, 'er'],
  [/(?<=[a-z]{3}(?:am|og))(?:me|ue)$/, ''],
  [/^grey/, 'gray'],
  [/sulph/, 'sulf'],
];

export function toAmericanSpelling(word: string): string {
  return RESPELLINGS.reduce((spelling, [pattern, replacement]) => spelling.replace(pattern, replacement), word);
}

/** Returns the pairs of a noun and another form of it, as indexes in `words`: `cerebrum` and `cerebri` or `cerebral`. */
export function findInflections(words: readonly string[]): [number, number][] {
  const listStems = (word: string, suffixes: readonly string[]): string[] =>
    suffixes
      .filter((suffix) => word.endsWith(suffix) && word.length - suffix.length >= MIN_STEM_LENGTH)
      .map((suffix) => word.slice(0, word.length - suffix.length));
  return pairByKey(
    words,
    (word) => listStems(word, NOUN_SUFFIXES),
    (word) => listStems(word, [...NOUN_SUFFIXES, ...ADJECTIVE_SUFFIXES]),
  );
}

/**
 * Returns the pairs in which one word lacks an inner letter of the other, or swaps two. A replaced letter is not taken
 * for a typo, as it tells `abductor` from `adductor`.
 */
export function findTypos(words: readonly string[]): [number, number][] {
  const listTypos = (word: string): string[] => {
    const typos: string[] = [];
    for (let index = 1; index < word.length - 1 && word.length >= MIN_TYPO_LENGTH; index++) {
      const prefix = word.slice(0, index);
      typos.push(prefix + word.slice(index + 1), prefix + word[index + 1] + word[index] + word.slice(index + 2));
    }
    return typos;
  };
  return pairByKey(words, (word) => [word], listTypos);
}

/** Pairs each two words if one's `listKeys` intersect the other's `listQueries`. Pairs may repeat. */
function pairByKey(
  words: readonly string[],
  listKeys: (word: string) => string[],
  listQueries: (word: string) => string[],
): [number, number][] {
  const wordsByKey = new Map<string, number[]>();
  words.forEach((word, index) => {
    if (!/\d/.test(word))
      for (const key of listKeys(word)) wordsByKey.set(key, [...(wordsByKey.get(key) ?? []), index]);
  });
  return words.flatMap((word, index) =>
    listQueries(word)
      .flatMap((key) => wordsByKey.get(key) ?? [])
      .filter((other) => other !== index)
      .map((other): [number, number] => [other, index]),
  );
}
