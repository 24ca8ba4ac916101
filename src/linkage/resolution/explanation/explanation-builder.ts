import { getOrCreate } from '../../../common/memoize.js';
import { groupByKey } from '../../../graph/collections/typed-arrays.js';
import type { RecordReference } from '../../../graph/model/record-reference.js';
import { getLabels } from '../../../graph/text/names.js';
import type { RecordClusters, RecordLabels } from '../../clustering/cluster-records.js';
import type { RecordLinks } from '../../clustering/record-links.js';
import {
  type ClusteredRecords,
  createClusterOutcome,
  findClusterCause,
  type RecordLink,
} from '../../explanation/cluster-outcome.js';
import type { DecodingContext } from '../../explanation/evidence.js';
import { createDecodingContext, decodeSummarizedEvidence, type Explanation } from '../../explanation/explanation.js';
import { formatEntity } from '../../explanation/phrases.js';
import { type LinkageOptions, resolveOptions } from '../../task/options/linkage-options.js';
import { findSourceIndex, type ResolutionSource } from '../resolution-sources.js';
import { ResolutionExplainer } from './resolution-explainer.js';

interface ExplainedResolution {
  readonly sourceOffsets: Int32Array;
  readonly links: RecordLinks;
  readonly clusters: RecordClusters;
}

/** Builds the explanations of a resolution in memory. */
export class ResolutionExplanationBuilder {
  private readonly sourceOffsets: Int32Array;
  private readonly explainer: ResolutionExplainer;
  private readonly records: ClusteredRecords;

  constructor(
    private readonly sources: readonly ResolutionSource[],
    { sourceOffsets, links, clusters: { clusterIndexes, clusterCount } }: ExplainedResolution,
    labels: Partial<RecordLabels> = {},
    options: LinkageOptions = {},
  ) {
    this.sourceOffsets = sourceOffsets;
    this.explainer = new ResolutionExplainer(sources, links, options);
    const { start, items } = groupByKey(clusterIndexes, clusterCount);
    const labelsByRecord = indexLabels(labels);
    this.records = {
      threshold: resolveOptions(options).threshold,
      getMembers: (record) => [...items.subarray(start[clusterIndexes[record]], start[clusterIndexes[record] + 1])],
      listLinks: (record) => {
        const linksByRecord = new Map<number, RecordLink>();
        for (const link of this.explainer.linkIndex.listLinks(record)) linksByRecord.set(link.record, link);
        for (const [other, label] of labelsByRecord.get(record) ?? [])
          linksByRecord.set(other, { record: other, probability: null, ...linksByRecord.get(other), label });
        return linksByRecord.values();
      },
      getDuplicateFreeSource: (record) => {
        const source = findSourceIndex(sourceOffsets, record);
        return sources[source].isDuplicateFree ? source : undefined;
      },
    };
  }

  /** Takes two different record indexes, in either order. */
  buildExplanation(leftRecord: number, rightRecord: number): Explanation<RecordReference> {
    const { runnerUp, ...encoded } = this.explainer.explainPair(leftRecord, rightRecord);
    const [left, right] = [leftRecord, rightRecord].map((record) => this.createDecodingContext(record));
    const evidence = decodeSummarizedEvidence({ ...encoded, runnerUp: null }, left, right);
    const cause = findClusterCause(this.records, leftRecord, rightRecord, encoded.constraint);
    const recordNames = cause.namedRecords.map((record) => this.formatRecord(record));
    return {
      outcome: createClusterOutcome(cause, evidence, recordNames),
      ...evidence,
      runnerUp: runnerUp && { entity: this.identifyRecord(runnerUp[0]), probability: runnerUp[1] },
    };
  }

  private createDecodingContext(record: number): DecodingContext<RecordReference> {
    const { name, graph, entity } = this.locateRecord(record);
    return {
      ...createDecodingContext(graph, entity),
      getEntity: (index) => ({ source: name, id: graph.entities[index] }),
    };
  }

  private identifyRecord(record: number): RecordReference {
    const { name, graph, entity } = this.locateRecord(record);
    return { source: name, id: graph.entities[entity] };
  }

  private formatRecord(record: number): string {
    const { name, graph, entity } = this.locateRecord(record);
    const text = formatEntity(graph.entities[entity], getLabels(graph.literals[entity]));
    return this.sources.length > 1 ? `${text} in ${name}` : text;
  }

  private locateRecord(record: number): ResolutionSource & { entity: number } {
    const source = findSourceIndex(this.sourceOffsets, record);
    return { ...this.sources[source], entity: record - this.sourceOffsets[source] };
  }
}

/** Returns, by record and then by other record, the label of their pair. A rejection takes precedence. */
function indexLabels(labels: Partial<RecordLabels>): Map<number, Map<number, RecordLink['label']>> {
  const labelsByRecord = new Map<number, Map<number, RecordLink['label']>>();
  for (const label of ['confirmed', 'rejected'] as const) {
    for (const [left, right] of labels[label] ?? []) {
      getOrCreate(labelsByRecord, left, () => new Map()).set(right, label);
      getOrCreate(labelsByRecord, right, () => new Map()).set(left, label);
    }
  }
  return labelsByRecord;
}
