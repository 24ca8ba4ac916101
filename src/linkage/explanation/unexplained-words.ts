import type { Literal } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import { readQuantity } from '../../graph/text/quantity.js';
import { WORD_NORMALIZERS } from '../preprocessing/columns/normalize-values.js';
import { findUnexplainedWords, MAX_WORD_COUNT } from '../records/word-matching.js';
import type { ColumnType } from '../task/column-types.js';
import type { Evidence } from './evidence.js';

export type UnexplainedWords = Readonly<Record<Side, readonly string[]>>;

type Normalizer = (value: string) => string;

interface Text {
  readonly value: string;
  readonly normalize: Normalizer;
  /** Whether its words are reported. If not, they only explain those of the other entity. */
  readonly isReported: boolean;
}

/** These two bound the cost for an entity with many or long values. */
const MAX_TEXT_COUNT = 50;
const MAX_TEXT_LENGTH = 1000;
/** A canonical word stands for up to this many tokens, as `500g` does for `0.5 kg`. */
const MAX_TOKENS_PER_WORD = 4;
const TOKEN = /[\p{sc=Han}\p{sc=Hangul}]|(?:(?![\p{sc=Han}\p{sc=Hangul}])[\p{L}\p{M}\p{N}])+[+#]*/gu;

/**
 * Returns the words of each entity's compared values that no value of the other entity accounts for, as they are
 * spelled in the input. Numbers, dates, codes and the like have no words: they are conflicts as a whole.
 * @param types By index in `values`. Undefined for an explanation that was stored without them.
 * @param literals All literals of each entity.
 */
export function listUnexplainedWords(
  values: Evidence<unknown>['values'],
  types: readonly ColumnType[] | undefined,
  literals: Readonly<Record<Side, readonly Literal[]>>,
): UnexplainedWords {
  if (values.every(({ agreement }) => agreement === 'equal')) return { left: [], right: [] };
  const listTexts = (side: Side): Text[] => {
    const comparedTexts = values.flatMap((compared, index) =>
      createText(compared[side], types?.[index], compared.agreement !== 'equal'),
    );
    const otherLiterals = literals[side].filter((literal) => !values.some((compared) => compared[side] === literal));
    return [
      ...comparedTexts.sort((a, b) => Number(b.isReported) - Number(a.isReported)),
      ...otherLiterals.slice(0, MAX_TEXT_COUNT).flatMap((literal) => createText(literal, undefined, false)),
    ];
  };
  const [leftTexts, rightTexts] = [listTexts('left'), listTexts('right')];
  const normalizeText = ({ value, normalize }: Text): string => normalize(value);
  const words = findUnexplainedWords(leftTexts.map(normalizeText), rightTexts.map(normalizeText));
  return { left: findSpellings(words.left, leftTexts), right: findSpellings(words.right, rightTexts) };
}

/** Returns no text for a value that has no words. */
function createText({ value }: Literal, type: ColumnType | undefined, isReported: boolean): Text[] {
  const normalize = WORD_NORMALIZERS[type ?? (readQuantity(value, '.') ? 'number' : 'text')];
  return normalize ? [{ value: value.slice(0, MAX_TEXT_LENGTH), normalize, isReported }] : [];
}

/** Returns the spellings of those canonical `words` that occur in a reported text. */
function findSpellings(words: readonly string[], texts: readonly Text[]): string[] {
  const remainingWords = new Set(words);
  const spellings = texts
    .filter(({ isReported }) => isReported)
    .flatMap((text) => {
      const textWords = splitCanonicalWords(text, text.value).filter((word) => remainingWords.delete(word));
      const spellingsByWord = mapSpellings(text, textWords);
      return textWords.map((word) => spellingsByWord.get(word) ?? word);
    });
  return [...new Set(spellings)];
}

/** Maps each of `words` to the shortest sequence of tokens in `text` whose canonical form has it. */
function mapSpellings(text: Text, words: readonly string[]): Map<string, string> {
  const tokens = [...text.value.matchAll(TOKEN)].slice(0, MAX_WORD_COUNT);
  const spellings = new Map<string, string>();
  for (let length = 1; length <= MAX_TOKENS_PER_WORD && spellings.size < words.length; length++) {
    for (let first = 0; first + length <= tokens.length; first++) {
      const lastToken = tokens[first + length - 1];
      const spelling = text.value.slice(tokens[first].index, lastToken.index + lastToken[0].length);
      const spelledWords = splitCanonicalWords(text, spelling);
      for (const [index, word] of spelledWords.entries()) {
        if (!words.includes(word) || spellings.has(word)) continue;
        // A token may need a preceding one only as context, as the II of Fund II does.
        spellings.set(word, index === length - 1 && spelledWords.length === length ? lastToken[0] : spelling);
      }
    }
  }
  return spellings;
}

function splitCanonicalWords({ normalize }: Text, value: string): string[] {
  return normalize(value).split(' ');
}
