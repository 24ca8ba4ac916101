import { countLargerSideRows, type Dataset, NAME_HEADER } from '../dataset.js';
import { createSampleDomain } from '../generated/domains/samples.js';
import { generateDataset } from '../generated/generate-dataset.js';
import { addTextNoise } from '../generated/text-noise.js';
import type { Sampler } from '../sampler.js';
import { blankCells, dropColumns, joinColumns, obscureHeaders } from './column-augmentations.js';
import { findNeighbourhoods } from './neighbourhoods.js';
import type { LabelledSet } from './read-sets.js';
import {
  type Cardinality,
  keepFullOverlap,
  keepInexactQueries,
  keepRareDuplicates,
  limitCardinality,
  reduceMatchRate,
  ROW_LIMITS,
  shrinkOneSide,
  splitClusters,
  subsampleRows,
} from './row-augmentations.js';

export interface SetVariant {
  readonly name: string;
  readonly createDataset: (sampler: Sampler) => Dataset;
  /** Whether its links are generated, and so complete even if the set's are not. */
  readonly hasOwnLabels?: boolean;
}

type Augmentation = (dataset: Dataset, sampler: Sampler) => Dataset;

const MAX_ORIGINAL_ROW_COUNT = 6000;
const MAX_LARGE_ROW_COUNT = 20_000;
/** A set with at least this many rows in one source also yields a large task. */
const MIN_LARGE_ROW_COUNT = 25_000;
const [MIN_SAMPLE_ROW_COUNT, MAX_SAMPLE_ROW_COUNT] = [30, 2000];
const CARDINALITIES = Object.keys(ROW_LIMITS) as Cardinality[];

/** Lists the original and `taskCount - 1` augmentations of `set`, and a large task if the set is very large. */
export function listSetVariants(set: LabelledSet, taskCount: number, setSampler: Sampler): SetVariant[] {
  const neighbourhoods = findNeighbourhoods(set.entities, setSampler);
  const createVariant = (name: string, augment: Augmentation, cardinality?: Cardinality): SetVariant => ({
    name,
    createDataset(sampler) {
      const dataset = { headers: set.headers, entities: sampler.shuffle(neighbourhoods).flat() };
      if (!set.isClustered) return augment(dataset, sampler);
      return augment(
        splitClusters(dataset, cardinality ?? sampler.pickItem(['one-to-one', ...CARDINALITIES]), sampler),
        sampler,
      );
    },
  });
  const createOriginal = (name: string, maxRowCount: number, cardinality: Cardinality): SetVariant =>
    createVariant(name, (dataset) => subsampleRows(dataset, maxRowCount), cardinality);
  const originals = set.isClustered
    ? setSampler
        .shuffle(CARDINALITIES)
        .map((cardinality, index) =>
          createOriginal(
            `original-${cardinality}`,
            index === 0 ? MAX_ORIGINAL_ROW_COUNT : MAX_SAMPLE_ROW_COUNT / 2,
            cardinality,
          ),
        )
    : [createOriginal('original', MAX_ORIGINAL_ROW_COUNT, 'many-to-many')];
  const augmented = listAugmentations(set, setSampler).map(([name, augment]) => createVariant(name, augment));
  const lookalikes = { ...createVariant('lookalikes', addLookalikes), hasOwnLabels: true };
  const variants = [...originals, ...augmented.toSpliced(setSampler.nextInt(4), 0, lookalikes)].slice(0, taskCount);
  const rowCount = set.isClustered ? set.entities.flat(2).length / 2 : countLargerSideRows(set.entities);
  return rowCount < MIN_LARGE_ROW_COUNT
    ? variants
    : [...variants, createOriginal('large', MAX_LARGE_ROW_COUNT, 'one-to-many')];
}

function sampleRows(dataset: Dataset, sampler: Sampler): Dataset {
  return subsampleRows(dataset, sampler.nextLogUniform(MIN_SAMPLE_ROW_COUNT, MAX_SAMPLE_ROW_COUNT));
}

/** Lists each augmentation of the rows, in random order. About half are preceded by one of the columns. */
function listAugmentations(dataset: Dataset, setSampler: Sampler): [name: string, Augmentation][] {
  const columnAugmentations = Object.entries(listColumnAugmentations(dataset));
  const combinations = Object.entries(listRowAugmentations()).map(([rowName, augmentRows]): [string, Augmentation] => {
    if (columnAugmentations.length === 0 || setSampler.nextBoolean(0.45)) return [rowName, augmentRows];
    const keepsNameOnly = rowName.startsWith('lookup') && columnAugmentations.some(([name]) => name === 'name-only');
    const [columnName, augmentColumns] = keepsNameOnly
      ? columnAugmentations[columnAugmentations.length - 1]
      : setSampler.pickItem(columnAugmentations);
    return [`${columnName}-${rowName}`, (original, sampler) => augmentRows(augmentColumns(original, sampler), sampler)];
  });
  return setSampler.shuffle(combinations);
}

function listRowAugmentations(): Record<string, Augmentation> {
  const sampleAfter =
    (augment: Augmentation): Augmentation =>
    (dataset, sampler) =>
      sampleRows(augment(dataset, sampler), sampler);
  const sampleMany = (dataset: Dataset, sampler: Sampler): Dataset =>
    subsampleRows(dataset, sampler.nextLogUniform(300, MAX_SAMPLE_ROW_COUNT));
  const augmentations: Record<string, Augmentation> = {
    'full-overlap': sampleAfter(keepFullOverlap),
    'small-against-large': (dataset, sampler) => shrinkOneSide(sampleMany(dataset, sampler), sampler),
    tiny: (dataset, sampler) => subsampleRows(dataset, sampler.nextLogUniform(1, 20)),
    'one-to-one': sampleAfter((dataset, sampler) => limitCardinality(dataset, 'one-to-one', sampler)),
    'rare-duplicates': (dataset, sampler) =>
      keepRareDuplicates(sampleRows(dataset, sampler), (cell) => addTextNoise(cell, sampler), sampler),
  };
  for (const index of [1, 2]) {
    augmentations[`lookup-${index}`] = (dataset, sampler) => sampleMany(keepInexactQueries(dataset, sampler), sampler);
    augmentations[`sample-${index}`] = sampleRows;
  }
  for (const percent of [0, 3, 10, 30, 60])
    augmentations[`match-rate-${percent}`] = sampleAfter((dataset, sampler) =>
      reduceMatchRate(dataset, percent / 100, sampler),
    );
  return augmentations;
}

/** Lists the augmentations that apply to the columns of a set. `name-only` is last. */
function listColumnAugmentations({ headers }: Dataset): Record<string, Augmentation> {
  if (headers.some((header) => header.length === 1)) return {};
  const augmentations = { 'blank-cells': blankCells, 'joined-columns': joinColumns, 'opaque-headers': obscureHeaders };
  if (!headers.every((header) => header.some((name) => NAME_HEADER.test(name)))) return augmentations;
  return {
    ...augmentations,
    'dropped-columns': (dataset, sampler) => dropColumns(dataset, 0.5, sampler),
    'name-only': (dataset, sampler) => dropColumns(dataset, 1, sampler),
  };
}

/** Copies rows of one table to both sides. Only labelled entities are known to be distinct, so only they are used. */
function addLookalikes(dataset: Dataset, sampler: Sampler): Dataset {
  const side = sampler.nextInt(2);
  const rows = keepFullOverlap(dataset).entities.map((entity) => entity[side][0]);
  if (rows.length === 0) return { ...dataset, entities: [] };
  const entityCount = Math.min(rows.length, sampler.nextLogUniform(40, 500));
  const noiseRate = sampler.nextBoolean(0.4) ? 0 : sampler.nextFloat(0, 0.2);
  const domain = createSampleDomain(dataset.headers[side], rows, sampler);
  return generateDataset(domain, { entityCount, noiseRate, hasLookalikes: true }, sampler);
}
