import { createHash } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Busboy, type BusboyHeaders, type BusboyInstance } from '@fastify/busboy';
import { getErrorMessage } from '../../../../common/errors.js';
import { Upload } from '../../../../services/requests/uploads.js';
import { createRequestError, createTooLargeError } from '../../../errors/request-error.js';
import { resetBodyTimeout } from '../../../http/limits/body-timeout.js';
import type { Limits } from '../../../http/limits/limits.js';

/** Both maps are keyed by part name. */
export interface MultipartForm {
  readonly fields: ReadonlyMap<string, string>;
  readonly files: ReadonlyMap<string, Upload>;
}

const FIELD_NAMES = ['operations', 'map'];
/** Large enough for efficient disk writes. */
const BUFFER_BYTES = 1024 * 1024;

/** Streams the form's files into `directory`. Nothing is written there after the promise has settled. */
export async function spoolForm(request: IncomingMessage, directory: string, limits: Limits): Promise<MultipartForm> {
  const [fields, files] = [new Map<string, string>(), new Map<string, Upload>()];
  const partNames = new Set<string>();
  const writes: Promise<unknown>[] = [];
  const abortController = new AbortController();
  // Each file that is being written adds a listener.
  setMaxListeners(0, abortController.signal);
  const parser = createParser(request, limits);
  let byteCount = 0;
  try {
    await new Promise((resolve, reject) => {
      const registerPart = (name: string): void => {
        if (partNames.has(name)) reject(createMalformedFormError(`it has two parts named "${name}"`));
        partNames.add(name);
      };
      parser.on('field', (name, value, _, isTruncated) => {
        registerPart(name);
        if (isTruncated) reject(createTooLargeError(`An upload's "${name}"`, limits.messageBytes));
        fields.set(name, value);
      });
      parser.on('file', (name, content, fileName) => {
        registerPart(name);
        if (!fileName) reject(createMalformedFormError(`its part "${name}" has no file name`));
        const path = join(directory, String(writes.length));
        // The parser may emit an error on a file that has already been abandoned.
        content.on('error', () => undefined);
        const writing = writeAndHash(content, path, abortController.signal);
        writes.push(writing.then((digest) => files.set(name, new Upload(fileName, path, digest)), reject));
      });
      parser.on('filesLimit', () => reject(createTooLargeError('An upload', limits.uploadFiles, 'files')));
      parser.on('error', (error) => reject(createMalformedFormError(getErrorMessage(error))));
      parser.on('finish', () => void Promise.all(writes).then(resolve));

      const rejectIfIncomplete = (): unknown =>
        request.readableEnded || reject(createMalformedFormError('its body is incomplete'));
      if (request.destroyed) rejectIfIncomplete();
      request.on('close', rejectIfIncomplete).pipe(parser);
      request.on('data', (chunk: Buffer) => {
        if ((byteCount += chunk.length) > limits.uploadBytes)
          reject(createTooLargeError('An upload', limits.uploadBytes));
        if (!abortController.signal.aborted) resetBodyTimeout(request);
      });
    });
    return { fields, files };
  } finally {
    abortController.abort();
    // Many clients read an error response only after sending the whole body, so the rest is read and discarded.
    request.unpipe(parser).resume();
    parser.removeAllListeners('file');
    await Promise.all(writes);
  }
}

export function createMalformedFormError(cause: string): Error {
  return createRequestError('BAD_INPUT', `Invalid GraphQL multipart request: ${cause}`);
}

function createParser({ headers }: IncomingMessage, { uploadFiles, messageBytes }: Limits): BusboyInstance {
  try {
    return new Busboy({
      headers: headers as BusboyHeaders,
      isPartAFile: (name = '') => !FIELD_NAMES.includes(name),
      limits: { files: uploadFiles, fieldSize: messageBytes },
    });
  } catch (error) {
    throw createMalformedFormError(getErrorMessage(error));
  }
}

async function writeAndHash(content: Readable, path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  const writing = pipeline(content, createWriteStream(path, { highWaterMark: BUFFER_BYTES }), { signal });
  content.on('data', (chunk: Buffer) => hash.update(chunk));
  await writing;
  return hash.digest('base64');
}
