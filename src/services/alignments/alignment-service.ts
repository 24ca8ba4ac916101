import type { AlignmentRecord } from '../../domain/model/alignment.js';
import { saveAlignmentRules } from '../../storage/repositories/alignments.js';
import { deleteAlignmentRecord } from '../../storage/repositories/deletions.js';
import type { IdempotencyKey } from '../../storage/repositories/idempotency-records.js';
import type { DecisionFile } from '../decisions/decision-files.js';
import type {
  AlignmentImportRequest,
  DecisionImportRequest,
  SeedImportRequest,
  SeedPreview,
} from '../decisions/import-requests.js';
import type { ImportExecutor } from '../execution/import-executor.js';
import type { GraphService } from '../graphs/graph-service.js';
import type { RunService } from '../runs/run-service.js';
import { ALIGNMENT_JOBS } from './alignment-jobs.js';

/** Creates and deletes alignments, and reads their seed and decision files in child processes. */
export class AlignmentService {
  constructor(
    private readonly executor: ImportExecutor,
    private readonly graphService: GraphService,
    private readonly runService: RunService,
  ) {}

  /**
   * Returns the new alignment's id. If the seed file is a history, the entities that it refers to and the graphs lack
   * are first added as tombstones, so that no decision is lost.
   */
  async importAlignment(request: AlignmentImportRequest, idempotencyKey?: IdempotencyKey): Promise<number> {
    const { pool, member } = this.executor;
    const { id, missingIds } = await this.executor.withStagedWrite(
      async (id, lease) => {
        const job = pool.execute(ALIGNMENT_JOBS.importAlignment, { id, request }, lease);
        return { id, missingIds: await job.finally(() => member.bus.publish('alignmentChanged', id)) };
      },
      { idempotencyKey },
    );
    if (!missingIds) return id;
    for (const [index, graph] of request.graphs.entries())
      await this.graphService.addTombstones(graph.id, missingIds[index]);
    return this.importAlignment(request, idempotencyKey);
  }

  previewSeeds(request: SeedImportRequest): Promise<SeedPreview> {
    return this.executor.executeReadOnly(ALIGNMENT_JOBS.previewSeeds, request);
  }

  readDecisionFile(request: DecisionImportRequest): Promise<DecisionFile> {
    return this.executor.executeReadOnly(ALIGNMENT_JOBS.readDecisions, request);
  }

  /** @param rules As JSON. Undefined removes them. */
  async setRules(alignmentId: number, rules: string | undefined): Promise<void> {
    const { database, bus } = this.executor.member;
    await saveAlignmentRules(database, alignmentId, rules).finally(() => bus.publish('alignmentChanged', alignmentId));
  }

  /** Also deletes the alignment's runs and decisions. */
  async deleteAlignment(alignment: AlignmentRecord): Promise<void> {
    const { database, bus } = this.executor.member;
    await this.runService.stopUnfinishedRuns(alignment.id);
    await deleteAlignmentRecord(database, alignment.id).finally(() => this.runService.publishRunsChanged(alignment.id));
    bus.publish('alignmentDeleted');
    await this.runService.deleteUnreferencedData(alignment);
  }
}
