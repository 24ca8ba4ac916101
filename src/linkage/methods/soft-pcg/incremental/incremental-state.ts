import type { ScorerNetwork } from '../../../../compute/models/scorer/network.js';
import type { AssignmentResult } from '../../../assignment/assignment-result.js';
import { createTokenCandidateCache } from '../../../blocking/token-blocker.js';
import { alignSchemas } from '../../../features/schema-alignment.js';
import type { EntityPair } from '../../../pairs/pair-table.js';
import { buildPcgState } from '../../../pcg/pcg-state.js';
import type { Anchors } from '../../../task/anchors.js';
import type { IterationState, LinkageInput } from '../iteration-state.js';
import type { Pipeline } from '../pipeline.js';
import { updateMarginals } from '../update-marginals.js';
import type { ReusedRows } from './reused-rows.js';

/** The state of a run that rescores selected rows with a frozen scorer. The schemas are aligned only at the start. */
export class IncrementalState {
  state: IterationState;
  assignment: AssignmentResult;
  /** The number of distinct rows that have been rescored. */
  rescoredCount = 0;
  private readonly wasRescored: Uint8Array;

  constructor(
    readonly rows: ReusedRows,
    input: LinkageInput,
    anchors: Anchors,
    private readonly network: ScorerNetwork,
    private readonly pipeline: Pipeline,
  ) {
    this.wasRescored = new Uint8Array(input.graphs.left.entityCount);
    this.assignment = rows.writeReusedRows(anchors);
    const probabilities = updateMarginals(anchors.pairs, anchors, this.assignment);
    this.state = {
      input,
      anchors,
      pcg: buildPcgState(input.graphs, probabilities),
      schemaAlignment: alignSchemas(input, probabilities),
      tokenCandidates: createTokenCandidateCache(input.tokenIndexes),
    };
  }

  /**
   * Rescores rows and updates `assignment`, but not yet `state`.
   * @param isDirty By left entity: 1 to rescore its row.
   */
  async rescoreRows(isDirty: Uint8Array): Promise<void> {
    const { state, rows, network, pipeline, wasRescored } = this;
    const firstTimeRows: number[] = [];
    for (let row = 0; row < isDirty.length; row++) {
      if (!isDirty[row] || wasRescored[row] || state.anchors.isLeftAnchored[row]) continue;
      wasRescored[row] = 1;
      firstTimeRows.push(row);
      rows.invalidateRow(row);
    }
    this.rescoredCount += firstTimeRows.length;
    await pipeline.searchTokens(state, firstTimeRows);
    await pipeline.scoreRows({ state, network }, isDirty, rows.table);
    this.assignment = rows.assignMatches();
  }

  /** Returns the log-odds of each of `pairs`. */
  scorePairs(pairs: readonly EntityPair[]): Promise<Float32Array> {
    return this.pipeline.scorePairs({ state: this.state, network: this.network }, pairs);
  }

  /** Updates `state` from `assignment`, and from `anchors` if they have changed. */
  updateProbabilities(anchors = this.state.anchors): void {
    const { state, rows } = this;
    if (anchors !== state.anchors) {
      rows.writeReusedRows(anchors);
      this.assignment = rows.assignMatches();
    }
    const probabilities = updateMarginals(state.pcg.probabilities, anchors, this.assignment);
    this.state = {
      ...state,
      anchors,
      pcg: buildPcgState(state.input.graphs, probabilities, state.pcg.relationAlignment),
    };
  }

  /** Aligns relations and schemas again, for a run in which many probabilities were missing at the start. */
  realignSchemas(): void {
    const { input, pcg } = this.state;
    this.state = {
      ...this.state,
      pcg: buildPcgState(input.graphs, pcg.probabilities),
      schemaAlignment: alignSchemas(input, pcg.probabilities),
    };
  }
}
