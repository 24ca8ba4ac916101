import { setTimeout as delay } from 'node:timers/promises';
import { type Driver, Neo4jError, type QueryResult, type Session } from 'neo4j-driver';
import { TransientError } from '../../common/errors.js';
import { type Connection, describeOutage, openDriver } from '../../common/neo4j-connection.js';
import { describeDiskShortage } from './disk-space.js';
import { DatabasePanicError, DatabaseUnavailableError, InsufficientDiskSpaceError, LeaseLostError } from './errors.js';

export type { Connection };

/**
 * Runs one statement. The driver sends numbers as floats, so a statement needs `toInteger` to store or seek an integer.
 */
export type Query = <Row extends object>(cypher: string, parameters?: Record<string, unknown>) => Promise<Row[]>;

/** A database or a transaction. */
export interface QueryRunner {
  readonly query: Query;
}

/**
 * The cluster member that a transaction belongs to, and the tokens of the leases that it depends on. It is sent as
 * transaction metadata, so that other processes can terminate the transaction once a lease is lost.
 */
export interface FencingToken {
  readonly member: string;
  readonly leases: readonly string[];
}

const MAX_CONFLICT_ATTEMPTS = 20;
/** Neo4j rolls back a transaction that deadlocks, or that accesses a node while another transaction deletes it. */
const CONFLICT_ERROR_CODE = /\.(DeadlockDetected|EntityNotFound)$/;

export function openStoreDriver(connection: Connection): Driver {
  return openDriver(connection, { disableLosslessIntegers: true });
}

/**
 * The connection pool of the store. It retries only transactions that Neo4j rolled back after a conflict: a write whose
 * response was lost may have been committed, and must not be repeated. A failed bulk job's data is discarded instead.
 */
export class Database {
  constructor(
    readonly connection: Connection,
    readonly fencingToken?: FencingToken,
    private readonly driver: Driver = openStoreDriver(connection),
  ) {}

  /** Returns a database that shares this one's connections, and whose transactions are fenced by `fencingToken`. */
  withFencingToken(fencingToken: FencingToken): Database {
    return new Database(this.connection, fencingToken, this.driver);
  }

  /** Runs one statement in its own transaction. */
  readonly query: Query = (cypher, parameters) =>
    this.needsFencing()
      ? this.transaction((query) => query(cypher, parameters))
      : this.runInSession(async (session) => extractRows(await session.run(cypher, parameters)));

  /**
   * Runs `work` in a transaction, and again after a conflict. It throws `LeaseLostError` if the fencing token is no
   * longer valid; a process that acquires one of its leases terminates the transactions that had already started.
   * @param metadata Visible to other processes in SHOW TRANSACTIONS.
   */
  transaction<T>(work: (query: Query) => Promise<T>, metadata?: object): Promise<T> {
    const { fencingToken } = this;
    return this.runInSession(async (session) => {
      const transaction = await session.beginTransaction({
        metadata: { ...metadata, ...(fencingToken && { kgfuse: fencingToken }) },
      });
      const query: Query = async (cypher, parameters) => extractRows(await transaction.run(cypher, parameters));
      // Evaluated after Neo4j has acknowledged BEGIN, so that any later successor finds and terminates the transaction.
      if (fencingToken && this.needsFencing()) await assertFencingTokenValid(query, fencingToken);
      const result = await work(query);
      await transaction.commit();
      return result;
    });
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  /**
   * Whether the fencing token is checked first. That adds one round trip to a transaction, and three to a statement.
   */
  protected needsFencing(): boolean {
    return Boolean(this.fencingToken?.leases.length);
  }

  /** Returns the reason why writes are rejected, if they are. */
  protected findDiskShortage(): string | undefined {
    return describeDiskShortage(this.connection.homeDirectory);
  }

  private async runInSession<T>(work: (session: Session) => Promise<T>, attempt = 1): Promise<T> {
    const { database } = this.connection;
    const diskShortage = this.findDiskShortage();
    const session = this.driver.session({
      database,
      bookmarkManager: this.driver.executeQueryBookmarkManager,
      // In WRITE mode a cluster sends even reads to its leader, which has every client's writes.
      // In READ mode Neo4j rejects any statement that writes.
      defaultAccessMode: diskShortage ? 'READ' : 'WRITE',
    });
    try {
      return await work(session);
    } catch (error) {
      const outage = describeOutage(error, this.connection);
      if (outage !== undefined) throw new DatabaseUnavailableError(outage, diskShortage);
      if (!(error instanceof Neo4jError)) throw error;
      if (diskShortage && error.code.endsWith('.AccessMode')) throw new InsufficientDiskSpaceError(diskShortage);
      if (isPanic(error)) throw new DatabasePanicError();
      if (/\.(Terminated|LockClientStopped)$/.test(error.code)) throw new LeaseLostError();
      if (!CONFLICT_ERROR_CODE.test(error.code) || attempt === MAX_CONFLICT_ATTEMPTS) throw wrapTransientError(error);
    } finally {
      // This also rolls back a transaction that was not committed.
      await session.close().catch(() => undefined);
    }
    await delay(100 * attempt * Math.random());
    return this.runInSession(work, attempt + 1);
  }
}

/** Accepts writes while disk space is low. It is for locks, membership and releasing leases, which write little. */
export class MaintenanceDatabase extends Database {
  protected override findDiskShortage(): undefined {
    return undefined;
  }
}

/**
 * A standalone server's database. Unless `isSoleWriter` returns true, it checks that no successor has removed `member`.
 */
export class StandaloneDatabase extends Database {
  constructor(
    connection: Connection,
    member: string,
    private readonly isSoleWriter: () => boolean,
  ) {
    super(connection, { member, leases: [] });
  }

  protected override needsFencing(): boolean {
    return !this.isSoleWriter();
  }
}

/** Throws `InsufficientDiskSpaceError` if the connection is to a private Neo4j that accepts no writes. */
export function assertDiskSpace({ homeDirectory }: Connection): void {
  const diskShortage = describeDiskShortage(homeDirectory);
  if (diskShortage) throw new InsufficientDiskSpaceError(diskShortage);
}

/** Neo4j has no status code for this state. */
function isPanic({ code, message }: Neo4jError): boolean {
  return (
    code.startsWith('Neo.DatabaseError.') &&
    /encountered a critical error|Could not (append|apply the) transaction|No space left on device/.test(message)
  );
}

/** Neo4j classifies an error as transient if a retry may succeed, for example when its memory pool is exhausted. */
function wrapTransientError(error: Neo4jError): Error {
  const cause = /^Neo\.TransientError\..*\.(\w+)$/.exec(error.code)?.[1];
  return cause ? new TransientError(`The database reported a transient error (${cause}). Try again later`) : error;
}

async function assertFencingTokenValid(query: Query, { member, leases }: FencingToken): Promise<void> {
  const rows = await query(
    `MATCH (:KgfuseMember {id: $member})
     WHERE COUNT { MATCH (l:KgfuseLease) WHERE l.token IN $leases } = size($leases) RETURN 1`,
    { member, leases },
  );
  if (rows.length === 0) throw new LeaseLostError();
}

function extractRows<Row>({ records, summary }: QueryResult): Row[] {
  for (const { classification, statusDescription } of summary.gqlStatusObjects) {
    if (classification === 'DEPRECATION') process.emitWarning(statusDescription, 'CypherDeprecationWarning');
  }
  return records.map((record) => record.toObject() as Row);
}
