import { Random } from '../../src/compute/numeric/random.js';

const SYLLABLES = 'ba ce di fo gu ha je ki lo mu na pe ri so tu va'.split(' ');

export type Customer = Record<string, string>;

/** Rows with random names and towns. The first `duplicateCount` are identical. */
export function createCustomers(rowCount: number, duplicateCount = 0): Customer[] {
  const random = new Random(7);
  const createWord = () => random.shuffle(SYLLABLES).slice(0, 3).join('');
  return Array.from({ length: rowCount }, (_, index) =>
    index < duplicateCount
      ? { name: 'Jane Doe', town: 'Hull' }
      : { name: `${createWord()} ${createWord()}`, town: createWord() },
  );
}

export function formatCsv(rows: readonly Customer[]): string {
  return [Object.keys(rows[0]), ...rows.map((row) => Object.values(row))]
    .map((cells) => `${cells.join(',')}\n`)
    .join('');
}
