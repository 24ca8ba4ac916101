import { statfs } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import type { Plugin } from 'graphql-yoga';
import { log } from '../../../../common/log.js';
import { createUploadDirectory, removeUploadDirectory } from '../../../../services/requests/uploads.js';
import { createRequestError } from '../../../errors/request-error.js';
import type { Limits } from '../../../http/limits/limits.js';
import { isUploadRequest, type NodeContext } from '../http-request.js';
import { parseOperations } from './operations.js';
import { spoolForm } from './spool.js';

/** Parses GraphQL multipart requests, and spools their files to disk. Yoga's own parser would hold them in memory. */
export function useMultipartUploads(limits: Limits): Plugin<object, NodeContext> {
  const directories = new WeakMap<Request, string>();
  return {
    onRequestParse({ request, serverContext, setRequestParser }) {
      if (request.method !== 'POST' || !isUploadRequest(request)) return;
      setRequestParser(async () => {
        try {
          const { bavail, bsize } = await statfs(tmpdir());
          if (Number(request.headers.get('content-length')) > bavail * bsize) throw reportDiskFull();
          const directory = await createUploadDirectory();
          directories.set(request, directory);
          return parseOperations(await spoolForm(serverContext.req, directory, limits));
        } catch (error) {
          throw ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '') ? reportDiskFull() : error;
        }
      });
    },
    // Called after the operation has completed, even if the client has disconnected: a retry may be waiting for it.
    onResponse({ request }) {
      const directory = directories.get(request);
      return directory === undefined
        ? undefined
        : removeUploadDirectory(directory).catch((err: unknown) =>
            log.error({ err }, 'An upload could not be removed'),
          );
    },
  };
}

function reportDiskFull(): Error {
  log.error(`An upload did not fit into ${tmpdir()}. Free some space there, or set TMPDIR to another directory`);
  return createRequestError('UNAVAILABLE', "The server's disk has no space for this upload");
}
