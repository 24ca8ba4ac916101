/** Triples between entities, as parallel arrays of indexes into `entities` and `relations`. */
export interface Triples {
  readonly subject: Int32Array;
  readonly relation: Int32Array;
  readonly object: Int32Array;
}

/** A value exactly as it was written. `language` and `datatype` are empty where it has none. */
export interface Literal {
  readonly attribute: string;
  readonly value: string;
  readonly language: string;
  readonly datatype: string;
}

/**
 * A knowledge graph in canonical form: the same statements give the same arrays, in whatever order they were read.
 * Entities are ordered by a hash of their ids. Triples are sorted and distinct, and so are each entity's literals.
 */
export interface KnowledgeGraph {
  readonly entities: readonly string[];
  readonly relations: readonly string[];
  readonly triples: Triples;
  /** By entity index. */
  readonly literals: readonly (readonly Literal[])[];
  /** The prefixes that the graph's files declare, if any. They only abbreviate IRIs in exports. */
  readonly prefixes?: readonly PrefixDeclaration[];
}

export type PrefixDeclaration = readonly [prefix: string, namespace: string];

/** A left entity's id and a right entity's id. */
export type IdPair = readonly [left: string, right: string];

export function indexEntities(graph: Pick<KnowledgeGraph, 'entities'>): Map<string, number> {
  return indexNames(graph.entities);
}

/** Returns the index of each of `names` in `otherNames`, or -1. */
export function findNameIndexes(names: readonly string[], otherNames: readonly string[]): Int32Array {
  const indexes = indexNames(otherNames);
  return Int32Array.from(names, (name) => indexes.get(name) ?? -1);
}

function indexNames(names: readonly string[]): Map<string, number> {
  const indexes = new Map<string, number>();
  names.forEach((name, index) => indexes.set(name, index));
  return indexes;
}

export function isSameLiteral(a: Literal, b: Literal): boolean {
  return a.value === b.value && a.attribute === b.attribute && a.language === b.language && a.datatype === b.datatype;
}

export function countLiterals(graph: Pick<KnowledgeGraph, 'literals'>): number {
  return graph.literals.reduce((count, literals) => count + literals.length, 0);
}

/** Returns the attributes of `graph` in descending order of their literal counts. */
export function listAttributesByFrequency(graph: Pick<KnowledgeGraph, 'literals'>): string[] {
  const counts = new Map<string, number>();
  for (const literals of graph.literals)
    for (const { attribute } of literals) counts.set(attribute, (counts.get(attribute) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([attribute]) => attribute);
}
