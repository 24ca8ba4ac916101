import { romaniseText } from '../../../graph/text/romanise.js';
import { type AgreementLevel, CLOSE, DIFFERENT, DISTANT, SIMILAR } from './agreement.js';

// A **sketch** is a set of 256 bits, with one bit set for the hash of each trigram of a text.

export const INTS_PER_SKETCH = 8;
const BITS_PER_SKETCH = 32 * INTS_PER_SKETCH;
const MAX_SKETCHED_LENGTH = 80;

/** Writes the sketch of the start of `foldedText` as sketch number `index` of `sketches`, which must be zero there. */
export function writeSketch(foldedText: string, sketches: Int32Array, index: number): void {
  const text = ` ${romaniseText(foldedText.slice(0, MAX_SKETCHED_LENGTH))} `;
  for (let end = 2; end < text.length; end++) {
    const trigram = (text.charCodeAt(end - 2) << 16) | (text.charCodeAt(end - 1) << 8) | text.charCodeAt(end);
    const bit = Math.imul(trigram, 0x9e3779b1) >>> 24;
    sketches[INTS_PER_SKETCH * index + (bit >>> 5)] |= 1 << (bit & 31);
  }
}

/** Grades two texts by the cosine of their sketches, corrected for the bits that collide by chance. */
export function compareSketches(
  leftSketches: Int32Array,
  leftIndex: number,
  rightSketches: Int32Array,
  rightIndex: number,
): AgreementLevel {
  let leftBitCount = 0;
  let rightBitCount = 0;
  let sharedBitCount = 0;
  for (let offset = 0; offset < INTS_PER_SKETCH; offset++) {
    const leftBits = leftSketches[INTS_PER_SKETCH * leftIndex + offset];
    const rightBits = rightSketches[INTS_PER_SKETCH * rightIndex + offset];
    leftBitCount += countBits(leftBits);
    rightBitCount += countBits(rightBits);
    sharedBitCount += countBits(leftBits & rightBits);
  }
  const expectedCollisions = (leftBitCount * rightBitCount) / BITS_PER_SKETCH;
  const cosine = (sharedBitCount - expectedCollisions) / (Math.sqrt(leftBitCount * rightBitCount) - expectedCollisions);
  return cosine >= 0.75 ? CLOSE : cosine >= 0.5 ? SIMILAR : cosine >= 0.25 ? DISTANT : DIFFERENT;
}

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
