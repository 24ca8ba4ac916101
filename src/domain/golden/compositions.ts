// Joins the parts of a name or an address into the whole that another source holds in one column.
import { getOrCreate } from '../../common/memoize.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { foldLetters } from '../../graph/text/fold.js';
import { composePersonNames } from '../../graph/text/person-names.js';
import type { ColumnValue } from './value-equality.js';

/** How the columns of `parts`, in this order, are joined into the column `whole`. */
export interface Composition<Column> {
  readonly whole: Column;
  readonly parts: readonly { readonly column: Column; readonly separator: string }[];
}

/** A whole in one record of a link, and the parts that the other record has. */
export interface CompositionExample<Column> {
  readonly whole: string;
  readonly parts: ReadonlyMap<Column, string>;
}

interface PartOccurrence {
  /** From 0 at the start of the whole to 1 at its end. */
  readonly offset: number;
  readonly followsComma: boolean;
}

/** Linked records may differ in a value, and so a part is not found in every example. */
const MIN_OCCURRENCE_FRACTION = 0.4;
/** The fraction of a whole's words that its parts must have, unlike a brand and a model in a product's title. */
const MIN_COVERED_FRACTION = 0.6;

/** Learns the order of the parts and their separators. Returns undefined if the parts do not complete the whole. */
export function learnComposition<Column>(
  whole: Column,
  examples: readonly CompositionExample<Column>[],
): Composition<Column> | undefined {
  const occurrencesByPart = new Map<Column, (PartOccurrence | undefined)[]>();
  let [wordCount, coveredWordCount] = [0, 0];
  for (const example of examples) {
    const words = example.whole
      .split(',')
      .flatMap((segment) => splitIntoWords(segment).map((word, index) => ({ word, followsComma: index === 0 })));
    let partWordCount = 0;
    for (const [column, value] of example.parts) {
      const partWords = splitIntoWords(value);
      const index = words.findIndex(({ word }) => word === partWords[0]);
      const occurrence = index < 0 ? undefined : { ...words[index], offset: index / words.length };
      getOrCreate(occurrencesByPart, column, () => []).push(occurrence);
      if (occurrence) partWordCount += partWords.length;
    }
    if (partWordCount > 0) [wordCount, coveredWordCount] = [wordCount + words.length, coveredWordCount + partWordCount];
  }
  const parts = [...occurrencesByPart].flatMap(([column, results]) => {
    const occurrences = results.filter((occurrence) => occurrence !== undefined);
    if (occurrences.length < MIN_OCCURRENCE_FRACTION * results.length) return [];
    const commaCount = occurrences.filter(({ followsComma }) => followsComma).length;
    const offset = occurrences.reduce((sum, occurrence) => sum + occurrence.offset, 0) / occurrences.length;
    return { column, offset, separator: 2 * commaCount > occurrences.length ? ', ' : ' ' };
  });
  if (parts.length < 2 || coveredWordCount < MIN_COVERED_FRACTION * wordCount) return undefined;
  return { whole, parts: parts.sort((a, b) => a.offset - b.offset) };
}

/** Joins the parts that `getValue` returns. Undefined if there are none. */
export function composeValue<Column>(
  { parts }: Composition<Column>,
  getValue: (column: Column) => ColumnValue | undefined,
): ColumnValue | undefined {
  const values = parts.flatMap(({ column, separator }) => {
    const value = getValue(column);
    return value ? { ...value, separator } : [];
  });
  if (values.length === 0) return undefined;
  const literals: Literal[] = values.map(({ literal }) => literal);
  const names = composePersonNames(literals);
  const value =
    names.length === 1
      ? names[0].value
      : values.map(({ literal, separator }, index) => (index > 0 ? separator : '') + literal.value).join('');
  return { literal: { ...literals[0], value }, column: { ...values[0].column, isPlaceholderDate: undefined } };
}

function splitIntoWords(text: string): string[] {
  return foldLetters(text).split(' ').filter(Boolean);
}
