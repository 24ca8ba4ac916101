import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { SingleBar } from 'cli-progress';
import { getFileSize, toSource } from '../../formats/io/source.js';
import { buildMultipartForm, encodeMultipartForm, type Mutation } from './multipart.js';
import type { ServerClient } from './server-client.js';

const PROGRESS_POLL_INTERVAL_MS = 250;
const PROGRESS_QUERY = 'query ($requestId: String!) { importProgress(requestId: $requestId) { step share } }';

/**
 * Sends `mutation` with its files, without retries.
 * @param progressTitle If set, a progress bar with this title shows the upload, and then the server's work.
 */
export async function uploadMutation<Result>(
  server: ServerClient,
  mutation: Mutation,
  requestId: string,
  progressTitle?: string,
): Promise<Result> {
  const form = buildMultipartForm({ ...mutation, args: { ...mutation.args, requestId: ['String', requestId] } });
  const fileSizes = await Promise.all(
    form.files.map(async ({ attachment }) => (typeof attachment === 'string' ? getFileSize(toSource(attachment)) : 0)),
  );
  // Starting at 1 avoids a division by zero.
  const totalBytes = fileSizes.reduce((sum, size) => sum + size, 1);
  const progressBar = progressTitle === undefined ? undefined : startProgressBar(progressTitle);
  const pollingController = new AbortController();
  // A failed poll is ignored: only the response determines the outcome.
  if (progressBar) pollProgress(server, requestId, progressBar, pollingController.signal).catch(() => undefined);

  let sentBytes = 0;
  const onBytesRead = (byteCount: number): void => progressBar?.update((sentBytes += byteCount) / totalBytes);
  try {
    const result = await server.sendOperation<Result>(encodeMultipartForm(form, randomUUID(), onBytesRead));
    progressBar?.update(1, { step: 'done' });
    return result;
  } finally {
    pollingController.abort();
    progressBar?.stop();
  }
}

/** Returns null unless the server is working on the import with this `requestId`. */
export function fetchImportProgress(
  server: ServerClient,
  requestId: string,
): Promise<{ step: string; share: number } | null> {
  return server.query(PROGRESS_QUERY, { requestId });
}

/** Updates `progressBar` with the server's progress, and rejects when `signal` aborts. */
async function pollProgress(
  server: ServerClient,
  requestId: string,
  progressBar: SingleBar,
  signal: AbortSignal,
): Promise<never> {
  for (;;) {
    await delay(PROGRESS_POLL_INTERVAL_MS, undefined, { signal });
    const progress = await fetchImportProgress(server, requestId);
    if (progress) progressBar.update(progress.share, { step: progress.step.toLowerCase() });
  }
}

function startProgressBar(title: string): SingleBar {
  const progressBar = new SingleBar({
    format: '{bar} {percentage}% {step}: {title}',
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 30,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    // By default the bar disables the terminal's line wrapping, and Ctrl-C would not restore it.
    linewrap: true,
  });
  progressBar.start(1, 0, { title, step: 'sending' });
  return progressBar;
}
