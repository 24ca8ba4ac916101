import type { Fixture } from './setup.js';

/** In milliseconds. */
export interface Timing {
  readonly kgfuse: number;
  readonly baseline?: number;
}

export const COLUMNS = ['tiny', 'usual', 'tenfold'] as const;
export type Column = (typeof COLUMNS)[number];

export interface Benchmark {
  readonly name: string;
  /** Name of the baseline or peer. */
  readonly baseline: string;
  /** Divides the two larger input sizes. */
  readonly sizeDivisor?: number;
  /** The minimum input size, if the tiny one is too small. */
  readonly minSize?: number;
  /** The only column of a benchmark that takes no generated input. */
  readonly column?: Column;
  measure(fixture: Fixture): Promise<Timing>;
}
