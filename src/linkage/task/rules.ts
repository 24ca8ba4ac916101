import { createPairTable, findPairIndex, type PairTable } from '../pairs/pair-table.js';
import { hasIdentifierConflict, hasSharedIdentifier } from './identifiers.js';
import type { LabelledPairs } from './labels.js';
import type { ColumnRule, LinkageSources } from './sources.js';

/** The constraints that follow from the entities' types and values, without any label. */
export interface ValueConstraints extends Pick<LinkageSources, 'identifiers' | 'neverMatchRules'> {
  /** By entity: 1 if it is out of scope. Such an entity can match only another such entity. */
  readonly isLeftOutOfScope: Uint8Array;
  readonly isRightOutOfScope: Uint8Array;
  /** By entity: its mask of `ENTITY_KINDS`. */
  readonly leftKinds: Uint8Array;
  readonly rightKinds: Uint8Array;
}

/** Hard constraints that decide a pair regardless of its score. Plain data, so that threads can share it. */
export interface LinkageRules extends ValueConstraints, Pick<LinkageSources, 'alwaysMatchRules'> {
  readonly rejected: PairTable;
  /** Seeds, confirmed pairs and shared IRIs, which take precedence over every rule. */
  readonly exempt: PairTable;
  /** The pairs of `LabelledPairs.sameIdentifier`. */
  readonly forced: PairTable;
}

/** The constraint that decides a pair. `rule` is the user's rule, with its name and its columns in each graph. */
export type DecidingRule =
  | {
      readonly effect: 'excludes';
      readonly kind: 'rejected' | 'out-of-scope' | 'different-kind' | 'different-identifier';
    }
  | { readonly effect: 'excludes'; readonly kind: 'never-match'; readonly rule: ColumnRule }
  | { readonly effect: 'forces'; readonly kind: 'same-identifier' }
  | { readonly effect: 'forces'; readonly kind: 'always-match'; readonly rule: ColumnRule };

const REJECTED: DecidingRule = { effect: 'excludes', kind: 'rejected' };
const OUT_OF_SCOPE: DecidingRule = { effect: 'excludes', kind: 'out-of-scope' };
const DIFFERENT_KIND: DecidingRule = { effect: 'excludes', kind: 'different-kind' };
const DIFFERENT_IDENTIFIER: DecidingRule = { effect: 'excludes', kind: 'different-identifier' };

export function getValueConstraints({ left, right, identifiers, neverMatchRules }: LinkageSources): ValueConstraints {
  return {
    identifiers,
    neverMatchRules,
    isLeftOutOfScope: left.isOutOfScope,
    isRightOutOfScope: right.isOutOfScope,
    leftKinds: left.kinds,
    rightKinds: right.kinds,
  };
}

export function createRules(
  sources: LinkageSources,
  labels: Pick<LabelledPairs, 'seeds' | 'confirmed' | 'rejected' | 'sameIri' | 'sameIdentifier'>,
): LinkageRules {
  const leftCount = sources.left.graph.entities.length;
  return {
    ...getValueConstraints(sources),
    alwaysMatchRules: sources.alwaysMatchRules,
    rejected: createPairTable(labels.rejected, leftCount),
    exempt: createPairTable([labels.seeds, labels.confirmed, labels.sameIri].flat(1), leftCount),
    forced: createPairTable(labels.sameIdentifier, leftCount),
  };
}

/** Whether the pair may be a candidate. */
export function isPairAllowed(rules: LinkageRules, leftEntity: number, rightEntity: number): boolean {
  return (
    findPairIndex(rules.rejected, leftEntity, rightEntity) < 0 &&
    findViolatedConstraint(rules, leftEntity, rightEntity) === undefined
  );
}

/** Returns the rule that excludes or forces a pair, or undefined if a positive label or the scorer decides it. */
export function findDecidingRule(
  rules: LinkageRules,
  leftEntity: number,
  rightEntity: number,
): DecidingRule | undefined {
  const isIn = (table: PairTable): boolean => findPairIndex(table, leftEntity, rightEntity) >= 0;
  if (isIn(rules.rejected)) return REJECTED;
  if (isIn(rules.exempt)) return undefined;
  if (!isIn(rules.forced)) return findViolatedConstraint(rules, leftEntity, rightEntity);
  const rule = rules.alwaysMatchRules?.find(({ keys }) => hasSharedIdentifier(keys, leftEntity, rightEntity));
  return rule ? { effect: 'forces', kind: 'always-match', rule } : { effect: 'forces', kind: 'same-identifier' };
}

export function findViolatedConstraint(
  { identifiers, neverMatchRules, isLeftOutOfScope, isRightOutOfScope, leftKinds, rightKinds }: ValueConstraints,
  leftEntity: number,
  rightEntity: number,
): DecidingRule | undefined {
  if (isLeftOutOfScope[leftEntity] !== isRightOutOfScope[rightEntity]) return OUT_OF_SCOPE;
  if ((leftKinds[leftEntity] & rightKinds[rightEntity]) === 0) return DIFFERENT_KIND;
  if (identifiers && hasIdentifierConflict(identifiers, leftEntity, rightEntity)) return DIFFERENT_IDENTIFIER;
  const rule = findViolatedRule(neverMatchRules, leftEntity, rightEntity);
  return rule && { effect: 'excludes', kind: 'never-match', rule };
}

export function findViolatedRule(
  neverMatchRules: readonly ColumnRule[] | undefined,
  leftEntity: number,
  rightEntity: number,
): ColumnRule | undefined {
  if (!neverMatchRules) return undefined;
  for (const rule of neverMatchRules) if (hasIdentifierConflict(rule.keys, leftEntity, rightEntity)) return rule;
  return undefined;
}
