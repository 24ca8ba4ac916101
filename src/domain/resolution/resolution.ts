import { InputError } from '../../common/errors.js';
import type { DeviceName } from '../../compute/devices/device.js';
import type { RecordReference } from '../../graph/model/record-reference.js';
import { LINK_ROLES, type RecordLabels } from '../../linkage/clustering/cluster-records.js';
import { computeInformativeness } from '../../linkage/explanation/active-learning.js';
import type { Explanation } from '../../linkage/explanation/explanation.js';
import { encodeUnorderedPair } from '../../linkage/pairs/pair-table.js';
import { ResolutionExplanationBuilder } from '../../linkage/resolution/explanation/explanation-builder.js';
import type { ResolutionOptions, ResolutionResult } from '../../linkage/resolve-graphs.js';
import { CROSSWALK_COLUMNS } from '../golden/crosswalk.js';
import { buildGoldenTable, type GoldenTable, type GoldenTableOptions } from '../golden/golden-table.js';
import type { Survivorship } from '../golden/survivorship.js';
import type { RecordInput, SourceRecords } from './source-records.js';
import { assignStableIds, type ClusterChange, type CrosswalkRow } from './stable-ids.js';

/** A row of the crosswalk. */
export interface Membership extends CrosswalkRow {
  /** The probability that the record belongs to its cluster. For a singleton, that it has no duplicate. */
  readonly probability: number;
}

export interface ResolvedCluster {
  readonly id: string;
  readonly members: readonly Membership[];
}

export interface RecordPair {
  readonly left: RecordReference;
  readonly right: RecordReference;
  /** The model's probability, which no label affects. */
  readonly probability: number;
  /** `inside` and `weak-bridge` pairs are in one cluster. A `conflict` is above the threshold, but in two. */
  readonly role: (typeof LINK_ROLES)[number];
}

/** The inputs and the output of `resolveGraphs`. */
export interface ResolutionRun {
  readonly records: SourceRecords;
  readonly labels: RecordLabels;
  readonly options: ResolutionOptions;
  readonly result: ResolutionResult;
}

/** The result of resolving sources. Records are listed by source and then by id, and clusters by their first record. */
export class Resolution {
  readonly device: DeviceName;
  readonly recordCount: number;
  readonly clusterCount: number;
  /** The changes since the `previous` crosswalk. Without one, each cluster is `created`. */
  readonly events: readonly ClusterChange[];
  /** By cluster index: its record indexes. */
  private readonly members: number[][] = [];
  /** By record index. */
  private readonly clusterIndexes: Int32Array;
  /** By cluster index. */
  private readonly clusterIds: readonly string[];
  private explanationBuilder: ResolutionExplanationBuilder | undefined;

  constructor(
    /** The same result by record index. */
    readonly run: ResolutionRun,
    previous: readonly CrosswalkRow[],
    private readonly survivorship?: Survivorship,
  ) {
    const { records, result } = run;
    const { clusterCount, clusterIndexes } = result.clusters;
    const newIndexes = new Int32Array(clusterCount).fill(-1);
    for (const record of records.sortedIndexes) {
      if (newIndexes[clusterIndexes[record]] < 0) newIndexes[clusterIndexes[record]] = this.members.push([]) - 1;
      this.members[newIndexes[clusterIndexes[record]]].push(record);
    }
    this.clusterIndexes = clusterIndexes.map((clusterIndex) => newIndexes[clusterIndex]);
    const clusters = this.members.map((members) => members.map((record) => records.references[record]));
    ({ clusterIds: this.clusterIds, events: this.events } = assignStableIds(clusters, previous));
    this.device = result.device;
    this.recordCount = clusterIndexes.length;
    this.clusterCount = clusterCount;
  }

  /** Yields the clusters that have at least `minSize` records. */
  *listClusters(minSize = 1): Generator<ResolvedCluster> {
    for (const [clusterIndex, { length }] of this.members.entries())
      if (length >= minSize) yield this.createCluster(clusterIndex);
  }

  /** Returns the cluster of `record`. Throws an `InputError` if no source has it. */
  getCluster(record: RecordInput): ResolvedCluster {
    return this.createCluster(this.clusterIndexes[this.run.records.getIndex(record)]);
  }

  /** Why any two records are in one cluster, or why they are not. Throws an `InputError` for an unknown record. */
  explain(left: RecordInput, right: RecordInput): Explanation<RecordReference> {
    const { records, result, labels, options } = this.run;
    const pair = records.getIndexPair(left, right);
    this.explanationBuilder ??= new ResolutionExplanationBuilder(records.sources, result, labels, options);
    return this.explanationBuilder.buildExplanation(...pair);
  }

  /** Yields the crosswalk: one membership for each record. */
  *listMemberships(): Generator<Membership> {
    for (const record of this.run.records.sortedIndexes) yield this.createMembership(record);
  }

  /** Yields the scored pairs, by descending probability. */
  *listPairs(): Generator<RecordPair> {
    for (const row of this.run.result.links.left.keys()) yield this.createPair(row);
  }

  /**
   * Returns up to `count` unlabelled pairs to review: weak bridges and conflicts first, then the most uncertain pairs.
   * No two of them join the same two clusters, or lie in the same cluster.
   */
  listQuestions(count: number): RecordPair[] {
    if (!Number.isInteger(count) || count < 0) throw new InputError(`count must be an integer from 0 up, not ${count}`);
    const { labels, result } = this.run;
    const { left, right, probability } = result.links;
    const encodePair = (a: number, b: number): number => encodeUnorderedPair(a, b, this.recordCount);
    const encodeClusterPair = (a: number, b: number): number =>
      encodePair(this.clusterIndexes[a], this.clusterIndexes[b]);
    const confirmedPairs = new Set(labels.confirmed.map((pair) => encodePair(...pair)));
    // One rejection already separates two whole clusters.
    const coveredClusterPairs = new Set(labels.rejected.map((pair) => encodeClusterPair(...pair)));
    const scores = probability.map((value, row) =>
      ['weak-bridge', 'conflict'].includes(this.getRole(row)) ? 1 + value : computeInformativeness(value, 1),
    );
    const questions: RecordPair[] = [];
    for (const row of [...scores.keys()].sort((a, b) => scores[b] - scores[a])) {
      if (questions.length === count || scores[row] === 0) break;
      const clusterPair = encodeClusterPair(left[row], right[row]);
      if (coveredClusterPairs.has(clusterPair) || confirmedPairs.has(encodePair(left[row], right[row]))) continue;
      coveredClusterPairs.add(clusterPair);
      questions.push(this.createPair(row));
    }
    return questions;
  }

  /** Returns the crosswalk as a table for `writeTable`. */
  buildCrosswalkTable(): { columns: typeof CROSSWALK_COLUMNS; rows: (string | number)[][] } {
    const rows = Array.from(this.listMemberships(), (membership) =>
      CROSSWALK_COLUMNS.map(({ name }) => membership[name]),
    );
    return { columns: CROSSWALK_COLUMNS, rows };
  }

  /** Returns one row for each cluster, as a table for `writeTable`. `survivorship` replaces the option of `resolve`. */
  buildGoldenTable({ survivorship = this.survivorship, withSources }: GoldenTableOptions = {}): GoldenTable {
    const { clusterIndexes, clusterIds, run } = this;
    const clusteredSources = { ...run.result, sources: run.records.sources, clusterIndexes, clusterIds };
    return buildGoldenTable(clusteredSources, { survivorship, withSources });
  }

  /** Yields the rows of `buildGoldenTable` as objects, keyed by column name. */
  *listGoldenRecords(options?: GoldenTableOptions): Generator<Record<string, string | null>> {
    const { columns, rows } = this.buildGoldenTable(options);
    for (const row of rows) yield Object.fromEntries(columns.map(({ name }, column) => [name, row[column]]));
  }

  private createCluster(clusterIndex: number): ResolvedCluster {
    const members = this.members[clusterIndex].map((record) => this.createMembership(record));
    return { id: this.clusterIds[clusterIndex], members };
  }

  private createMembership(record: number): Membership {
    const { source, id } = this.run.records.references[record];
    const probability = this.run.result.clusters.membershipProbability[record];
    return { source, id, cluster: this.clusterIds[this.clusterIndexes[record]], probability };
  }

  private createPair(row: number): RecordPair {
    const { references } = this.run.records;
    const { left, right, probability } = this.run.result.links;
    return {
      left: references[left[row]],
      right: references[right[row]],
      probability: probability[row],
      role: this.getRole(row),
    };
  }

  private getRole(row: number): RecordPair['role'] {
    return LINK_ROLES[this.run.result.clusters.linkRoles[row]];
  }
}
