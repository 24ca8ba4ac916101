import { createHash } from 'node:crypto';
import { Random } from '../src/compute/numeric/random.js';

/** A random number generator whose sequence depends only on `seed` and `name`. */
export class Sampler extends Random {
  constructor(seed: number, name: string) {
    super(createHash('sha256').update(`${seed}/${name}`).digest().readInt32LE());
  }

  nextBoolean(probability = 0.5): boolean {
    return this.next() < probability;
  }

  /** Uniform in [min, max). */
  nextFloat(min: number, max: number): number {
    return min + this.next() * (max - min);
  }

  /** A uniform integer in [min, max]. */
  nextIntBetween(min: number, max: number): number {
    return min + this.nextInt(max - min + 1);
  }

  /** A log-uniform integer in [min, max]. */
  nextLogUniform(min: number, max: number): number {
    return Math.round(min * (max / min) ** this.next());
  }

  nextDigits(digitCount: number): string {
    return Array.from({ length: digitCount }, (_, index) => this.nextIntBetween(index === 0 ? 1 : 0, 9)).join('');
  }

  pickItem<T>(items: ArrayLike<T>): T {
    return items[this.nextInt(items.length)];
  }

  /** Samples up to `count` of `items` without replacement. */
  pickItems<T>(items: readonly T[], count: number): T[] {
    return this.shuffle(items).slice(0, count);
  }
}
