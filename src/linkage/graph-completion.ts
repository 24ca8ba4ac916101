import { InputError } from '../common/errors.js';
import { createL1DistanceFunction, type L1DistanceFunction, selectSmallest } from '../compute/kernels/distances.js';
import { ENERGY_TERMS } from '../compute/models/transe/model.js';
import { indexEntities, type KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import { getVector, type GraphVectors } from '../graph/model/vectors.js';
import { findRelation } from '../graph/text/names.js';
import { type TriplePart, TripleSet } from '../graph/triple-set.js';

const TRIPLE_PARTS = ['head', 'relation', 'tail'] as const satisfies TriplePart[];

/** A triple with one missing part. */
export type PartialTriple<Id> = Partial<Readonly<Record<TriplePart, Id | null>>>;

export function getMissingPart(partialTriple: PartialTriple<unknown>): TriplePart {
  const missingParts = TRIPLE_PARTS.filter((part) => partialTriple[part] === undefined || partialTriple[part] === null);
  if (missingParts.length === 1) return missingParts[0];
  throw new InputError(`Give two of head, relation and tail, not ${TRIPLE_PARTS.length - missingParts.length}`);
}

/** Predicts the missing part of a triple from one graph's embeddings. Entities and relations are given by index. */
export class TripleCompleter {
  private readonly distanceFunctions: Partial<Record<keyof GraphVectors, L1DistanceFunction>> = {};

  constructor(readonly vectors: GraphVectors) {}

  /** The energy ‖h + r − t‖₁ with each entity or relation as the missing part. The next call overwrites the result. */
  energies(partialTriple: PartialTriple<number>): Float32Array {
    const missingPart = getMissingPart(partialTriple);
    const { base, sign, shift } = ENERGY_TERMS[missingPart];
    const [baseVector, shiftVector] = [base, shift].map((part) =>
      getVector(this.vectors[getVectorKind(part)], partialTriple[part] as number),
    );
    const kind = getVectorKind(missingPart);
    const computeDistances = (this.distanceFunctions[kind] ??= createL1DistanceFunction(this.vectors[kind]));
    return computeDistances(baseVector.map((value, dimension) => value + sign * shiftVector[dimension]));
  }

  /**
   * The `count` answers with the lowest energy that are not in `excluded`. The given entity is excluded too, because a
   * short relation vector would rank it first.
   */
  best(
    partialTriple: PartialTriple<number>,
    count: number,
    excluded: ReadonlySet<number>,
  ): { answer: number; energy: number }[] {
    const energies = this.energies(partialTriple);
    const selected = new Int32Array(Math.min(count, energies.length));
    const givenEntity =
      getMissingPart(partialTriple) === 'relation' ? undefined : (partialTriple.head ?? partialTriple.tail);
    const selectedCount =
      selected.length > 0
        ? selectSmallest(energies, selected, (answer) => answer !== givenEntity && !excluded.has(answer))
        : 0;
    return Array.from(selected.subarray(0, selectedCount), (answer) => ({ answer, energy: energies[answer] }));
  }
}

function getVectorKind(part: TriplePart): keyof GraphVectors {
  return part === 'relation' ? 'relations' : 'entities';
}

/** A triple that the embeddings predict. A lower energy means a more plausible triple. */
export type Prediction = Readonly<Record<TriplePart, string>> & { readonly energy: number };

export interface Embedding {
  readonly kind: 'entity' | 'relation';
  readonly id: string;
  readonly vector: number[];
}

/** One graph's embeddings in the joint space, by source id. */
export class GraphEmbeddings extends TripleCompleter {
  private entityIndexes: Map<string, number> | undefined;
  private triples: TripleSet | undefined;

  constructor(
    readonly graph: KnowledgeGraph,
    vectors: GraphVectors,
  ) {
    super(vectors);
  }

  /** The `count` most plausible new triples that have the two given parts. */
  predict(partialTriple: PartialTriple<string>, count = 10): Prediction[] {
    const missingPart = getMissingPart(partialTriple);
    if (!Number.isSafeInteger(count) || count < 0)
      throw new InputError(`count must be a non-negative integer, not ${count}`);
    const givenParts = TRIPLE_PARTS.filter((part) => part !== missingPart);
    const indexedTriple = Object.fromEntries(
      givenParts.map((part) => [part, this.getIndex(part, partialTriple[part] as string)]),
    );
    const existingAnswers = (this.triples ??= new TripleSet(this.graph.triples)).findCompletions(indexedTriple);
    return this.best(indexedTriple, count, new Set(existingAnswers)).map(({ answer, energy }) => {
      const [head, relation, tail] = TRIPLE_PARTS.map(
        (part) => this.graph[getVectorKind(part)][part === missingPart ? answer : indexedTriple[part]],
      );
      return { head, relation, tail, energy };
    });
  }

  *[Symbol.iterator](): Generator<Embedding> {
    for (const [kind, vectorKind] of [
      ['entity', 'entities'],
      ['relation', 'relations'],
    ] as const) {
      for (const [row, id] of this.graph[vectorKind].entries())
        yield { kind, id, vector: [...getVector(this.vectors[vectorKind], row)] };
    }
  }

  private getIndex(part: TriplePart, id: string): number {
    if (part === 'relation') return findRelation(id, this.graph.relations, 'The graph');
    const entity = (this.entityIndexes ??= indexEntities(this.graph)).get(id);
    if (entity === undefined) throw new InputError(`The graph has no entity "${id}"`, 'NOT_FOUND');
    return entity;
  }
}
