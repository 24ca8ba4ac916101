import { setTimeout as delay } from 'node:timers/promises';
import type { Database, FencingToken, Query } from '../client/database.js';

// A lease gives one member exclusive access to the resource that it names. Its token is never reused, so a process that
// has lost the lease can start no further transaction under it, however long it was paused.

export interface Lease {
  readonly name: string;
  readonly token: string;
  readonly member: string;
  /** What the lease was acquired for. Only a lease with a task can be revoked. */
  readonly task?: string;
}

const POLL_MILLISECONDS = 20;

/**
 * Returns false if another member holds the lease, or if `lease.member` has been removed. After it returns true, no
 * transaction that began under a lost lease can still commit.
 */
export async function tryAcquireLease(database: Database, lease: Lease): Promise<boolean> {
  const rows = await database.query<{ token: string }>(
    `MATCH (:KgfuseMember {id: $lease.member})
     MERGE (l:KgfuseLease {name: $lease.name}) ON CREATE SET l = $lease RETURN l.token AS token`,
    { lease },
  );
  if (rows.at(0)?.token !== lease.token) return false;
  await terminateFencedTransactions(database);
  return true;
}

export async function releaseLeases(database: Database, tokens: readonly string[]): Promise<void> {
  await database.query('MATCH (l:KgfuseLease) WHERE l.token IN $tokens DELETE l', { tokens });
}

/** Returns those of `items` whose lease no member holds. */
export async function filterUnleased<Item>(
  database: Database,
  items: readonly Item[],
  getLeaseName: (item: Item) => string,
): Promise<Item[]> {
  if (items.length === 0) return [];
  const heldLeases = await database.query<{ name: string }>('MATCH (l:KgfuseLease) RETURN l.name AS name');
  return items.filter((item) => !heldLeases.some(({ name }) => name === getLeaseName(item)));
}

/** Deletes the lease `name` if it is held for `task`. */
export async function revokeLease(query: Query, name: string, task: string): Promise<void> {
  await query('MATCH (l:KgfuseLease {name: $name, task: $task}) DELETE l', { name, task });
}

/** Terminates the open transactions of lost leases and removed members, and waits until their locks are released. */
export async function terminateFencedTransactions(database: Database): Promise<void> {
  for (;;) {
    const ids = await findFencedTransactionIds(database);
    if (ids.length === 0) return;
    await database.query('TERMINATE TRANSACTIONS $ids', { ids });
    await delay(POLL_MILLISECONDS);
  }
}

async function findFencedTransactionIds(database: Database): Promise<string[]> {
  // A transaction that is terminated during its commit still commits, and holds its locks until then.
  const transactions = await database.query<{ id: string; databaseName: string; fencingToken: FencingToken }>(
    `SHOW TRANSACTIONS YIELD transactionId, database, metaData, status, activeLockCount
     WHERE metaData.kgfuse IS NOT NULL AND (activeLockCount > 0 OR NOT status STARTS WITH 'Terminated')
     RETURN transactionId AS id, database AS databaseName, metaData.kgfuse AS fencingToken`,
  );
  if (transactions.length === 0) return [];
  // Read second, so that a lease that is acquired between the two queries does not appear lost.
  const [{ name, tokens, members }] = await database.query<{ name: string; tokens: string[]; members: string[] }>(
    `CALL db.info() YIELD name RETURN name, COLLECT { MATCH (l:KgfuseLease) RETURN l.token } AS tokens,
       COLLECT { MATCH (m:KgfuseMember) RETURN m.id } AS members`,
  );
  const isValid = ({ member, leases }: FencingToken): boolean =>
    members.includes(member) && leases.every((token) => tokens.includes(token));
  return transactions
    .filter(({ databaseName, fencingToken }) => databaseName === name && !isValid(fencingToken))
    .map(({ id }) => id);
}

export async function isAnyLeaseHeld(database: Database): Promise<boolean> {
  return (await database.query('MATCH (l:KgfuseLease) RETURN 1 LIMIT 1')).length > 0;
}
