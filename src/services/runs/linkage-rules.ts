import type { AlignmentScope } from '../../domain/model/alignment.js';
import { resolveColumns } from '../../linkage/preprocessing/rules/resolve-columns.js';
import { validateRuleColumns } from '../../linkage/resolution/validate-options.js';
import type { LinkageOptions, MethodName } from '../../linkage/task/options/linkage-options.js';
import { hasRules, type ResolvedRules, resolveRules } from '../../linkage/task/options/rule-options.js';
import { MAX_LISTED_ATTRIBUTES } from '../../storage/graph-versions.js';
import type { RunRecord } from '../../storage/repositories/run-record.js';
import type { RequestContext } from '../requests/request-context.js';
import { parseRunOptions } from './run-requirements.js';

/**
 * Validates `rules` against the columns of the current versions of the alignment's graphs.
 * @returns Their JSON, or undefined if they are empty.
 */
export async function encodeRules(
  rules: unknown,
  alignment: AlignmentScope,
  { graphs }: Pick<RequestContext, 'graphs'>,
): Promise<string | undefined> {
  const resolvedRules = resolveRules(rules);
  if (!hasRules(resolvedRules)) return undefined;
  const attributes = await Promise.all(alignment.graphs.map(async ({ id }) => (await graphs.getGraph(id)).attributes));
  // If a graph has more attributes than its record lists, only the run can detect an unknown one.
  if (attributes.every(({ length }) => length < MAX_LISTED_ATTRIBUTES)) {
    if (alignment.isResolving) validateRuleColumns(resolvedRules, attributes.flat());
    else resolveColumns(resolvedRules, { left: attributes[0], right: attributes[1] });
  }
  return JSON.stringify(resolvedRules);
}

export function decodeRules(json = '{}'): ResolvedRules {
  return resolveRules(JSON.parse(json));
}

/** Returns the options of `run` for the engine, with its method, its seed and its effective rules. */
export function getLinkageOptions(run: RunRecord): LinkageOptions {
  const { method, randomSeed } = run;
  return { ...parseRunOptions(run), method: method as MethodName, randomSeed, rules: getRunRules(run) };
}

/** Returns the rules in the run's options, or else those that its alignment had when it was queued. */
export function getRunRules(run: RunRecord): ResolvedRules {
  return getOwnRules(run) ?? decodeRules(run.alignmentRules);
}

/** Returns the rules in the run's options, if it has any. */
export function getOwnRules(run: RunRecord): ResolvedRules | undefined {
  const { rules } = parseRunOptions(run);
  return rules && resolveRules(rules);
}
