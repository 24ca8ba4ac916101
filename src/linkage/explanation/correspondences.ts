import { decodeRelation, isIncoming } from '../../graph/model/directed-relation.js';
import { listTypeAssertions } from '../../graph/type-assertions.js';
import { computeTermCooccurrence } from '../features/term-cooccurrence.js';
import type { TermSets } from '../indexes/vocabulary.js';
import { createPairTable } from '../pairs/pair-table.js';
import { isDerivedAttribute } from '../task/derived-attributes.js';
import type { LinkageSource } from '../task/sources.js';
import type { Explainer } from './explainer.js';

/** A relation, attribute or class of the left graph, and its equivalent in the right graph. */
export interface Correspondence {
  readonly kind: 'relation' | 'attribute' | 'class';
  readonly left: string;
  readonly right: string;
  /** Whether two relations have opposite directions, such as "wrote" and "author". */
  readonly inverse: boolean;
  /** From 0 to 1. */
  readonly strength: number;
  /** The number of matches that support it; for relations, the number of edges between matches. */
  readonly support: number;
}

const MIN_RELATION_STRENGTH = 0.5;
const MIN_RELATION_SUPPORT = 2;
const MIN_CLASS_STRENGTH = 0.25;

/** Returns relations, then attributes, then classes, each by descending support × strength. */
export function findCorrespondences(explainer: Explainer): Correspondence[] {
  return [findRelationCorrespondences, findAttributeCorrespondences, findClassCorrespondences].flatMap((find) =>
    find(explainer).sort((a, b) => b.support * b.strength - a.support * a.strength),
  );
}

function findRelationCorrespondences({ relationAlignment, ranking: { sources } }: Explainer): Correspondence[] {
  const correspondences: Correspondence[] = [];
  relationAlignment.strength.forEach((strength, pairIndex) => {
    const leftDirectedRelation = relationAlignment.pairs.first[pairIndex];
    const rightDirectedRelation = relationAlignment.pairs.second[pairIndex];
    const support = Math.round(relationAlignment.support[pairIndex]);
    if (isIncoming(leftDirectedRelation) || strength < MIN_RELATION_STRENGTH || support < MIN_RELATION_SUPPORT) return;
    const left = sources.left.graph.relations[decodeRelation(leftDirectedRelation)];
    const right = sources.right.graph.relations[decodeRelation(rightDirectedRelation)];
    const inverse = isIncoming(rightDirectedRelation);
    correspondences.push({ kind: 'relation', left, right, inverse, strength, support });
  });
  return correspondences;
}

function findAttributeCorrespondences({
  attributeExplainer: { attributeAlignment, values },
}: Explainer): Correspondence[] {
  const isOwn = (attribute: number): boolean => !isDerivedAttribute(values.attributes[attribute]);
  return attributeAlignment
    .filter(({ left, right }) => isOwn(left) && isOwn(right))
    .map(({ left, right, strength, support }) => ({
      kind: 'attribute',
      left: values.attributes[left],
      right: values.attributes[right],
      inverse: false,
      strength,
      support,
    }));
}

/** Pairs each left class with the right class that contains most of the matches of its instances. */
function findClassCorrespondences({ ranking: { sources }, probabilities }: Explainer): Correspondence[] {
  const termCount = Math.max(sources.left.graph.entities.length, sources.right.graph.entities.length);
  const { start, rightTerm, affinity, support } = computeTermCooccurrence(
    { left: getClassSets(sources.left), right: getClassSets(sources.right), termCount },
    probabilities,
  );
  return sources.left.graph.entities.flatMap((left, type): Correspondence[] => {
    const best = start[type];
    if (best === start[type + 1] || affinity[best] < MIN_CLASS_STRENGTH) return [];
    const right = sources.right.graph.entities[rightTerm[best]];
    return [{ kind: 'class', left, right, inverse: false, strength: affinity[best], support: support[best] }];
  });
}

function getClassSets({ graph }: LinkageSource): TermSets {
  const { start, right: term } = createPairTable(listTypeAssertions(graph), graph.entities.length);
  return { start, term };
}
