import type { Literal } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import type { Ranking } from '../assignment/ranking.js';
import type { MatchProbabilities } from '../pairs/pair-table.js';
import { EdgeCompatibility } from '../pcg/edge-compatibility.js';
import { PcgNeighbourFinder } from '../pcg/neighbour-finder.js';
import { alignSourceRelations, type RelationAlignment } from '../pcg/relation-alignment.js';
import { normalizeColumns, type NormalizedColumns } from '../preprocessing/columns/normalize-columns.js';
import { ENTITY_ID_ATTRIBUTE } from '../preprocessing/serial-columns.js';
import { RecordExplainer } from '../records/record-explainer.js';
import { areTabular } from '../records/record-tables.js';
import type { ColumnType } from '../task/column-types.js';
import { isDerivedAttribute } from '../task/derived-attributes.js';
import type { LinkageTask } from '../task/linkage-task.js';
import { AttributeExplainer } from './attribute-explainer.js';
import { findConstraint } from './constraints.js';
import type { EncodedExplanation, EncodedLiteral, EncodedNeighbourEvidence } from './evidence.js';

const MAX_EVIDENCE_COUNT = 20;

/** The part of a `Ranking` that evidence depends on, which can also be restored from a run's stored pairs. */
export interface ExplainedResult extends Pick<Ranking, 'sources' | 'getPairs' | 'getMatchProbabilities'> {
  readonly task: Pick<LinkageTask, 'rules'>;
  /** The pairs that count as matched neighbours. Default: those of `getMatchProbabilities`. */
  readonly neighbourProbabilities?: MatchProbabilities;
}

/** Computes the evidence for and against pairs. It reads only a result and the graphs, so it works for any method. */
export class Explainer {
  readonly probabilities: MatchProbabilities;
  readonly relationAlignment: RelationAlignment;
  private readonly neighbourProbabilities: MatchProbabilities;
  private readonly isTabular: boolean;
  private readonly columns: Record<Side, NormalizedColumns>;
  private readonly edgeFinder: PcgNeighbourFinder;
  private readonly edgeCompatibility: EdgeCompatibility;
  private cachedAttributeExplainer: AttributeExplainer | undefined;
  private cachedRecordExplainer: RecordExplainer | undefined;

  constructor(readonly ranking: ExplainedResult) {
    const { sources } = ranking;
    const [left, right] = [sources.left.adjacency, sources.right.adjacency];
    this.probabilities = ranking.getMatchProbabilities();
    this.neighbourProbabilities = ranking.neighbourProbabilities ?? this.probabilities;
    this.relationAlignment = alignSourceRelations(sources, this.neighbourProbabilities);
    this.isTabular = areTabular(sources);
    this.columns = normalizeColumns(sources);
    this.edgeFinder = new PcgNeighbourFinder(left, right, this.neighbourProbabilities);
    this.edgeCompatibility = new EdgeCompatibility(left, right, this.relationAlignment);
  }

  /** Tables need it only for their correspondences. */
  get attributeExplainer(): AttributeExplainer {
    return (this.cachedAttributeExplainer ??= new AttributeExplainer(this.ranking.sources, this.probabilities));
  }

  /** Compares values as the default method's scorer does for this kind of input. */
  private get valueExplainer(): AttributeExplainer | RecordExplainer {
    const { sources } = this.ranking;
    if (!this.isTabular) return this.attributeExplainer;
    return (this.cachedRecordExplainer ??= new RecordExplainer(sources, this.probabilities));
  }

  /** Explains any pair, whether or not it is a candidate. Each list is sorted by descending absolute weight. */
  explainPair(leftIndex: number, rightIndex: number): EncodedExplanation {
    const runnerUp = this.ranking.getPairs(leftIndex, 2).find((pair) => pair.rightIndex !== rightIndex);
    return {
      neighbours: selectTopByWeight(this.findNeighbourEvidence(leftIndex, rightIndex), (evidence) => evidence[5]),
      ...this.findValueEvidence(leftIndex, rightIndex),
      runnerUp: runnerUp ? [runnerUp.rightIndex, runnerUp.probability] : null,
      constraint: findConstraint(this.ranking.task, leftIndex, rightIndex),
    };
  }

  private findNeighbourEvidence(leftIndex: number, rightIndex: number): EncodedNeighbourEvidence[] {
    const { edgeFinder, edgeCompatibility, neighbourProbabilities: probabilities } = this;
    edgeFinder.setLeftEntity(leftIndex);
    const evidence: EncodedNeighbourEvidence[] = [];
    for (let edgeIndex = 0, edgeCount = edgeFinder.findNeighbours(rightIndex); edgeIndex < edgeCount; edgeIndex++) {
      edgeCompatibility.compareLinks(edgeFinder.leftLinks[edgeIndex], edgeFinder.rightLinks[edgeIndex]);
      const neighbour = this.ranking.sources.left.adjacency.neighbours[edgeFinder.leftLinks[edgeIndex]];
      const probability = probabilities.probability[edgeFinder.pairIndexes[edgeIndex]];
      evidence.push([
        neighbour,
        probabilities.right[edgeFinder.pairIndexes[edgeIndex]],
        edgeCompatibility.leftRelation,
        edgeCompatibility.rightRelation,
        roundToThousandths(probability),
        roundToThousandths(probability * edgeCompatibility.logRatio),
      ]);
    }
    return evidence;
  }

  private findValueEvidence(leftIndex: number, rightIndex: number): Pick<EncodedExplanation, 'values' | 'types'> {
    const { sources } = this.ranking;
    const [left, right] = [sources.left.graph.literals[leftIndex], sources.right.graph.literals[rightIndex]];
    const comparisons = this.valueExplainer.compareRecords(leftIndex, rightIndex).filter(
      // An entity's id is not one of its literals in the input graph.
      ({ leftLiteral, rightLiteral }) =>
        left[leftLiteral].attribute !== ENTITY_ID_ATTRIBUTE && right[rightLiteral].attribute !== ENTITY_ID_ATTRIBUTE,
    );
    const selected = selectTopByWeight(comparisons, ({ weight }) => weight);
    return {
      values: selected.map(({ leftLiteral, rightLiteral, agreement, weight }) => [
        this.encodeLiteral('left', left, leftLiteral),
        this.encodeLiteral('right', right, rightLiteral),
        agreement,
        roundToThousandths(weight),
      ]),
      types: selected.map(({ leftLiteral, rightLiteral }) =>
        this.getComparedType(left[leftLiteral], right[rightLiteral]),
      ),
    };
  }

  /** A table's value that is split over several columns becomes one literal, since it was compared as a whole. */
  private encodeLiteral(side: Side, literals: readonly Literal[], literalIndex: number): EncodedLiteral {
    const literal = literals[literalIndex];
    const partAttributes = this.columns[side].splitAttributes.find((parts) => parts.includes(literal.attribute));
    if (!partAttributes || !this.isTabular) return isDerivedAttribute(literal.attribute) ? literal : literalIndex;
    const parts = partAttributes.flatMap((part) => literals.find(({ attribute }) => attribute === part) ?? []);
    return {
      attribute: parts.map(({ attribute }) => attribute).join(' + '),
      value: parts.map(({ value }) => value).join(' / '),
      language: '',
      datatype: '',
    };
  }

  /** Returns the type of the left value's column, or that of the right one if the left is free text. */
  private getComparedType(left: Literal, right: Literal): ColumnType {
    const leftType = this.columns.left.types.get(left.attribute) ?? 'text';
    return leftType === 'text' ? (this.columns.right.types.get(right.attribute) ?? 'text') : leftType;
  }
}

function selectTopByWeight<Evidence>(evidence: Evidence[], getWeight: (item: Evidence) => number): Evidence[] {
  if (evidence.length < 2) return evidence;
  const getAbsoluteWeight = (item: Evidence): number => Math.abs(getWeight(item));
  return evidence.sort((a, b) => getAbsoluteWeight(b) - getAbsoluteWeight(a)).slice(0, MAX_EVIDENCE_COUNT);
}

function roundToThousandths(value: number): number {
  return Math.round(1000 * value) / 1000;
}
