import type { ReviewAssignment } from '../../domain/model/review-assignment.js';
import type { Database, Query } from '../client/database.js';
import { allocateId } from '../client/store-metadata.js';
import { type IdempotencyKey, saveIdempotencyRecord } from './idempotency-records.js';
import { lockRun } from './runs.js';

/**
 * Deletes the alignment's expired review assignments, and returns the others.
 * @param now An ISO 8601 timestamp.
 */
export async function pruneReviewAssignments(
  query: Query,
  alignment: number,
  now: string,
): Promise<ReviewAssignment[]> {
  const rows = await query<{ assignment: ReviewAssignment }>(
    `MATCH (c:KgfuseClaim {alignment: toInteger($alignment)}) WITH c, properties(c) AS assignment
     FOREACH (_ IN CASE WHEN assignment.expiresAt <= $now THEN [1] ELSE [] END | DELETE c)
     WITH assignment WHERE assignment.expiresAt > $now RETURN assignment`,
    { alignment, now },
  );
  return rows.map(({ assignment }) => assignment);
}

export async function saveReviewAssignment(query: Query, assignment: ReviewAssignment): Promise<void> {
  await query(
    `MERGE (c:KgfuseClaim {alignment: toInteger($alignment), author: $author, id: $id})
     SET c.lefts = [leftId IN $lefts | toInteger(leftId)], c.expiresAt = $expiresAt`,
    { ...assignment },
  );
}

/** A random sample of a run's matches. */
export interface NewAudit {
  readonly alignment: number;
  readonly run: number;
  readonly author: string;
  /** The number of matches that the sample was drawn from. */
  readonly population: number;
  /** The indexes of the sampled pairs, in the order drawn. */
  readonly positions: readonly number[];
}

export interface AuditRecord extends NewAudit {
  readonly id: number;
  readonly createdAt: string;
}

/** Returns the new audit's id. Throws NOT_FOUND if its run or alignment has been deleted. */
export function saveAudit(database: Database, audit: NewAudit, idempotencyKey?: IdempotencyKey): Promise<number> {
  return database.transaction(async (query) => {
    const id = await allocateId(query);
    await lockRun(query, { id: audit.run, alignment: audit.alignment });
    await query(
      `CREATE (:KgfuseAudit {id: toInteger($id), alignment: toInteger($alignment), run: toInteger($run), author: $author,
         createdAt: $now, population: toInteger($population), positions: [pairIndex IN $positions | toInteger(pairIndex)]})`,
      { ...audit, id, now: new Date().toISOString() },
    );
    await saveIdempotencyRecord(query, idempotencyKey, id);
    return id;
  });
}

/** Returns the audits whose `property` is one of `values`, oldest first. */
export async function findAudits(
  database: Database,
  property: 'id' | 'alignment',
  values: readonly number[],
): Promise<AuditRecord[]> {
  const rows = await database.query<{ audit: AuditRecord }>(
    `MATCH (a:KgfuseAudit) WHERE a.${property} IN $values RETURN properties(a) AS audit ORDER BY a.id`,
    { values },
  );
  return rows.map(({ audit }) => audit);
}
