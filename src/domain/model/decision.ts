import type { Verdict } from '../../graph/model/labels.js';
import type { Side } from '../../graph/model/side.js';
import type { Cardinality } from '../../linkage/task/cardinality.js';

/** The entity ids of a decision. A NO_COUNTERPART has only one, and an UNDO has those of the decision that it undoes. */
export interface PairIds {
  readonly leftId: number | null;
  readonly rightId: number | null;
}

/** The entity ids of a pair, of which neither is null. */
export interface EntityIdPair extends PairIds {
  readonly leftId: number;
  readonly rightId: number;
}

/** An immutable entry of an alignment's decision log. A later decision may replace or undo it. */
export interface Decision extends PairIds {
  readonly alignment: number;
  /** Zero-based sequence number within the alignment. */
  readonly number: number;
  readonly verdict: Verdict;
  readonly author: string;
  readonly createdAt: string;
  /** The number of the first decision of its batch. Undefined for a seed. */
  readonly batch?: number;
  /** For an UNDO, the number of the undone decision. */
  readonly undoes?: number;
  readonly note?: string;
  /** True for a seed whose file names no author, but justifies it as a curator's work. */
  readonly isManual?: boolean;
  /**
   * For a curator's SAME, the cardinality under which it was recorded. It determines which earlier confirmations it
   * suspends, so a later run with a stricter cardinality invalidates none.
   */
  readonly cardinality?: Cardinality;
}

export function getEntityId<Id extends number | null>(
  side: Side,
  pair: Readonly<Record<'leftId' | 'rightId', Id>>,
): Id {
  return side === 'left' ? pair.leftId : pair.rightId;
}
