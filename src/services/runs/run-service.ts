import { InputError } from '../../common/errors.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import { listMembers } from '../../storage/coordination/cluster-members.js';
import { deleteUnusedVersionArrays } from '../../storage/graph-versions.js';
import { assertDraft, deleteRunRecord } from '../../storage/repositories/deletions.js';
import type { IdempotencyKey } from '../../storage/repositories/idempotency-records.js';
import {
  hasEnded,
  hasPairs,
  type RunRecord,
  type RunSettings,
  type RunStatus,
} from '../../storage/repositories/run-record.js';
import { cancelRun, createRun, findRunsOfAlignments } from '../../storage/repositories/runs.js';
import type { ImportExecutor } from '../execution/import-executor.js';
import type { RequestContext } from '../requests/request-context.js';
import type { TranslationImportRequest } from './import-translations.js';
import { RUN_JOBS } from './run-jobs.js';
import { assertModelAllowed, getRequiredGpu, selectWorkerDevice } from './run-requirements.js';

export type RunContext = RequestContext & { readonly runService: RunService };

/** Queues, cancels and deletes runs. A `RunSupervisor`, in this process or in a worker, executes them. */
export class RunService {
  private readonly member: ClusterMember;

  /** @param translationModels The models that the operator allows. */
  constructor(
    private readonly executor: ImportExecutor,
    private readonly translationModels: readonly string[],
  ) {
    this.member = executor.member;
  }

  /** Queues a run, and returns its record without waiting for it to start. */
  async startRun(
    alignmentId: number,
    settings: RunSettings,
    translationRequest?: TranslationImportRequest,
    idempotencyKey?: IdempotencyKey,
  ): Promise<RunRecord> {
    const { database, isStandalone } = this.member;
    assertModelAllowed(settings, this.translationModels);
    const gpu = getRequiredGpu(settings);
    if (gpu && !isStandalone && !selectWorkerDevice(settings, await listMembers(database)))
      throw new InputError(`No worker trains on ${gpu}. Start one, or set the device to AUTO`, 'UNAVAILABLE');
    try {
      if (!translationRequest) return await createRun(database, alignmentId, settings, idempotencyKey);
      return await this.executor.withStagedWrite(async (id, lease) => {
        await this.executor.pool.execute(RUN_JOBS.importTranslations, { id, request: translationRequest }, lease);
        return createRun(lease.database, alignmentId, { ...settings, translations: id }, idempotencyKey);
      });
    } finally {
      this.publishRunsChanged(alignmentId);
    }
  }

  /** Rejects with `CONFLICT` once the run has stored its pairs, because curators may already be reviewing them. */
  async cancelRun(run: RunRecord): Promise<void> {
    const status = await this.stopRun(run, hasPairs);
    if (!hasPairs(status)) return;
    throw new InputError(
      `Run:${run.id} has stored its pairs, so it is too late to cancel. Delete it instead`,
      'CONFLICT',
    );
  }

  /** @param options.requiresDraft Whether to reject with `CONFLICT` unless the run is a draft. */
  async deleteRun(run: RunRecord, alignment: AlignmentRecord, options = { requiresDraft: false }): Promise<void> {
    if (options.requiresDraft) assertDraft(run);
    await this.stopRun(run);
    await deleteRunRecord(this.member.database, run, options).finally(() => this.publishRunsChanged(alignment.id));
    await this.deleteUnreferencedData(alignment);
  }

  /** Stops the newest run first, so that stopping one does not start the next. */
  async stopUnfinishedRuns(alignmentId: number): Promise<void> {
    const runs = await findRunsOfAlignments(this.member.database, [alignmentId]);
    for (const run of runs.reverse()) if (!hasEnded(run.status)) await this.stopRun(run);
  }

  /** Notifies all members that the alignment has new events, that a lease may be revoked, and that a run may be ready. */
  publishRunsChanged(alignmentId: number): void {
    const { bus } = this.member;
    bus.publish('alignmentChanged', alignmentId);
    bus.publish('leaseRevoked');
    bus.publish('runsPending');
  }

  /** Deletes the data of deleted records, and the versions of the alignment's graphs that no run needs any more. */
  async deleteUnreferencedData({ graphs }: AlignmentRecord): Promise<void> {
    await this.executor.garbageCollector.collectGarbage();
    for (const { id } of graphs) await deleteUnusedVersionArrays(this.member.database, id);
  }

  /** Cancels `run` unless `isExempt` is true of its status, and returns its resulting status. */
  private stopRun(run: RunRecord, isExempt: (status: RunStatus) => boolean = () => false): Promise<RunStatus> {
    return cancelRun(this.member.database, run, isExempt).finally(() => this.publishRunsChanged(run.alignment));
  }
}
