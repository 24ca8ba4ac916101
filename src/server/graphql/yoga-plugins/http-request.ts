import type { IncomingMessage, ServerResponse } from 'node:http';

/** The server context that Yoga's Node adapter passes to plugins. */
export interface NodeContext {
  readonly req: IncomingMessage;
  readonly res: ServerResponse;
}

export function isUploadRequest({ headers }: Request): boolean {
  return /multipart\/form-data/i.test(headers.get('content-type') ?? '');
}
