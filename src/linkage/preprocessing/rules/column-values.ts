import { type Side, SIDES } from '../../../graph/model/side.js';
import { foldText } from '../../../graph/text/fold.js';
import type { ColumnCorrespondence, ColumnType } from '../../task/column-types.js';
import type { LinkageSource, LinkageSources } from '../../task/sources.js';
import { type NormalizedColumns, normalizeColumns } from '../columns/normalize-columns.js';
import type { ValueRefiner } from './refine-values.js';

/** The canonical values of two corresponding columns. */
export interface ColumnValues {
  readonly type: ColumnType;
  /** By side and entity. An entity that lacks any part of a split column has no value. */
  readonly values: Readonly<Record<Side, readonly (readonly string[])[]>>;
}

const NUMBER = /^-?\d+(\.\d+)?(e[+-]\d+)?$/;
/** The canonical forms of the types whose values can fail to parse. */
const PARSED_FORMS: Partial<Record<ColumnType, RegExp>> = {
  date: /^\d{4}(-\d\d){0,2}$/,
  number: NUMBER,
  quantity: NUMBER,
  coordinates: /,/,
};
/** A unit conversion may change the digits after these. */
const QUANTITY_PRECISION = 12;

export function isParsed(value: string, type: ColumnType): boolean {
  return PARSED_FORMS[type]?.test(value) ?? true;
}

/**
 * Normalizes `columns` apart from all others, so that a surname, for example, is not joined to a first name that the
 * rule does not mention.
 */
export function readColumnValues(
  sources: Pick<LinkageSources, Side>,
  columns: ColumnCorrespondence,
  refineValue: ValueRefiner = (canonical) => [canonical],
): ColumnValues {
  const [left, right] = SIDES.map((side) => selectColumns(sources[side], columns[side]));
  const { type, normalized } = normalizeAsOneType({ left, right }, columns);
  const isSplit = SIDES.some((side) => columns[side].length > 1);
  const [leftValues, rightValues] = SIDES.map((side) =>
    normalized[side].values.map((entityValues, entity) => {
      const literals = { left, right }[side].graph.literals[entity];
      if (columns[side].length === 1) {
        const values = entityValues.flatMap((value, index) =>
          value === '' ? [] : refineValue(value, literals[index].value, type),
        );
        if (isSplit) return values.map(sortWords);
        return type === 'quantity' ? values.map(roundQuantity) : values;
      }
      const joinedValue = entityValues.filter((value) => value !== '').join(' ');
      const isComplete = columns[side].every((part) =>
        literals.some(({ attribute, value }) => attribute === part && foldText(value) !== ''),
      );
      if (!isComplete || joinedValue === '') return [];
      return refineValue(joinedValue, literals.map(({ value }) => value).join(' '), type).map(sortWords);
    }),
  );
  return { type, values: { left: leftValues, right: rightValues } };
}

function selectColumns(source: LinkageSource, columns: readonly string[]): LinkageSource {
  const attributes = new Set(columns);
  const literals = source.graph.literals.map((all) => all.filter(({ attribute }) => attributes.has(attribute)));
  const nameAttributes = new Set(columns.filter((column) => source.nameAttributes.has(column)));
  return { ...source, graph: { ...source.graph, literals }, attributes, nameAttributes, sharedKeys: [] };
}

/** Canonical forms are comparable only within a type, so an undeclared type yields to the other side's specific one. */
function normalizeAsOneType(
  sources: Pick<LinkageSources, Side>,
  columns: ColumnCorrespondence,
): { type: ColumnType; normalized: Record<Side, NormalizedColumns> } {
  const normalized = normalizeColumns(sources);
  const wholeSides = SIDES.filter((side) => columns[side].length === 1);
  const types = wholeSides.map((side) => normalized[side].types.get(columns[side][0]) ?? 'text');
  const type = types.find((candidate) => candidate !== 'text') ?? 'text';
  if (types.every((other) => other === type)) return { type, normalized };
  const [left, right] = SIDES.map((side): LinkageSource => {
    const declaredTypes = new Map<string, ColumnType>([
      [columns[side][0], type],
      ...(sources[side].declaredTypes ?? []),
    ]);
    return { ...sources[side], declaredTypes };
  });
  return { type, normalized: normalizeColumns({ left, right }) };
}

function roundQuantity(value: string): string {
  return isParsed(value, 'quantity') ? String(Number(Number(value).toPrecision(QUANTITY_PRECISION))) : value;
}

/** The parts of a split column may be in any order in the joined one. */
function sortWords(value: string): string {
  return value.split(' ').sort().join(' ');
}
