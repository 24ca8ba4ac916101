import { InputError } from '../common/errors.js';
import { gather } from '../graph/collections/typed-arrays.js';
import { findNameIndexes, type KnowledgeGraph, type Triples } from '../graph/model/knowledge-graph.js';
import { type TriplePart, TripleSet } from '../graph/triple-set.js';

/** A model that scores partial triples, such as `alignment.embeddings.left`. */
export interface CompletionModel {
  readonly graph: KnowledgeGraph;
  energies(partialTriple: Partial<Record<TriplePart, number>>): Float32Array;
}

export interface RankMetrics {
  readonly meanRank: number;
  readonly mrr: number;
  readonly hits1: number;
  readonly hits10: number;
}

/** `filtered` ranks exclude the other true answers, in the graph or in the test set. */
export type CompletionMetrics = Readonly<Record<'raw' | 'filtered', RankMetrics>>;

export interface CompletionEvaluation {
  readonly triples: number;
  /** The number of test triples that were skipped, because the graph lacks one of their entities or their relation. */
  readonly skipped: number;
  /** Heads and tails together. */
  readonly entities: CompletionMetrics;
  readonly relations: CompletionMetrics;
}

/**
 * Masks each part of each triple of `testGraph` in turn, and ranks the true answer among all. Ties get their mean rank.
 */
export function evaluateCompletion(model: CompletionModel, testGraph: KnowledgeGraph): CompletionEvaluation {
  const triples = reindexTriples(testGraph, model.graph);
  const trueTripleSets = [new TripleSet(model.graph.triples), new TripleSet(triples)];
  const computeMetrics = (parts: readonly TriplePart[]): CompletionMetrics => {
    const [raw, filtered]: number[][] = [[], []];
    triples.subject.forEach((head, index) => {
      const triple = { head, relation: triples.relation[index], tail: triples.object[index] };
      for (const part of parts) {
        const partialTriple = { ...triple, [part]: undefined };
        const energies = model.energies(partialTriple);
        const trueEnergy = energies[triple[part]];
        const trueAnswers = new Set(trueTripleSets.flatMap((tripleSet) => tripleSet.findCompletions(partialTriple)));
        const trueAnswerEnergies = Float32Array.from(trueAnswers, (answer) => energies[answer]);
        const lowerCount = countLowerEnergies(energies, trueEnergy);
        raw.push(0.5 + lowerCount);
        filtered.push(1 + lowerCount - countLowerEnergies(trueAnswerEnergies, trueEnergy));
      }
    });
    return { raw: summarizeRanks(raw), filtered: summarizeRanks(filtered) };
  };
  return {
    triples: triples.subject.length,
    skipped: testGraph.triples.subject.length - triples.subject.length,
    entities: computeMetrics(['head', 'tail']),
    relations: computeMetrics(['relation']),
  };
}

/** An energy equal to `trueEnergy` counts as one half, including that of the true answer itself. */
function countLowerEnergies(energies: Float32Array, trueEnergy: number): number {
  let doubledCount = 0;
  for (let index = 0; index < energies.length; index++)
    doubledCount += +(energies[index] < trueEnergy) + +(energies[index] <= trueEnergy);
  return doubledCount / 2;
}

function summarizeRanks(ranks: readonly number[]): RankMetrics {
  const computeMean = (metric: (rank: number) => number | boolean): number =>
    ranks.reduce((sum, rank) => sum + Number(metric(rank)), 0) / ranks.length;
  return {
    meanRank: computeMean((rank) => rank),
    mrr: computeMean((rank) => 1 / rank),
    hits1: computeMean((rank) => rank <= 1),
    hits10: computeMean((rank) => rank <= 10),
  };
}

/** Returns the test triples in the indexes of `graph`, without those whose entities or relation it lacks. */
export function reindexTriples({ entities, relations, triples }: KnowledgeGraph, graph: KnowledgeGraph): Triples {
  const entityIndexes = findNameIndexes(entities, graph.entities);
  const [subject, object] = [gather(entityIndexes, triples.subject), gather(entityIndexes, triples.object)];
  const relation = gather(findNameIndexes(relations, graph.relations), triples.relation);
  const isKnown = (_: number, index: number): boolean =>
    subject[index] >= 0 && relation[index] >= 0 && object[index] >= 0;
  if (!subject.some(isKnown))
    throw new InputError('No test triple has a head, relation and tail that the graph contains');
  return { subject: subject.filter(isKnown), relation: relation.filter(isKnown), object: object.filter(isKnown) };
}
