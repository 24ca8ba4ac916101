import { foldText } from '../../../graph/text/fold.js';
import { romaniseText } from '../../../graph/text/romanise.js';
import type { IdentifierColumn, NormalizedIdentifier } from './normalizer.js';

const EMAIL_ADDRESS = /^(?:mailto:)?<?([^\s@<>]+@[^\s@<>]+)>?$/i;
/** Its separator is part of the value: 1.11 is not 111. */
const DECIMAL_NUMBER = /^\d+ \d\d?$/;

/** Ignores case, accents and punctuation, and leading zeros and the grouping of digits where they distinguish nothing. */
export function createTextNormalizer(columns: readonly IdentifierColumn[]): (value: string) => NormalizedIdentifier {
  const spellings = columns.map(({ values }) => new Set(values.map(normalizeSpelling)));
  // Zeros are significant where one column has both 007 and 7.
  const paddedKeys = new Set(spellings.flatMap((column) => findCollisions([...column], removeLeadingZeros)));
  const removePadding = (spelling: string): string => {
    const key = removeLeadingZeros(spelling);
    return paddedKeys.has(key) ? spelling : key;
  };
  const groupedSpellings = new Set(
    spellings.flatMap((column) => [...column].filter((spelling) => spelling.includes(' ')).map(removePadding)),
  );
  // The grouping is significant where there are both 1-234 and 12-34.
  const groupedKeys = new Set(findCollisions([...groupedSpellings], removeSpaces));
  return (value) => {
    const spelling = normalizeSpelling(value);
    const unpadded = removePadding(spelling);
    const key = removeSpaces(unpadded);
    const exactKey = groupedKeys.has(key) || DECIMAL_NUMBER.test(unpadded) ? unpadded : key;
    return { type: 'text', exactKey, compatibleKeys: [key] };
  };
}

/** Lower-case letters and digits, with a space only between groups of digits. E-mail addresses keep their punctuation. */
function normalizeSpelling(value: string): string {
  const address = EMAIL_ADDRESS.exec(value.trim())?.[1];
  if (address !== undefined) return address.toLowerCase();
  // A data frame writes an integer as a float if its column has gaps.
  return romaniseText(foldText(value.trim().replace(/^(\d+)\.0$/, '$1'))).replace(/(?<!\d) | (?!\d)/g, '');
}

/** From the first number only: the zero of 1.05 is no padding. */
function removeLeadingZeros(spelling: string): string {
  return spelling.includes('@') ? spelling : spelling.replace(/^(\D*)0[0 ]*(?=\d)/, '$1');
}

function removeSpaces(spelling: string): string {
  return spelling.replaceAll(' ', '');
}

/** The keys that several of the distinct `spellings` have. */
function findCollisions(spellings: readonly string[], getKey: (spelling: string) => string): string[] {
  const seenKeys = new Set<string>();
  return spellings.map(getKey).filter((key) => seenKeys.size === seenKeys.add(key).size);
}
