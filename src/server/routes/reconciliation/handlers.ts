import { extendData, proposeProperties } from '../../../services/reconciliation/data-extension.js';
import { findClassesWithSubclasses, reconcileBatch } from '../../../services/reconciliation/reconcile-batch.js';
import type { SchemaLookup } from '../../../services/reconciliation/schema-lookup.js';
import { suggestEntities, suggestProperties, suggestTypes } from '../../../services/reconciliation/suggest.js';
import { parseEntityIds, type ReconciliationUrl } from '../../http/reconciliation-url.js';
import { renderEntityPage } from './entity-page.js';
import { buildManifest } from './manifest.js';
import { parseExtension, parseNonNegativeInteger, parseQueries } from './request-parser.js';

const SUGGEST_HANDLERS = {
  'suggest/entity': suggestEntities,
  'suggest/type': suggestTypes,
  'suggest/property': suggestProperties,
};
const DEFAULT_PROPOSAL_COUNT = 100;

/**
 * Dispatches on the endpoint and the form fields.
 * @returns An HTML page, or an object to send as JSON.
 */
export async function buildResponseBody(
  url: ReconciliationUrl,
  fields: URLSearchParams,
  origin: string,
  schemaLookup: SchemaLookup,
): Promise<string | object> {
  const { endpoint, key } = url;
  const readInteger = (name: string): number => parseNonNegativeInteger(fields.get(name) ?? 0, `"${name}"`);
  if (endpoint === 'preview' || endpoint === 'view')
    return renderEntityPage(endpoint, parseEntityIds(url), schemaLookup);
  if (endpoint === 'propose') {
    // OpenRefine may send the type "null" for none, or truncate a type at its #.
    const classes = await findClassesWithSubclasses(fields.get('type') ?? '', schemaLookup);
    const properties = await proposeProperties(classes, schemaLookup);
    return { properties: properties.slice(0, readInteger('limit') || DEFAULT_PROPOSAL_COUNT) };
  }
  if (endpoint) {
    const suggest = SUGGEST_HANDLERS[endpoint];
    return { result: await suggest(fields.get('prefix') ?? '', readInteger('cursor'), schemaLookup) };
  }

  const [queries, extension] = [fields.get('queries'), fields.get('extend')];
  if (queries !== null) return reconcileBatch(parseQueries(queries), schemaLookup);
  if (extension === null) return buildManifest(schemaLookup, origin, key);
  const { ids, properties } = parseExtension(extension);
  return extendData(ids, properties, schemaLookup);
}
