import { PairBatch, type RowRange } from '../pairs/pair-batch.js';
import type { MatchProbabilities } from '../pairs/pair-table.js';
import { isPairAllowed } from '../task/rules.js';
import type { Blocker, BlockingContext } from './blocker.js';
import { NeighbourBlocker } from './neighbour-blocker.js';
import { CachedTokenBlocker } from './token-blocker.js';

/** The maximum number of candidates of a left entity, from all blockers together. */
export const MAX_CANDIDATES_PER_ROW = 24;
const MAX_RETAINED_CANDIDATES = 3;

/**
 * The blockers of the default method, in order of priority: once a row is full, the candidates of later blockers are
 * dropped. Each factory returns undefined if its blocker does not apply to the input.
 *
 * To add a blocker:
 * 1. Implement `Blocker` in a file of this directory. It need not remove duplicates, anchored entities or pairs that
 * the rules exclude.
 * 2. Add any index that it needs to `BlockingInput`, and build it once in `methods/soft-pcg/iteration-state.ts`.
 * 3. Add its factory here, and its right-to-left form to `ReverseBlocker`, which warm starts use.
 *
 * A new tokenizer in `tokenizers.ts` needs none of these steps, but it shares the token blocker's candidate limit, and
 * adds features to the model.
 */
const BLOCKER_FACTORIES: readonly ((context: BlockingContext) => Blocker | undefined)[] = [
  ({ pcg }) => createRetainedPairBlocker(pcg.probabilities),
  ({ input, tokenCandidates }) => (input.tokenIndexes.length > 0 ? new CachedTokenBlocker(tokenCandidates) : undefined),
  ({ input, pcg, anchors }) =>
    input.hasStructure ? new NeighbourBlocker(pcg, anchors.isRightAnchored, MAX_CANDIDATES_PER_ROW) : undefined,
];

/** Returns the union of all registered blockers. */
export function createBlocker(context: BlockingContext): Blocker {
  return new UnionBlocker(
    BLOCKER_FACTORIES.flatMap((create) => create(context) ?? []),
    context,
  );
}

/** Proposes each row's most probable pairs of the previous iteration again. */
function createRetainedPairBlocker({ start, right }: MatchProbabilities): Blocker {
  const batch = new PairBatch(MAX_RETAINED_CANDIDATES);
  const fillRow = (leftEntity: number): void =>
    batch.addPairs(
      right,
      start[leftEntity],
      Math.min(start[leftEntity] + MAX_RETAINED_CANDIDATES, start[leftEntity + 1]),
    );
  return { generateCandidates: (rowRange) => batch.fillRows(rowRange, fillRow) };
}

/**
 * Concatenates the rows of `blockers`, without duplicates, anchor pairs, anchored right entities and pairs that the
 * rules exclude.
 */
class UnionBlocker implements Blocker {
  private readonly batch = new PairBatch(MAX_CANDIDATES_PER_ROW);
  /** By right entity: the `rowStamp` of the last row that it was added to. */
  private readonly lastRowStamps: Int32Array;
  private rowStamp = 0;

  constructor(
    private readonly blockers: readonly Blocker[],
    private readonly context: BlockingContext,
  ) {
    this.lastRowStamps = new Int32Array(context.anchors.isRightAnchored.length);
  }

  generateCandidates(rowRange: RowRange): PairBatch {
    const proposals = this.blockers.map((blocker) => blocker.generateCandidates(rowRange));
    return this.batch.fillRows(rowRange, (leftEntity, row) => this.mergeRow(proposals, leftEntity, row));
  }

  private mergeRow(proposals: readonly PairBatch[], leftEntity: number, row: number): void {
    const { batch, lastRowStamps } = this;
    const { input, anchors } = this.context;
    const rowStamp = ++this.rowStamp;
    const { start: anchorStart, right: anchorPartners } = anchors.pairs;
    if (!anchors.isLeftAnchored[leftEntity])
      for (let pair = anchorStart[leftEntity]; pair < anchorStart[leftEntity + 1]; pair++)
        lastRowStamps[anchorPartners[pair]] = rowStamp;
    const maxPairCount = batch.pairCount + MAX_CANDIDATES_PER_ROW;
    for (const { start, right } of proposals) {
      for (let pair = start[row]; pair < start[row + 1] && batch.pairCount < maxPairCount; pair++) {
        const rightEntity = right[pair];
        if (lastRowStamps[rightEntity] === rowStamp || anchors.isRightAnchored[rightEntity]) continue;
        if (!isPairAllowed(input.rules, leftEntity, rightEntity)) continue;
        lastRowStamps[rightEntity] = rowStamp;
        batch.addPair(rightEntity);
      }
    }
  }
}
