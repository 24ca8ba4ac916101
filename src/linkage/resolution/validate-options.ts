import { InputError } from '../../common/errors.js';
import { SIDES } from '../../graph/model/side.js';
import { findMatchingNames, suggestNames } from '../preprocessing/resolve-names.js';
import type { ResolvedOptions } from '../task/options/linkage-options.js';
import { type ResolvedRules, RuleError, type RulePath } from '../task/options/rule-options.js';

/** Throws an `InputError` for a method or a cardinality that only suits two sides. */
export function assertResolutionOptions({ method, cardinality }: ResolvedOptions): void {
  if (method !== 'soft-pcg') throw new InputError(`${method} aligns two graphs. Only soft-pcg resolves sources`);
  if (cardinality !== 'auto')
    throw new InputError('A resolution has no cardinality. Declare each source without duplicates as duplicate-free');
}

/**
 * Throws a `RuleError` if `rules` name an unknown column or a side.
 * @param attributes Those of all sources.
 */
export function validateRuleColumns(rules: ResolvedRules, attributes: readonly string[]): void {
  const checkColumn = (name: string, ...path: RulePath): void => {
    if (findMatchingNames(name, attributes).length > 0) return;
    const suggestions = suggestNames(name, attributes);
    throw new RuleError(path, `names the column "${name}", which no source has. The nearest are: ${suggestions}`);
  };
  const { columnTypes, correspondences, neverMatchIfDifferent, alwaysMatchIfEqual } = rules;
  columnTypes.forEach(({ column, side }, index) => {
    if (side) throw new RuleError(['columnTypes', index, 'side'], 'must be omitted: a resolution has no sides');
    checkColumn(column, 'columnTypes', index, 'column');
  });
  correspondences.forEach((correspondence, index) => {
    for (const side of SIDES)
      correspondence[side].forEach((name, part) => checkColumn(name, 'correspondences', index, side, part));
  });
  neverMatchIfDifferent.forEach((name, index) => checkColumn(name, 'neverMatchIfDifferent', index));
  alwaysMatchIfEqual.forEach(({ columns }, index) =>
    columns.forEach((name, part) => checkColumn(name, 'alwaysMatchIfEqual', index, 'columns', part)),
  );
}
