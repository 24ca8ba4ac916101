import { groupBy } from '../../common/group-by.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { getOtherSide, SIDES } from '../../graph/model/side.js';
import type { ColumnType } from '../../linkage/task/column-types.js';
import { FULL_NAME_ATTRIBUTE } from '../fusion/part-attributes.js';
import type { PropertyMapping } from '../fusion/property-mapping.js';
import { type Composition, type CompositionExample, learnComposition } from './compositions.js';
import type { SourceColumn } from './source-columns.js';
import type { LinkSample } from './source-samples.js';

/** A column of the golden table. */
export interface GoldenColumn {
  readonly name: string;
  /** The columns that it unifies, by ascending source index. */
  readonly sourceColumns: readonly SourceColumn[];
}

/** Columns whose values are selected together, such as the parts of an address. Most groups have a single column. */
export interface ColumnGroup {
  readonly columns: readonly GoldenColumn[];
  /** By index in `columns`: the type by which values are compared. */
  readonly types: readonly ColumnType[];
  /** Set if some sources hold the whole in one column, which is then the first, and others hold its parts. */
  readonly composition?: Composition<GoldenColumn>;
}

/** In descending order of precedence, where sources disagree on a column's type. */
const SPECIFIC_TYPES: readonly ColumnType[] = [
  'email',
  'url',
  'phone',
  'date',
  'organization',
  'person-name',
  'address',
];
const PART_TYPES = { name: 'person-name', address: 'address', other: undefined } as const;

/** Partitions `columns` into groups. A group has at most one composition. */
export function groupColumns(
  columns: readonly GoldenColumn[],
  mapping: PropertyMapping,
  links: readonly LinkSample[],
): ColumnGroup[] {
  const groups = new Map(columns.map((column) => [column, createGroup([column])]));
  const mergeGroups = (members: readonly GoldenColumn[], composition?: Composition<GoldenColumn>): void => {
    const merged = [...new Set(members)].flatMap((column) => groups.get(column) ?? []);
    const compositions = new Set([composition, ...merged.map((group) => group.composition)].filter(Boolean));
    if (compositions.size > 1) return;
    const group = createGroup([...new Set(merged.flatMap((member) => member.columns))], [...compositions].at(0));
    for (const column of group.columns) groups.set(column, group);
  };
  for (const [whole, parts] of findPartsByWhole(columns, mapping)) {
    const composition = inferComposition(whole, parts, links);
    if (composition) mergeGroups([whole, ...composition.parts.map(({ column }) => column)], composition);
  }
  const parts = columns.flatMap((column) =>
    column.sourceColumns.flatMap(({ source, part }) => (part ? { column, key: `${source} ${part.wholeKey}` } : [])),
  );
  for (const siblings of groupBy(parts, ({ key }) => key).values()) mergeGroups(siblings.map(({ column }) => column));
  return [...new Set(groups.values())];
}

export function isComposedPart({ composition }: ColumnGroup, column: GoldenColumn): boolean {
  return composition?.parts.some((part) => part.column === column) ?? false;
}

function createGroup(members: readonly GoldenColumn[], composition?: Composition<GoldenColumn>): ColumnGroup {
  const getRank = (column: GoldenColumn): number => (column === composition?.whole ? -1 : getPartIndex(column));
  const columns = members.toSorted((a, b) => getRank(a) - getRank(b));
  const partKind = composition?.parts.flatMap(({ column }) => column.sourceColumns).find(({ part }) => part)
    ?.part?.kind;
  const getType = (column: GoldenColumn): ColumnType =>
    (column === composition?.whole && partKind ? PART_TYPES[partKind] : undefined) ??
    SPECIFIC_TYPES.find((type) => column.sourceColumns.some((sourceColumn) => sourceColumn.type === type)) ??
    'text';
  return { columns, types: columns.map(getType), composition };
}

function getPartIndex({ sourceColumns }: GoldenColumn): number {
  return sourceColumns.find(({ part }) => part)?.part?.partIndex ?? 0;
}

function findPartsByWhole(
  columns: readonly GoldenColumn[],
  mapping: PropertyMapping,
): [whole: GoldenColumn, parts: GoldenColumn[]][] {
  const columnsByAttribute = new Map(
    columns.flatMap((column) =>
      column.sourceColumns.map(({ source, attribute }) => [`${source} ${attribute}`, column]),
    ),
  );
  const pairs = columns.flatMap((part) =>
    part.sourceColumns
      .flatMap(({ source, attribute }) => mapping.getWholeAttributes(source, attribute))
      .flatMap(({ graph, attribute }) => columnsByAttribute.get(`${graph} ${attribute}`) ?? [])
      .flatMap((whole) => (whole === part ? [] : { whole, part })),
  );
  return [...groupBy(pairs, ({ whole }) => whole)].map(([whole, wholePairs]) => [
    whole,
    [...new Set(wholePairs.map(({ part }) => part))],
  ]);
}

function inferComposition(
  whole: GoldenColumn,
  parts: readonly GoldenColumn[],
  links: readonly LinkSample[],
): Composition<GoldenColumn> | undefined {
  if (whole.sourceColumns.some(({ type }) => type === 'email' || type === 'url')) return undefined;
  const [nameParts = []] = groupBy(
    parts.filter(({ sourceColumns }) => sourceColumns.some(({ part }) => part?.kind === 'name')),
    ({ sourceColumns }) => sourceColumns.find(({ part }) => part)?.part?.wholeKey,
  ).values();
  const isName = whole.sourceColumns.some(
    ({ type, attribute }) => type === 'person-name' || FULL_NAME_ATTRIBUTE.test(attribute),
  );
  if (isName && nameParts.length > 1) {
    const sortedParts = nameParts.sort((a, b) => getPartIndex(a) - getPartIndex(b));
    return { whole, parts: sortedParts.map((column) => ({ column, separator: ' ' })) };
  }
  const examples = links.flatMap((link) =>
    SIDES.flatMap((side): CompositionExample<GoldenColumn> | [] => {
      const partSide = getOtherSide(side);
      const wholeValue = findValue(whole, link[`${side}Source`], link[side]);
      if (wholeValue === undefined) return [];
      const entries = parts.flatMap((part) => {
        const value = findValue(part, link[`${partSide}Source`], link[partSide]);
        return value === undefined ? [] : [[part, value] as const];
      });
      return { whole: wholeValue, parts: new Map(entries) };
    }),
  );
  return learnComposition(whole, examples);
}

function findValue({ sourceColumns }: GoldenColumn, source: number, literals: readonly Literal[]): string | undefined {
  const attribute = sourceColumns.find((sourceColumn) => sourceColumn.source === source)?.attribute;
  return literals.find((literal) => literal.attribute === attribute)?.value;
}
