import type { Dataset } from '../dataset.js';
import type { Sampler } from '../sampler.js';
import type { Domain } from './domain.js';
import { createPaymentDomain, createProductDomain } from './domains/commerce.js';
import { createAddressDomain, createPlaceDomain } from './domains/locations.js';
import { createOrganizationDomain, createPersonDomain } from './domains/parties.js';
import { createShortNameDomain, createTermDomain, createWorkDomain } from './domains/titles.js';
import { generateDataset } from './generate-dataset.js';
import { Vocabulary } from './vocabulary.js';

export interface GeneratedVariant {
  readonly family: string;
  readonly name: string;
  readonly createDataset: (sampler: Sampler) => Dataset;
}

/** With more noise, a lookalike cannot be told from a match, so few tasks have any. */
const MAX_LOOKALIKE_NOISE_RATE = 0.12;

/** The ranges of entity counts that the small tasks of a domain take in turn. */
const SMALL_SIZES = [
  [60, 200],
  [1, 6],
  [50, 700],
  [60, 200],
  [4, 40],
  [100, 700],
];

const DOMAINS: Record<
  string,
  [createDomain: (vocabulary: Vocabulary) => Domain, smallCount: number, largeCount: number]
> = {
  people: [createPersonDomain, 280, 5],
  organizations: [createOrganizationDomain, 132, 1],
  addresses: [createAddressDomain, 90, 0],
  products: [createProductDomain, 96, 0],
  works: [createWorkDomain, 96, 0],
  places: [createPlaceDomain, 90, 0],
  payments: [createPaymentDomain, 42, 2],
  words: [createShortNameDomain, 72, 0],
  terms: [createTermDomain, 72, 0],
};

/** @param generate Creates two tables, or one with duplicates. */
export function listGeneratedVariants(generate = generateDataset): GeneratedVariant[] {
  return Object.entries(DOMAINS).flatMap(([kind, [createDomain, smallCount, largeCount]]) =>
    Array.from({ length: smallCount + largeCount }, (_, index) => ({
      family: `generated-${kind}`,
      name: `${index < smallCount ? 'small' : 'large'}-${index}`,
      createDataset(sampler: Sampler): Dataset {
        const [minCount, maxCount] = index >= smallCount ? [5000, 6000] : SMALL_SIZES[index % SMALL_SIZES.length];
        const entityCount = sampler.nextLogUniform(minCount, maxCount);
        const noiseRate = sampler.nextBoolean(0.45) ? 0 : 0.01 + 0.49 * sampler.next() ** 1.3;
        const domain = createDomain(new Vocabulary(sampler, entityCount));
        return generate(
          domain,
          {
            entityCount,
            noiseRate,
            hasLookalikes: sampler.nextBoolean(noiseRate < MAX_LOOKALIKE_NOISE_RATE ? 0.85 : 0.25),
          },
          sampler,
        );
      },
    })),
  );
}
