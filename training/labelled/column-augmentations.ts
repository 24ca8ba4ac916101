import { type Dataset, mapColumns, mapRowLists, NAME_HEADER, removeAmbiguousRows, type Row } from '../dataset.js';
import type { Sampler } from '../sampler.js';

/** Drops each column, except the name, with probability `dropRate`. A header is dropped from both tables or neither. */
export function dropColumns(dataset: Dataset, dropRate: number, sampler: Sampler): Dataset {
  const droppedHeaders = new Set(
    [...new Set(dataset.headers.flat())].filter((header) => !NAME_HEADER.test(header) && sampler.nextBoolean(dropRate)),
  );
  return removeAmbiguousRows(
    mapColumns(dataset, (row, side) => row.filter((_, column) => !droppedHeaders.has(dataset.headers[side][column]))),
  );
}

export function blankCells(dataset: Dataset, sampler: Sampler): Dataset {
  const blankRate = sampler.nextFloat(0.1, 0.5);
  const blankRow = (row: Row, side: number): Row =>
    row.map((cell, column) =>
      sampler.nextBoolean(NAME_HEADER.test(dataset.headers[side][column]) ? blankRate / 10 : blankRate) ? '' : cell,
    );
  return removeAmbiguousRows(mapRowLists(dataset, (rows, side) => rows.map((row) => blankRow(row, side))));
}

/** Joins two or more adjacent columns of one table. */
export function joinColumns(dataset: Dataset, sampler: Sampler): Dataset {
  const joinedSide = sampler.nextInt(2);
  const columnCount = dataset.headers[joinedSide].length;
  const start = sampler.nextBoolean() ? 0 : sampler.nextInt(columnCount - 1);
  const end = sampler.nextIntBetween(start + 2, columnCount);
  const separator = sampler.pickItem([' ', ', ']);
  return mapColumns(dataset, (row, side) =>
    side === joinedSide
      ? row.toSpliced(start, end - start, row.slice(start, end).filter(Boolean).join(separator))
      : row,
  );
}

/** Replaces the headers with names that have no meaning and differ between the tables. */
export function obscureHeaders(dataset: Dataset, sampler: Sampler): Dataset {
  const headers = dataset.headers.map((header, side) =>
    sampler.shuffle(header.map((_, column) => `${['field', 'col'][side]}${column + 1}`)),
  );
  return { ...dataset, headers };
}
