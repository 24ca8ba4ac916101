import type { Database } from '../client/database.js';
import { terminateFencedTransactions } from './leases.js';

/**
 * A process that uses the store. The role `lone` is a standalone server, which does all work and excludes other
 * members.
 */
export interface ClusterMemberRecord {
  readonly id: string;
  readonly role: 'lone' | 'replica' | 'worker';
  readonly host: string;
  /** The device that a worker trains on. */
  readonly device?: string;
}

/** Creates or updates the member's node with Neo4j's current time, and returns the tokens of its leases. */
export async function recordHeartbeat(database: Database, member: ClusterMemberRecord): Promise<string[]> {
  const [{ tokens }] = await database.query<{ tokens: string[] }>(
    `MERGE (m:KgfuseMember {id: $member.id}) SET m += $member, m.seenAt = timestamp()
     RETURN COLLECT { MATCH (l:KgfuseLease {member: m.id}) RETURN l.token } AS tokens`,
    { member },
  );
  return tokens;
}

/** Returns the tokens of the member's leases without writing, or undefined if the member has been removed. */
export async function findLeaseTokens(database: Database, memberId: string): Promise<string[] | undefined> {
  const rows = await database.query<{ tokens: string[] }>(
    `MATCH (m:KgfuseMember {id: $memberId})
     RETURN COLLECT { MATCH (l:KgfuseLease {member: m.id}) RETURN l.token } AS tokens`,
    { memberId },
  );
  return rows.at(0)?.tokens;
}

/** `heartbeatAgeSeconds` is the time since a member's last heartbeat. */
export async function listMembers(
  database: Database,
): Promise<(ClusterMemberRecord & { heartbeatAgeSeconds: number })[]> {
  const rows = await database.query<{ member: ClusterMemberRecord & { heartbeatAgeSeconds: number } }>(
    'MATCH (m:KgfuseMember) RETURN m {.*, heartbeatAgeSeconds: (timestamp() - m.seenAt) / 1000.0} AS member',
  );
  return rows.map(({ member }) => member);
}

/** Removes members with their leases and open transactions. A replica or worker rejoins with its next heartbeat. */
export async function removeMembers(database: Database, ids: readonly string[]): Promise<void> {
  if (ids.length > 0) await database.query('MATCH (m:KgfuseMember) WHERE m.id IN $ids DELETE m', { ids });
  // Before the leases are deleted, since one of these transactions may have locked a lease node.
  await terminateFencedTransactions(database);
  await database.query('MATCH (l:KgfuseLease) WHERE NOT EXISTS { (:KgfuseMember {id: l.member}) } DELETE l');
}
