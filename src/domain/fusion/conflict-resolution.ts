import { groupBy } from '../../common/group-by.js';
import { getLocalName } from '../../graph/text/names.js';
import { encodeEntityKey } from '../model/entity.js';
import type { FusionRule } from '../model/fusion-rule.js';
import type { FusedValue } from './fused-values.js';
import type { Property } from './property-mapping.js';
import type { Statement } from './statements.js';

export interface ConflictResolution<Source extends Statement = Statement> {
  readonly hasConflict: boolean;
  readonly kept: readonly FusedValue<Source>[];
  readonly overruled: readonly FusedValue<Source>[];
}

const KEEP_ALL_RULE: FusionRule = { property: '', strategy: 'keep-all', graphs: [] };

/** Returns the names by which a user may refer to a property: its full names, then their local names. */
export function getPropertyAliases({ names }: Property): string[] {
  return [...names, ...names.map(getLocalName)];
}

/**
 * Returns a function that finds the rule for a property. A rule that names the property takes precedence over a default
 * rule. Among rules of either kind, an earlier list of `ruleLists` takes precedence.
 */
export function createRuleLookup(...ruleLists: (readonly FusionRule[])[]): (property: Property) => FusionRule {
  const ruleMaps = ruleLists.map((rules) => new Map(rules.map((rule) => [rule.property, rule])));
  const findRule = (names: readonly string[]): FusionRule | undefined =>
    ruleMaps.flatMap((rules) => names.flatMap((name) => rules.get(name) ?? [])).at(0);
  return (property) => findRule(getPropertyAliases(property)) ?? findRule(['']) ?? KEEP_ALL_RULE;
}

/** Applies `rule` to the values of one property. Only conflicting values can be overruled. */
export function resolveConflicts<Source extends Statement>(
  values: readonly FusedValue<Source>[],
  rule: FusionRule,
): ConflictResolution<Source> {
  const conflicts = [...groupBy(values, ({ conflictGroup }) => conflictGroup)]
    .filter(([conflictGroup, groupValues]) => conflictGroup !== undefined && isConflict(groupValues))
    .map(([, groupValues]) => groupValues);
  const overruled = new Set(conflicts.flatMap((groupValues) => findOverruledValues(groupValues, rule)));
  // The first source of a value determines its spelling.
  const sortSources = (value: FusedValue<Source>): FusedValue<Source> => ({
    ...value,
    sources: value.sources.toSorted((a, b) => getPreference(b, rule) - getPreference(a, rule)),
  });
  return {
    hasConflict: conflicts.length > 0,
    kept: values.filter((value) => !overruled.has(value)).map(sortSources),
    overruled: values.filter((value) => overruled.has(value)).map(sortSources),
  };
}

/** Returns the `kept` values of `resolveConflicts`. Skips conflict detection if `rule` cannot overrule any value. */
export function selectKeptValues<Source extends Statement>(
  values: readonly FusedValue<Source>[],
  rule: FusionRule,
): readonly FusedValue<Source>[] {
  return rule.strategy !== 'majority' && rule.graphs.length === 0 ? values : resolveConflicts(values, rule).kept;
}

/** Whether two members each have a value that the other lacks. A subset of another member's values is no conflict. */
function isConflict(values: readonly FusedValue[]): boolean {
  if (values.length < 2) return false;
  const rows = values.flatMap((value) => value.sources.map(({ entity }) => ({ value, key: encodeEntityKey(entity) })));
  const valueSets = [...groupBy(rows, ({ key }) => key).values()]
    .map((memberRows) => new Set(memberRows.map(({ value }) => value)))
    .sort((a, b) => a.size - b.size);
  return valueSets.slice(1).some((larger, index) => [...valueSets[index]].some((value) => !larger.has(value)));
}

function findOverruledValues(values: readonly FusedValue[], rule: FusionRule): FusedValue[] {
  const scores = values.map(({ sources }) =>
    rule.strategy === 'majority'
      ? new Set(sources.map(({ entity }) => entity.graph)).size
      : sources.reduce((max, source) => Math.max(max, getPreference(source, rule)), 0),
  );
  const maxScore = scores.reduce((a, b) => Math.max(a, b));
  return values.filter((_, index) => scores[index] < maxScore);
}

/** Higher is more preferred. Returns 0 if the rule does not list the statement's graph. */
function getPreference({ entity }: Statement, { graphs }: FusionRule): number {
  const index = graphs.indexOf(entity.graph);
  return index < 0 ? 0 : graphs.length - index;
}
