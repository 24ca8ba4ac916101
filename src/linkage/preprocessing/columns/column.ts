import { getOrCreate } from '../../../common/memoize.js';
import { countLiterals, type KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { foldText, splitWords } from '../../../graph/text/fold.js';
import { getLocalName } from '../../../graph/text/names.js';
import { repairText } from '../../../graph/text/repair-text.js';
import type { ColumnType } from '../../task/column-types.js';
import type { LinkageSource } from '../../task/sources.js';

/** The values of one attribute in one source. */
export interface Column {
  /** 0 for the left source, 1 for the right. */
  readonly side: number;
  readonly attribute: string;
  /** The attribute's local name as lower-case words: `birthDate2` gives `birth date 2`. */
  readonly header: string;
  readonly isName: boolean;
  readonly declaredType: ColumnType | undefined;
  /** The distinct values, trimmed and with their encoding repaired. Their order must not affect any result. */
  readonly values: readonly string[];
  /** By index in `values`: the number of literals. */
  readonly counts: readonly number[];
  /** About `SAMPLE_SIZE` of the `values`, without missing ones. */
  readonly sample: readonly string[];
}

/** The columns of a source, and where each literal's value is in them. */
export interface ColumnTable {
  readonly columns: readonly Column[];
  /** For each literal, in the order of entities and their literals: its index in `columns`. */
  readonly columnIndexes: Int32Array;
  /** Likewise, its index in the column's `values`. */
  readonly valueIndexes: Int32Array;
}

/** Returns the canonical form of a value, or undefined if it does not parse as the column's type. */
export type ValueNormalizer = (value: string, valueIndex: number) => string | undefined;

interface ColumnBuilder {
  readonly index: number;
  readonly indexesByValue: Map<string, number>;
  readonly counts: number[];
}

const SAMPLE_SIZE = 128;
/** As an RDF literal has it after a careless export: `Paris@fr`. */
const LANGUAGE_TAG = /@[a-z]{2}$/;

export function collectColumns(
  source: Pick<LinkageSource, 'attributes' | 'nameAttributes' | 'declaredTypes'> & {
    readonly graph: Pick<KnowledgeGraph, 'literals'>;
  },
  side: number,
): ColumnTable {
  const builders = new Map<string, ColumnBuilder>();
  const createBuilder = (): ColumnBuilder => ({ index: builders.size, indexesByValue: new Map(), counts: [] });
  const [columnIndexes, valueIndexes] = [0, 1].map(() => new Int32Array(countLiterals(source.graph)));
  let position = 0;
  for (const attribute of source.attributes) builders.set(attribute, createBuilder());
  for (const literals of source.graph.literals) {
    for (const { attribute, value } of literals) {
      const { index, indexesByValue, counts } =
        builders.get(attribute) ?? getOrCreate(builders, attribute, createBuilder);
      let valueIndex = indexesByValue.get(value);
      if (valueIndex === undefined) indexesByValue.set(value, (valueIndex = counts.push(0) - 1));
      counts[valueIndex]++;
      columnIndexes[position] = index;
      valueIndexes[position++] = valueIndex;
    }
  }
  const columns = [...builders].map(([attribute, { indexesByValue, counts }]): Column => {
    const values = Array.from(indexesByValue.keys(), cleanValue);
    return {
      side,
      attribute,
      header: splitWords(getLocalName(attribute).replace(/\d+/g, ' $& ')).join(' '),
      isName: source.nameAttributes.has(attribute),
      declaredType: source.declaredTypes?.get(attribute),
      values,
      counts,
      sample: sampleValues(values, counts),
    };
  });
  return { columns, columnIndexes, valueIndexes };
}

/** The fraction of the column's sample that satisfies `predicate`, or 0 if the sample is empty. */
export function measureFraction({ sample }: Column, predicate: RegExp | ((value: string) => unknown)): number {
  const matches = sample.filter(predicate instanceof RegExp ? (value) => predicate.test(value) : predicate);
  return matches.length / Math.max(sample.length, 1);
}

/** Undefined if `numbers` is empty. */
export function getMedian(numbers: readonly number[]): number | undefined {
  return Float64Array.from(numbers)
    .sort()
    .at(numbers.length >> 1);
}

function cleanValue(value: string): string {
  const text = repairText(value).trim();
  return text.at(-3) === '@' ? text.replace(LANGUAGE_TAG, '') : text;
}

/** Selects each value with a probability proportional to its count, by its hash, so that row order has no effect. */
function sampleValues(values: readonly string[], counts: readonly number[]): string[] {
  const totalCount = counts.reduce((sum, count) => sum + count, 0);
  // The second term keeps the sample large if one value, such as a placeholder, fills most of the column.
  const isSelected = (value: string, index: number): boolean =>
    hashToUnitInterval(value) < SAMPLE_SIZE * Math.max(counts[index] / totalCount, 0.25 / values.length);
  return values.filter((value, index) => isSelected(value, index) && foldText(value) !== '');
}

/** FNV-1a of the first and last characters of `text`, with a final mixing step. */
function hashToUnitInterval(text: string): number {
  let hash = 0x811c9dc5 ^ text.length;
  for (let index = 0; index < Math.min(text.length, 16); index++)
    hash = Math.imul(hash ^ text.charCodeAt(index) ^ (text.charCodeAt(text.length - 1 - index) << 8), 0x01000193);
  return (Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}
