import type { Literal } from '../../graph/model/knowledge-graph.js';
import { isInLanguage } from '../../graph/text/names.js';
import type { ColumnType } from '../../linkage/task/column-types.js';

const INITIAL = /(?:^|\s)\p{L}\.?(?:\s|$)/u;
const ISO_DATE = /^\d{4}-\d\d/;
/** UTF-8 that was decoded as Latin-1, and the replacement character. */
const MOJIBAKE = /[ÃÂ][\u0080-\u00bf]|\ufffd/;

/** By type: tests of a value's notation, each of which lowers the quality of its spelling. */
const DEFECTS: Partial<Record<ColumnType, readonly ((value: string) => boolean)[]>> = {
  'person-name': [hasUniformCase, hasInitialOnly, hasInitialOnly, (value) => value.includes(',')],
  email: [(value) => value !== value.toLowerCase()],
  url: [(value) => !value.includes('://')],
  phone: [(value) => !value.startsWith('+'), (value) => /^\d+$/.test(value)],
  date: [(value) => !ISO_DATE.test(value)],
};

/** Returns the number of defects in a spelling, such as all capitals, an initial, or a date in a local notation. */
export function countSpellingDefects({ value, language }: Literal, type: ColumnType): number {
  const isForeign = language !== '' && !isInLanguage(language, 'en');
  const defects = (DEFECTS[type] ?? [hasUniformCase]).filter((hasDefect) => hasDefect(value));
  return defects.length + Number(MOJIBAKE.test(value)) + Number(isForeign);
}

/** Whether `value` has words, and all their letters are capitals or none is. */
function hasUniformCase(value: string): boolean {
  return /\p{LC}{3}/u.test(value) && (value === value.toUpperCase() || value === value.toLowerCase());
}

/** Whether a name has an initial, and no more than one full word. */
function hasInitialOnly(value: string): boolean {
  return INITIAL.test(value) && (value.match(/\p{L}{2,}/gu)?.length ?? 0) < 2;
}
