import { groupBy } from '../../src/common/group-by.js';
import {
  countLargerSideRows,
  countRows,
  type Dataset,
  type Entity,
  isMatched,
  mapRowLists,
  type Row,
  SIDES,
} from '../dataset.js';
import type { Sampler } from '../sampler.js';

/** The maximum row counts of one entity in the left and right table. */
export const ROW_LIMITS = { 'one-to-one': [1, 1], 'one-to-many': [1, 12], 'many-to-many': [6, 6] } as const;
export type Cardinality = keyof typeof ROW_LIMITS;

/** Takes the same leading fraction of the matched, the left-only and the right-only entities. */
export function subsampleRows(dataset: Dataset, maxRowCount: number): Dataset {
  const fraction = maxRowCount / countLargerSideRows(dataset.entities);
  if (fraction >= 1) return dataset;
  const strata = groupBy(dataset.entities, ([left, right]) => Math.sign(left.length) + 2 * Math.sign(right.length));
  const entities = [...strata.values()].flatMap((stratum) => stratum.slice(0, Math.ceil(stratum.length * fraction)));
  return { ...dataset, entities };
}

export function limitCardinality(dataset: Dataset, cardinality: Cardinality, sampler: Sampler): Dataset {
  return mapRowLists(dataset, (rows, side) => sampler.pickItems(rows, ROW_LIMITS[cardinality][side]));
}

/** Distributes the rows of each cluster over two tables. */
export function splitClusters({ headers, entities }: Dataset, cardinality: Cardinality, sampler: Sampler): Dataset {
  const hasOneSchema = headers.every((header) => String(header) === String(headers[0]));
  if (headers.length > 1 && (cardinality === 'one-to-one' || !hasOneSchema)) {
    const sources = sampler.pickItems([...headers.keys()], 2);
    const selectSources = <T>(items: readonly T[]): T[] => sources.map((source) => items[source]);
    return limitCardinality(
      { headers: selectSources(headers), entities: entities.map(selectSources) },
      cardinality,
      sampler,
    );
  }
  const splitCluster = (entity: Entity): Entity => {
    const rows = sampler.shuffle(entity.flat());
    const leftCount =
      rows.length === 1
        ? sampler.nextInt(2)
        : cardinality === 'many-to-many'
          ? sampler.nextIntBetween(1, rows.length - 1)
          : 1;
    return [rows.slice(0, leftCount), rows.slice(leftCount)];
  };
  return limitCardinality(
    { headers: [headers[0], headers[0]], entities: entities.map(splitCluster) },
    cardinality,
    sampler,
  );
}

/** Removes one side of matched entities until about `matchRate` of the smaller table has a match. */
export function reduceMatchRate(dataset: Dataset, matchRate: number, sampler: Sampler): Dataset {
  const matchedCount = dataset.entities.filter(isMatched).length;
  const smallerCount = Math.min(
    ...SIDES.map((side) => dataset.entities.filter((entity) => entity[side].length > 0).length),
  );
  const keptFraction = (matchRate * (smallerCount - matchedCount / 2)) / (1 - matchRate / 2) / matchedCount;
  const entities = dataset.entities.map((entity) =>
    !isMatched(entity) || sampler.nextBoolean(keptFraction) ? entity : entity.with(sampler.nextInt(2), []),
  );
  return { ...dataset, entities };
}

export function keepFullOverlap(dataset: Dataset): Dataset {
  return { ...dataset, entities: dataset.entities.filter(isMatched) };
}

/** Reduces the smaller table to between 2% and 15% of the larger. */
export function shrinkOneSide(dataset: Dataset, sampler: Sampler): Dataset {
  const rowCounts = SIDES.map((side) => countRows(dataset.entities, side));
  const smallerSide = rowCounts[0] < rowCounts[1] ? 0 : 1;
  const targetCount = Math.max(10, rowCounts[1 - smallerSide] * sampler.nextFloat(0.02, 0.15));
  const keptFraction = targetCount / rowCounts[smallerSide];
  return mapRowLists(dataset, (rows, side) => (side !== smallerSide || sampler.nextBoolean(keptFraction) ? rows : []));
}

/** Leaves a second row for about 5% of the entities: a real duplicate where there is one, and otherwise a noisy copy. */
export function keepRareDuplicates(dataset: Dataset, addNoise: (cell: string) => string, sampler: Sampler): Dataset {
  const duplicatedSides = sampler.pickItem<number[]>([[0], [1], [0, 1]]);
  return mapRowLists(dataset, (rows, side) => {
    if (rows.length === 0 || !duplicatedSides.includes(side) || !sampler.nextBoolean(0.05)) return rows.slice(0, 1);
    return [rows[0], rows.at(1) ?? rows[0].map((cell) => (cell && sampler.nextBoolean(0.25) ? addNoise(cell) : cell))];
  });
}

/** Makes one table a reference list, and the other a few spellings of its entities that all differ from the listed one. */
export function keepInexactQueries(dataset: Dataset, sampler: Sampler): Dataset {
  const querySide = Number(countRows(dataset.entities, 0) > countRows(dataset.entities, 1));
  const getKey = (row: Row): string => row.filter(Boolean).join(' ').toLowerCase();
  const keptFraction = sampler.nextFloat(0.15, 0.6);
  const entities = dataset.entities.map((entity) => {
    const references = entity[1 - querySide].slice(0, 1);
    const queries = entity[querySide].filter(
      (row) => references.some((reference) => getKey(reference) !== getKey(row)) && sampler.nextBoolean(keptFraction),
    );
    return entity.with(querySide, queries).with(1 - querySide, references);
  });
  return { ...dataset, entities };
}
