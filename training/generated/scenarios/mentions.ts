import type { Dataset, Row } from '../../dataset.js';
import { createOrganizationDomain } from '../domains/parties.js';
import { addTextNoise } from '../text-noise.js';
import type { Vocabulary } from '../vocabulary.js';

const MAX_MENTION_COUNT = 500;
const MAX_ROW_COUNT = 3000;

/**
 * Generates events that each name an organization, as invoices and grants do. Only the name identifies it. The other
 * columns describe the event, and agree within an organization only somewhat more often than by chance.
 */
export function generateMentions(vocabulary: Vocabulary, entityCount: number): Dataset {
  const { sampler, faker } = vocabulary;
  const { createRecord } = createOrganizationDomain(vocabulary);
  const nextTag = vocabulary.createPool(() => faker.string.alphanumeric({ length: 4, casing: 'upper' }), 0.5);
  const nextRegion = vocabulary.createPool(vocabulary.nextCity, 0.05);
  const joinSeveral = (nextValue: () => string): string =>
    Array.from({ length: sampler.nextLogUniform(1, 7) }, nextValue).join('; ');
  /** Returns a generator of values that an organization tends to repeat. */
  const addPreference = (nextValue: () => string, repeatRate: number): (() => string) => {
    const usedValues = [nextValue()];
    return () =>
      sampler.nextBoolean(repeatRate) ? sampler.pickItem(usedValues) : usedValues[usedValues.push(nextValue()) - 1];
  };
  const [repeatRate, blankRate] = [sampler.nextFloat(0.05, 0.6), sampler.pickItem([0, 0.2, 0.4])];
  const columnFactories: Record<string, () => () => string> = {
    participants: () =>
      joinSeveral.bind(
        undefined,
        addPreference(() => faker.person.fullName(), repeatRate),
      ),
    tags: () => joinSeveral.bind(undefined, addPreference(nextTag, repeatRate)),
    subject: () => () => `${vocabulary.nextAdjective()} ${vocabulary.nextNoun()} ${vocabulary.nextNoun()}`,
    region: () => addPreference(nextRegion, 0.9),
    location: () =>
      addPreference(() => `${sampler.nextFloat(45, 48).toFixed(4)}, ${sampler.nextFloat(8, 12).toFixed(4)}`, 0.9),
    date: () => () => vocabulary.nextDate(2010, 12),
    amount: () => () => String(sampler.nextLogUniform(20, 90_000)),
  };
  const columns = sampler.pickItems(Object.keys(columnFactories), sampler.nextIntBetween(1, 5));
  const [noiseRate, exponent] = [sampler.nextFloat(0.05, 0.5), sampler.nextFloat(0.4, 1.1)];
  const varyName = (name: string): string => {
    const words = name.split(' ');
    const hasOptionalWord = words.length > 2 && sampler.nextBoolean(0.4);
    return hasOptionalWord
      ? words.toSpliced(sampler.nextIntBetween(1, words.length - 1), 1).join(' ')
      : addTextNoise(name, sampler);
  };
  const entities: Row[][][] = [];
  const usedStems = new Set<string>();
  for (let attempt = 0, rowCount = 0; attempt < entityCount && rowCount < MAX_ROW_COUNT; attempt++) {
    const { name, stem } = createRecord();
    // Organizations of one stem would differ by less than the spellings of one do.
    if (usedStems.has(stem)) continue;
    usedStems.add(stem);
    const generators = columns.map((column) => columnFactories[column]());
    const spellings = [name];
    const nextName = (): string => {
      const spelling = sampler.pickItem(spellings);
      return spellings[
        spellings.push(sampler.nextBoolean(noiseRate) ? varyName(sampler.pickItem([name, spelling])) : spelling) - 1
      ];
    };
    const mentionCount = Math.min(MAX_MENTION_COUNT, Math.floor((1 - sampler.next()) ** (-1 / exponent)));
    const createRow = (): Row => [
      nextName(),
      ...generators.map((nextValue) => (sampler.nextBoolean(blankRate) ? '' : nextValue())),
    ];
    entities.push([Array.from({ length: mentionCount }, createRow)]);
    rowCount += mentionCount;
  }
  return { headers: [[sampler.pickItem(['name', 'name', 'company_name', 'supplier']), ...columns]], entities };
}
