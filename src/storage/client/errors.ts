import { InputError, TransientError } from '../../common/errors.js';

/** `detail` may name the address and the user of Neo4j, so it is for the operator only. Clients get `message`. */
export class DatabaseUnavailableError extends TransientError {
  constructor(
    readonly detail: string,
    message = 'The database cannot be reached. Try again later',
  ) {
    super(message);
  }
}

/** After a failed write, Neo4j rejects every transaction until it is restarted. */
export class DatabasePanicError extends DatabaseUnavailableError {
  constructor() {
    super(
      'Neo4j failed to write, and may be out of disk space. It serves no requests until it is restarted',
      'The database failed to write, and may be out of disk space. Try again later',
    );
  }
}

export class InsufficientDiskSpaceError extends DatabaseUnavailableError {
  constructor(message: string) {
    super(message, message);
  }
}

/** The transaction's fencing token is no longer valid, or another process has terminated the transaction. */
export class LeaseLostError extends TransientError {
  constructor() {
    super('The operation was aborted because its process lost its lease on the database. Try again');
  }
}

export function createConcurrentDeletionError(): InputError {
  return new InputError(
    'The requested data was deleted or replaced while it was being read. Retry the request',
    'NOT_FOUND',
  );
}

/**
 * Returns the record for each of `ids`, or a NOT_FOUND error.
 * @param type The GraphQL type of the records, such as `Run`.
 */
export function orderByIds<Item extends { id: number }>(
  type: string,
  ids: readonly number[],
  records: readonly Item[],
): (Item | InputError)[] {
  const recordsById = new Map(records.map((record) => [record.id, record]));
  return ids.map((id) => recordsById.get(id) ?? createNotFoundError(type, `${type}:${id}`));
}

/** @param id A global id, such as `Run:4`. */
export function createNotFoundError(type: string, id: string): InputError {
  return new InputError(`There is no ${type} with the id "${id}"`, 'NOT_FOUND');
}
