import { groupBy } from '../../common/group-by.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import type { Correspondence } from '../../linkage/explanation/correspondences.js';
import type { ColumnMatch } from '../../linkage/resolution/source-pair.js';
import type { ColumnType } from '../../linkage/task/column-types.js';
import { findPartWholePairs, FULL_NAME_ATTRIBUTE } from '../fusion/part-attributes.js';
import { PropertyMapping, type SchemaMapping } from '../fusion/property-mapping.js';
import type { SourceColumn } from './source-columns.js';
import { encodeSourcePair, type LinkSample, type SourcePair } from './source-samples.js';
import { type ColumnValue, computeValueKeys, isPlaceholder, normalizeValue } from './value-equality.js';

type ColumnPair = readonly [left: SourceColumn, right: SourceColumn];

/** Their values contain names, and so a run may compare them with names. */
const EXCLUSIVE_TYPES: readonly ColumnType[] = ['email', 'url'];
/** For compared columns that no sampled link has both of. It yields to any pair that the sample supports. */
const UNVERIFIED_WEIGHT = { strength: 0.5, support: 0.1 };
/** Exceeds the weight of any other pair. */
const EQUAL_HEADER_WEIGHT = { strength: 1, support: Number.MAX_SAFE_INTEGER };

/**
 * Maps the columns of all sources to unified properties. Two columns are unified if their headers are equal, or if the
 * run compared them and their values agree in `links`. A part, such as a surname, is never unified with its whole.
 * @param columns By source index.
 */
export function unifyColumns(
  columns: readonly (readonly SourceColumn[])[],
  comparedColumns: readonly ColumnMatch[],
  links: readonly LinkSample[],
): PropertyMapping {
  const orderedComparisons = comparedColumns.map(({ leftSource, rightSource, left, right }) =>
    leftSource < rightSource
      ? { leftSource, rightSource, left, right }
      : { leftSource: rightSource, rightSource: leftSource, left: right, right: left },
  );
  const comparisonsBySourcePair = groupBy(orderedComparisons, encodeSourcePair);
  const linksBySourcePair = groupBy(links, encodeSourcePair);
  const sourcePairs = columns.flatMap((_, rightSource) =>
    Array.from({ length: rightSource }, (_, leftSource): SourcePair => ({ leftSource, rightSource })),
  );
  const mappings = sourcePairs.map((sourcePair, id): SchemaMapping => {
    const { leftSource: left, rightSource: right } = sourcePair;
    const key = encodeSourcePair(sourcePair);
    const pairLinks = linksBySourcePair.get(key) ?? [];
    const pairs = listCandidatePairs(columns[left], columns[right], comparisonsBySourcePair.get(key) ?? []);
    const correspondences = pairs.map((pair) => createCorrespondence(pair, pairLinks));
    const partWholePairs = findPartWholePairs(pairLinks, correspondences);
    // Parts are paired with wholes by header only to be recognized as parts.
    const isUnifiable = (_: Correspondence, index: number): boolean => !isNameSplit(pairs[index]);
    return { alignment: { id, left, right }, correspondences: correspondences.filter(isUnifiable), partWholePairs };
  });
  return new PropertyMapping(mappings);
}

/** Uses indexes, since a graph may have thousands of attributes. */
function listCandidatePairs(
  leftColumns: readonly SourceColumn[],
  rightColumns: readonly SourceColumn[],
  comparisons: readonly ColumnMatch[],
): ColumnPair[] {
  const comparisonsByLeft = groupBy(comparisons, ({ left }) => left);
  const rightByAttribute = new Map(rightColumns.map((column) => [column.attribute, column]));
  const rightByHeader = groupBy(rightColumns, ({ header }) => header);
  const rightSplittable = rightColumns.filter(isSplittable);
  return leftColumns.flatMap((left) => {
    const sameHeader = rightByHeader.get(left.header)?.filter((right) => hasEqualHeaders([left, right])) ?? [];
    const split = isSplittable(left)
      ? rightSplittable.filter((right) => isNameSplit([left, right]) || isAddressSplit([left, right]))
      : [];
    const compared = (comparisonsByLeft.get(left.attribute) ?? [])
      .flatMap(({ right }) => rightByAttribute.get(right) ?? [])
      .filter((right) => hasCompatibleTypes([left, right]));
    return [...new Set([...sameHeader, ...split, ...compared])].map((right): ColumnPair => [left, right]);
  });
}

/** Whether `column` may be a name or an address, or a part of one. */
function isSplittable({ part, type }: SourceColumn): boolean {
  return part !== undefined || type === 'person-name' || type === 'address';
}

function hasEqualHeaders([left, right]: ColumnPair): boolean {
  return left.attribute === right.attribute || (left.header !== '' && left.header === right.header);
}

function hasCompatibleTypes([left, right]: ColumnPair): boolean {
  return left.type === right.type || !EXCLUSIVE_TYPES.some((type) => type === left.type || type === right.type);
}

/** Whether one column is a person's full name, and the other a part of a name. */
function isNameSplit([left, right]: ColumnPair): boolean {
  const isSplit = (whole: SourceColumn, { part }: SourceColumn): boolean =>
    part?.kind === 'name' && !whole.part && whole.type === 'person-name' && FULL_NAME_ATTRIBUTE.test(whole.attribute);
  return isSplit(left, right) || isSplit(right, left);
}

/** Whether one column is an address, and the other a part of one. A run may not compare a short part, such as a state. */
function isAddressSplit([left, right]: ColumnPair): boolean {
  const isSplit = (whole: SourceColumn, { part }: SourceColumn): boolean =>
    part?.kind === 'address' && whole.type === 'address';
  return isSplit(left, right) || isSplit(right, left);
}

function createCorrespondence(pair: ColumnPair, links: readonly LinkSample[]): Correspondence {
  const [left, right] = pair;
  const names = { kind: 'attribute', left: left.attribute, right: right.attribute, inverse: false } as const;
  if (left.attribute === right.attribute) return { ...names, ...EQUAL_HEADER_WEIGHT };
  if (hasEqualHeaders(pair)) return { ...names, ...EQUAL_HEADER_WEIGHT, support: EQUAL_HEADER_WEIGHT.support / 2 };
  const type = left.type === 'text' || right.type === 'phone' ? right.type : left.type;
  const similarities = links.flatMap((link) => {
    const leftValue = findValue(link.left, left);
    const rightValue = leftValue && findValue(link.right, right);
    return leftValue && rightValue ? measureSimilarity([leftValue, rightValue], type) : [];
  });
  const support = similarities.length;
  if (support > 0) return { ...names, support, strength: similarities.reduce((a, b) => a + b) / support };
  return { ...names, ...UNVERIFIED_WEIGHT, ...(isAddressSplit(pair) && left.type !== right.type && { strength: 0 }) };
}

function findValue(literals: readonly Literal[], column: SourceColumn): ColumnValue | undefined {
  const literal = literals.find(({ attribute }) => attribute === column.attribute);
  return literal && !isPlaceholder({ literal, column }) ? { literal, column } : undefined;
}

/** Returns 1 for two equal values, and else the Dice coefficient of their words. */
function measureSimilarity(values: readonly [ColumnValue, ColumnValue], type: ColumnType): number {
  if (new Set(computeValueKeys(values, type)).size === 1) return 1;
  const [left, right] = values.map((value) => new Set(normalizeValue(value, type).split(' ')));
  return (2 * [...left].filter((word) => right.has(word)).length) / (left.size + right.size);
}
