import { Neo4jError, type Result } from 'neo4j-driver';
import { InputError } from '../../../common/errors.js';
import { describeOutage, openDriver } from '../../../common/neo4j-connection.js';
import type { SourceConnection } from './source.js';

/** Runs a Cypher statement, and calls `visit` with each row as it arrives. Integers are bigints. */
export type ForEachRow = (cypher: string, visit: (row: never) => void) => Promise<void>;

const ROWS_PER_FETCH = 5000;

/** Runs `action` in one read-only transaction, within which element ids are stable. */
export async function withReadTransaction<T>(
  connection: SourceConnection,
  action: (forEachRow: ForEachRow) => Promise<T>,
): Promise<T> {
  const driver = openDriver(connection, { useBigInt: true, fetchSize: ROWS_PER_FETCH });
  const session = driver.session({ database: connection.database, defaultAccessMode: 'READ' });
  try {
    const transaction = await session.beginTransaction();
    return await action((cypher, visit) => forEachRecord(transaction.run(cypher), visit));
  } catch (error) {
    if (!(error instanceof Neo4jError)) throw error;
    const detail = describeOutage(error, connection) ?? `Neo4j rejected the read query: ${error.message}`;
    if (!connection.isPrivate) throw new InputError(detail, 'UNAVAILABLE');
    // A job process has no logger: the server logs its standard error with the job's name.
    console.error(detail);
    throw new InputError("The source database cannot be read. See the server's log for the cause", 'UNAVAILABLE');
  } finally {
    await session.close().catch(() => undefined);
    await driver.close();
  }
}

/** Faster than the driver's async iterator, which creates several promises per record. */
function forEachRecord(result: Result, visit: (row: never) => void): Promise<void> {
  return new Promise((resolve, reject: (error: Error) => void) => {
    let hasFailed = false;
    result.subscribe({
      onNext: (record) => {
        try {
          if (!hasFailed) visit(record.toObject() as never);
        } catch (error) {
          hasFailed = true;
          reject(error as Error);
        }
      },
      onCompleted: () => resolve(),
      onError: reject,
    });
  });
}

export async function fetchRows<Row extends object>(forEachRow: ForEachRow, cypher: string): Promise<Row[]> {
  const rows: Row[] = [];
  await forEachRow(cypher, (row: Row) => rows.push(row));
  return rows;
}

/**
 * Quotes `name` for Cypher. Cypher reads \u0060 as a backtick even within backticks, so backslashes are escaped too.
 */
export function quoteIdentifier(name: string): string {
  return `\`${name.replaceAll('\\', '\\u005C').replaceAll('`', '``')}\``;
}

/** Returns the Cypher condition that the node bound to `nodeVariable` has any of `labels`. */
export function buildLabelCondition(nodeVariable: string, labels: readonly string[]): string {
  return labels.length === 0
    ? 'false'
    : `(${labels.map((label) => `${nodeVariable}:${quoteIdentifier(label)}`).join(' OR ')})`;
}
