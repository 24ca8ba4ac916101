import { InputError } from '../../common/errors.js';
import { validateThreshold } from '../../domain/decisions/adjust-threshold.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { Query } from '../../storage/client/database.js';
import { createNotFoundError } from '../../storage/client/errors.js';
import { lockAlignment } from '../../storage/repositories/alignments.js';
import { saveIdempotencyRecord } from '../../storage/repositories/idempotency-records.js';
import { saveAdjustedThreshold, savePromotion } from '../../storage/repositories/promotions.js';
import { hasEnded, isAborted, type RunRecord } from '../../storage/repositories/run-record.js';
import { findRunsOfAlignments } from '../../storage/repositories/runs.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { RunContext } from './run-service.js';

interface SwitchRequest {
  /** If given, the request fails unless this run is current. */
  readonly expectedCurrentRunId?: string | null;
  readonly threshold?: number | null;
  readonly requestId?: string | null;
}

/** Makes a draft or an earlier run the current one, in one transaction with its `threshold`, if that is given. */
export async function promoteRun(
  request: SwitchRequest & { readonly id: string; readonly allowOutdated: boolean },
  context: RunContext,
): Promise<RunRecord> {
  const { id, alignment: alignmentId } = await context.loaders.getRun(parseNumericId('Run', request.id));
  await executeSwitch('promoteRun', request, alignmentId, context, async (query, alignment, runs) => {
    const run = runs.find((candidate) => candidate.id === id);
    if (!run) throw createNotFoundError('Run', request.id);
    const isCurrent = id === alignment.currentRun;
    if (!isCurrent) assertPromotable(run, runs);
    if (!isCurrent && !request.allowOutdated) assertUpToDate(run, alignment);
    if (request.threshold != null) {
      validateThreshold(request.threshold, run.threshold, alignment);
      await saveAdjustedThreshold(query, run, request.threshold);
    }
    if (!isCurrent) await savePromotion(query, run);
  });
  return context.loaders.getRun(id);
}

/** Sets the threshold of the alignment's current run. Without a `threshold`, it restores the run's own. */
export async function setThreshold(
  request: SwitchRequest & { readonly alignmentId: string },
  context: RunContext,
): Promise<AlignmentRecord> {
  const alignmentId = parseNumericId('Alignment', request.alignmentId);
  await executeSwitch('setThreshold', request, alignmentId, context, async (query, alignment, runs) => {
    const run = runs.find(({ id }) => id === alignment.currentRun);
    const threshold = request.threshold ?? run?.threshold;
    if (!run || threshold === undefined)
      throw new InputError(`${request.alignmentId} has no current run. Give startRun the threshold`, 'CONFLICT');
    validateThreshold(threshold, run.threshold, alignment);
    await saveAdjustedThreshold(query, run, threshold);
  });
  return context.loaders.getAlignment(alignmentId);
}

/** Whether a graph has been refreshed since `run` started training. */
export function isOutdated({ versions = [] }: RunRecord, alignment: AlignmentRecord): boolean {
  return versions.some((version, index) => version < alignment.versions[index]);
}

/** Calls `write` under the alignment's lock, at most once for a `requestId`, and then invalidates all caches. */
async function executeSwitch(
  mutationName: string,
  request: SwitchRequest,
  alignmentId: number,
  { database, idempotency, session, runService, loaders }: RunContext,
  write: (query: Query, alignment: AlignmentRecord, runs: readonly RunRecord[]) => Promise<void>,
): Promise<void> {
  try {
    await idempotency.runOnce(session, mutationName, request, (idempotencyKey) =>
      database.transaction(async (query) => {
        const alignment = await lockAlignment(query, alignmentId);
        assertCurrentRun(alignment, request.expectedCurrentRunId);
        await write(query, alignment, await findRunsOfAlignments({ query }, [alignmentId]));
        await saveIdempotencyRecord(query, idempotencyKey, alignmentId);
        return alignmentId;
      }),
    );
  } finally {
    // Also after an error, since a commit may have succeeded although its response was lost.
    runService.publishRunsChanged(alignmentId);
    loaders.clear();
  }
}

function assertCurrentRun({ currentRun }: AlignmentRecord, expectedId: string | null | undefined): void {
  if (expectedId == null || parseNumericId('Run', expectedId) === currentRun) return;
  const actual = currentRun === undefined ? 'the alignment has no current run' : `Run:${currentRun} is current`;
  throw new InputError(`expectedCurrentRunId is ${expectedId}, but ${actual}`, 'CONFLICT');
}

/** @param runs All runs of the alignment. */
function assertPromotable({ id, status }: RunRecord, runs: readonly RunRecord[]): void {
  if (isAborted(status))
    throw new InputError(`Run:${id} has the status ${status}, and no pairs to promote`, 'CONFLICT');
  if (!hasEnded(status)) throw new InputError(`Run:${id} has not finished. Promote it when it has`, 'CONFLICT');
  const pendingRun = runs.find((run) => !run.isDraft && !hasEnded(run.status));
  if (pendingRun) {
    throw new InputError(
      `Run:${pendingRun.id} is not a draft, and has not finished. Wait for it, or delete it first`,
      'CONFLICT',
    );
  }
}

function assertUpToDate(run: RunRecord, alignment: AlignmentRecord): void {
  if (!isOutdated(run, alignment)) return;
  throw new InputError(
    `A graph has been refreshed since Run:${run.id}, which has no pairs for the entities added since. Start a new run, or set allowOutdated`,
    'CONFLICT',
  );
}
