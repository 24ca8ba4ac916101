import { getOrCreate, memoize } from '../../../common/memoize.js';
import { isGlobalId } from '../../../graph/text/names.js';
import { collectMatchProbabilities, type ScoredPair } from '../../assignment/ranking.js';
import type { RecordLinks } from '../../clustering/record-links.js';
import { type EncodedExplanation, swapExplanationSides } from '../../explanation/evidence.js';
import { Explainer } from '../../explanation/explainer.js';
import type { Constraint } from '../../explanation/outcome.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { type LinkageOptions, type ResolvedOptions, resolveOptions } from '../../task/options/linkage-options.js';
import { createRules } from '../../task/rules.js';
import { NodeClasses } from '../collective/node-classes.js';
import { computeSourceOffsets, findSourceIndex, type ResolutionSource } from '../resolution-sources.js';
import type { SourcePair } from '../source-pair.js';
import { preprocessSourcePair } from '../preprocess-source-pair.js';
import { LinkIndex } from './link-index.js';

/** Computes the evidence for and against any two records. It reads only the sources and the links of a resolution. */
export class ResolutionExplainer {
  readonly linkIndex: LinkIndex;
  private readonly sourceOffsets: Int32Array;
  private readonly options: ResolvedOptions;
  /** Each is created on first use, because it preprocesses its sources. */
  private readonly explainers = new Map<number, Explainer>();
  private readonly getClasses = memoize((source: number) => new NodeClasses(this.sources[source].graph));

  /** @param links In any order. */
  constructor(
    private readonly sources: readonly ResolutionSource[],
    links: RecordLinks,
    options: LinkageOptions = {},
  ) {
    this.sourceOffsets = computeSourceOffsets(sources);
    this.options = resolveOptions(options);
    this.linkIndex = new LinkIndex(this.sourceOffsets[sources.length], links);
  }

  /** The neighbours of the result are entity indexes in each record's own source, and its runner-up is a record index. */
  explainPair(leftRecord: number, rightRecord: number): EncodedExplanation {
    const { sourceOffsets, sources } = this;
    const isSwapped = findSourceIndex(sourceOffsets, leftRecord) > findSourceIndex(sourceOffsets, rightRecord);
    const records = isSwapped ? [rightRecord, leftRecord] : [leftRecord, rightRecord];
    const [left, right] = records.map((record) => findSourceIndex(sourceOffsets, record));
    const explainer = getOrCreate(this.explainers, left * sources.length + right, () =>
      this.createExplainer({ left, right }),
    );
    const [leftEntity, rightEntity] = [records[0] - sourceOffsets[left], records[1] - sourceOffsets[right]];
    const { constraint = this.findIdentityConstraint({ left, right }, leftEntity, rightEntity), ...evidence } =
      explainer.explainPair(leftEntity, rightEntity);
    const explanation = { ...evidence, constraint };
    const runnerUp = this.linkIndex.listLinks(leftRecord).find(({ record }) => record !== rightRecord);
    return {
      ...(isSwapped ? swapExplanationSides(explanation) : explanation),
      runnerUp: runnerUp ? [runnerUp.record, runnerUp.probability] : null,
    };
  }

  /** Returns what a shared IRI, or the disjoint classes of two nodes of one graph, imply. */
  private findIdentityConstraint(pair: SourcePair, leftEntity: number, rightEntity: number): Constraint | undefined {
    if (pair.left === pair.right)
      return this.getClasses(pair.left).areDisjoint(leftEntity, rightEntity)
        ? { reason: 'different-kinds' }
        : undefined;
    const id = this.sources[pair.left].graph.entities[leftEntity];
    const isSameIri = id === this.sources[pair.right].graph.entities[rightEntity] && isGlobalId(id);
    return isSameIri ? { reason: 'same-iri' } : undefined;
  }

  private createExplainer(pair: SourcePair): Explainer {
    const { sourceOffsets, linkIndex } = this;
    const sources = preprocessSourcePair(this.sources, pair, this.options);
    const leftCount = sources.left.graph.entities.length;
    const [from, to] = [sourceOffsets[pair.right], sourceOffsets[pair.right + 1]];
    const createPair = (leftIndex: number, rightIndex: number, probability: number): ScoredPair => {
      return { leftIndex, rightIndex, probability, match: probability > this.options.threshold, origin: 'predicted' };
    };
    const getRow = (entity: number): ScoredPair[] =>
      linkIndex
        .listLinks(sourceOffsets[pair.left] + entity)
        .filter(({ record }) => record >= from && record < to)
        .map(({ record, probability }) => createPair(entity, record - from, probability));
    const probabilities = collectMatchProbabilities(leftCount, getRow);
    const forcedPairs: EntityPair[] = [];
    if (sources.identifiers ?? sources.alwaysMatchRules)
      for (let entity = 0; entity < leftCount; entity++)
        for (const { rightIndex, probability } of getRow(entity))
          if (probability === 1) forcedPairs.push([entity, rightIndex]);
    const labels = { seeds: [], confirmed: [], rejected: [], sameIri: [], sameIdentifier: forcedPairs };
    // Within one source, two records may have the very same neighbour.
    const hasSharedNeighbours = pair.left === pair.right && sources.left.graph.triples.subject.length > 0;
    return new Explainer({
      task: { rules: createRules(sources, labels) },
      sources,
      getPairs: () => [],
      getMatchProbabilities: () => probabilities,
      neighbourProbabilities: hasSharedNeighbours
        ? collectMatchProbabilities(leftCount, (entity) => [createPair(entity, entity, 1), ...getRow(entity)])
        : undefined,
    });
  }
}
