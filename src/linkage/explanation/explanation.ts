import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import { getLabels } from '../../graph/text/names.js';
import { inferValueFormats } from '../../graph/text/value-formats.js';
import type { Ranking } from '../assignment/ranking.js';
import { decodeEvidence, type DecodingContext, type EncodedExplanation, type Evidence } from './evidence.js';
import type { Explainer } from './explainer.js';
import { findOutcomeCause, type Outcome } from './outcome.js';
import { OutcomeInputFinder } from './outcome-inputs.js';
import { createOutcome, type SummarizedEvidence } from './outcome-summary.js';
import { formatEntity } from './phrases.js';
import { listUnexplainedWords, type UnexplainedWords } from './unexplained-words.js';

/** Why two entities match, or why they do not. */
export interface Explanation<Entity = string> extends Evidence<Entity> {
  readonly outcome: Outcome<Entity>;
  /** The words of each entity's compared values that the other entity lacks, even as a typo or an abbreviation. */
  readonly unexplainedWords: UnexplainedWords;
}

/** A result, with the graphs as they were before preprocessing. */
interface ExplainedAlignment extends Readonly<Record<Side, KnowledgeGraph>> {
  readonly ranking: Ranking;
  readonly explainer: Explainer;
}

/** Builds the explanations of a result in memory. Their entities are identified by source id. */
export class ExplanationBuilder {
  private readonly outcomeInputs: OutcomeInputFinder;

  constructor(private readonly alignment: ExplainedAlignment) {
    this.outcomeInputs = new OutcomeInputFinder(alignment.ranking);
  }

  buildExplanation(leftIndex: number, rightIndex: number): Explanation {
    const { left, right, explainer } = this.alignment;
    const encoded = explainer.explainPair(leftIndex, rightIndex);
    const contexts = { left: createDecodingContext(left, leftIndex), right: createDecodingContext(right, rightIndex) };
    const evidence = decodeSummarizedEvidence(encoded, contexts.left, contexts.right);
    return { outcome: this.buildOutcome(leftIndex, rightIndex, evidence), ...evidence };
  }

  private buildOutcome(leftIndex: number, rightIndex: number, evidence: SummarizedEvidence): Outcome {
    const input = this.outcomeInputs.findInput(leftIndex, rightIndex);
    const { competitor, ...outcome } = createOutcome(input, findOutcomeCause(input), evidence, ({ side, entity }) => {
      const { entities, literals } = this.alignment[side];
      return formatEntity(entities[entity], getLabels(literals[entity]));
    });
    return {
      ...outcome,
      competitor: competitor && { ...competitor, entity: this.alignment[competitor.side].entities[competitor.entity] },
    };
  }
}

/** Decodes the evidence of a pair, and adds its unexplained words. */
export function decodeSummarizedEvidence<Entity>(
  encoded: EncodedExplanation,
  left: DecodingContext<Entity>,
  right: DecodingContext<Entity>,
): Omit<Explanation<Entity>, 'outcome'> {
  const evidence = decodeEvidence(encoded, left, right);
  const literals = { left: left.literals, right: right.literals };
  return { ...evidence, unexplainedWords: listUnexplainedWords(evidence.values, encoded.types, literals) };
}

export function createDecodingContext(graph: KnowledgeGraph, entity: number): DecodingContext<string> {
  const { entities, relations, literals } = graph;
  return {
    getEntity: (index) => entities[index],
    relations,
    literals: literals[entity],
    formats: inferValueFormats(graph),
  };
}
