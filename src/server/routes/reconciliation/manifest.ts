import { type SchemaLookup, summarizeEntity } from '../../../services/reconciliation/schema-lookup.js';
import { buildServiceUrl, type Endpoint } from '../../http/reconciliation-url.js';
import { MAX_QUERIES_PER_BATCH } from './request-parser.js';

const MAX_DEFAULT_TYPES = 10;

/**
 * The service manifest of the Reconciliation API.
 * @param key A scoped token, which the manifest's URLs include.
 */
export async function buildManifest(schemaLookup: SchemaLookup, origin: string, key?: string): Promise<object> {
  const { id, name, classes } = schemaLookup.graph;
  const [namespaceUrl, url] = [buildServiceUrl(origin, id), buildServiceUrl(origin, id, key)];
  const describeEndpoint = (endpoint: Endpoint): object => ({ service_url: url, service_path: `/${endpoint}` });
  return {
    versions: ['0.2'],
    name: `${name} (kgfuse)`,
    identifierSpace: `${namespaceUrl}/entities`,
    schemaSpace: `${namespaceUrl}/schema`,
    defaultTypes: (await schemaLookup.loadEntities(classes.slice(0, MAX_DEFAULT_TYPES))).map(summarizeEntity),
    batchSize: MAX_QUERIES_PER_BATCH,
    view: { url: `${url}/view?id={{id}}` },
    preview: { url: `${url}/preview?id={{id}}`, width: 430, height: 240 },
    suggest: {
      entity: describeEndpoint('suggest/entity'),
      type: describeEndpoint('suggest/type'),
      property: describeEndpoint('suggest/property'),
    },
    extend: { propose_properties: describeEndpoint('propose') },
  };
}
