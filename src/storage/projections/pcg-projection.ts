import { type AlignmentRecord, type AlignmentScope, listGraphIds } from '../../domain/model/alignment.js';
import { listPcgRelations, loadEdgeColumns, type Pcg } from '../arrays/pcg-columns.js';
import { loadScores } from '../arrays/scores.js';
import type { Database } from '../client/database.js';
import { findVersions } from '../repositories/graphs.js';
import { type PcgCursor, savePcgCursor } from '../repositories/projection-cursors.js';
import type { RunRecord, RunRef } from '../repositories/run-record.js';
import { findRunsOfAlignments } from '../repositories/runs.js';
import { writeDeferredNodes } from './graph-projection.js';
import { deletePcgNodes, writePcgNodes } from './pair-nodes.js';
import { Projection, type Transition } from './projection.js';

/** A change in the life of a run that affects its PCG's nodes and relationships. */
export type PcgEvent =
  /**
   * The run's columns are stored. `previousPcg` is that of a run whose cursor is `complete`: its nodes are then
   * reused, and only the difference is written. The cursor becomes `complete` when the run's status is SUCCEEDED.
   */
  | {
      readonly kind: 'pairs-stored';
      readonly alignment: AlignmentRecord;
      readonly pcg: Pcg;
      readonly previousPcg?: Pcg;
    }
  /** An attempt ended early, so the PCG may be partly written. */
  | { readonly kind: 'attempt-interrupted' }
  /** The warm run `byRun` is about to reuse the nodes. */
  | { readonly kind: 'run-superseded'; readonly byRun: number }
  /** The run is too old to keep its nodes. */
  | { readonly kind: 'run-expired' }
  /** The run has become current after it was superseded or expired, by a promotion or the deletion of newer runs. */
  | { readonly kind: 'run-reactivated'; readonly alignment: AlignmentRecord; readonly pcg: Pcg };

/** A `KgfusePair` node for each pair of a run's PCG, and a `KGFUSE_PCG` relationship for each edge. */
export class PcgProjection extends Projection<PcgEvent, PcgCursor> {
  constructor(
    private readonly database: Database,
    private readonly run: RunRef,
  ) {
    super();
  }

  protected getTransition(event: PcgEvent): Transition<PcgCursor> {
    const { database, run } = this;
    switch (event.kind) {
      case 'pairs-stored':
        return { write: () => this.writePcg(event.alignment, event.pcg, event.previousPcg) };
      case 'attempt-interrupted':
        return { write: () => this.deletePartialPcg() };
      case 'run-superseded':
        return { cursorBefore: { state: 'moved', toRun: event.byRun } };
      case 'run-expired':
        return { cursorBefore: { state: 'cleared' }, write: () => deletePcgNodes(database, run.id) };
      case 'run-reactivated':
        return {
          write: async () => {
            await deletePcgNodes(database, run.id);
            await writePcgNodes(database, event.alignment, event.pcg);
          },
          cursorAfter: { state: 'complete' },
        };
    }
  }

  protected saveCursor(cursor: PcgCursor): Promise<void> {
    return savePcgCursor(this.database, this.run.id, cursor);
  }

  private async writePcg(alignment: AlignmentRecord, pcg: Pcg, previousPcg?: Pcg): Promise<void> {
    const { database, run } = this;
    if (previousPcg) {
      const previousProjection = new PcgProjection(database, { id: previousPcg.run, alignment: run.alignment });
      await previousProjection.applyEvents([{ kind: 'run-superseded', byRun: run.id }]);
    }
    // Pair nodes point to entity nodes.
    await writeDeferredNodes(database, listGraphIds(alignment));
    await writePcgNodes(database, alignment, pcg, previousPcg);
  }

  /** Deletes the nodes that the run has written, and the remaining nodes of a run that it superseded. */
  private async deletePartialPcg(): Promise<void> {
    const { database, run } = this;
    for (const { id, pcgCursor } of await findRunsOfAlignments(database, [run.alignment]))
      if (id === run.id || (pcgCursor.state === 'moved' && pcgCursor.toRun === run.id))
        await deletePcgNodes(database, id);
  }
}

/** Loads a PCG from its columns. `hasPairs(run.status)` must be true. */
export async function loadPcg(database: Database, alignment: AlignmentScope, run: RunRecord): Promise<Pcg> {
  const { id, pairCount = 0, edgeCount = 0, versions = [] } = run;
  const [scores, edges, graphs] = await Promise.all([
    loadScores(database, id, pairCount),
    loadEdgeColumns(database, id, edgeCount),
    Promise.all(versions.map((version) => findVersions(database, 'id', [version]))),
  ]);
  return { run: id, scores, edges, relations: listPcgRelations(alignment, graphs.flat()) };
}
