import type { Sampler } from '../sampler.js';
import { VALUE_SEPARATOR } from '../dataset.js';
import type { Domain, FieldKind, Fields, Mutation } from './domain.js';
import {
  addCharacterNoise,
  addTextNoise,
  addTypo,
  changeDigit,
  parseSubstitutions,
  substituteWord,
  varySpelling,
} from './text-noise.js';
import { addDays } from './vocabulary.js';

type ValueNoise = (value: string, sampler: Sampler) => string;

export const NICKNAMES = parseSubstitutions(
  'William=Bill, Robert=Bob, Richard=Dick, James=Jim, John=Jack, Michael=Mike, Thomas=Tom, Joseph=Joe, Charles=Chuck, Edward=Ted, Anthony=Tony, Daniel=Dan, Andrew=Andy, Elizabeth=Liz, Margaret=Peggy, Katherine=Kate, Susan=Sue, Jennifer=Jenny, Patricia=Pat, Deborah=Debbie, Rebecca=Becky, Victoria=Vicky',
);
export const LEGAL_FORMS = parseSubstitutions(
  'Ltd=Limited, Inc=Incorporated, Corp=Corporation, Co=Company, LLC=L.L.C., PLC=Public Limited Company, AG=Aktiengesellschaft, SA=S.A., BV=B.V., GmbH=G.m.b.H.',
);
export const STREET_ABBREVIATIONS = parseSubstitutions(
  'Street=St, Road=Rd, Avenue=Ave, Lane=Ln, Drive=Dr, Court=Ct, Place=Pl, Square=Sq, Close=Cl, Park=Pk, North=N, South=S, Apartment=Apt, Suite=Ste',
);
const MIN_WRONG_VALUE_COLUMN_COUNT = 4;
/** A value of these kinds may gain a descriptive word. */
const WORDY_KINDS: readonly FieldKind[] = ['text', 'organization', 'street', 'category'];
const LEGAL_SUFFIX = new RegExp(` (${LEGAL_FORMS.flat().join('|').replaceAll('.', '\\.')})$`);

const useNickname: ValueNoise = (name, sampler) => substituteWord(name, NICKNAMES, sampler);
const varyLegalForm: ValueNoise = (name, sampler) =>
  sampler.nextBoolean(0.7) ? substituteWord(name, LEGAL_FORMS, sampler) : name.replace(LEGAL_SUFFIX, '');
const abbreviateStreet: ValueNoise = (street, sampler) => substituteWord(street, STREET_ABBREVIATIONS, sampler);

const VALUE_NOISE: Readonly<Record<FieldKind, readonly ValueNoise[]>> = {
  given: [
    addCharacterNoise,
    addCharacterNoise,
    useNickname,
    (name) => `${name[0]}.`,
    (name) => name.slice(0, 4),
    (name, sampler) => `${name} ${sampler.pickItem('ABEJLMR')}`,
  ],
  family: [addCharacterNoise],
  organization: [addTextNoise, varyLegalForm],
  street: [addTextNoise, abbreviateStreet],
  text: [addTextNoise],
  category: [addTypo],
  code: [changeDigit, addTypo, (code) => code.replace(/[- ]/g, '')],
  number: [(value) => (value.includes('.') ? String(Math.round(Number(value))) : String(Number(value) + 1))],
  date: [
    (date, sampler) => addDays(date, sampler.pickItem([-365, -30, -10, -1, 1, 2, 10, 31, 365])),
    (date) => (Number(date.slice(8)) <= 12 ? date.replace(/-(..)-(..)/, '-$2-$1') : `${date.slice(0, 4)}-01-01`),
  ],
  phone: [changeDigit],
  quantity: [(quantity) => quantity],
  coordinate: [(degrees) => Number(degrees).toFixed(3)],
};

/** Variations that occur even in clean data. */
const BENIGN_NOISE: Partial<Record<FieldKind, readonly ValueNoise[]>> = {
  given: [useNickname, useNickname, varySpelling],
  family: [varySpelling],
  organization: [varyLegalForm],
  street: [abbreviateStreet],
  text: [varySpelling],
};

/** Returns a mutation that corrupts cells at `meanRate`. As in real data, some columns and records are far noisier. */
export function createNoise(domain: Domain, meanRate: number, sampler: Sampler): Mutation {
  const missingFraction = sampler.nextFloat(0, 0.5);
  const updates = (domain.updates ?? []).filter(() => sampler.nextBoolean(0.6));
  // With many columns, a record is still recognizable if a value is altogether wrong.
  const hasWrongValues = Object.keys(domain.kinds).length >= MIN_WRONG_VALUE_COLUMN_COUNT && sampler.nextBoolean(0.6);
  const wrongFraction = hasWrongValues ? sampler.nextFloat(0.1, 0.4) : 0;
  const additionFraction = sampler.pickItem([0, 0.2, 0.5]);
  const wordyFields = Object.keys(domain.kinds).filter((name) => WORDY_KINDS.includes(domain.kinds[name]));
  const nextFactor = (): number => -Math.log(1 - sampler.next());
  const columnFactors = new Map(Object.keys(domain.kinds).map((name) => [name, 0.3 + 0.7 * nextFactor()]));
  const recordVariation = sampler.next();
  return (original) => {
    const fields = { ...original };
    const noiseRate = meanRate * (1 + recordVariation * (nextFactor() - 1));
    const isComplete = Object.keys(domain.kinds).every((name) => fields[name] !== '');
    for (const update of updates)
      if (isComplete && sampler.nextBoolean(noiseRate / 2)) Object.assign(fields, update(fields));
    for (const [name, kind] of Object.entries(domain.kinds)) {
      if (!fields[name] || !sampler.nextBoolean(noiseRate * (columnFactors.get(name) ?? 1))) continue;
      if (sampler.nextBoolean(wrongFraction)) {
        fields[name] = domain.createRecord()[name];
        continue;
      }
      if (WORDY_KINDS.includes(kind) && !domain.hasSynonyms && sampler.nextBoolean(additionFraction)) {
        fields[name] += ` ${sampler.pickItem(domain.createRecord()[sampler.pickItem(wordyFields)].split(/[ \d]+/))}`;
        continue;
      }
      const isRequired =
        domain.nameFields.includes(name) && (domain.nameFields.length === 1 || sampler.nextBoolean(0.8));
      const [value, ...otherValues] = fields[name].split(VALUE_SEPARATOR);
      const noisyValue =
        !isRequired && sampler.nextBoolean(missingFraction) ? '' : sampler.pickItem(VALUE_NOISE[kind])(value, sampler);
      fields[name] = [noisyValue, ...otherValues].join(VALUE_SEPARATOR);
    }
    return sampler.nextBoolean(noiseRate / 8) ? swapNameFields(fields, domain) : fields;
  };
}

/** Lists mutations that each make one harmless change, or none where it does not apply. */
export function listBenignVariations(domain: Domain, sampler: Sampler): Mutation[] {
  const fields = Object.entries(domain.kinds);
  const variations = fields.flatMap(([name, kind]) =>
    (BENIGN_NOISE[kind] ?? []).map(
      (vary): Mutation =>
        (record) =>
          record[name].includes(VALUE_SEPARATOR) ? record : { ...record, [name]: vary(record[name], sampler) },
    ),
  );
  const optionalFields = fields.map(([name]) => name).filter((name) => !domain.nameFields.includes(name));
  if (optionalFields.length > 1) variations.push((record) => ({ ...record, [sampler.pickItem(optionalFields)]: '' }));
  if (domain.nameFields.length === 2) variations.push((record) => swapNameFields(record, domain));
  return variations;
}

function swapNameFields(fields: Fields, { nameFields }: Domain): Fields {
  if (nameFields.length !== 2) return fields;
  const [first, second] = nameFields;
  return { ...fields, [first]: fields[second], [second]: fields[first] };
}
