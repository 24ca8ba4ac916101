import { type Side, SIDES } from '../../../graph/model/side.js';
import type { ColumnCorrespondence, ColumnType } from '../../task/column-types.js';
import { type ResolvedRules, RuleError, type RulePath } from '../../task/options/rule-options.js';
import { findMatchingNames, suggestNames } from '../resolve-names.js';

type AttributesBySide = Readonly<Record<Side, readonly string[]>>;

/** A user's rules, item by item, with each column name replaced by the attributes that it refers to. */
export interface ResolvedColumns {
  /** Includes the types that a column inherits from the column that it corresponds to. */
  readonly types: Readonly<Record<Side, ReadonlyMap<string, ColumnType>>>;
  /** By item of `columnTypes`. A side that the item does not apply to is empty. */
  readonly typedColumns: readonly ColumnCorrespondence[];
  readonly correspondences: readonly ColumnCorrespondence[];
  readonly neverMatch: readonly ColumnCorrespondence[];
  readonly alwaysMatch: readonly (readonly ColumnCorrespondence[])[];
}

/** Throws a `RuleError` for a column that is unknown, ambiguous or without a counterpart, or that has two types. */
export function resolveColumns(rules: ResolvedRules, attributes: AttributesBySide): ResolvedColumns {
  const correspondences = rules.correspondences.map((names, index): ColumnCorrespondence => {
    const [left, right] = SIDES.map((side) =>
      names[side].flatMap(
        (name, part) => findColumn(name, attributes, ['correspondences', index, side, part], side)[side],
      ),
    );
    return { left, right };
  });
  const typedColumns = rules.columnTypes.map(({ column, side }, index) =>
    findColumn(column, attributes, ['columnTypes', index, 'column'], side),
  );
  const findCompared = (name: string, path: RulePath): ColumnCorrespondence =>
    findComparedColumns(findColumn(name, attributes, path), correspondences, path);
  return {
    types: collectTypes(rules, typedColumns, correspondences),
    typedColumns,
    correspondences,
    neverMatch: rules.neverMatchIfDifferent.map((name, index) => findCompared(name, ['neverMatchIfDifferent', index])),
    alwaysMatch: rules.alwaysMatchIfEqual.map(({ columns }, index) =>
      columns.map((name, part) => findCompared(name, ['alwaysMatchIfEqual', index, 'columns', part])),
    ),
  };
}

/** Returns the attribute that `name` refers to in each graph that has one, or only in that of `onlySide`. */
function findColumn(name: string, attributes: AttributesBySide, path: RulePath, onlySide?: Side): ColumnCorrespondence {
  const [left, right] = SIDES.map((side) => {
    if (side !== (onlySide ?? side)) return [];
    const matches = attributes[side].includes(name) ? [name] : findMatchingNames(name, attributes[side]);
    if (matches.length <= 1) return matches;
    throw new RuleError(path, `names "${name}", which is ambiguous in the ${side} graph: ${matches.join(', ')}`);
  });
  if (left.length + right.length > 0) return { left, right };
  const availableNames = (onlySide ? [onlySide] : SIDES).flatMap((side) => attributes[side]);
  const owner = onlySide ? `the ${onlySide} graph does not have` : 'neither graph has';
  const suggestion = availableNames.length > 0 ? `. The nearest are: ${suggestNames(name, availableNames)}` : '';
  throw new RuleError(path, `names the column "${name}", which ${owner}${suggestion}`);
}

/** Returns the correspondence of which `column` is a whole side, or else `column` if both graphs have it. */
function findComparedColumns(
  column: ColumnCorrespondence,
  correspondences: readonly ColumnCorrespondence[],
  path: RulePath,
): ColumnCorrespondence {
  const declared = correspondences.find((correspondence) =>
    SIDES.some((side) => correspondence[side].length === 1 && correspondence[side][0] === column[side].at(0)),
  );
  if (declared) return declared;
  if (SIDES.every((side) => column[side].length > 0)) return column;
  const side = column.left.length > 0 ? 'left' : 'right';
  throw new RuleError(
    path,
    `names the column "${column[side][0]}", which only the ${side} graph has. Give it a counterpart of its own in rules.correspondences`,
  );
}

function collectTypes(
  { columnTypes }: ResolvedRules,
  typedColumns: readonly ColumnCorrespondence[],
  correspondences: readonly ColumnCorrespondence[],
): ResolvedColumns['types'] {
  const types = { left: new Map<string, ColumnType>(), right: new Map<string, ColumnType>() };
  columnTypes.forEach(({ column, type }, index) => {
    for (const side of SIDES) {
      for (const attribute of typedColumns[index][side]) {
        const earlierType = types[side].get(attribute) ?? type;
        if (earlierType !== type)
          throw new RuleError(
            ['columnTypes', index],
            `gives "${column}" the type ${type}, but it is ${earlierType} already`,
          );
        types[side].set(attribute, type);
      }
    }
  });
  for (const correspondence of correspondences.filter(isOneToOne)) {
    const type = types.left.get(correspondence.left[0]) ?? types.right.get(correspondence.right[0]);
    for (const side of SIDES)
      if (type && !types[side].has(correspondence[side][0])) types[side].set(correspondence[side][0], type);
  }
  return types;
}

function isOneToOne({ left, right }: ColumnCorrespondence): boolean {
  return left.length === 1 && right.length === 1;
}
