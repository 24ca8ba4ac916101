import type { Sampler } from '../../sampler.js';

const SERIES = [
  '1 2 3 4 5 6 7 8 9 10 11 12',
  '2 3 4 5',
  'II III IV V VI VII',
  'A B C D E F',
  'One Two Three Four Five',
].map((series) => series.split(' '));

/** Returns one task's series of serial numbers, and the fraction of names that have one. */
export function createNumbering(sampler: Sampler): { rate: number; nextSerial: () => string } {
  const series = sampler.pickItem(SERIES);
  return { rate: sampler.pickItem([0.08, 0.15, 0.5]), nextSerial: () => sampler.pickItem(series) };
}
