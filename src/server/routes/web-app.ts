import type { IncomingMessage, ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import compression from 'compression';
import send from 'send';
import { resolvePackageFile } from '../../common/package-file.js';

const WEB_ROOT = fileURLToPath(resolvePackageFile('dist/web'));
/** Asset names contain a content hash, so assets are cached as immutable. */
const ASSETS_PREFIX = '/assets/';
/** Nothing loads from other origins, and injected markup cannot execute scripts. */
const SECURITY_HEADERS = {
  'content-security-policy': "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};
/** The middleware is typed for Express, but uses only Node's request and response. */
const compress = compression() as (request: IncomingMessage, response: ServerResponse, next: () => void) => void;

/** Serves the single-page app: index.html for every path but an asset's. It contains no data, so it needs no token. */
export function serveWebApp(request: IncomingMessage, response: ServerResponse, path: string): void {
  for (const [name, value] of Object.entries(SECURITY_HEADERS)) response.setHeader(name, value);
  if (request.method !== 'GET' && request.method !== 'HEAD')
    return void response.writeHead(405, { allow: 'GET, HEAD' }).end('The API is at /graphql.\n');
  const file = path.startsWith(ASSETS_PREFIX)
    ? send(request, path, { root: WEB_ROOT, index: false, maxAge: '1y', immutable: true })
    : send(request, 'index.html', { root: WEB_ROOT });
  compress(request, response, () => file.pipe(response));
}
