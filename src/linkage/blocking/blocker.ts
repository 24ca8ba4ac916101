import type { PairBatch, RowRange } from '../pairs/pair-batch.js';
import type { PcgState } from '../pcg/pcg-state.js';
import type { Anchors } from '../task/anchors.js';
import type { LinkageRules } from '../task/rules.js';
import type { NamedTokenIndex } from './tokenizers.js';

/**
 * The blocking stage: selects, for each left entity, the few right entities that are worth scoring. An instance belongs
 * to one thread and one iteration. To add a blocker, see `blocker-registry.ts`.
 */
export interface Blocker {
  /**
   * Returns one row for each entity of `rowRange`, with its most promising candidates first. A row must not depend on
   * the other rows of the range. The next call overwrites the result.
   */
  generateCandidates(rowRange: RowRange): PairBatch;
}

/** The data for blocking that is constant during a run. */
export interface BlockingInput {
  /** Whether both graphs have edges. */
  readonly hasStructure: boolean;
  readonly tokenIndexes: readonly NamedTokenIndex[];
  readonly rules: LinkageRules;
}

/**
 * All that a blocker may read. It is sent to worker threads, so it is plain data, with large arrays in shared memory.
 */
export interface BlockingContext {
  readonly input: BlockingInput;
  readonly anchors: Anchors;
  readonly pcg: PcgState;
  /** The cached results of `TokenBlocker`: see `createTokenCandidateCache`. */
  readonly tokenCandidates: Int32Array;
}
