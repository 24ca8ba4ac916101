import { memoize } from '../common/memoize.js';
import type { DeviceName } from '../compute/devices/device.js';
import { prepareRun, type RunOptions } from './align-graphs.js';
import {
  clusterRecords,
  NO_CONSTRAINTS,
  NO_LABELS,
  type RecordClusters,
  type RecordLabels,
} from './clustering/cluster-records.js';
import type { ClusterConstraints } from './clustering/constrained-union-find.js';
import { concatenateLinks, createCertainLinks, type RecordLinks } from './clustering/record-links.js';
import { preprocessSelfJoin } from './preprocessing/preprocess-graphs.js';
import { mapSides } from './records/record-pairs.js';
import { areTabular } from './records/record-tables.js';
import { contractGraph } from './resolution/contracted-graph.js';
import { deduplicateGraph } from './resolution/deduplicate-graph.js';
import { deduplicateSource } from './resolution/deduplicate-source.js';
import { listForcedPairsBetween } from './resolution/forced-pairs.js';
import { linkContractedSources, linkSources, listSourcePairWarnings } from './resolution/link-sources.js';
import { poolSources } from './resolution/pool-sources.js';
import { preprocessSourcePair } from './resolution/preprocess-source-pair.js';
import { buildClusterConstraints, type SourcePairConstraints } from './resolution/record-constraints.js';
import { computeSourceOffsets, type ResolutionSource } from './resolution/resolution-sources.js';
import { selectLinks } from './resolution/select-links.js';
import type { ColumnMatch, RoundListener, SourcePair, SourcePairResult } from './resolution/source-pair.js';
import {
  listSourceNames,
  selectPairOptions,
  type SourceNames,
  validateNames,
} from './resolution/source-pair-options.js';
import { type EarlierResolution, WarmStart } from './resolution/warm-start.js';
import { assertResolutionOptions } from './resolution/validate-options.js';
import type { ModelState } from './scoring/model-state.js';
import { type LinkageOptions, type ResolvedOptions, resolveOptions } from './task/options/linkage-options.js';
import { getValueConstraints } from './task/rules.js';

export type { ColumnMatch, EarlierResolution, ResolutionSource };

export interface ResolutionOptions extends LinkageOptions, Pick<RunOptions, 'signal' | 'onWarning'> {
  /** The `state` of an alignment. It scores the pairs between different sources. */
  readonly state?: ModelState;
  /** Replaces the shipped model that scores the pairs within a source. */
  readonly duplicateModel?: ModelState;
  /** Makes the run warm, unless too much has changed: pairs of unchanged records then keep their probabilities. */
  readonly earlier?: EarlierResolution;
  /** Called after each round. The next round waits for it. */
  readonly onProgress?: (progress: ResolutionProgress) => void | Promise<void>;
}

export interface ResolutionProgress {
  readonly device: DeviceName;
  readonly round: number;
  /** The expected number of rounds, which may still change. */
  readonly rounds: number;
  /** The number of pairs that this round scored. */
  readonly candidates: number;
  readonly secondsLeft: number;
  /** Provisional. Both are computed when they are first read. */
  readonly links: RecordLinks;
  readonly clusters: RecordClusters;
}

/** A **record index** is `sourceOffsets[source]` plus the index of an entity in that source. */
export interface ResolutionResult {
  /** Its last element is the number of records. */
  readonly sourceOffsets: Int32Array;
  /** By descending probability, with the lesser record index on the left. No label affects them. */
  readonly links: RecordLinks;
  readonly constraints: ClusterConstraints;
  readonly clusters: RecordClusters;
  readonly columnMatches: readonly ColumnMatch[];
  readonly device: DeviceName;
  readonly isWarm: boolean;
}

/** The rounds that are expected of a pair of sources before it has started. */
const ROUNDS_PER_SOURCE_PAIR = 3;

/**
 * Finds the records of one or more sources that are the same thing: it scores the pairs within each source and between
 * each two, and clusters them all together.
 */
export async function resolveGraphs(
  sources: readonly ResolutionSource[],
  labels: Partial<RecordLabels> = {},
  options: ResolutionOptions = {},
): Promise<ResolutionResult> {
  return new ResolutionRun(sources, { ...NO_LABELS, ...labels }, options).resolve();
}

class ResolutionRun {
  private readonly options: ResolvedOptions;
  /** The sources as they are scored. */
  private readonly sources: readonly ResolutionSource[];
  private readonly sourceOffsets: Int32Array;
  private readonly sourceNames: readonly SourceNames[];
  private readonly warmStart: WarmStart | undefined;
  private readonly scoredLinks: RecordLinks[] = [];
  /** By source. Undefined for a duplicate-free one. */
  private readonly selfJoins: (SourcePairResult | undefined)[] = [];
  private readonly getContractedGraph = memoize((source: number) =>
    contractGraph(this.sources[source].graph, this.selfJoins[source]),
  );
  private readonly startTime = performance.now();
  private device: DeviceName = 'cpu';
  private roundCount = 0;

  constructor(
    private readonly inputSources: readonly ResolutionSource[],
    private readonly labels: RecordLabels,
    private readonly runOptions: ResolutionOptions,
  ) {
    this.options = resolveOptions(runOptions);
    assertResolutionOptions(this.options);
    const sources = (this.sources = poolSources(inputSources));
    this.sourceOffsets = computeSourceOffsets(sources);
    this.sourceNames = sources.map(({ graph }) => listSourceNames(graph));
    validateNames(this.options, this.sourceNames);
    this.warmStart = runOptions.earlier && WarmStart.plan(runOptions.earlier, this.sourceOffsets, this.options);
  }

  async resolve(): Promise<ResolutionResult> {
    const { sources, sourceOffsets, warmStart } = this;
    const pairConstraints: SourcePairConstraints[] = [];
    const columnMatches: ColumnMatch[] = [];
    const sourcePairs = listSourcePairs(sources);
    for (const [index, pair] of sourcePairs.entries()) {
      const onRound = this.createRoundListener(pair, sourcePairs.length - index - 1);
      const result = warmStart?.isUnchanged(pair)
        ? await this.reuseSourcePair(pair, warmStart, onRound)
        : await this.scoreSourcePair(pair, onRound);
      if (pair.left === pair.right) this.selfJoins[pair.left] = result;
      this.scoredLinks.push(this.toRecordIndexes(result.links, pair));
      pairConstraints.push({ ...pair, constraints: getValueConstraints(result.sources) });
      for (const columns of result.comparedColumns)
        columnMatches.push({ leftSource: pair.left, rightSource: pair.right, ...columns });
    }
    const links = this.selectLinks(this.scoredLinks);
    const connections = concatenateLinks([links, createCertainLinks(this.labels.confirmed)]);
    const constraints = buildClusterConstraints(this.inputSources, sourceOffsets, pairConstraints, connections);
    const clusters = this.clusterLinks(links, constraints);
    const isWarm = warmStart !== undefined;
    return {
      sourceOffsets: computeSourceOffsets(this.inputSources),
      links,
      constraints,
      clusters,
      columnMatches,
      device: this.device,
      isWarm,
    };
  }

  private async reuseSourcePair(
    pair: SourcePair,
    warmStart: WarmStart,
    onRound: RoundListener,
  ): Promise<SourcePairResult> {
    this.runOptions.signal?.throwIfAborted();
    const links = warmStart.getLinks(pair);
    await onRound(1, 0, () => links);
    const sources = preprocessSourcePair(this.sources, pair, this.options);
    return { links, sources, comparedColumns: warmStart.getColumnMatches(pair) };
  }

  private async scoreSourcePair(pair: SourcePair, onRound: RoundListener): Promise<SourcePairResult> {
    const { signal, state, duplicateModel } = this.runOptions;
    const [left, right] = [this.sources[pair.left], this.sources[pair.right]];
    const pairOptions = selectPairOptions(this.options, this.sourceNames[pair.left], this.sourceNames[pair.right]);
    const names = left === right ? left.name : `${left.name} and ${right.name}`;
    const onWarning = (warning: string): void => this.runOptions.onWarning?.(`${names}: ${warning}`);
    if (pair.left === pair.right) {
      const selfJoin = preprocessSelfJoin(left.graph, pairOptions);
      selfJoin.warnings.forEach(onWarning);
      const deduplicate = areTabular(selfJoin) ? deduplicateSource : deduplicateGraph;
      return deduplicate(selfJoin, { ...this.options, model: duplicateModel, signal, onWarning }, onRound);
    }
    const areDuplicateFree = left.isDuplicateFree && right.isDuplicateFree;
    const { device, randomSeed, threads, threshold } = this.options;
    const cardinality = areDuplicateFree ? 'one-to-one' : 'auto';
    const options = { ...pairOptions, cardinality, device, randomSeed, threads, threshold, signal, state } as const;
    const { input } = await prepareRun(left.graph, right.graph, {}, options);
    // For two duplicate-free sources, the one-to-one task already has all forced pairs.
    const forcedPairs = areDuplicateFree ? [] : listForcedPairsBetween(input.sources, { left, right });
    listSourcePairWarnings(input, forcedPairs, [left.graph, right.graph]).forEach(onWarning);
    const graphs = areTabular(input.sources) ? undefined : mapSides((side) => this.getContractedGraph(pair[side]));
    const contractedRun =
      graphs && (graphs.left.graph !== left.graph || graphs.right.graph !== right.graph)
        ? await prepareRun(graphs.left.graph, graphs.right.graph, {}, options)
        : undefined;
    const result = await (graphs && contractedRun
      ? linkContractedSources(input, contractedRun.input, graphs, onRound)
      : linkSources(input, onRound));
    this.device = result.device;
    return { ...result, links: concatenateLinks([createCertainLinks(forcedPairs), result.links]) };
  }

  /** @param laterPairCount The number of pairs of sources that are scored after `pair`. */
  private createRoundListener(pair: SourcePair, laterPairCount: number): RoundListener {
    const earlierRoundCount = this.roundCount;
    const earlierLinks = [...this.scoredLinks];
    return async (pairRounds, candidates, getPairLinks) => {
      const round = ++this.roundCount;
      const rounds = earlierRoundCount + pairRounds + laterPairCount * ROUNDS_PER_SOURCE_PAIR;
      let links: RecordLinks | undefined;
      let clusters: RecordClusters | undefined;
      const getLinks = (): RecordLinks =>
        (links ??= this.selectLinks([...earlierLinks, this.toRecordIndexes(getPairLinks(), pair)]));
      const getClusters = (): RecordClusters => (clusters ??= this.clusterLinks(getLinks(), NO_CONSTRAINTS));
      await this.runOptions.onProgress?.({
        device: this.device,
        round,
        rounds,
        candidates,
        secondsLeft: ((rounds - round) * (performance.now() - this.startTime)) / round / 1000,
        get links() {
          return getLinks();
        },
        get clusters() {
          return getClusters();
        },
      });
    };
  }

  private toRecordIndexes({ left, right, probability }: RecordLinks, pair: SourcePair): RecordLinks {
    const [leftOffset, rightOffset] = [this.sourceOffsets[pair.left], this.sourceOffsets[pair.right]];
    return {
      left: left.map((entity) => leftOffset + entity),
      right: right.map((entity) => rightOffset + entity),
      probability,
    };
  }

  private selectLinks(parts: readonly RecordLinks[]): RecordLinks {
    const links = concatenateLinks(parts);
    return selectLinks(this.recordCount, this.warmStart?.reuseLinks(links) ?? links);
  }

  private clusterLinks(links: RecordLinks, constraints: ClusterConstraints): RecordClusters {
    const { recordCount, labels } = this;
    return clusterRecords({ recordCount, links, threshold: this.options.threshold, constraints, labels });
  }

  private get recordCount(): number {
    return this.sourceOffsets[this.sources.length];
  }
}

/** Lists each source that may have duplicates with itself, and then each two different sources, unless empty. */
function listSourcePairs(sources: readonly ResolutionSource[]): SourcePair[] {
  const indexes = [...sources.keys()].filter((source) => sources[source].graph.entities.length > 0);
  return [
    ...indexes.filter((source) => !sources[source].isDuplicateFree).map((source) => ({ left: source, right: source })),
    ...indexes.flatMap((right) => indexes.filter((left) => left < right).map((left) => ({ left, right }))),
  ];
}
