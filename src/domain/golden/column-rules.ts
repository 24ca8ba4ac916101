// Relates the names in survivorship rules to the columns and sources of a schema.
import { HEADERS } from '../../linkage/preprocessing/columns/headers.js';
import { findMatchingNames, suggestNames } from '../../linkage/preprocessing/resolve-names.js';
import type { RulePath } from '../../linkage/task/options/rule-options.js';
import type { ColumnGroup, GoldenColumn } from './column-groups.js';
import type { GoldenSchema } from './golden-schema.js';
import { createSurvivorshipError, type ResolvedSurvivorship, type SurvivorshipRule } from './survivorship.js';

/** A `SurvivorshipRule` for one schema. */
export interface GroupRule {
  readonly strategy: SurvivorshipRule['strategy'];
  /** Under a strategy other than `most-recent`, it only breaks ties. */
  readonly dateColumn?: GoldenColumn;
  /** Source indexes, in descending order of preference. */
  readonly sources: readonly number[];
}

const MODIFICATION_HEADER = /\b(?:updated?|modified|changed)\b/;

/** Finds a column by its own name, or by the header, IRI or local name of a column that it unifies. */
export function findGoldenColumn({ columns }: GoldenSchema, name: string): GoldenColumn | undefined {
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => listAliases(column).includes(name)) ??
    columns.find((column) => findMatchingNames(name, listAliases(column)).length > 0)
  );
}

/** Like `findGoldenColumn`, but throws a `RuleError` for the rule at `path` if there is none. */
export function getGoldenColumn(schema: GoldenSchema, name: string, path: RulePath): GoldenColumn {
  const column = findGoldenColumn(schema, name);
  if (column) return column;
  throw createSurvivorshipError(path, describeUnknownColumn(schema, name));
}

/** Returns the predicate of an error message. */
export function describeUnknownColumn({ columns }: GoldenSchema, name: string): string {
  const suggestions = suggestNames(name, columns.flatMap(listAliases));
  return `names the column "${name}", which no source has. The nearest are: ${suggestions}`;
}

/** Returns the index of the source `name`, or throws a `RuleError` for the rule at `path`. */
export function getSourceIndex({ sourceNames }: GoldenSchema, name: string, path: RulePath): number {
  if (sourceNames.includes(name)) return sourceNames.indexOf(name);
  throw createSurvivorshipError(path, `names the unknown source "${name}". The sources are: ${sourceNames.join(', ')}`);
}

/** Throws a `RuleError` for a rule that names an unknown column or source, or a `dateColumn` that holds no dates. */
export function checkRules(schema: GoldenSchema, survivorship: ResolvedSurvivorship): void {
  const checkRule = ({ dateColumn, sources = [] }: SurvivorshipRule, path: RulePath): void => {
    sources.forEach((name, index) => getSourceIndex(schema, name, [...path, 'sources', index]));
    if (dateColumn === undefined) return;
    const { sourceColumns } = getGoldenColumn(schema, dateColumn, [...path, 'dateColumn']);
    // A sparse column may have no value in the sample from which its type was inferred.
    if (!sourceColumns.some(({ type, header }) => type === 'date' || HEADERS.date.test(header)))
      throw createSurvivorshipError([...path, 'dateColumn'], `names the column "${dateColumn}", which holds no dates`);
  };
  checkRule(survivorship.default, ['default']);
  survivorship.columns.forEach((rule, index) => {
    const path = ['columns', index];
    getGoldenColumn(schema, rule.column, [...path, 'column']);
    if (survivorship.columns.findIndex(({ column }) => column === rule.column) < index)
      throw createSurvivorshipError(path, `is a second rule for the column "${rule.column}"`);
    checkRule(rule, path);
  });
}

/**
 * Returns a function that gives the first rule that names a column of a group, or else the default rule. Unknown names
 * are ignored, since a column may disappear from a source after its rule was checked.
 */
export function createGroupRuleLookup(
  schema: GoldenSchema,
  survivorship: ResolvedSurvivorship,
): (group: ColumnGroup) => GroupRule {
  const modificationColumn = schema.columns.find(({ sourceColumns }) =>
    sourceColumns.some(({ type, header }) => type === 'date' && MODIFICATION_HEADER.test(header)),
  );
  const bindRule = ({ strategy, dateColumn, sources = [] }: SurvivorshipRule): GroupRule => ({
    strategy,
    dateColumn: dateColumn === undefined ? modificationColumn : findGoldenColumn(schema, dateColumn),
    sources: sources.map((name) => schema.sourceNames.indexOf(name)),
  });
  const defaultRule = bindRule(survivorship.default);
  const columnRules = survivorship.columns.map((rule) => ({
    column: findGoldenColumn(schema, rule.column),
    rule: bindRule(rule),
  }));
  const findRule = ({ columns }: ColumnGroup): GroupRule =>
    columnRules.find(({ column }) => column && columns.includes(column))?.rule ??
    (columns[0] === modificationColumn && defaultRule.strategy === 'most-frequent'
      ? { ...defaultRule, strategy: 'most-recent' }
      : defaultRule);
  const rules = new Map(schema.groups.map((group) => [group, findRule(group)]));
  return (group) => rules.get(group) ?? defaultRule;
}

function listAliases({ name, sourceColumns }: GoldenColumn): string[] {
  return [name, ...sourceColumns.map(({ attribute }) => attribute)];
}
