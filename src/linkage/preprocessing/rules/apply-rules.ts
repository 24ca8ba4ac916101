import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { type Side, SIDES } from '../../../graph/model/side.js';
import type { ColumnCorrespondence } from '../../task/column-types.js';
import { formatRulePath, type ResolvedRules, type RulePath } from '../../task/options/rule-options.js';
import type { ColumnRule, LinkageSource, LinkageSources } from '../../task/sources.js';
import { type ColumnValues, isParsed, readColumnValues } from './column-values.js';
import { refineForAlwaysMatch, refineForNeverMatch, type ValueRefiner } from './refine-values.js';
import { resolveColumns } from './resolve-columns.js';
import { tabulateAlwaysMatchKeys, tabulateNeverMatchKeys } from './tabulate-rules.js';

/**
 * Adds the user's `rules` to `sources`, with a warning for each type or correspondence that the values contradict.
 * Throws a `RuleError` for a rule that does not fit the graphs' columns.
 * @param graphs The input of preprocessing. Rules also apply to the values that it removes from the evidence.
 * @param attributes Those of `graphs`.
 */
export function applyRules(
  sources: LinkageSources,
  rules: ResolvedRules,
  graphs: readonly KnowledgeGraph[],
  attributes: readonly ReadonlySet<string>[],
): LinkageSources {
  const columns = resolveColumns(rules, { left: [...attributes[0]], right: [...attributes[1]] });
  const [left, right] = SIDES.map((side): LinkageSource => ({ ...sources[side], declaredTypes: columns.types[side] }));
  const originalSources = { left: { ...left, graph: graphs[0] }, right: { ...right, graph: graphs[1] } };
  const readValues = (compared: ColumnCorrespondence, refineValue?: ValueRefiner): ColumnValues =>
    readColumnValues(originalSources, compared, refineValue);
  const isEvidence = (compared: ColumnCorrespondence): boolean =>
    SIDES.every((side) => compared[side].every((attribute) => sources[side].attributes.has(attribute)));
  const typeWarnings = rules.columnTypes.flatMap(({ column }, index) =>
    checkType(nameRule(['columnTypes', index], [column]), readValues(columns.typedColumns[index])),
  );
  const comparedColumns = new Set([...columns.neverMatch, ...columns.alwaysMatch.flat()]);
  const correspondenceWarnings = columns.correspondences.flatMap((compared, index) => {
    const ruleName = nameRule(['correspondences', index], [...compared.left, ...compared.right]);
    if (isEvidence(compared) || comparedColumns.has(compared))
      return checkCorrespondence(ruleName, readValues(compared));
    return `${ruleName} has no effect: one of its columns is ignored, or holds only serial numbers`;
  });
  return {
    ...sources,
    left,
    right,
    declaredCorrespondences: columns.correspondences.filter(isEvidence),
    neverMatchRules: columns.neverMatch.map((compared, index): ColumnRule => ({
      name: nameRule(['neverMatchIfDifferent', index], [rules.neverMatchIfDifferent[index]]),
      columns: compared,
      keys: tabulateNeverMatchKeys(readValues(compared, refineForNeverMatch)),
    })),
    alwaysMatchRules: columns.alwaysMatch.map((conjunction, index): ColumnRule => {
      const listAttributes = (side: Side): string[] => conjunction.flatMap((compared) => compared[side]);
      return {
        name: nameRule(['alwaysMatchIfEqual', index], rules.alwaysMatchIfEqual[index].columns),
        columns: { left: listAttributes('left'), right: listAttributes('right') },
        keys: tabulateAlwaysMatchKeys(conjunction.map((compared) => readValues(compared, refineForAlwaysMatch))),
      };
    }),
    warnings: [...sources.warnings, ...typeWarnings, ...correspondenceWarnings],
  };
}

function nameRule(path: RulePath, columnNames: readonly string[]): string {
  return `${formatRulePath(path)} (${columnNames.join(', ')})`;
}

function checkType(ruleName: string, { type, values }: ColumnValues): string[] {
  const allValues = SIDES.flatMap((side) => values[side].flat());
  const unparsedCount = allValues.filter((value) => !isParsed(value, type)).length;
  if (allValues.length === 0) return [`${ruleName} matches nothing: the column has no values`];
  if (2 * unparsedCount <= allValues.length) return [];
  return [`${ruleName} declares the type ${type}, but ${unparsedCount} of ${allValues.length} values are not of it`];
}

function checkCorrespondence(ruleName: string, { values }: ColumnValues): string[] {
  const listWords = (entityValues: readonly string[]): string[] => entityValues.flatMap((value) => value.split(/[ -]/));
  const leftWords = new Set(values.left.flatMap(listWords));
  const hasCommonWord = values.right.some((entityValues) =>
    listWords(entityValues).some((word) => leftWords.has(word)),
  );
  return hasCommonWord ? [] : [`${ruleName} matches nothing: the columns have no word or value in common`];
}
