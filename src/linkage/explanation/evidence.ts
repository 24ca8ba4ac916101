import { describeDirectedRelation } from '../../graph/model/directed-relation.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { getOtherSide } from '../../graph/model/side.js';
import { areLiteralsEqual } from '../../graph/text/literal-equality.js';
import { type FormattedLiteral, getValueFormat, type ValueFormats } from '../../graph/text/value-formats.js';
import { type Agreement, AGREEMENTS, EQUAL, getReportedAgreement } from '../features/comparators/agreement.js';
import type { ColumnType } from '../task/column-types.js';
import type { Constraint } from './outcome.js';

/**
 * Evidence is encoded as tuples of numbers, because a run stores it for every pair. A weight is a log-likelihood ratio:
 * the term that the scorer sums, under the correspondences estimated from the final pairs.
 */
export type EncodedNeighbourEvidence = [
  leftNeighbour: number,
  rightNeighbour: number,
  leftDirectedRelation: number,
  rightDirectedRelation: number,
  probability: number,
  weight: number,
];
/** An index into the entity's literals, or a literal that preprocessing has derived, which the input graph lacks. */
export type EncodedLiteral = number | Literal;
/** `agreement` is an index into AGREEMENTS. */
export type EncodedValueEvidence = [
  leftLiteral: EncodedLiteral,
  rightLiteral: EncodedLiteral,
  agreement: number,
  weight: number,
];
export type EncodedCandidate = [entity: number, probability: number];

export interface EncodedExplanation {
  readonly neighbours: readonly EncodedNeighbourEvidence[];
  readonly values: readonly EncodedValueEvidence[];
  /** By index in `values`: the type as which they were compared. Runs of 0.1.0 did not store it. */
  readonly types?: readonly ColumnType[];
  /** The left entity's best other candidate. */
  readonly runnerUp: EncodedCandidate | null;
  /** Absent unless a rule, an identifier or a type decides the pair. */
  readonly constraint?: Constraint;
}

/** A triple, from the perspective of one of its entities. */
export interface Edge<Entity> {
  readonly relation: string;
  /** Whether the neighbour is the object of the triple. */
  readonly isOutgoing: boolean;
  readonly entity: Entity;
}

/** The values that two entities have for corresponding attributes. */
export interface ComparedValues {
  readonly left: Literal;
  readonly right: Literal;
  readonly agreement: Agreement;
  readonly weight: number;
}

/** The evidence behind a pair's probability. A weight is a natural-log likelihood ratio: positive supports a match. */
export interface Evidence<Entity = string> {
  /** Neighbours of the two entities that are themselves a probable pair. */
  readonly neighbours: readonly { left: Edge<Entity>; right: Edge<Entity>; probability: number; weight: number }[];
  readonly values: readonly ComparedValues[];
  /** Those of `values` that disagree and weigh against the pair. */
  readonly conflicts: readonly ComparedValues[];
  /** The left entity's best other candidate. */
  readonly runnerUp: { entity: Entity; probability: number } | null;
}

/** Resolves the indexes of one side of an `EncodedExplanation`. */
export interface DecodingContext<Entity> {
  readonly getEntity: (index: number) => Entity;
  readonly relations: readonly string[];
  /** The literals of the pair's entity on this side. */
  readonly literals: readonly Literal[];
  readonly formats: ValueFormats;
}

export function decodeEvidence<Entity>(
  { neighbours, values, runnerUp }: EncodedExplanation,
  left: DecodingContext<Entity>,
  right: DecodingContext<Entity>,
): Evidence<Entity> {
  const decodeEdge = (
    { relations, getEntity }: DecodingContext<Entity>,
    directedRelation: number,
    neighbour: number,
  ): Edge<Entity> => ({
    ...describeDirectedRelation(relations, directedRelation),
    entity: getEntity(neighbour),
  });
  const decodeLiteral = ({ literals, formats }: DecodingContext<Entity>, encoded: EncodedLiteral): FormattedLiteral => {
    const literal = typeof encoded === 'number' ? literals[encoded] : encoded;
    return { literal, format: getValueFormat(literal, formats) };
  };
  const comparedValues = values.map(([leftLiteral, rightLiteral, agreement, weight]) => {
    const [leftValue, rightValue] = [decodeLiteral(left, leftLiteral), decodeLiteral(right, rightLiteral)];
    return {
      left: leftValue.literal,
      right: rightValue.literal,
      agreement: getReportedAgreement(AGREEMENTS[agreement], areLiteralsEqual(leftValue, rightValue)),
      weight,
    };
  });
  return {
    neighbours: neighbours.map(([leftNeighbour, rightNeighbour, leftRelation, rightRelation, probability, weight]) => ({
      left: decodeEdge(left, leftRelation, leftNeighbour),
      right: decodeEdge(right, rightRelation, rightNeighbour),
      probability,
      weight,
    })),
    values: comparedValues,
    conflicts: comparedValues.filter(
      ({ agreement, weight }, index) => weight < 0 && agreement !== 'equal' && values[index][2] !== EQUAL,
    ),
    runnerUp: runnerUp && { entity: right.getEntity(runnerUp[0]), probability: runnerUp[1] },
  };
}

/** Returns the explanation of the reversed pair. Its `runnerUp` is unchanged, and must be replaced. */
export function swapExplanationSides({
  neighbours,
  values,
  constraint,
  ...rest
}: EncodedExplanation): EncodedExplanation {
  return {
    ...rest,
    neighbours: neighbours.map(([left, right, leftRelation, rightRelation, ...scores]) => [
      right,
      left,
      rightRelation,
      leftRelation,
      ...scores,
    ]),
    values: values.map(([left, right, ...scores]) => [right, left, ...scores]),
    constraint: constraint?.side ? { ...constraint, side: getOtherSide(constraint.side) } : constraint,
  };
}
