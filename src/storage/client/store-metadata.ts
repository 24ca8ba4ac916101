import { randomBytes } from 'node:crypto';
import { InputError } from '../../common/errors.js';
import type { Database, Query } from './database.js';

/** Returns the next value of the one counter from which graphs, versions, alignments, runs and audits get their ids. */
export async function allocateId(query: Query): Promise<number> {
  const [{ id }] = await query<{ id: number }>(
    `MATCH (store:KgfuseStore {name: 'kgfuse'}) SET store.lastId = store.lastId + 1 RETURN store.lastId AS id`,
  );
  return id;
}

/** Returns an id that distinguishes this store from others that use the same Redis. */
export async function findStoreId(database: Database): Promise<string> {
  return (await database.query<{ id: string }>('CALL db.info() YIELD id RETURN id'))[0].id;
}

/** A restore takes many transactions. The flag is set before the first, and cleared after the last. */
export async function setRestoreFlag(database: Database, isRestoring: boolean): Promise<void> {
  await database.query('MATCH (store:KgfuseStore) SET store.isRestoring = $flag', { flag: isRestoring || null });
}

export async function isRestoreIncomplete(database: Database): Promise<boolean> {
  return (await database.query('MATCH (store:KgfuseStore {isRestoring: true}) RETURN 1')).length > 0;
}

export async function assertNoIncompleteRestore(database: Database): Promise<void> {
  if (await isRestoreIncomplete(database))
    throw new InputError(
      'A restore into this database is incomplete. If it was interrupted, run `kgfuse restore` again',
    );
}

/** The store's secret for scoped tokens. It is created on first use, and shared by all replicas. */
export class SigningKey {
  private value: string | undefined;

  constructor(private readonly query: Query) {}

  async get(): Promise<string> {
    return (this.value ??= (await this.read()) ?? (await this.create()));
  }

  private async read(): Promise<string | null> {
    const [{ key }] = await this.query<{ key: string | null }>(
      'MATCH (store:KgfuseStore) RETURN store.signingKey AS key',
    );
    return key;
  }

  /** Neo4j locks the node before it evaluates the right side, so concurrent replicas get the same key. */
  private async create(): Promise<string> {
    const [{ key }] = await this.query<{ key: string }>(
      'MATCH (store:KgfuseStore) SET store.signingKey = coalesce(store.signingKey, $key) RETURN store.signingKey AS key',
      { key: randomBytes(32).toString('hex') },
    );
    return key;
  }
}
