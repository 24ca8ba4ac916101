import { groupBy } from '../../common/group-by.js';
import { getOrCreate } from '../../common/memoize.js';
import { compareText } from '../../graph/model/canonical-order.js';
import { getOtherSide, type Side, SIDES } from '../../graph/model/side.js';
import { buildEntityKeys, clusterLinks } from '../../linkage/clustering/cluster-links.js';
import type { Correspondence } from '../../linkage/explanation/correspondences.js';
import type { PartWholePair } from './part-attributes.js';

/** An attribute, which counts as outgoing, or a relation in one direction. Equal names are one term in all graphs. */
export interface Term {
  readonly name: string;
  readonly isOutgoing: boolean;
}

/** A set of equivalent terms. It is named after an outgoing term if it has one, and among those the oldest graph's. */
export interface Property extends Term {
  /** The names of its terms that have its direction, starting with `name`. */
  readonly names: readonly string[];
}

/** The correspondences that one alignment has learned between the attributes and relations of two of its graphs. */
export interface SchemaMapping {
  /** The id of the alignment, and those of the two graphs. */
  readonly alignment: Readonly<Record<'id' | Side, number>>;
  readonly correspondences: readonly Correspondence[];
  readonly partWholePairs?: readonly PartWholePair[];
}

interface GraphAttribute {
  readonly graph: number;
  readonly attribute: string;
}

interface GraphTerm extends Term {
  readonly graph: number;
}

interface ResolvedMapping extends Omit<SchemaMapping, 'partWholePairs'> {
  /** Pairs of a left and a right term key that must not become one property. */
  readonly excludedPairs: readonly string[][];
}

/** Appended to the name of a part whose whole has the same name in another graph. */
const PART_SUFFIX = '_part';

/** A weaker correspondence is useful as evidence, but merging its terms would make unrelated values conflict. */
const MIN_CORRESPONDENCE_STRENGTH = 0.25;

/** Maps the terms of aligned graphs to unified properties. No correspondence merges two terms of one graph. */
export class PropertyMapping {
  /** By direction and term name. */
  private readonly properties = { outgoing: new Map<string, Property>(), incoming: new Map<string, Property>() };

  /** By graph and attribute that holds a part: the attributes that hold its whole. */
  private readonly wholesByPart = new Map<number, Map<string, GraphAttribute[]>>();

  constructor(mappings: readonly SchemaMapping[]) {
    const sortedMappings = mappings.toSorted((a, b) => a.alignment.id - b.alignment.id);
    for (const { alignment, partWholePairs = [] } of sortedMappings) {
      for (const pair of partWholePairs) {
        const [partSide, wholeSide] = [pair.partSide, getOtherSide(pair.partSide)];
        const wholes = getOrCreate(this.wholesByPart, alignment[partSide], () => new Map<string, GraphAttribute[]>());
        getOrCreate(wholes, pair[partSide], () => []).push({ graph: alignment[wholeSide], attribute: pair[wholeSide] });
      }
    }
    for (const terms of clusterTerms(sortedMappings.map((mapping) => this.resolveMapping(mapping)))) {
      const [{ name, isOutgoing }] = terms;
      const names = new Set(terms.filter((term) => term.isOutgoing === isOutgoing).map((term) => term.name));
      const property = { name, isOutgoing, names: [...names] };
      for (const term of terms) this.getPropertiesByName(term).set(term.name, property);
    }
  }

  /**
   * Returns the same object for all terms of a property.
   * @param graph The graph in which `term` occurs.
   */
  getProperty(term: Term, graph: number): Property {
    const { isOutgoing } = term;
    const name = isOutgoing ? this.resolveName(graph, term.name) : term.name;
    return getOrCreate(this.getPropertiesByName(term), name, () => ({ name, isOutgoing, names: [name] }));
  }

  /** Returns the attributes of other graphs of whose values `attribute` of `graph` holds only a part. */
  getWholeAttributes(graph: number, attribute: string): readonly GraphAttribute[] {
    return this.wholesByPart.get(graph)?.get(attribute) ?? [];
  }

  private resolveName(graph: number, attribute: string): string {
    const hasWholeName = this.getWholeAttributes(graph, attribute).some((whole) => whole.attribute === attribute);
    return hasWholeName ? attribute + PART_SUFFIX : attribute;
  }

  /** Applies `resolveName` to the attributes of a mapping, and drops the correspondences of parts with wholes. */
  private resolveMapping({ alignment, correspondences, partWholePairs = [] }: SchemaMapping): ResolvedMapping {
    const resolveNames = (pair: Readonly<Record<Side, string>>): Record<Side, string> => ({
      left: this.resolveName(alignment.left, pair.left),
      right: this.resolveName(alignment.right, pair.right),
    });
    const resolvedCorrespondences = correspondences.flatMap((correspondence) => {
      const { kind, left, right } = correspondence;
      if (kind !== 'attribute') return correspondence;
      const isPartWhole = partWholePairs.some((pair) => pair.left === left && pair.right === right);
      return isPartWhole ? [] : { ...correspondence, ...resolveNames(correspondence) };
    });
    const excludedPairs = partWholePairs
      .map(resolveNames)
      .map((pair) => SIDES.map((side) => encodeTermKey({ name: pair[side], isOutgoing: true })));
    return { alignment, correspondences: resolvedCorrespondences, excludedPairs };
  }

  private getPropertiesByName({ isOutgoing }: Term): Map<string, Property> {
    return isOutgoing ? this.properties.outgoing : this.properties.incoming;
  }
}

/** Clusters the terms of all correspondences. Each cluster starts with the term that names its property. */
function clusterTerms(mappings: readonly ResolvedMapping[]): Iterable<GraphTerm[]> {
  const occurrences = mappings.flatMap(({ alignment, correspondences }) =>
    correspondences.flatMap(getTermPairs).flatMap(([left, right]) => [
      { ...left, graph: alignment.left },
      { ...right, graph: alignment.right },
    ]),
  );
  const occurrencesByKey = [...groupBy(occurrences, encodeTermKey)];
  const termIndexes = new Map(occurrencesByKey.map(([key], index) => [key, index]));
  const getTermIndex = (term: Term): number => termIndexes.get(encodeTermKey(term)) ?? -1;
  // As cannot-link constraints, these also prevent a part from being merged with its whole through a third graph.
  const excludedPairs = groupBy(
    mappings.flatMap((mapping) => mapping.excludedPairs),
    ([leftKey]) => leftKey,
  );
  const getExcludedTerms = (key: string): number[] =>
    excludedPairs.get(key)?.flatMap(([, rightKey]) => termIndexes.get(rightKey) ?? []) ?? [];

  const links = mappings
    .flatMap(({ correspondences }) => selectMutuallyBest(correspondences))
    .flatMap((correspondence) =>
      getTermPairs(correspondence).map(([left, right]) => ({ left, right, correspondence })),
    );
  const linkBatch = {
    left: Int32Array.from(links, ({ left }) => getTermIndex(left)),
    right: Int32Array.from(links, ({ right }) => getTermIndex(right)),
    priority: Float64Array.from(links, ({ correspondence }) => getWeight(correspondence)),
    isForced: new Uint8Array(links.length),
  };
  const { clusterIndexes } = clusterLinks(termIndexes.size, linkBatch, {
    uniqueKeys: buildEntityKeys(occurrencesByKey.map(([, terms]) => terms.map(({ graph }) => graph))),
    tags: buildEntityKeys(occurrencesByKey.map((_, index) => [index])),
    cannotLinks: buildEntityKeys(occurrencesByKey.map(([key]) => getExcludedTerms(key))),
  });

  occurrences.sort(
    (a, b) => Number(b.isOutgoing) - Number(a.isOutgoing) || a.graph - b.graph || compareText(a.name, b.name),
  );
  return groupBy(occurrences, (term) => clusterIndexes[getTermIndex(term)]).values();
}

function encodeTermKey({ name, isOutgoing }: Term): string {
  return `${isOutgoing ? '>' : '<'}${name}`;
}

/** Returns the left and right term of an attribute correspondence, or of each direction of a relation correspondence. */
function getTermPairs({ kind, left, right, inverse }: Correspondence): [Term, Term][] {
  return { class: [], attribute: [true], relation: [true, false] }[kind].map((isOutgoing) => [
    { name: left, isOutgoing },
    { name: right, isOutgoing: isOutgoing !== inverse },
  ]);
}

function getWeight({ support, strength }: Correspondence): number {
  return support * strength;
}

/** Returns the sufficiently strong correspondences that have the highest weight of both their left and right name. */
function selectMutuallyBest(correspondences: readonly Correspondence[]): Correspondence[] {
  const seenKeys = new Set<string>();
  return correspondences
    .toSorted((a, b) => getWeight(b) - getWeight(a))
    .filter(({ kind, left, right, strength }) => {
      const keys = [`left ${kind} ${left}`, `right ${kind} ${right}`];
      const isBest = !keys.some((key) => seenKeys.has(key));
      for (const key of keys) seenKeys.add(key);
      return isBest && strength >= MIN_CORRESPONDENCE_STRENGTH;
    });
}
