import type { IncomingMessage } from 'node:http';
import { InputError } from '../../common/errors.js';

export interface OriginPolicy {
  readonly allowedOrigins: readonly string[];
  readonly hasCredentials: boolean;
}

/** Request headers that a reverse proxy, a load balancer or a tunnel adds. */
const PROXY_HEADER =
  /^(?:via|(?:x-(?:original-)?)?forwarded(?:-.+)?|x-envoy-external-address|(?:.+-)?(?:real|client|connecting|originating)-?ip)$/;

export function isLoopback(hostname: string): boolean {
  return ['localhost', '127.0.0.1', '::1', '[::1]'].includes(hostname.toLowerCase());
}

/**
 * Protects against cross-site requests and DNS rebinding. A page of another site is recognized by its Origin header or,
 * after DNS rebinding, by its Host header. Such a page has no token, so with credentials any Host is accepted.
 * @param isPage Whether other sites may link to the URL. Links and images send no Origin header.
 * @returns The reason to reject the request, or undefined if it is allowed.
 */
export function findOriginViolation(
  { headers, method }: IncomingMessage,
  policy: OriginPolicy,
  isPage = false,
): string | undefined {
  const { host = '', origin } = headers;
  const proxyHeader = policy.hasCredentials ? undefined : Object.keys(headers).find((name) => PROXY_HEADER.test(name));
  if (proxyHeader) {
    return `This request came through a proxy (it has the header ${proxyHeader}), and a server without credentials serves only direct local requests. Set KGFUSE_TOKENS to name:role:token, or set up JWTs, and restart the server: see "Credentials" in docs/operations.md.`;
  }
  if (!policy.hasCredentials && !isLoopback(host.replace(/:\d+$/, ''))) {
    return 'Without credentials set up, this server responds only at localhost or 127.0.0.1.';
  }
  const isCrossOrigin = ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
  const isPageNavigation = isPage && method === 'GET' && headers['sec-fetch-mode'] === 'navigate';
  if (origin === undefined && isCrossOrigin && !isPageNavigation)
    return 'Other sites may not link to this URL or embed it. Enter it in the address bar.';
  // Behind a proxy that terminates TLS, the server's own pages have an https origin.
  const ownOrigins = policy.hasCredentials ? [`http://${host}`, `https://${host}`] : [`http://${host}`];
  if (origin === undefined || [...ownOrigins, ...policy.allowedOrigins].includes(origin)) return undefined;
  return 'Pages from other origins may use this server only if it was started with --allow-origin.';
}

/** The origin for URLs in a response. The headers are untrusted, but are echoed only to the client that sent them. */
export function getServerOrigin({ headers }: IncomingMessage): string {
  return `${headers['x-forwarded-proto'] === 'https' ? 'https' : 'http'}://${headers.host ?? 'localhost'}`;
}

export function parseOrigin(url: string): string {
  const origin = URL.canParse(url) ? new URL(url).origin : 'null';
  if (origin === 'null') throw new InputError(`"${url}" is not an origin such as http://localhost:5173`);
  return origin;
}
