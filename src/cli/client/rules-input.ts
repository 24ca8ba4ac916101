import { formatEnumName } from '../../common/enum-name.js';
import type { ResolvedRules } from '../../linkage/task/options/rule-options.js';

/** Returns `rules` as a `LinkageRulesInput`, in which the constant `person-name` is PERSON_NAME. */
export function encodeRulesInput(rules: ResolvedRules): object {
  const columnTypes = rules.columnTypes.map(({ column, type, side }) => ({
    column,
    type: formatEnumName(type),
    side: side?.toUpperCase(),
  }));
  return { ...rules, columnTypes };
}
