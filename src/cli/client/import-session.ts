import { createHash, randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { printWarning } from '../io/console.js';
import { type Attachment, buildMultipartForm, type Mutation, readFileChunks } from './multipart.js';
import { isUnavailable, NoResponseError, type ServerClient } from './server-client.js';
import { fetchImportProgress, uploadMutation } from './upload.js';

const RETRY_DELAYS_MS = [500, 1000, 2000, 4000];
const IDLE_POLL_INTERVAL_MS = 1000;
const FORGET_REQUESTS_MUTATION = `mutation ($requestIds: [String!]!) {
  forgetRequests(requestIds: $requestIds) { ... on ForgottenRequests { count } ... on Error { code message } } }`;

interface RequestOptions {
  /**
   * Identifies the request within its command, so that the same command gets the same result until it has completed.
   * Without it, only this process's own retries are deduplicated.
   */
  readonly step?: string;
  /** Without it, no progress bar is shown. */
  readonly progressTitle?: string;
}

/**
 * Makes the mutations of one `kgfuse import` idempotent. Each `requestId` is a hash of the command and of its files'
 * content, so the server replays what an interrupted command has done, from whichever machine that is run again.
 * A command that completes deletes those records, so that the next one imports again.
 */
export class ImportSession {
  private readonly requestIdByStep = new Map<string, string>();

  /** @param commandIdentity The arguments that distinguish this command from any other. */
  constructor(
    readonly server: ServerClient,
    private readonly commandIdentity: object,
  ) {}

  /** Sends `mutation` with its files, and retries if no response arrives. */
  async sendMutation<Result>(mutation: Mutation, { step, progressTitle }: RequestOptions = {}): Promise<Result> {
    const { operations, files } = buildMultipartForm(mutation);
    const attachments = files.map(({ attachment }) => attachment);
    const uploadWithId = (requestId: string): Promise<Result> =>
      uploadMutation(this.server, mutation, requestId, progressTitle);
    // A pipe can be read only once.
    if (!(await Promise.all(attachments.map(isRereadable))).every(Boolean)) return uploadWithId(randomUUID());
    if (step === undefined) return this.sendWithRetries(randomUUID(), uploadWithId);

    const digests = await Promise.all(attachments.map(hashAttachment));
    const requestId = createHash('sha256')
      .update(JSON.stringify([this.commandIdentity, step, operations, digests]))
      .digest('hex');
    const result = await this.sendWithRetries(requestId, uploadWithId).catch(async (error: unknown) => {
      // The resource that an interrupted command created may have been deleted since.
      const isNotFound = error instanceof InputError && error.code === 'NOT_FOUND';
      if (!isNotFound || (await this.deleteIdempotencyRecords([requestId])) === 0) throw error;
      return this.sendWithRetries(requestId, uploadWithId);
    });
    this.requestIdByStep.set(step, requestId);
    return result;
  }

  /** Deletes the server's records of `steps`, by default of all that succeeded, so that they are not replayed. */
  async discardSteps(steps = [...this.requestIdByStep.keys()]): Promise<void> {
    const requestIds = steps.flatMap((step) => this.requestIdByStep.get(step) ?? []);
    for (const step of steps) this.requestIdByStep.delete(step);
    if (requestIds.length === 0) return;
    await this.deleteIdempotencyRecords(requestIds).catch((error: unknown) =>
      printWarning(`the same command may return this result again, instead of importing. ${getErrorMessage(error)}`),
    );
  }

  /** Returns the number of records that the server deleted. */
  private async deleteIdempotencyRecords(requestIds: readonly string[]): Promise<number> {
    return (await this.server.query<{ count: number }>(FORGET_REQUESTS_MUTATION, { requestIds })).count;
  }

  private async sendWithRetries<Result>(
    requestId: string,
    send: (requestId: string) => Promise<Result>,
  ): Promise<Result> {
    for (let retryCount = 0; ; retryCount++) {
      try {
        return await send(requestId);
      } catch (error) {
        // After a lost response, a refused connection means that the server is restarting.
        if (!isUnavailable(error) || (retryCount === 0 && !(error instanceof NoResponseError))) throw error;
        if (retryCount === RETRY_DELAYS_MS.length)
          throw new NoResponseError(`${error.message}. Run the same command again: it imports nothing twice`);
        printWarning(`${error.message}. Retrying`);
        await delay(RETRY_DELAYS_MS[retryCount]);
        await this.waitUntilIdle(requestId);
      }
    }
  }

  /** Waits until the server has finished the request: it may outlast many proxy timeouts, and each retry uploads again. */
  private async waitUntilIdle(requestId: string): Promise<void> {
    while (await fetchImportProgress(this.server, requestId).catch(() => null)) await delay(IDLE_POLL_INTERVAL_MS);
  }
}

/** Returns false for a pipe, and for a missing file, which the upload then reports. */
async function isRereadable(attachment: Attachment): Promise<boolean> {
  return (
    typeof attachment !== 'string' ||
    stat(attachment).then(
      (stats) => stats.isFile(),
      () => false,
    )
  );
}

async function hashAttachment(attachment: Attachment): Promise<string> {
  const hash = createHash('sha256');
  if (typeof attachment !== 'string') return hash.update(attachment.text).digest('hex');
  for await (const chunk of readFileChunks(attachment)) hash.update(chunk);
  return hash.digest('hex');
}
