const PLACEHOLDERS = new Set([
  'n a',
  'na',
  'nan',
  'null',
  'none',
  'nil',
  'unknown',
  'undefined',
  'tbd',
  'not available',
]);
/** NULL, as MySQL and PostgreSQL export it. */
const SQL_NULL = '\\N';
export const NOT_ASCII = /[^\t-~]/;

/** Like `foldLetters`, but a placeholder such as N/A is empty. */
export function foldText(text: string): string {
  const folded = foldLetters(text);
  return PLACEHOLDERS.has(folded) || text === SQL_NULL ? '' : folded;
}

/** Removes case, accents and punctuation from `text`, which leaves words separated by single spaces. */
export function foldLetters(text: string): string {
  const plain = NOT_ASCII.test(text)
    ? text
        .normalize('NFKD')
        .toLowerCase()
        .replace(/\p{Diacritic}(?<=\p{M})/gu, '')
        .normalize('NFC')
        .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    : text.toLowerCase().replace(/[^a-z0-9]+/g, ' ');
  return plain.trim();
}

/** Splits `name`, in camel case, in snake case or with spaces, into lower-case words. */
export function splitWords(name: string): string[] {
  return foldLetters(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).split(' ');
}
