import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { SIDES } from '../../../graph/model/side.js';
import { type EntityPair, findPairIndex } from '../../pairs/pair-table.js';
import { getCardinalityPolicy } from '../../task/cardinality.js';
import {
  groupBySharedIdentifier,
  hasIdentifierConflict,
  hasIdentifiers,
  hasSharedIdentifier,
  type IdentifierTable,
} from '../../task/identifiers.js';
import type { LinkageTask } from '../../task/linkage-task.js';
import { findViolatedRule } from '../../task/rules.js';
import type { ColumnRule } from '../../task/sources.js';
import { describeIdentifierConflicts, describePair } from '../identifiers/conflict-warning.js';
import { findSupportedPairs } from '../supported-pairs.js';

/** Among this many distinct values of each graph, two differ unless the rule can exclude next to nothing. */
const DISTINCT_VALUE_COUNT = 100;

interface RuleContext {
  readonly task: LinkageTask;
  /** The input of preprocessing. */
  readonly graphs: readonly KnowledgeGraph[];
  /** A sample of the pairs that would probably match without the rules. */
  readonly supportedPairs: readonly EntityPair[];
}

/** Reports each never-match or always-match rule that matches nothing, is overruled, or removes most links. */
export function listRuleWarnings(task: LinkageTask, graphs: readonly KnowledgeGraph[]): string[] {
  const { left, right, neverMatchRules = [], alwaysMatchRules = [] } = task.sources;
  if (neverMatchRules.length + alwaysMatchRules.length === 0) return [];
  const knownLinks = [...task.labels.seeds, ...task.labels.confirmed].map(
    ([leftEntity, rightEntity]) => [left.graph.entities[leftEntity], right.graph.entities[rightEntity]] as const,
  );
  const supportedPairs = findSupportedPairs([left.graph, right.graph], [new Set(), new Set()], knownLinks);
  const context = { task, graphs, supportedPairs };
  return [
    ...neverMatchRules.flatMap((rule) => [...checkNeverMatchRule(rule, context)]),
    ...checkCombinedExclusions(neverMatchRules, supportedPairs),
    ...alwaysMatchRules.flatMap((rule) => [...checkAlwaysMatchRule(rule, context)]),
  ];
}

function* checkNeverMatchRule(rule: ColumnRule, { task, graphs, supportedPairs }: RuleContext): Generator<string> {
  const { name, keys } = rule;
  const [leftSample, rightSample] = SIDES.map((side) => sampleDistinctEntities(keys[side]));
  if (!leftSample.some((left) => rightSample.some((right) => hasIdentifierConflict(keys, left, right))))
    yield `${name} matches nothing: no two entities have comparable values that differ`;

  const conflicts = describeIdentifierConflicts(keys, getAttributeSets(rule), graphs, supportedPairs);
  if (conflicts !== undefined) yield `${name} excludes ${conflicts}. If those are matches, remove the rule`;

  const { seeds, confirmed, sameIri } = task.labels;
  const exemptPairs = [seeds, confirmed, sameIri].flat(1).filter((pair) => hasIdentifierConflict(keys, ...pair));
  if (exemptPairs.length === 0) return;
  const example = describePair(exemptPairs[0], getAttributeSets(rule), graphs);
  yield `${name} is overruled by ${exemptPairs.length} of the known links, such as ${example}`;
}

/** Reports rules that exclude most links together, although none does alone. */
function* checkCombinedExclusions(rules: readonly ColumnRule[], pairs: readonly EntityPair[]): Generator<string> {
  const isMajority = ({ length }: readonly EntityPair[]): boolean => 2 * length > pairs.length;
  const findExcluded = (applied: readonly ColumnRule[]): EntityPair[] =>
    pairs.filter((pair) => findViolatedRule(applied, ...pair));
  const excluded = findExcluded(rules);
  if (isMajority(excluded) && !rules.some((rule) => isMajority(findExcluded([rule]))))
    yield `Together, rules.neverMatchIfDifferent exclude ${excluded.length} of ${pairs.length} sampled pairs that other evidence supports`;
}

function* checkAlwaysMatchRule(rule: ColumnRule, context: RuleContext): Generator<string> {
  const { name, keys } = rule;
  const { forced, exempt } = context.task.rules;
  const groups = groupBySharedIdentifier(keys);
  if (groups.length === 0) yield `${name} matches nothing: no two entities have equal values in all of its columns`;

  const hasMatch = (left: number): boolean =>
    [forced, exempt].some(({ start, right }) =>
      right.subarray(start[left], start[left + 1]).some((partner) => hasSharedIdentifier(keys, left, partner)),
    );
  const unappliedGroups = groups.filter(({ left }) => !left.some(hasMatch));
  if (unappliedGroups.length > 0) {
    const [{ left, right }] = unappliedGroups;
    const example = describePair([left[0], right[0]], getAttributeSets(rule), context.graphs);
    yield `${name} forces no match for ${unappliedGroups.length} of ${groups.length} shared values, such as that of ${example}. More entities have them than the cardinality allows, or a decision or another rule takes precedence`;
  }

  const displacedCount = countDisplacedPairs(rule, context);
  const pairCount = context.supportedPairs.length;
  if (2 * displacedCount > pairCount)
    yield `${name} replaces ${displacedCount} of ${pairCount} sampled pairs that other evidence supports. If those are matches, remove the rule`;
}

/** Counts the supported pairs that cannot match, because `rule` gives one of their entities another match. */
function countDisplacedPairs({ keys }: ColumnRule, { task, supportedPairs }: RuleContext): number {
  const forcedPairs = task.labels.sameIdentifier.filter((pair) => hasSharedIdentifier(keys, ...pair));
  const uniqueColumns = getCardinalityPolicy(task.cardinality).uniqueSides.map((side) => SIDES.indexOf(side));
  const takenEntities = uniqueColumns.map((column) => new Set(forcedPairs.map((pair) => pair[column])));
  return supportedPairs.filter(
    (pair) =>
      [task.rules.forced, task.rules.exempt].every((table) => findPairIndex(table, ...pair) < 0) &&
      uniqueColumns.some((column, index) => takenEntities[index].has(pair[column])),
  ).length;
}

/** Returns the first entities whose first values are distinct. */
function sampleDistinctEntities(table: IdentifierTable): number[] {
  const entitiesByKey = new Map<number, number>();
  for (let entity = 0; entity + 1 < table.start.length && entitiesByKey.size < DISTINCT_VALUE_COUNT; entity++)
    if (hasIdentifiers(table, entity)) entitiesByKey.set(table.exactKey[table.start[entity]], entity);
  return [...entitiesByKey.values()];
}

function getAttributeSets({ columns }: ColumnRule): Set<string>[] {
  return SIDES.map((side) => new Set(columns[side]));
}
