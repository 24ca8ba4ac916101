// The pairs that identifier properties and always-match rules force in a resolution.
import { type Side, SIDES } from '../../graph/model/side.js';
import type { EntityPair } from '../pairs/pair-table.js';
import { groupBySharedIdentifier, type Identifiers } from '../task/identifiers.js';
import { findViolatedConstraint, getValueConstraints, type ValueConstraints } from '../task/rules.js';
import type { LinkageSources } from '../task/sources.js';
import type { ResolutionSource } from './resolution-sources.js';

/** A value that more records of a source have is a placeholder or a category, and forces no match. */
const MAX_FORCED_GROUP_SIZE = 1000;
/** Each record of a forced group is linked to this many others, in case a constraint keeps some of them apart. */
const FORCED_LINKS_PER_RECORD = 3;

/**
 * Returns enough pairs to connect the records of one source that share an identifier or satisfy an always-match rule.
 * @param sources From `preprocessSelfJoin`.
 */
export function listForcedPairsWithin(sources: LinkageSources, onWarning?: (warning: string) => void): EntityPair[] {
  const constraints = getValueConstraints(sources);
  return listForcingRules(sources).flatMap(({ name, keys }) =>
    groupBySharedIdentifier(keys).flatMap(({ left: records }) => {
      if (records.length <= MAX_FORCED_GROUP_SIZE)
        return records.flatMap((record, index) => {
          const predecessors = records.slice(0, index).filter((other) => other !== record);
          return listAllowedPairs(predecessors, record, constraints);
        });
      const id = sources.left.graph.entities[records[0]];
      onWarning?.(
        `${name} forces no match for the value of "${id}": ${records.length} records have it, and the limit is ${MAX_FORCED_GROUP_SIZE}`,
      );
      return [];
    }),
  );
}

/**
 * Like `listForcedPairsWithin`, for two different sources. Unlike in an alignment, a record may have several partners.
 * A value that several records of a duplicate-free source have is ambiguous, and forces no match.
 */
export function listForcedPairsBetween(
  sources: LinkageSources,
  resolutionSources: Readonly<Record<Side, ResolutionSource>>,
): EntityPair[] {
  const constraints = getValueConstraints(sources);
  const getMaxGroupSize = (side: Side): number => (resolutionSources[side].isDuplicateFree ? 1 : MAX_FORCED_GROUP_SIZE);
  return listForcingRules(sources)
    .flatMap(({ keys }) => groupBySharedIdentifier(keys))
    .filter((group) => SIDES.every((side) => group[side].length <= getMaxGroupSize(side)))
    .flatMap(({ left, right }) => right.flatMap((record) => listAllowedPairs(left, record, constraints)));
}

function listForcingRules({
  identifiers,
  alwaysMatchRules = [],
}: LinkageSources): { readonly name: string; readonly keys: Identifiers }[] {
  return [...(identifiers ? [{ name: 'An identifier property', keys: identifiers }] : []), ...alwaysMatchRules];
}

/** Pairs `rightRecord` with the last `FORCED_LINKS_PER_RECORD` of `leftRecords` that `constraints` allow. */
function listAllowedPairs(
  leftRecords: readonly number[],
  rightRecord: number,
  constraints: ValueConstraints,
): EntityPair[] {
  const pairs: EntityPair[] = [];
  for (let index = leftRecords.length - 1; index >= 0 && pairs.length < FORCED_LINKS_PER_RECORD; index--)
    if (!findViolatedConstraint(constraints, leftRecords[index], rightRecord))
      pairs.push([leftRecords[index], rightRecord]);
  return pairs;
}
