const IDEOGRAPH = /\p{sc=Han}/u;
const IDEOGRAPHS = new RegExp(IDEOGRAPH, 'gu');

export function hasIdeograph(text: string): boolean {
  return IDEOGRAPH.test(text);
}

export function listIdeographs(text: string): string[] {
  return text.match(IDEOGRAPHS) ?? [];
}

/** Appends a word to `canonicalText` for each ideograph of `value`, since many ideographs share one romanisation. */
export function appendIdeographs(canonicalText: string, value: string): string {
  const words = listIdeographs(value).map((ideograph) => `han${ideograph.normalize('NFKC').codePointAt(0)}`);
  return [canonicalText, ...words].join(' ').trim();
}

/** The inverse of `appendIdeographs`. It also accepts a text to which nothing was appended. */
export function removeIdeographs(canonicalText: string, value: string): string {
  return hasIdeograph(value) ? canonicalText.replace(/( han\d+)+$/, '') : canonicalText;
}
