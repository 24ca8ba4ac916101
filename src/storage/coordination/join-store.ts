import { InputError } from '../../common/errors.js';
import type { Database } from '../client/database.js';
import { getLatestFormat, migrateStore, readStoreFormat } from '../client/schema-version.js';
import { assertNoIncompleteRestore } from '../client/store-metadata.js';
import { type ClusterMemberRecord, listMembers, recordHeartbeat, removeMembers } from './cluster-members.js';
import { StoreLock } from './store-lock.js';

/** A member without a heartbeat for this long is presumed dead. */
export const DEFAULT_HEARTBEAT_TIMEOUT_SECONDS = 15;

/**
 * Acquires the store's lock and removes all previous members, which frees their leases at once. Access is exclusive
 * until the returned lock is released. Throws UNAVAILABLE if a live process uses the store.
 */
export async function acquireExclusiveAccess(
  database: Database,
  heartbeatTimeoutSeconds = DEFAULT_HEARTBEAT_TIMEOUT_SECONDS,
): Promise<StoreLock> {
  const lock = await StoreLock.acquire(database, { isHeldUntilStop: true, heartbeatTimeoutSeconds });
  try {
    const members = await listMembers(database);
    const liveMember = members.find(
      ({ role, heartbeatAgeSeconds }) => role !== 'lone' && heartbeatAgeSeconds <= heartbeatTimeoutSeconds,
    );
    if (liveMember) {
      throw new InputError(
        `A kgfuse ${liveMember.role} on ${liveMember.host} was using this database within the last ${heartbeatTimeoutSeconds} s. Stop it first, or give this server the same REDIS_URL`,
        'UNAVAILABLE',
      );
    }
    await removeMembers(
      database,
      members.map(({ id }) => id),
    );
    return lock;
  } catch (error) {
    await lock.release();
    throw error;
  }
}

/** Migrates the store. An upgrade needs exclusive access, so that no older kgfuse keeps writing to a newer format. */
export async function migrateExclusively(database: Database, heartbeatTimeoutSeconds: number): Promise<void> {
  const latestFormat = await getLatestFormat();
  const isOutOfDate = async (): Promise<boolean> => ![0, latestFormat].includes(await readStoreFormat(database));
  if (!(await isOutOfDate())) return migrateStore(database);
  const lock = await acquireExclusiveAccess(database, heartbeatTimeoutSeconds).catch(async () => {
    // A process that started at the same time may have migrated the store.
    if (await isOutOfDate())
      throw new InputError(
        'This database needs an upgrade, but another kgfuse is using it. Stop all of them first',
        'UNAVAILABLE',
      );
  });
  await migrateStore(database).finally(() => lock?.release());
}

/**
 * Registers `member`. Replicas and workers take the lock only to check that no standalone server holds it.
 * @returns The lock, which a standalone server holds until it stops, or undefined for other roles.
 */
export async function joinStore(
  database: Database,
  member: ClusterMemberRecord,
  heartbeatTimeoutSeconds: number,
): Promise<StoreLock | undefined> {
  const isStandalone = member.role === 'lone';
  const lock = await (isStandalone
    ? acquireExclusiveAccess(database, heartbeatTimeoutSeconds)
    : StoreLock.acquire(database, { isHeldUntilStop: false, heartbeatTimeoutSeconds }));
  try {
    await assertNoIncompleteRestore(database);
    if (!isStandalone) await removeStandaloneMembers(database);
    await recordHeartbeat(database, member);
  } catch (error) {
    await lock.release();
    throw error;
  }
  if (isStandalone) return lock;
  await lock.release();
  return undefined;
}

/**
 * The caller holds the lock, so any standalone server has lost it. Removing its node blocks its writes if it resumes.
 */
async function removeStandaloneMembers(database: Database): Promise<void> {
  const ids = (await listMembers(database)).filter(({ role }) => role === 'lone').map(({ id }) => id);
  if (ids.length > 0) await removeMembers(database, ids);
}
