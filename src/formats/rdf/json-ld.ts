import { JsonLdParser } from 'jsonld-streaming-parser';
import { getErrorMessage } from '../../common/errors.js';
import { checkMemory } from '../../graph/collections/size-limits.js';
import type { GraphFile } from '../io/graph-file.js';
import { isObject, streamJsonParts } from '../io/json-stream.js';
import { REPORT_REASONS } from '../io/read-report.js';
import { readText } from '../io/source.js';
import { RdfSink } from './sink.js';
import { type Quad, XSD } from './terms.js';

type JsonObject = Record<string, unknown>;

/** JsonLdParser retains all its input, so each batch of nodes gets a new parser. */
const CHARACTERS_PER_BATCH = 100_000;
const BYTES_PER_WRITE = 4096;
const XSD_INTEGER = `${XSD}integer`;
const NAMESPACE_END = /[:/?#[\]@_]$/;
const UNMAPPED_KEY = /^Invalid predicate IRI: (.*)/s;

/** The digits of an integer that a double cannot represent exactly. */
class LongInteger {
  constructor(readonly digits: string) {}
}

/** Reads JSON-LD in batches of nodes. Remote contexts are not fetched. */
export async function readJsonLd(file: GraphFile): Promise<void> {
  const sink = new RdfSink(file);
  const context = await readTopLevelContext(file);
  addContextPrefixes(context, sink);
  const serializeNode = createNodeSerializer(context);
  const documentPrefix = `{${context === undefined ? '' : `"@context":${JSON.stringify(context)},`}"@graph":[`;
  const unmappedKeys = new Set<string>();
  const firstLineByKey = new Map<string, number>();
  const recordKey = (key: string, line: number): unknown => firstLineByKey.has(key) || firstLineByKey.set(key, line);
  let batch = { nodes: [] as string[], size: 0, line: 1 };
  for await (const { kind, value, line } of streamJsonParts(file.openText(), parseNumber, recordKey)) {
    const node = kind === 'rest' ? extractRootNode(value, file) : value;
    if (kind !== 'context' && node !== undefined) {
      const json = serializeNode(node);
      batch.nodes.push(json);
      batch.size += json.length;
    }
    if (kind !== 'rest' && batch.size < CHARACTERS_PER_BATCH + documentPrefix.length) continue;
    await parseBatch(`${documentPrefix}${batch.nodes.join()}]}`, sink, unmappedKeys).catch((cause: unknown) => {
      throw new Error(`in lines ${batch.line} to ${line}: ${getErrorMessage(cause)}`, { cause });
    });
    batch = { nodes: [], size: 0, line };
  }
  for (const key of unmappedKeys)
    file.reporter.recordAtLine(REPORT_REASONS.unmappedKeys, firstLineByKey.get(key) ?? 1, [key]);
}

/** Reads the root's `@context` in a separate pass, since it may follow the nodes that use it. */
async function readTopLevelContext({ source, options }: GraphFile): Promise<unknown> {
  for await (const { kind, value } of streamJsonParts(readText(source, options), parseNumber)) {
    if (kind === 'context') return value;
    if (kind === 'item') break;
  }
  return undefined;
}

function listTerms(context: unknown): [term: string, definition: unknown][] {
  return [context]
    .flat()
    .filter(isObject)
    .flatMap(Object.entries<unknown>);
}

function getTermIri(definition: unknown): unknown {
  return isObject(definition) ? definition['@id'] : definition;
}

/** As in JSON-LD 1.1, a term is a prefix if its IRI ends in a delimiter, or if it has `@prefix`. */
function addContextPrefixes(context: unknown, sink: RdfSink): void {
  for (const [term, definition] of listTerms(context)) {
    const iri = getTermIri(definition);
    if (typeof iri !== 'string' || term.startsWith('@')) continue;
    if (isObject(definition) ? definition['@prefix'] === true : NAMESPACE_END.test(iri)) sink.addPrefix(term, iri);
  }
}

/** Returns the root's properties other than `@context` and the `@graph` array as one more node, if it has any. */
function extractRootNode(document: unknown, { reporter }: GraphFile): JsonObject | undefined {
  if (Array.isArray(document)) return undefined;
  if (!isObject(document)) throw new Error('a JSON-LD document is an object or an array');
  const { '@id': id, '@graph': graph } = document;
  if (graph !== undefined && typeof id === 'string') reporter.record('graph names', id);
  const properties = Object.entries(document).filter(
    ([key]) => key !== '@context' && !(key === '@graph' && Array.isArray(graph)),
  );
  return properties.length > 0 ? Object.fromEntries(properties) : undefined;
}

/**
 * Returns a serializer that writes `@context` and `@type` first in each object, as the parser's streaming profile
 * requires.
 */
function createNodeSerializer(context: unknown): (node: unknown) => string {
  const aliases = listTerms(context).filter(([, definition]) => getTermIri(definition) === '@type');
  const firstKeys = ['@context', '@type', ...aliases.map(([term]) => term), 'type', '@id'];
  return (node) =>
    JSON.stringify(node, (key, value: unknown) => {
      if (value instanceof LongInteger) {
        return key === '@value' ? value.digits : { '@type': XSD_INTEGER, '@value': value.digits };
      }
      if (!isObject(value)) return value;
      const leadingEntries = firstKeys.filter((name) => name in value).map((name) => [name, null] as const);
      return { ...Object.fromEntries(leadingEntries), ...value };
    });
}

async function parseBatch(document: string, sink: RdfSink, unmappedKeys: Set<string>): Promise<void> {
  const parser = new JsonLdParser({
    dataFactory: sink.factory,
    baseIRI: sink.baseIri,
    streamingProfile: true,
    streamingProfileAllowOutOfOrderPlainType: true,
    // Otherwise a node with an invalid IRI is silently dropped.
    strictValues: true,
    documentLoader: {
      load: () =>
        Promise.reject(
          new Error('remote contexts are not fetched. Inline that context: replace its URL with its content'),
        ),
    },
  });
  sink.expansionLimit.recordInput(document.length);
  parser.push = (quad: Quad): boolean => {
    sink.addQuad(quad);
    return true;
  };
  let firstError: Error | undefined;
  const onError = (error?: Error | null): void => {
    const key = error && UNMAPPED_KEY.exec(error.message)?.[1];
    if (key) unmappedKeys.add(key);
    else firstError ??= error ?? undefined;
  };
  parser.on('error', onError);
  // Write small chunks, since the parser queues a job for each value.
  const bytes = Buffer.from(document);
  for (let offset = 0; offset < bytes.length; offset += BYTES_PER_WRITE) {
    onError(
      await new Promise<Error | null | undefined>((resolve) =>
        parser._transform(bytes.subarray(offset, offset + BYTES_PER_WRITE), 'utf8', resolve),
      ),
    );
    if (firstError) throw firstError;
    checkMemory();
  }
}

function parseNumber(text: string): number | LongInteger {
  return Number.isSafeInteger(Number(text)) || !/^-?\d+$/.test(text) ? Number(text) : new LongInteger(text);
}
