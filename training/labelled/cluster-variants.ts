import { type Dataset, type Entity, isMatched, mapRowLists, NAME_HEADER, type Row } from '../dataset.js';
import { createSampleDomain } from '../generated/domains/samples.js';
import { generateClusters } from '../generated/generate-clusters.js';
import type { Sampler } from '../sampler.js';
import { blankCells, dropColumns, obscureHeaders } from './column-augmentations.js';
import { findNeighbourhoods } from './neighbourhoods.js';
import type { LabelledSet } from './read-sets.js';
import type { SetVariant } from './variants.js';

type Augmentation = (dataset: Dataset, sampler: Sampler) => Dataset;

const MAX_ORIGINAL_ROW_COUNT = 6000;
const MAX_LARGE_ROW_COUNT = 25_000;
const [MIN_SAMPLE_ROW_COUNT, MAX_SAMPLE_ROW_COUNT] = [30, 3000];

/** Lists the original and `taskCount - 1` augmentations of `set`, each as one table with duplicates. */
export function listClusterVariants(set: LabelledSet, taskCount: number, setSampler: Sampler): SetVariant[] {
  const hasOneSchema = set.headers.every((header) => String(header) === String(set.headers[0]));
  // Two tables with different columns have no common form, and neither is labelled for duplicates.
  if (!hasOneSchema && !set.isClustered) return [];
  // The links of two tables do not tell whether two unlinked rows are duplicates.
  const entities = set.isClustered ? set.entities : set.entities.filter(isMatched);
  const neighbourhoods = findNeighbourhoods(entities, setSampler);
  const createVariant = (
    name: string,
    getRowCount: (sampler: Sampler) => number,
    ...augmentations: Augmentation[]
  ): SetVariant => ({
    name,
    createDataset(sampler) {
      const source = hasOneSchema ? undefined : sampler.nextInt(set.headers.length);
      const toTable = (entity: Entity): Entity => [source === undefined ? entity.flat() : entity[source]];
      const table = {
        headers: [set.headers[source ?? 0]],
        entities: sampler.shuffle(neighbourhoods).flat().map(toTable),
      };
      const sample = takeRows(table, getRowCount(sampler));
      return augmentations.reduce((dataset, augment) => augment(dataset, sampler), sample);
    },
  });
  const getSampleSize = (sampler: Sampler): number =>
    sampler.nextLogUniform(MIN_SAMPLE_ROW_COUNT, MAX_SAMPLE_ROW_COUNT);
  const columnAugmentations = Object.entries(listColumnAugmentations(set.headers[0]));
  const augmented = setSampler.shuffle(Object.entries(listRowAugmentations())).map(([name, augment]) => {
    if (columnAugmentations.length === 0 || setSampler.nextBoolean())
      return createVariant(name, getSampleSize, augment);
    const [columnName, augmentColumns] = setSampler.pickItem(columnAugmentations);
    return createVariant(`${columnName}-${name}`, getSampleSize, augment, augmentColumns);
  });
  const isLarge = entities.flat(2).length > MAX_LARGE_ROW_COUNT && set.isClustered;
  return [
    createVariant('original', () => MAX_ORIGINAL_ROW_COUNT, ...(set.isClustered ? [] : [keepDuplicates(0.4)])),
    ...(isLarge ? [createVariant('large', () => MAX_LARGE_ROW_COUNT)] : []),
    createVariant('lookalikes', () => MAX_SAMPLE_ROW_COUNT, addLookalikes),
    ...augmented,
  ].slice(0, taskCount);
}

/** Takes the leading entities that have about `rowCount` rows. */
function takeRows(dataset: Dataset, rowCount: number): Dataset {
  let takenCount = 0;
  const entities = dataset.entities.filter(
    ([rows]) => rows.length > 0 && takenCount < rowCount && (takenCount += rows.length),
  );
  return { ...dataset, entities };
}

/** Leaves several rows to a fraction of the entities, and one to the others. */
function keepDuplicates(fraction: number, maxRowCount = Infinity): Augmentation {
  return (dataset, sampler) =>
    mapRowLists(dataset, (rows) =>
      sampler.pickItems(rows, sampler.nextBoolean(fraction) ? Math.min(rows.length, maxRowCount) : 1),
    );
}

function listRowAugmentations(): Record<string, Augmentation> {
  const augmentations: Record<string, Augmentation> = {
    tiny: (dataset, sampler) => takeRows(keepDuplicates(0.5, 4)(dataset, sampler), sampler.nextLogUniform(2, 30)),
  };
  for (const index of [1, 2, 3, 4]) augmentations[`sample-${index}`] = (dataset) => dataset;
  for (const percent of [0, 3, 10, 30, 60]) augmentations[`duplicates-${percent}`] = keepDuplicates(percent / 100);
  for (const percent of [2, 10, 30, 100]) augmentations[`pairs-${percent}`] = keepDuplicates(percent / 100, 2);
  for (const percent of [30, 60])
    augmentations[`rows-${percent}`] = (dataset, sampler) =>
      mapRowLists(dataset, (rows) => rows.filter(() => sampler.nextBoolean(percent / 100)));
  return augmentations;
}

function listColumnAugmentations(header: Row): Record<string, Augmentation> {
  if (header.length === 1) return {};
  const augmentations = { 'blank-cells': blankCells, 'opaque-headers': obscureHeaders };
  if (!header.some((name) => NAME_HEADER.test(name))) return augmentations;
  return { ...augmentations, 'dropped-columns': (dataset, sampler) => dropColumns(dataset, 0.5, sampler) };
}

/** Generates duplicates and lookalikes of one row of each entity. */
function addLookalikes({ headers, entities }: Dataset, sampler: Sampler): Dataset {
  const rows = entities.map(([entityRows]) => entityRows[0]);
  const entityCount = Math.min(rows.length, sampler.nextLogUniform(40, 500));
  const noiseRate = sampler.nextBoolean(0.4) ? 0 : sampler.nextFloat(0, 0.2);
  return generateClusters(
    createSampleDomain(headers[0], rows, sampler),
    { entityCount, noiseRate, hasLookalikes: true },
    sampler,
  );
}
