import anyAscii from 'any-ascii';
import type { Sampler } from '../sampler.js';

/** Pairs of interchangeable strings. */
export type Substitutions = readonly (readonly string[])[];

export function parseSubstitutions(text: string): Substitutions {
  return text.split(', ').map((pair) => pair.split('='));
}

const OCR_ERRORS = parseSubstitutions('m=rn, l=1, o=0, e=c, h=b, i=l, d=cl, S=5, B=8, u=v');
const SPELLINGS = parseSubstitutions(
  'ph=f, ck=k, y=i, ll=l, nn=n, tt=t, ss=s, sen=son, ei=ie, ks=x, ou=o, th=t, z=s, w=v',
);
const DIGRAPHS: Readonly<Record<string, string>> = {
  ä: 'ae',
  ö: 'oe',
  ü: 'ue',
  å: 'aa',
  ø: 'oe',
  й: 'j',
  я: 'ja',
  ю: 'ju',
  х: 'h',
};
const LETTERS = 'aabcdeefghiiklmnnooprrssttuvwy';

/** Inserts, deletes, replaces or transposes one letter. Short words and words with digits are left intact. */
export function addTypo(text: string, sampler: Sampler): string {
  return replaceOneMatch(text, /(?<![\p{L}\d])\p{L}{4,}(?![\p{L}\d])/gu, sampler, (word) => {
    const index = sampler.nextIntBetween(1, word.length - 2);
    const letter = word === word.toUpperCase() ? sampler.pickItem(LETTERS).toUpperCase() : sampler.pickItem(LETTERS);
    const [first, second] = [word[index], word[index + 1]];
    const replacement = sampler.pickItem([
      second,
      second + first,
      letter + second,
      first + letter,
      first + letter + second,
      first + first + second,
    ]);
    return word.slice(0, index) + replacement + word.slice(index + 2);
  });
}

export function changeDigit(text: string, sampler: Sampler): string {
  return replaceOneMatch(text, /\d/g, sampler, (digit) => String(((Number(digit) + sampler.nextInt(8)) % 9) + 1));
}

export function replaceOneMatch(
  text: string,
  pattern: RegExp,
  sampler: Sampler,
  replace: (match: string) => string,
): string {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return text;
  const { index, 0: match } = sampler.pickItem(matches);
  return text.slice(0, index) + replace(match) + text.slice(index + match.length);
}

/** Replaces one whole word of `text` with its counterpart in `substitutions`, in either direction. */
export function substituteWord(text: string, substitutions: Substitutions, sampler: Sampler): string {
  const paddedText = ` ${text} `;
  const options = substitutions
    .flatMap((pair) => [pair, pair.toReversed()])
    .filter(([word]) => paddedText.includes(` ${word} `));
  if (options.length === 0) return text;
  const [word, replacement] = sampler.pickItem(options);
  return paddedText.replace(` ${word} `, ` ${replacement} `).trim();
}

function substituteLetters(text: string, substitutions: Substitutions, sampler: Sampler): string {
  const options = substitutions.filter(([letters]) => text.includes(letters));
  if (options.length === 0) return text;
  const [letters, replacement] = sampler.pickItem(options);
  return text.replace(letters, replacement);
}

export function transliterate(text: string): string {
  return anyAscii(text.replace(/[^ -~]/g, (letter) => DIGRAPHS[letter] ?? letter));
}

export function varySpelling(text: string, sampler: Sampler): string {
  const asciiText = sampler.nextBoolean() ? transliterate(text) : anyAscii(text);
  return asciiText === text ? substituteLetters(text, SPELLINGS, sampler) : asciiText;
}

export function addCharacterNoise(text: string, sampler: Sampler): string {
  if (sampler.nextBoolean(0.7)) return addTypo(text, sampler);
  return sampler.nextBoolean() ? varySpelling(text, sampler) : substituteLetters(text, OCR_ERRORS, sampler);
}

/** Changes one character, or drops, abbreviates, joins, moves or adds a word. */
export function addTextNoise(text: string, sampler: Sampler): string {
  const words = text.split(' ');
  if (words.length === 1 || sampler.nextBoolean()) return addCharacterNoise(text, sampler);
  const index = sampler.nextIntBetween(1, words.length - 1);
  const word = words[index];
  const variants = [
    words.length > 2 ? words.toSpliced(index, 1) : words,
    words.with(index, /^\p{L}{6,}$/u.test(word) ? `${word.slice(0, sampler.nextIntBetween(3, 4))}.` : word),
    words.toSpliced(index - 1, 2, words[index - 1] + sampler.pickItem(['', '-']) + word),
    [...words.slice(index), ...words.slice(0, index)],
    sampler.nextBoolean()
      ? ['The', ...words]
      : [...words, sampler.pickItem(['(new)', '(old)', '- official', 'etc', '*'])],
  ];
  return sampler.pickItem(variants).join(' ');
}
