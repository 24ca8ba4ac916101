import type { PrefixDeclaration } from '../../graph/model/knowledge-graph.js';

/** The differences of a graph version from its predecessor. */
export interface ChangeCounts {
  readonly addedEntities: number;
  readonly changedEntities: number;
  readonly removedEntities: number;
  readonly addedTriples: number;
  readonly removedTriples: number;
  readonly addedLiterals: number;
  readonly removedLiterals: number;
}

/** The keys are stored as Neo4j properties, and must not be renamed. */
export interface VersionMetadata {
  /** One-based. */
  readonly versionNumber: number;
  readonly importedAt: string;
  readonly entityCount: number;
  /** The exclusive upper bound of entity ids. It includes deleted entities, which keep their ids. */
  readonly numberCount: number;
  readonly tripleCount: number;
  readonly literalCount: number;
  readonly relations: readonly string[];
  /** In descending order of frequency. */
  readonly attributes: readonly string[];
  /** The attributes in which `1.234` is 1234. Absent from versions that were stored before it was recorded. */
  readonly decimalCommaAttributes?: readonly string[];
  /** The ids of the entities that have instances, in descending order of `classSizes`, their instance counts. */
  readonly classes: readonly number[];
  readonly classSizes: readonly number[];
  /** The import options, as JSON. */
  readonly options: string;
  /** The `ReadReport` of the import, as JSON. */
  readonly report: string;
  /** The `prefixes` of the graph, as JSON. Absent if it has none, or was stored before they were recorded. */
  readonly prefixes?: string;
  /** `ChangeCounts` as JSON. Absent from a first version. */
  readonly changes?: string;
}

/** The immutable record of one version of a graph. */
export interface GraphRecord extends VersionMetadata {
  readonly id: number;
  readonly name: string;
  readonly createdAt: string;
  /** The id that owns this version's arrays. For the first version, it equals `id`. */
  readonly version: number;
}

export function parsePrefixes({ prefixes }: GraphRecord): PrefixDeclaration[] {
  return prefixes ? (JSON.parse(prefixes) as PrefixDeclaration[]) : [];
}

/** Returns undefined for a first version. */
export function parseChangeCounts({ changes }: GraphRecord): ChangeCounts | undefined {
  return changes ? (JSON.parse(changes) as ChangeCounts) : undefined;
}

/**
 * Returns the names that identify an alignment's graphs as sources in files. A repeated name is followed by the graph's
 * one-based position.
 */
export function listGraphSourceNames(graphs: readonly Pick<GraphRecord, 'name'>[]): string[] {
  const names = graphs.map(({ name }) => name);
  return names.map((name, index) => (names.indexOf(name) === index ? name : `${name} (${index + 1})`));
}
