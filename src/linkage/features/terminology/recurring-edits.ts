import { getNameKey, type TermName, type TermNames } from './term-names.js';

/** Marks a context that several words complete. */
const AMBIGUOUS = -1;

/**
 * Returns the words by which the labels of two otherwise unmatched terms differ, once for each **context**: the other
 * words of the label, if only one word completes them in each graph. `accepted contribution` and `accepted paper` give
 * `contribution` and `paper`. A pair that recurs is a difference of convention between the graphs.
 */
export function listCrossGraphEdits({ left, right }: TermNames): [number, number][] {
  const [leftKeys, rightKeys] = [left, right].map(
    (names) => new Set(names.flat().map(({ words }) => getNameKey(words))),
  );
  const [leftWords, rightWords] = [indexContexts(left, rightKeys), indexContexts(right, leftKeys)];
  return [...leftWords].flatMap(([context, word]): [number, number][] => {
    const substitute = rightWords.get(context) ?? AMBIGUOUS;
    return word === AMBIGUOUS || substitute === AMBIGUOUS ? [] : [[word, substitute]];
  });
}

/** Returns the word that completes each context, among the terms with no name in `otherGraphKeys`. */
function indexContexts(
  namesByEntity: readonly (readonly TermName[])[],
  otherGraphKeys: ReadonlySet<string>,
): Map<string, number> {
  const wordsByContext = new Map<string, number>();
  for (const names of namesByEntity) {
    const words = names.at(0)?.words ?? [];
    if (words.length < 2 || names.some((name) => otherGraphKeys.has(getNameKey(name.words)))) continue;
    words.forEach((word, position) => {
      const context = getNameKey(words.toSpliced(position, 1));
      wordsByContext.set(context, wordsByContext.has(context) ? AMBIGUOUS : word);
    });
  }
  return wordsByContext;
}
