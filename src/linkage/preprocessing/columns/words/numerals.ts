import { createSynonymRewriter } from './synonyms.js';

const CARDINALS =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const ORDINALS =
  'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth';
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ROMAN_DIGITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const MAX_ROMAN_NUMERAL = 39;
/** Numerals that are also words or initials, with their values. */
export const AMBIGUOUS_NUMERALS: Readonly<Record<string, string>> = { i: '1', v: '5', x: '10', xi: '11' };
const NUMBERING_WORDS =
  'part|pt|vol|volume|book|chapter|episode|season|series|act|fund|phase|stage|type|class|grade|level|mark|mk|war';
/** An ambiguous numeral after a word that introduces a number, or at the end of a text of several words. */
const NUMERAL_IN_CONTEXT = new RegExp(`(?<=\\b(?:${NUMBERING_WORDS}) )(?:xi?|[iv])\\b|(?<= )(?:xi|[iv])$`, 'g');
const ORDINAL_SUFFIX = /\b(\d+)(?:st|nd|rd|th)\b/g;

/** The Roman numerals that are no other word, by their value. */
const ROMAN_NUMERALS = Object.fromEntries(
  Array.from({ length: MAX_ROMAN_NUMERAL }, (_, index) => index + 1)
    .map((number) => [number, 'x'.repeat(Math.floor(number / 10)) + ROMAN_DIGITS[number % 10]] as const)
    .filter(([, numeral]) => !(numeral in AMBIGUOUS_NUMERALS)),
);

/** Turns the Roman numerals from II to XXXIX into digits, except for V, X and XI. */
export const rewriteRomanNumerals = createSynonymRewriter(ROMAN_NUMERALS);
const rewriteNumberWords = createSynonymRewriter(listNumberWords());

/** Turns Roman numerals, ordinals and English number words below 100 into digits. */
export function rewriteNumerals(words: string): string {
  const rewritten = rewriteNumberWords(rewriteRomanNumerals(words)).replace(ORDINAL_SUFFIX, '$1');
  return / (?:xi?|[iv])\b/.test(rewritten)
    ? rewritten.replace(NUMERAL_IN_CONTEXT, (numeral) => AMBIGUOUS_NUMERALS[numeral])
    : rewritten;
}

function listNumberWords(): Record<string, string> {
  const [cardinals, ordinals] = [CARDINALS.split(' '), ORDINALS.split(' ')];
  const spellings: Record<string, string> = {};
  cardinals.forEach((cardinal, index) => (spellings[index + 1] = `${cardinal}, ${ordinals[index]}`));
  TENS.forEach((tens, index) => {
    const number = 10 * (index + 2);
    spellings[number] = `${tens}, ${tens.slice(0, -1)}ieth`;
    for (let digit = 1; digit <= 9; digit++)
      spellings[number + digit] = `${tens} ${cardinals[digit - 1]}, ${tens} ${ordinals[digit - 1]}`;
  });
  return spellings;
}
