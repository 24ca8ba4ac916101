import type { Sampler } from '../sampler.js';
import { type Domain, type Fields, type Mutation, selectFields } from './domain.js';
import { changeDigit, replaceOneMatch } from './text-noise.js';

const WORD = /\p{L}{3,}/gu;

/** Lists the lookalikes that apply to any domain. `nextDonor` returns the unrelated record that supplies new values. */
export function listGenericLookalikes(
  { kinds, nameFields }: Domain,
  nextDonor: () => Fields,
  sampler: Sampler,
): Mutation[] {
  const otherFields = Object.keys(kinds).filter((name) => !nameFields.includes(name));
  const replaceOtherCells = (fields: Fields, cellCount: number): Fields => ({
    ...fields,
    ...selectFields(nextDonor(), sampler.pickItems(otherFields, cellCount)),
  });
  /** Changes the name and up to two other cells. */
  const changeName =
    (change: (value: string, donorValue: string) => string): Mutation =>
    (fields) => {
      const name = sampler.pickItem(nameFields);
      const value = change(fields[name], nextDonor()[name]);
      return !value || !fields[name] || value === fields[name]
        ? fields
        : { ...replaceOtherCells(fields, sampler.nextInt(3)), [name]: value };
    };
  const lookalikes = [
    changeName((value) => changeDigit(value, sampler)),
    changeName((value, donorValue) =>
      replaceOneMatch(value, WORD, sampler, (word) => sampler.pickItem(donorValue.match(WORD) ?? [word])),
    ),
    changeName((_, donorValue) => donorValue),
  ];
  /** Keeps the name, and sometimes the categories. */
  const createNamesake: Mutation = (fields) => {
    const keepsCategories = sampler.nextBoolean(0.3);
    const replacedFields = otherFields.filter((name) => !keepsCategories || kinds[name] !== 'category');
    const donor = nextDonor();
    const hasConflict = replacedFields.some(
      (name) => kinds[name] !== 'category' && fields[name] && donor[name] && fields[name] !== donor[name],
    );
    return hasConflict ? { ...fields, ...selectFields(donor, replacedFields) } : fields;
  };
  return otherFields.length > 0 ? [...lookalikes, createNamesake] : lookalikes;
}
