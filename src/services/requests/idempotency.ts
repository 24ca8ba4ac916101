import { createHash } from 'node:crypto';
import { InputError } from '../../common/errors.js';
import { KeyedMutex } from '../../common/keyed-mutex.js';
import type { Database } from '../../storage/client/database.js';
import {
  deleteIdempotencyRecords,
  findIdempotencyRecord,
  type IdempotencyKey,
} from '../../storage/repositories/idempotency-records.js';
import { Upload } from './uploads.js';

/** The client that sent a request. Its name is the author of its decisions, and the namespace of its request ids. */
export interface ClientIdentity {
  readonly name: string;
}

/** Executes a mutation that has a `requestId` at most once, and returns the stored result to its retries. */
export class IdempotencyService {
  /** A retry often arrives while the first attempt is still running, and must wait for its result. */
  private readonly mutex = new KeyedMutex<string>();

  constructor(private readonly database: Database) {}

  /**
   * @param mutationName Distinguishes mutations that take the same arguments.
   * @param args The arguments as the client sent them. Their hash is stored, to detect the reuse of a `requestId`.
   * @param execute Must save its result under `idempotencyKey`, in the transaction that commits its work.
   */
  async runOnce<Result>(
    client: ClientIdentity,
    mutationName: string,
    args: { readonly requestId?: string | null },
    execute: (idempotencyKey?: IdempotencyKey) => Promise<Result>,
  ): Promise<Result> {
    if (args.requestId == null) return execute();
    const idempotencyKey = { key: hashRequestId(client, args.requestId), digest: hashJson([mutationName, args]) };
    return this.mutex.runExclusive(idempotencyKey.key, async () => {
      const stored = await this.findStoredResult<Result>(idempotencyKey);
      if (stored) return stored.result;
      try {
        return await execute(idempotencyKey);
      } catch (error) {
        // If two replicas execute the same request, only one can save its record. The other returns that record's
        // result.
        const concurrent = await this.findStoredResult<Result>(idempotencyKey);
        if (concurrent) return concurrent.result;
        throw error;
      }
    });
  }

  /** Deletes the results that `client` has under `requestIds`, and returns their count. */
  deleteResults(client: ClientIdentity, requestIds: readonly string[]): Promise<number> {
    const keys = requestIds.map((requestId) => hashRequestId(client, requestId));
    return deleteIdempotencyRecords(this.database, keys);
  }

  private async findStoredResult<Result>({ key, digest }: IdempotencyKey): Promise<{ result: Result } | undefined> {
    const record = await findIdempotencyRecord<Result>(this.database, key);
    if (record && record.digest !== digest)
      throw new InputError('This requestId was used for another request. Use a unique requestId for each', 'CONFLICT');
    return record;
  }
}

function hashRequestId({ name }: ClientIdentity, requestId: string): string {
  return hashJson([name, requestId]);
}

/** An upload is hashed by its name and content, as its path differs in each attempt. */
function hashJson(value: unknown): string {
  const replaceUploads = (_key: string, part: unknown): unknown =>
    part instanceof Upload ? [part.name, part.digest] : part;
  return createHash('sha256').update(JSON.stringify(value, replaceUploads)).digest('base64');
}
