import { InputError } from '../../common/errors.js';
import { awaitAll } from '../../common/maybe-promise.js';
import type { FusionRule } from '../../domain/model/fusion-rule.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { deleteFusionRule, saveFusionRule } from '../../storage/repositories/fusion-rules.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { RequestContext } from '../requests/request-context.js';

/** The property name is part of a Neo4j index key, whose size is limited. */
const MAX_PROPERTY_NAME_LENGTH = 2000;
export const MAX_PREFERRED_GRAPHS = 100;

/** A fusion rule as a client sends it. */
export interface FusionRuleRequest {
  /** Null for the default rule. */
  readonly property?: string | null;
  readonly strategy: FusionRule['strategy'];
  /** Global ids in order of preference, for the strategy `prefer` only. */
  readonly graphIds?: readonly string[] | null;
}

/** Validates and stores a rule, replacing any for the same property. */
export async function setFusionRule(
  request: FusionRuleRequest,
  { database, graphs }: RequestContext,
): Promise<FusionRule> {
  const rule = await resolveFusionRule(request, graphs);
  await saveFusionRule(database, rule);
  return rule;
}

/** Deletes the rule for `property`, or the default rule if that is null. Returns the deleted rule, if there was one. */
export async function clearFusionRule(
  property: FusionRuleRequest['property'],
  { database }: RequestContext,
): Promise<FusionRule | undefined> {
  return deleteFusionRule(database, encodePropertyName(property));
}

/** Validates `request`, and checks that its graphs exist. */
export async function resolveFusionRule(request: FusionRuleRequest, graphs: GraphReader): Promise<FusionRule> {
  const { property, strategy } = request;
  const graphIds = (request.graphIds ?? []).map((id) => parseNumericId('Graph', id));
  if (strategy !== 'prefer' && graphIds.length > 0) throw new InputError('Only PREFER takes graphIds');
  if (strategy === 'prefer' && (graphIds.length === 0 || graphIds.length > MAX_PREFERRED_GRAPHS))
    throw new InputError(`PREFER needs from 1 to ${MAX_PREFERRED_GRAPHS} graphIds, not ${graphIds.length}`);
  if (new Set(graphIds).size < graphIds.length) throw new InputError('A graph is listed twice in graphIds');
  await awaitAll(graphIds.map((id) => graphs.getGraph(id)));
  return { property: encodePropertyName(property), strategy, graphs: graphIds };
}

/** The default rule is stored under the empty name. */
function encodePropertyName(name: string | null | undefined): string {
  if (name == null) return '';
  if (name === '' || name.length > MAX_PROPERTY_NAME_LENGTH)
    throw new InputError(
      `A property's name has from 1 to ${MAX_PROPERTY_NAME_LENGTH} characters. Omit it for the default rule`,
    );
  return name;
}
