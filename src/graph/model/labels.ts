/**
 * The SKOS mapping relations from a left to a right entity: the right one is broader, narrower, similar but not the same,
 * or associated. Matching, fusion and training treat each of them like DIFFERENT.
 */
export const NON_EXACT_VERDICTS = ['BROAD', 'NARROW', 'CLOSE', 'RELATED'] as const;
export type NonExactVerdict = (typeof NON_EXACT_VERDICTS)[number];

export const VERDICTS = ['SAME', 'DIFFERENT', ...NON_EXACT_VERDICTS, 'UNSURE', 'NO_COUNTERPART', 'UNDO'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A curator's exact or non-exact match, by source ids. */
export interface CuratedMapping {
  readonly left: string;
  readonly right: string;
  readonly verdict: 'SAME' | NonExactVerdict;
  readonly author?: string;
  readonly createdAt?: string;
  readonly note?: string;
  /** Whether its file justifies it as a curator's work. */
  readonly isManual?: boolean;
}

export function isNonExactVerdict(verdict: Verdict | undefined): verdict is NonExactVerdict {
  return NON_EXACT_VERDICTS.includes(verdict as NonExactVerdict);
}

/** Whether `verdict` asserts that the two entities of its pair are not the same. */
export function deniesIdentity(verdict: Verdict | undefined): boolean {
  return verdict === 'DIFFERENT' || isNonExactVerdict(verdict);
}

/** Returns the verdict that makes the same assertion after left and right are swapped. */
export function invertVerdict<Value extends Verdict | undefined>(verdict: Value): Value | 'BROAD' | 'NARROW' {
  return verdict === 'BROAD' ? 'NARROW' : verdict === 'NARROW' ? 'BROAD' : verdict;
}

/** The fields of a decision that determine whether it is in effect. */
export interface LabelEvent {
  readonly leftId: number | null;
  readonly rightId: number | null;
  readonly verdict: Verdict;
  readonly number: number;
  readonly batch?: number;
  readonly undoes?: number;
}

export function isSeed({ batch }: Pick<LabelEvent, 'batch'>): boolean {
  return batch === undefined;
}

/**
 * Returns the decisions of the ordered `history` that are in effect: each pair's latest with those that agree with it,
 * oldest first, and each NO_COUNTERPART that no later SAME has replaced. An undone decision is ignored. A curator's
 * SAME replaces a seed, whereas an UNSURE leaves the seed in effect.
 */
export function getEffectiveDecisions<Decision extends LabelEvent>(history: readonly Decision[]): Decision[] {
  if (history.length < 2) return [...history];
  const undone = new Set(history.map(({ undoes }) => undoes));
  const effective = new Map<string, Decision[]>();
  const encodePairKey = (leftId: number | null, rightId: number | null): string => `${leftId ?? ''} ${rightId ?? ''}`;
  for (const decision of history) {
    const { leftId, rightId, verdict, number } = decision;
    if (verdict === 'UNDO' || undone.has(number)) continue;
    const previous = effective.get(encodePairKey(leftId, rightId));
    if (previous && (isSeed(previous[0]) ? verdict === 'UNSURE' : verdict === previous[0].verdict))
      previous.push(decision);
    else effective.set(encodePairKey(leftId, rightId), [decision]);
    if (verdict === 'SAME')
      for (const key of [encodePairKey(leftId, null), encodePairKey(null, rightId)]) effective.delete(key);
  }
  return [...effective.values()].flat();
}

/**
 * How many matches an entity may have. In `many-to-one`, several left entities may match the same right entity. In
 * `one-to-many`, a left entity may match several right entities.
 */
export const CARDINALITIES = ['one-to-one', 'many-to-one', 'one-to-many', 'many-to-many'] as const;
export type Cardinality = (typeof CARDINALITIES)[number];
