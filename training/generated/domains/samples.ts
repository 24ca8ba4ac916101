import { NAME_HEADER, type Row } from '../../dataset.js';
import type { Sampler } from '../../sampler.js';
import type { Domain, FieldKind } from '../domain.js';

/** A domain whose records are `rows`, in order. It keeps the name columns and most of the others. */
export function createSampleDomain(header: Row, rows: readonly Row[], sampler: Sampler): Domain {
  const listValues = (name: string): string[] => rows.map((row) => row[header.indexOf(name)]).filter(Boolean);
  const countDistinct = (name: string): number => new Set(listValues(name)).size;
  const inferKind = (name: string): FieldKind => {
    if (countDistinct(name) < listValues(name).length / 20) return 'category';
    return listValues(name).some((value) => /\p{L}/u.test(value)) ? 'text' : 'code';
  };
  const namedFields = header.filter((name) => NAME_HEADER.test(name));
  const nameFields =
    namedFields.length > 0 ? namedFields : header.toSorted((a, b) => countDistinct(b) - countDistinct(a)).slice(0, 1);
  const visibleFields = header.filter((name) => nameFields.includes(name) || sampler.nextBoolean(0.8));
  let rowIndex = 0;
  return {
    kinds: Object.fromEntries(visibleFields.map((name) => [name, inferKind(name)])),
    nameFields,
    lookalikes: [],
    createRecord() {
      const row = rows[rowIndex++ % rows.length];
      return Object.fromEntries(header.map((name, column) => [name, row[column]]));
    },
  };
}
