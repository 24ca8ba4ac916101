import type { PrefixDeclaration } from '../../../graph/model/knowledge-graph.js';
import { NAMESPACES } from '../iris.js';

/**
 * Namespaces that imply their prefix, which the first group captures: an OBO id space, a minted scope, ORCID, and the
 * prefix of an id that is itself a CURIE. The local part is never empty.
 */
const CONVENTIONAL_NAMESPACES = [
  /^http:\/\/purl\.obolibrary\.org\/obo\/([A-Za-z]\w*)_(?=\d+$)/,
  /^http:\/\/purl\.obolibrary\.org\/obo\/([A-Za-z][A-Za-z\d]*)_(?=.)/,
  /^urn:kgfuse:([a-z]+)[^:]*:/,
  /^https:\/\/(orcid)\.org\/(?=.)/,
  /^([A-Za-z][A-Za-z\d]*):(?=[\w.-]+$)/,
];
const PARENT_PATH = /^.*[/#:](?=[^/#:])/;
const HOST = /^[^:]*:(\/\/[^/]*\/(?=.))?\/*/;
/** The prefixes that all SSSOM tools accept. */
const VALID_PREFIX = /^[A-Za-z][\w.-]*$/;
/** IRIs with an id in the middle of the path would each need a prefix. Beyond this limit, the host is the namespace. */
const MAX_GENERATED_PREFIXES = 50;

/** Compresses IRIs to CURIEs. It prefers declared and conventional prefixes, and generates others as needed. */
export class CurieMap {
  /** The built-in prefixes, and those that `compress` has used. */
  private readonly prefixByNamespace = new Map(
    Object.entries(NAMESPACES).map(([prefix, namespace]) => [namespace, prefix]),
  );
  private readonly usedPrefixes = new Set(this.prefixByNamespace.values());
  private readonly declaredPrefixByNamespace = new Map<string, string>();
  /** The distinct lengths of the declared namespaces, in descending order. */
  private readonly declaredLengths: readonly number[];
  private generatedPrefixCount = 0;

  /** @param declarations The first valid prefix of each namespace is used. */
  constructor(declarations: readonly PrefixDeclaration[] = []) {
    for (const [prefix, namespace] of declarations.toReversed())
      if (VALID_PREFIX.test(prefix) && namespace.includes(':')) this.declaredPrefixByNamespace.set(namespace, prefix);
    const lengths = Array.from(this.declaredPrefixByNamespace.keys(), ({ length }) => length);
    this.declaredLengths = [...new Set(lengths)].sort((a, b) => b - a);
  }

  get entries(): PrefixDeclaration[] {
    return [...this.prefixByNamespace].map(([namespace, prefix]) => [prefix, namespace]);
  }

  compress(iri: string): string {
    const [declared, conventional] = [this.findDeclaration(iri), findConventionalDeclaration(iri)];
    // The longer namespace wins, so that `obo:HP_0000118` becomes `HP:0000118`.
    const declaration = (declared?.[1].length ?? 0) >= (conventional?.[1].length ?? 0) ? declared : conventional;
    const namespace = declaration?.[1] ?? this.inferNamespace(iri);
    const prefix =
      this.prefixByNamespace.get(namespace) ??
      this.addPrefix(declaration?.[0] ?? `ns${++this.generatedPrefixCount}`, namespace);
    return `${prefix}:${iri.slice(namespace.length)}`;
  }

  /** Returns the declaration of the longest namespace of `iri`. A local part that starts with `/` would resemble a URL. */
  private findDeclaration(iri: string): PrefixDeclaration | undefined {
    for (const length of this.declaredLengths) {
      if (length >= iri.length || iri[length] === '/') continue;
      const prefix = this.declaredPrefixByNamespace.get(iri.slice(0, length));
      if (prefix !== undefined) return [prefix, iri.slice(0, length)];
    }
    return undefined;
  }

  private inferNamespace(iri: string): string {
    const parentPath = PARENT_PATH.exec(iri)?.[0];
    if (parentPath && (this.prefixByNamespace.has(parentPath) || this.generatedPrefixCount < MAX_GENERATED_PREFIXES))
      return parentPath;
    return HOST.exec(iri)?.[0] ?? iri;
  }

  /** Returns `requestedPrefix`, with a numeric suffix if another namespace already has it. */
  private addPrefix(requestedPrefix: string, namespace: string): string {
    let prefix = requestedPrefix;
    for (let suffix = 2; this.usedPrefixes.has(prefix); suffix++) prefix = `${requestedPrefix}_${suffix}`;
    this.prefixByNamespace.set(namespace, prefix);
    this.usedPrefixes.add(prefix);
    return prefix;
  }
}

function findConventionalDeclaration(iri: string): PrefixDeclaration | undefined {
  for (const pattern of CONVENTIONAL_NAMESPACES) {
    const match = pattern.exec(iri);
    if (match) return [match[1], match[0]];
  }
  return undefined;
}

/** The text in a mapping's `other` field which records that the IRI in `column` was percent-encoded. */
export function formatEncodingMarker(column: string): string {
  return `${column}=percent-encoded`;
}
