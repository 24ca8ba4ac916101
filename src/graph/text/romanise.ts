import anyAscii from 'any-ascii';
import { NOT_ASCII } from './fold.js';

/** Transliterates folded text to Latin letters: москва becomes moskva, and 毛泽东 maozedong. */
export function romaniseText(folded: string): string {
  return NOT_ASCII.test(folded)
    ? anyAscii(folded)
        .toLowerCase()
        .replace(/[^a-z0-9 ]+/g, '')
    : folded;
}

/** Romanises folded text and removes its spaces, so that K-4471 and k 4471 both give k4471. */
export function compactText(folded: string): string {
  return romaniseText(folded).replaceAll(' ', '');
}
