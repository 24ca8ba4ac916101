import { randomInt, randomUUID } from 'node:crypto';
import { InputError } from '../../common/errors.js';
import type { Pair, PairProjection } from '../../domain/decisions/pair-projection.js';
import type { ReviewAssignment } from '../../domain/model/review-assignment.js';
import { type AuditSummary, drawAuditSample, summarizeAudit } from '../../domain/review/audit.js';
import { type AuditRecord, saveAudit } from '../../storage/repositories/reviews.js';
import { parseNumericId } from '../requests/global-ids.js';
import type { RequestContext } from '../requests/request-context.js';
import type { RequestLoaders } from '../requests/request-loaders.js';
import type { DecisionContext } from './record-decisions.js';

export const MAX_CLAIMED_PAIRS = 100;
const MAX_CLAIM_ID_LENGTH = 100;
const MAX_AUDIT_SIZE = 1000;

/**
 * Assigns pairs from the review queue to the client, or renews the assignment that has `claimId`.
 * @param args.count The total number of pairs to assign. 0 releases all of them.
 */
export async function claimPairs(
  args: { alignmentId: string; count: number; claimId?: string | null },
  { decisionService, session, loaders }: DecisionContext,
): Promise<ReviewAssignment & { pairs: Pair[] }> {
  const { alignmentId, count, claimId } = args;
  if (count < 0 || count > MAX_CLAIMED_PAIRS)
    throw new InputError(`A claim holds from 0 to ${MAX_CLAIMED_PAIRS} pairs, not ${count}`);
  const id = claimId ?? randomUUID();
  if (id.length > MAX_CLAIM_ID_LENGTH)
    throw new InputError(`A claimId may have up to ${MAX_CLAIM_ID_LENGTH} characters`);
  const alignment = await loaders.getAlignment(parseNumericId('Alignment', alignmentId));
  return decisionService.assignPairs(alignment, { alignment: alignment.id, author: session.name, id }, count);
}

/** Stores a uniform random sample of up to `args.size` undecided matches of the alignment's current run. */
export async function drawAudit(
  args: { alignmentId: string; size: number; requestId?: string | null },
  { database, loaders, sharedLoaders, idempotency, session }: RequestContext,
): Promise<AuditRecord> {
  const { alignmentId, size } = args;
  if (size < 1 || size > MAX_AUDIT_SIZE)
    throw new InputError(`An audit has from 1 to ${MAX_AUDIT_SIZE} pairs, not ${size}`);
  const projection = await loaders.getProjection(parseNumericId('Alignment', alignmentId));
  const auditId = await idempotency.runOnce(session, 'drawAudit', args, (idempotencyKey) => {
    const { run } = projection.results;
    const { pairIndexes, population } = drawAuditSample(projection, size, randomInt(2 ** 31));
    if (run === undefined || population === 0)
      throw new InputError(`${alignmentId} has no undecided matches to audit`, 'CONFLICT');
    const audit = { positions: pairIndexes, population, alignment: projection.alignment.id, run, author: session.name };
    return saveAudit(database, audit, idempotencyKey);
  });
  return sharedLoaders.getAudit(auditId);
}

/** Returns the projection of the run that the audit sampled, which need not be the current run. */
export async function getAuditProjection({ run }: AuditRecord, loaders: RequestLoaders): Promise<PairProjection> {
  const projection = await loaders.getRunProjection(await loaders.getRun(run));
  if (!projection) throw new InputError(`The results of Run:${run} no longer exist`, 'NOT_FOUND');
  return projection;
}

export async function getAuditSummary(audit: AuditRecord, loaders: RequestLoaders): Promise<AuditSummary> {
  const projection = await getAuditProjection(audit, loaders);
  const statuses = audit.positions.map((pairIndex) => projection.getPair(pairIndex).status);
  return summarizeAudit(statuses, audit.population);
}
