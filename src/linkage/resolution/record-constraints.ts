import { getOrCreate } from '../../common/memoize.js';
import { groupByKey } from '../../graph/collections/typed-arrays.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { ClusterConstraints, EntityKeys } from '../clustering/constrained-union-find.js';
import { findComponents, type RecordLinks } from '../clustering/record-links.js';
import type { Identifiers } from '../task/identifiers.js';
import { findViolatedConstraint, type ValueConstraints } from '../task/rules.js';
import { findSourceIndex, type ResolutionSource } from './resolution-sources.js';
import { MIN_EXACT_THRESHOLD } from './select-links.js';
import type { SourcePair } from './source-pair.js';

/** The constraints on the pairs of two sources, or within one. */
export interface SourcePairConstraints extends SourcePair {
  readonly constraints: ValueConstraints;
}

type KeyRows = [entity: number, key: number][];

/**
 * Translates duplicate-free sources, never-match rules and identifiers to the constraints of clustering, so that they
 * hold through chains of links too. Conflicts are listed only among the records that probable links connect. Records
 * with the same values in the constrained columns share a tag.
 * @param sourceOffsets Those of the pooled sources, to which `pairConstraints` refer.
 */
export function buildClusterConstraints(
  sources: readonly ResolutionSource[],
  sourceOffsets: Int32Array,
  pairConstraints: readonly SourcePairConstraints[],
  links: RecordLinks,
): ClusterConstraints {
  const [uniqueKeys, tags, cannotLinks]: KeyRows[] = [[], [], []];
  let recordIndex = 0;
  sources.forEach(({ graph, isDuplicateFree }, source) => {
    if (isDuplicateFree) graph.entities.forEach((_, entity) => uniqueKeys.push([recordIndex + entity, source]));
    recordIndex += graph.entities.length;
  });

  const table = new ConflictTable(sourceOffsets, pairConstraints);
  const recordCount = table.isEmpty ? 0 : sourceOffsets[sources.length];
  const { start, items } = groupByKey(
    findComponents(recordCount, links, (row) => recordCount > 0 && links.probability[row] > MIN_EXACT_THRESHOLD),
    recordCount,
  );
  for (let component = 0; component < recordCount; component++) {
    // Two records are joined only by their own link, which obeys the constraints.
    if (start[component + 1] - start[component] <= 2) continue;
    const classes = new Map<string, number[]>();
    for (const record of items.subarray(start[component], start[component + 1]))
      getOrCreate(classes, table.getSignature(record), () => []).push(record);
    const taggedClasses = new Set<number[]>();
    [...classes.values()].forEach((records, index, list) => {
      for (const others of list.slice(0, index)) {
        if (!table.hasConflict(others[0], records[0])) continue;
        taggedClasses.add(others);
        for (const record of records) cannotLinks.push([record, others[0]]);
      }
    });
    for (const records of taggedClasses) for (const record of records) tags.push([record, records[0]]);
  }
  return { uniqueKeys: toEntityKeys(uniqueKeys), tags: toEntityKeys(tags), cannotLinks: toEntityKeys(cannotLinks) };
}

/** Tests any two records against the constraints of their sources. */
class ConflictTable {
  private readonly constrainedPairs: readonly SourcePairConstraints[];

  constructor(
    private readonly sourceOffsets: Int32Array,
    pairConstraints: readonly SourcePairConstraints[],
  ) {
    this.constrainedPairs = pairConstraints.filter(({ constraints }) => listKeyTables(constraints).length > 0);
  }

  get isEmpty(): boolean {
    return this.constrainedPairs.length === 0;
  }

  /** Records with the same signature have the same conflicts. */
  getSignature(record: number): string {
    const source = findSourceIndex(this.sourceOffsets, record);
    const entity = record - this.sourceOffsets[source];
    const listKeys = (constraints: ValueConstraints, side: Side): string[] =>
      listKeyTables(constraints).map(({ [side]: { start, exactKey } }) =>
        exactKey.subarray(start[entity], start[entity + 1]).join(),
      );
    const keys = this.constrainedPairs.flatMap((pair) =>
      SIDES.flatMap((side) => (pair[side] === source ? listKeys(pair.constraints, side) : [])),
    );
    return [source, ...keys].join(' ');
  }

  /** @param leftRecord Less than `rightRecord`. */
  hasConflict(leftRecord: number, rightRecord: number): boolean {
    const { sourceOffsets } = this;
    const [left, right] = [leftRecord, rightRecord].map((record) => findSourceIndex(sourceOffsets, record));
    const constraints = this.constrainedPairs.find((pair) => pair.left === left && pair.right === right)?.constraints;
    const kind =
      constraints &&
      findViolatedConstraint(constraints, leftRecord - sourceOffsets[left], rightRecord - sourceOffsets[right])?.kind;
    return kind === 'never-match' || kind === 'different-identifier';
  }
}

function listKeyTables({ identifiers, neverMatchRules = [] }: ValueConstraints): Identifiers[] {
  return [...(identifiers ? [identifiers] : []), ...neverMatchRules.map(({ keys }) => keys)];
}

function toEntityKeys(rows: KeyRows): EntityKeys {
  return { entity: Int32Array.from(rows, ([entity]) => entity), key: Int32Array.from(rows, ([, key]) => key) };
}
