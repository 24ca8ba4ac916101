import { type Dataset, removeAmbiguousRows, type Row, SIDES } from '../dataset.js';
import type { Sampler } from '../sampler.js';
import { type Domain, type Fields, selectFields } from './domain.js';
import { createLayouts } from './layouts.js';
import { listGenericLookalikes } from './lookalikes.js';
import { createNoise, listBenignVariations } from './record-noise.js';

export interface GenerationOptions {
  readonly entityCount: number;
  /** The fraction of cells that differ between two records of one entity. */
  readonly noiseRate: number;
  readonly hasLookalikes: boolean;
}

/** An entity, and the tables that it occurs in. */
interface Placement {
  readonly fields: Fields;
  readonly sides: readonly number[];
}

const MAX_ATTEMPTS = 10;
const MIN_COMMON_NAME_ENTITY_COUNT = 80;
const PLACEHOLDER_DATES = ['1900-01-01', '1970-01-01', '9999-12-31', '1899-12-30'];

export function generateDataset(domain: Domain, options: GenerationOptions, sampler: Sampler): Dataset {
  const placements = placeEntities(domain, options, sampler);
  if (options.entityCount >= MIN_COMMON_NAME_ENTITY_COUNT && sampler.nextBoolean(0.2))
    placements.push(...placeCommonNames(domain, options.entityCount, sampler));
  const layouts = createLayouts(domain, sampler);
  const leftNoiseFraction = sampler.pickItem([0, 0.5]);
  const noises = [leftNoiseFraction, 1 - leftNoiseFraction].map((fraction) =>
    createNoise(domain, options.noiseRate * fraction, sampler),
  );
  const addDrift = (record: Fields): Fields => {
    const isSparse = !domain.hasSynonyms && Object.keys(domain.kinds).some((name) => record[name] === '');
    return isSparse ? record : (domain.addDrift?.(record) ?? record);
  };
  const addPlaceholders = createPlaceholderNoise(domain, sampler);
  const variedRecords = sampler.nextBoolean(0.7) ? varyMatches(placements, domain, sampler) : undefined;
  const duplicatedSides = sampler.nextBoolean(0.75) ? [] : sampler.pickItem<number[]>([[0], [1], [1], [0, 1]]);
  const [duplicateRate, hasExactDuplicates] = [sampler.pickItem([0.03, 0.05, 0.15, 0.5]), sampler.nextBoolean(0.3)];
  const entities = placements.map(({ fields, sides }) =>
    SIDES.map((side) => {
      if (!sides.includes(side)) return [];
      const record = (side === 1 && variedRecords?.get(fields)) || fields;
      const createRow = (addNoise = noises[side]): Row =>
        layouts[side].formatRow(addPlaceholders(addNoise(addDrift(record))));
      const rows = [createRow()];
      while (duplicatedSides.includes(side) && rows.length < 6 && sampler.nextBoolean(duplicateRate))
        rows.push(hasExactDuplicates ? rows[0] : createRow(noises[1]));
      return rows;
    }),
  );
  return removeAmbiguousRows({ headers: layouts.map(({ header }) => header), entities });
}

/** Creates entities that all differ in a visible field, and assigns each to one table or both. */
export function placeEntities(
  domain: Domain,
  { entityCount, hasLookalikes }: GenerationOptions,
  sampler: Sampler,
): Placement[] {
  const seenKeys = new Set<string>();
  const createDistinct = (createRecord: () => Fields): Fields | undefined => {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const fields = createRecord();
      const key = Object.keys(domain.kinds)
        .map((name) => fields[name])
        .join('\t')
        .toLowerCase();
      if (seenKeys.has(key)) continue;
      seenKeys.add(key);
      return fields;
    }
    return undefined;
  };
  const records = Array.from({ length: entityCount }, () => createDistinct(domain.createRecord)).filter(
    (fields) => fields !== undefined,
  );
  const matchRate = sampler.nextBoolean(0.8) ? sampler.next() ** 0.6 : sampler.pickItem([0, 0.03, 1]);
  // A matched entity has a row in both tables, so the fraction of entities is lower than the fraction of rows.
  const matchedEntityFraction = matchRate / (2 - matchRate);
  const leftFraction = sampler.pickItem([0.5, 0.5, 0.5, 0.5, 0.1, 0.9]);
  const genericLookalikes = domain.hasSynonyms
    ? []
    : listGenericLookalikes(domain, () => sampler.pickItem(records), sampler);
  const mutations = sampler.pickItems(
    [...domain.lookalikes, ...domain.lookalikes, ...genericLookalikes],
    sampler.nextIntBetween(2, 4),
  );
  const bothSidesRate = matchRate === 0 ? 0 : sampler.pickItem([0, 0, 0.3, 0.3, 1]);
  let remainingCount = hasLookalikes ? Math.floor(records.length * sampler.nextFloat(0.02, 0.14) + sampler.next()) : 0;
  return sampler.shuffle(records).flatMap((fields): Placement[] => {
    const side = Number(!sampler.nextBoolean(leftFraction));
    const lookalike = remainingCount > 0 && createDistinct(() => sampler.pickItem(mutations)(fields));
    if (!lookalike) return [{ fields, sides: sampler.nextBoolean(matchedEntityFraction) ? SIDES : [side] }];
    remainingCount--;
    if (!sampler.nextBoolean(bothSidesRate))
      return [
        { fields, sides: [side] },
        { fields: lookalike, sides: [1 - side] },
      ];
    return [
      { fields, sides: SIDES },
      { fields: lookalike, sides: sampler.nextBoolean(0.7) ? SIDES : [side] },
    ];
  });
}

/** Gives one name to many different entities of one table, and to a few of the other that have little else. */
function placeCommonNames(
  { kinds, nameFields, createRecord }: Domain,
  entityCount: number,
  sampler: Sampler,
): Placement[] {
  const otherFields = Object.keys(kinds).filter((name) => !nameFields.includes(name));
  if (otherFields.length < 2) return [];
  const side = sampler.nextInt(2);
  const name = selectFields(createRecord(), nameFields);
  const blankFields = (): Fields =>
    Object.fromEntries(otherFields.filter(() => sampler.nextBoolean(0.7)).map((field) => [field, '']));
  const place = (count: number, placedSide: number, getOverrides: () => Fields): Placement[] =>
    Array.from({ length: count }, () => ({
      fields: { ...createRecord(), ...name, ...getOverrides() },
      sides: [placedSide],
    }));
  return [
    ...place(sampler.nextLogUniform(4, Math.min(40, entityCount / 10)), side, () => ({})),
    ...place(sampler.nextIntBetween(1, 3), 1 - side, blankFields),
  ];
}

/** Maps 2% to 10% of the matched records to a copy with one benign variation. */
export function varyMatches(placements: readonly Placement[], domain: Domain, sampler: Sampler): Map<Fields, Fields> {
  const variations = sampler.pickItems(listBenignVariations(domain, sampler), sampler.nextIntBetween(1, 3));
  const matches = sampler.shuffle(placements.filter(({ sides }) => sides.length === 2));
  const variedCount = variations.length === 0 ? 0 : matches.length * sampler.nextFloat(0.02, 0.1);
  const variedRecords = new Map<Fields, Fields>();
  for (const { fields } of matches) {
    if (variedRecords.size >= variedCount) break;
    const varied = variations[variedRecords.size % variations.length](fields);
    if (Object.keys(domain.kinds).some((name) => varied[name] !== fields[name])) variedRecords.set(fields, varied);
  }
  return variedRecords;
}

/** In some tasks, returns a mutation that replaces a fraction of the dates with one placeholder. */
export function createPlaceholderNoise({ kinds }: Domain, sampler: Sampler): (fields: Fields) => Fields {
  const dateField = Object.keys(kinds).find((name) => kinds[name] === 'date');
  if (dateField === undefined || !sampler.nextBoolean(0.15)) return (fields) => fields;
  const [placeholder, rate] = [sampler.pickItem(PLACEHOLDER_DATES), sampler.nextFloat(0.03, 0.2)];
  return (fields) => (sampler.nextBoolean(rate) ? { ...fields, [dateField]: placeholder } : fields);
}
