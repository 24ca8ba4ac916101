import { type Dataset, removeAmbiguousRows, type Row } from '../dataset.js';
import type { Sampler } from '../sampler.js';
import type { Domain, Fields, Mutation } from './domain.js';
import { createPlaceholderNoise, type GenerationOptions, placeEntities, varyMatches } from './generate-dataset.js';
import { createLayouts } from './layouts.js';
import { createNoise } from './record-noise.js';

const MAX_CLUSTER_SIZE = 400;
/** The number of duplicates in a task is at most about this many times its number of entities, and this many more. */
const [MAX_DUPLICATE_RATIO, MAX_EXTRA_DUPLICATE_COUNT] = [1, 400];

/** Generates one table with duplicates. */
export function generateClusters(domain: Domain, options: GenerationOptions, sampler: Sampler): Dataset {
  const placements = placeEntities(domain, options, sampler);
  const [layout, otherLayout] = createLayouts(domain, sampler);
  const hasTwoFormats = otherLayout.header.length === layout.header.length && sampler.nextBoolean(0.3);
  const addNoise = createNoise(domain, options.noiseRate * sampler.pickItem([0.5, 1]), sampler);
  const addPlaceholders = createPlaceholderNoise(domain, sampler);
  const variedRecords = sampler.nextBoolean(0.7) ? varyMatches(placements, domain, sampler) : undefined;
  const sampleClusterSize = createSizeSampler(sampler);
  const varyOccurrence = createOccurrenceNoise(domain, options, sampler);
  const [copyRate, chainRate] = [sampler.pickItem([0, 0, 0.1, 0.5]), sampler.pickItem([0, 0, 0.5])];
  let remainingCount = MAX_DUPLICATE_RATIO * placements.length + MAX_EXTRA_DUPLICATE_COUNT;
  const entities = placements.map(({ fields, sides }) => {
    const size = sides.length > 1 ? sampleClusterSize() : 1;
    const versions = [fields, variedRecords?.get(fields) ?? fields];
    const rows: Row[] = [];
    while (rows.length < size && remainingCount > -placements.length) {
      if (rows.length > 0) remainingCount--;
      if (rows.length > 0 && sampler.nextBoolean(copyRate)) {
        rows.push(sampler.pickItem(rows));
        continue;
      }
      // A record may be derived from an earlier one, so that errors accumulate along a chain.
      const original =
        rows.length > 1 && sampler.nextBoolean(chainRate) ? sampler.pickItem(versions) : versions[rows.length % 2];
      const record = addNoise(original);
      versions.push(record);
      const { formatRow } = hasTwoFormats && sampler.nextBoolean() ? otherLayout : layout;
      rows.push(formatRow(addPlaceholders(varyOccurrence(record))));
    }
    return [rows];
  });
  return removeAmbiguousRows({ headers: [layout.header], entities: entities.filter(([rows]) => rows.length > 0) });
}

/** Returns a function that draws the size of a cluster with duplicates: 2, or from a geometric or a power law. */
export function createSizeSampler(sampler: Sampler): () => number {
  const [meanExtraCount, exponent] = [sampler.pickItem([0.3, 1, 3, 8]), sampler.nextFloat(0.7, 1.5)];
  return sampler.pickItem([
    () => 2,
    () => 2 + Math.floor(-meanExtraCount * Math.log(1 - sampler.next())),
    () => 2 + Math.floor(-meanExtraCount * Math.log(1 - sampler.next())),
    () => Math.min(MAX_CLUSTER_SIZE, Math.floor(2 * (1 - sampler.next()) ** (-1 / exponent))),
  ]);
}

/** Returns the variation between any two records of an entity. In some tasks, many cells are missing. */
function createOccurrenceNoise(domain: Domain, { hasLookalikes }: GenerationOptions, sampler: Sampler): Mutation {
  const otherFields = Object.keys(domain.kinds).filter((name) => !domain.nameFields.includes(name));
  const blankRate = hasLookalikes ? 0 : sampler.pickItem([0, 0, 0.15, 0.4]);
  return (record): Fields => {
    const isSparse = !domain.hasSynonyms && Object.keys(domain.kinds).some((name) => record[name] === '');
    return {
      ...(isSparse ? record : (domain.addDrift?.(record) ?? record)),
      ...Object.fromEntries(otherFields.filter(() => sampler.nextBoolean(blankRate)).map((name) => [name, ''])),
    };
  };
}
