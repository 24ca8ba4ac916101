import { andThen, awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import { type AlignmentRecord, hasGraph } from '../../domain/model/alignment.js';
import { createConsistentLoader } from '../../storage/cache/batch-loader.js';
import { InvalidatingCache } from '../../storage/cache/caches.js';
import type { Database } from '../../storage/client/database.js';
import { orderByIds } from '../../storage/client/errors.js';
import { findAlignments, findAlignmentsOfGraphs } from '../../storage/repositories/alignments.js';

/**
 * Caches alignment records, so that requests need not wait for Neo4j while a run keeps it busy. The bus message
 * `alignmentChanged` invalidates a record, so each change that clients can see must publish it.
 */
export class AlignmentCache {
  private readonly records: InvalidatingCache<AlignmentRecord>;
  private readonly idsByGraph: InvalidatingCache<number[]>;

  constructor(database: Database, isSoleWriter: () => boolean) {
    this.records = new InvalidatingCache(
      createConsistentLoader<AlignmentRecord>(database, 'KgfuseAlignment', async (source, ids) =>
        orderByIds('Alignment', ids, await findAlignments(source, ids)),
      ),
      isSoleWriter,
    );
    this.idsByGraph = new InvalidatingCache(
      createConsistentLoader(database, 'KgfuseGraph', async (source, graphIds) => {
        const alignments = await findAlignmentsOfGraphs(source, graphIds);
        return graphIds.map((graphId) =>
          alignments.filter((alignment) => hasGraph(alignment, graphId)).map(({ id }) => id),
        );
      }),
      isSoleWriter,
    );
  }

  get(id: number): MaybePromise<AlignmentRecord> {
    return this.records.get(id);
  }

  /** Returns the alignments that have the graph, oldest first. */
  listByGraph(graphId: number): MaybePromise<AlignmentRecord[]> {
    return andThen(this.idsByGraph.get(graphId), (ids) => awaitAll(ids.map((id) => this.get(id))));
  }

  /** To be called after the alignment is created, changed or deleted. */
  invalidate(id: number): void {
    this.records.invalidate(id);
    this.idsByGraph.invalidateAll();
  }

  invalidateAll(): void {
    this.records.invalidateAll();
    this.idsByGraph.invalidateAll();
  }

  /**
   * Invalidates a record that may predate the event numbered `sequence`. An event can be read before its job has
   * published it, and a client that has seen it must not then be served an older record.
   */
  observeEvent(id: number, sequence: number): void {
    const record = this.records.peek(id);
    if (!record || record.lastEvent < sequence) this.records.invalidate(id);
  }
}
