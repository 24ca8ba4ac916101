import anyAscii from 'any-ascii';
import { type Domain, type Fields, type Mutation, selectFields } from '../domain.js';
import { LEGAL_FORMS, NICKNAMES } from '../record-noise.js';
import { addDays, type Vocabulary } from '../vocabulary.js';
import { createNumbering } from './numbering.js';

const ADDRESS_FIELDS = ['street', 'city', 'postcode'];
const INDUSTRIES =
  'Logistics Foods Capital Systems Partners Energy Media Motors Textiles Consulting Properties Trading Engineering Pharma Insurance Shipping'.split(
    ' ',
  );
const QUALIFIERS = 'Group International Services Global Management Solutions Europe Ventures'.split(' ');

export function createPersonDomain(vocabulary: Vocabulary): Domain {
  const { sampler, faker } = vocabulary;
  const isEnglish = faker.getMetadata().language === 'en';
  const createGivenName = (sex: 'female' | 'male'): string =>
    isEnglish && sampler.nextBoolean(0.15) ? sampler.pickItem(NICKNAMES)[0] : faker.person.firstName(sex);
  const givenNames: Record<string, () => string> = {
    F: vocabulary.createPool(() => createGivenName('female'), 0.6),
    M: vocabulary.createPool(() => createGivenName('male'), 0.6),
  };
  const nextFamilyName = vocabulary.createPool(() => faker.person.lastName(), 2);
  const nextOccupation = vocabulary.createPool(() => faker.person.jobType(), 0.3);
  const emailDomains = Array.from({ length: 4 }, () => `${vocabulary.nextPseudoword()}.example`);
  const createEmail = (givenName: string, familyName: string): string => {
    const localPart = sampler.pickItem([`${givenName}.${familyName}`, givenName[0] + familyName, familyName]);
    return `${anyAscii(localPart)
      .toLowerCase()
      .replace(/[^a-z.]/g, '')}${sampler.nextInt(100)}@${sampler.pickItem(emailDomains)}`;
  };
  const createRecord = (sex = sampler.pickItem('FM'), familyName = nextFamilyName()): Fields => {
    const givenName = givenNames[sex]();
    return {
      given_name: givenName,
      family_name: familyName,
      sex,
      birth_date: vocabulary.nextDate(1935, 70),
      ...vocabulary.nextAddress(),
      phone: vocabulary.nextPhone(),
      email: createEmail(givenName, familyName),
      occupation: nextOccupation(),
      national_number: sampler.nextDigits(9),
    };
  };
  /** Another member of the household, who also shares `sharedFields`. */
  const createRelative =
    (sharedFields: string[], sameSexRate: number): Mutation =>
    (person) => {
      const sex = sampler.nextBoolean(sameSexRate) ? person.sex : person.sex === 'F' ? 'M' : 'F';
      const relative = createRecord(sex, person.family_name);
      if (relative.given_name === person.given_name) return person;
      return { ...relative, ...selectFields(person, [...ADDRESS_FIELDS, ...sharedFields]) };
    };
  const isWide = sampler.nextBoolean(0.3);
  const identifyingKinds = vocabulary.pickFields(
    { birth_date: 'date', street: 'street' },
    isWide ? 2 : Number(sampler.nextBoolean(0.85)),
  );
  const kinds = {
    given_name: 'given',
    family_name: 'family',
    ...identifyingKinds,
    ...vocabulary.pickFields({ city: 'category', postcode: 'code', sex: 'category' }, isWide ? 2 : 0),
    ...(sampler.nextBoolean(0.6) && vocabulary.pickFields({ phone: 'phone', email: 'code' }, 1)),
    ...(sampler.nextBoolean(0.25) && vocabulary.pickFields({ occupation: 'category', national_number: 'code' }, 1)),
  } as const;
  const createNamesake: Mutation = (person) => ({
    ...createRecord(),
    ...selectFields(person, ['given_name', 'family_name', 'sex']),
  });
  const createParent: Mutation = (person) => ({
    ...createNamesake(person),
    ...selectFields(person, ADDRESS_FIELDS),
    birth_date: addDays(person.birth_date, -sampler.nextIntBetween(7000, 13_000)),
  });
  return {
    kinds,
    nameFields: ['given_name', 'family_name'],
    joins: { name: ['given_name', 'family_name'], address: ADDRESS_FIELDS },
    createRecord: () => createRecord(),
    lookalikes: [
      createRelative(['birth_date', 'phone'], 0.2),
      createRelative(['birth_date'], 0.2),
      createRelative(sampler.pickItem([[], ['phone'], ['phone', 'email']]), 0.15),
      ...(Object.keys(identifyingKinds).length > 0 ? [createNamesake] : []),
      ...('birth_date' in kinds && sampler.nextBoolean(0.3) ? [createParent] : []),
    ],
    updates: [
      (person) => ({ ...person, ...vocabulary.nextAddress(sampler.nextBoolean() ? person.city : undefined) }),
      (person) => ({ ...person, phone: vocabulary.nextPhone() }),
      (person) => ({ ...person, email: createEmail(person.given_name, person.family_name) }),
    ],
  };
}

export function createOrganizationDomain(vocabulary: Vocabulary): Domain {
  const { sampler } = vocabulary;
  const industries = sampler.pickItems(INDUSTRIES, sampler.nextIntBetween(5, 16));
  const legalForms = sampler.pickItems(LEGAL_FORMS, sampler.nextIntBetween(1, 5)).map(([abbreviation]) => abbreviation);
  const [qualifierRate, legalFormRate, secondStemRate] = [
    sampler.nextFloat(0, 0.8),
    sampler.pickItem([0, 0.6, 1, 1]),
    sampler.pickItem([0, 0.3, 1]),
  ];
  const numbering = createNumbering(sampler);
  const nextStem = (): string =>
    vocabulary.nextStem() + (sampler.nextBoolean(secondStemRate) ? ` ${vocabulary.nextNoun()}` : '');
  const nextActivity = (): string =>
    sampler.pickItem(industries) + (sampler.nextBoolean(qualifierRate) ? ` ${sampler.pickItem(QUALIFIERS)}` : '');
  const addName = (parts: Fields): Fields => ({
    ...parts,
    name: [parts.stem, parts.activity, parts.serial, parts.legalForm].filter(Boolean).join(' '),
  });
  const createRecord = (): Fields => {
    const stem = nextStem();
    return addName({
      stem,
      activity: nextActivity(),
      serial: sampler.nextBoolean(numbering.rate) ? numbering.nextSerial() : '',
      legalForm: sampler.nextBoolean(legalFormRate) ? sampler.pickItem(legalForms) : '',
      ...vocabulary.nextAddress(),
      phone: vocabulary.nextPhone(),
      company_number: sampler.nextDigits(8),
      founded: String(sampler.nextIntBetween(1950, 2024)),
      website: `www.${anyAscii(stem).toLowerCase().replace(/\W/g, '')}${sampler.nextInt(50) || ''}.example`,
    });
  };
  const createRelated =
    (changeParts: Mutation): Mutation =>
    (company) => {
      const changed = addName({ ...company, ...changeParts(company) });
      if (changed.name === company.name) return company;
      const sharedFields = sampler.pickItem([['city'], ADDRESS_FIELDS, [...ADDRESS_FIELDS, 'phone', 'website']]);
      return { ...createRecord(), name: changed.name, ...selectFields(company, sharedFields) };
    };
  return {
    kinds: {
      name: 'organization',
      ...vocabulary.pickFields({ street: 'street', city: 'category', company_number: 'code' }),
      ...(sampler.nextBoolean(0.4) &&
        vocabulary.pickFields({ postcode: 'code', phone: 'phone', founded: 'number', website: 'code' })),
    },
    nameFields: ['name'],
    joins: { address: ADDRESS_FIELDS },
    createRecord,
    lookalikes: [
      createRelated(({ serial }) => ({ serial: serial && numbering.nextSerial() })),
      createRelated(() => ({ activity: nextActivity() })),
      (company) => addName({ ...createRecord(), ...selectFields(company, ['activity', 'legalForm', 'city']) }),
    ],
    updates: [
      (company) => ({ ...company, ...vocabulary.nextAddress(company.city) }),
      (company) => ({ ...company, phone: vocabulary.nextPhone() }),
    ],
  };
}
