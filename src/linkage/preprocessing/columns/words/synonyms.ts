/** Rewrites a text of lower-case words that are separated by single spaces. */
export type WordRewriter = (words: string) => string;

/**
 * Returns a function that replaces whole words and phrases by their canonical word, the longest phrase first.
 * @param synonyms By canonical word: its other spellings, separated by commas.
 */
export function createSynonymRewriter(synonyms: Readonly<Record<string, string>>): WordRewriter {
  const canonicalWords = new Map(
    Object.entries(synonyms).flatMap(([word, spellings]) => spellings.split(', ').map((phrase) => [phrase, word])),
  );
  const phrases = [...canonicalWords.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`\\b(?:${phrases.join('|')})\\b`, 'g');
  const getCanonicalWord = (phrase: string): string => canonicalWords.get(phrase) ?? phrase;
  return (words) => words.replace(pattern, getCanonicalWord);
}
