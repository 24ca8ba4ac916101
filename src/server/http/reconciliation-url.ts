import { unescape } from 'node:querystring';
import { parseNumericId } from '../../services/requests/global-ids.js';
import type { SigningKey } from '../../storage/client/store-metadata.js';
import { Scope } from '../auth/principal.js';

export const RECONCILE_PREFIX = '/reconcile/';

const ENDPOINTS = ['suggest/entity', 'suggest/type', 'suggest/property', 'propose', 'preview', 'view'] as const;
export type Endpoint = (typeof ENDPOINTS)[number];

/** A token may contain slashes. It is in the path because OpenRefine appends paths and queries to a service's URL. */
const PATH_PATTERN = new RegExp(
  `^${RECONCILE_PREFIX}(.*?)(?:/key/([^/]+))?(?:/token/(.+?)|/)?(?:/(${ENDPOINTS.join('|')}))?$`,
  's',
);

export interface ReconciliationUrl {
  /** The graph's global id, not yet validated. */
  readonly graphId: string;
  /** A token that is scoped to this service. */
  readonly key?: string;
  /** A reader's own token, which takes precedence over `key`. */
  readonly token?: string;
  readonly endpoint?: Endpoint;
  /** The query string, still percent-encoded. */
  readonly search: string;
}

export function parseReconciliationUrl(url: string): ReconciliationUrl {
  const [path] = url.split('?', 1);
  const [, graphId = '', key, token, endpoint] = PATH_PATTERN.exec(unescape(path)) ?? ([] as (string | undefined)[]);
  return { graphId, key, token, endpoint: endpoint as Endpoint | undefined, search: url.slice(path.length + 1) };
}

export function parseGraphId({ graphId }: ReconciliationUrl): number {
  return parseNumericId('Graph', graphId);
}

/** @param key A token that is scoped to the service. */
export function buildServiceUrl(origin: string, graphId: number, key?: string): string {
  return `${origin}${RECONCILE_PREFIX}Graph:${graphId}${key === undefined ? '' : `/key/${key}`}`;
}

export async function getServiceScope(graphId: number, signingKey: SigningKey): Promise<Scope> {
  return new Scope(`${RECONCILE_PREFIX}Graph:${graphId}`, await signingKey.get());
}

/**
 * The possible decodings of the `id` parameter of an entity page, the likelier first. OpenRefine does not escape & and
 * + in its links, but encodes a space as + in a column of URLs.
 */
export function parseEntityIds({ search }: ReconciliationUrl): string[] {
  const encodedId = search.replace(/^id=/, '');
  return [unescape(encodedId), unescape(encodedId.replaceAll('+', ' '))];
}
