import type { Dataset, Row } from '../../dataset.js';
import type { Fields } from '../domain.js';
import { createPersonDomain } from '../domains/parties.js';
import { createNoise } from '../record-noise.js';
import type { Vocabulary } from '../vocabulary.js';

const OPTIONAL_KINDS = {
  birth_date: 'date',
  city: 'category',
  postcode: 'code',
  sex: 'category',
  occupation: 'category',
  street: 'street',
  phone: 'phone',
} as const;

/**
 * Generates people with many incomplete records each. A record with little more than a common name fits several people,
 * and must not join them. Some tables repeat the name in a further column.
 */
export function generateRegister(vocabulary: Vocabulary, entityCount: number): Dataset {
  const { sampler } = vocabulary;
  const optionalKinds = vocabulary.pickFields(OPTIONAL_KINDS, 3);
  const domain = {
    ...createPersonDomain(vocabulary),
    kinds: { given_name: 'given', family_name: 'family', ...optionalKinds } as const,
  };
  const addNoise = createNoise(domain, sampler.nextFloat(0.05, 0.35), sampler);
  const [blankRate, nameBlankRate] = [sampler.nextFloat(0.1, 0.5), sampler.pickItem([0, 0.05, 0.15])];
  const [omittedName, maxClusterSize] = [
    sampler.pickItem(['family_name', 'family_name', 'given_name']),
    sampler.pickItem([3, 6, 12, 20]),
  ];
  const [fullNameCount, hasParts] = sampler.pickItem([
    [0, true],
    [1, false],
    [1, true],
    [2, true],
  ] as const);
  const hasYearsOnly = sampler.nextBoolean(0.3);
  const blankCells = (person: Fields): Fields => {
    const sparseness = 2 * sampler.next();
    const blankNames = Object.keys(optionalKinds).filter(() => sampler.nextBoolean(sparseness * blankRate));
    if (sampler.nextBoolean(sparseness * nameBlankRate)) blankNames.push(omittedName);
    return { ...person, ...Object.fromEntries(blankNames.map((name) => [name, ''])) };
  };
  const columns = [
    ...['full_name', 'display_name'].slice(0, fullNameCount),
    ...Object.keys(hasParts ? domain.kinds : optionalKinds),
  ];
  const formatRow = (person: Fields): Row => {
    const name = `${person.given_name} ${person.family_name}`.trim();
    const fields: Fields = { ...person, full_name: name, display_name: name };
    return columns.map((column) => fields[column]);
  };
  const entities = Array.from({ length: entityCount }, () => {
    const person = domain.createRecord();
    const original =
      hasYearsOnly && sampler.nextBoolean()
        ? { ...person, birth_date: `${person.birth_date.slice(0, 4)}-01-01` }
        : person;
    return [
      Array.from({ length: sampler.nextIntBetween(1, maxClusterSize) }, () =>
        formatRow(blankCells(addNoise(original))),
      ),
    ];
  });
  return { headers: [columns], entities };
}
