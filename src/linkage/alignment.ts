import { InputError } from '../common/errors.js';
import type { DeviceName } from '../compute/devices/device.js';
import { indexEntities, type KnowledgeGraph } from '../graph/model/knowledge-graph.js';
import type { CuratedMapping } from '../graph/model/labels.js';
import type { Origin, Ranking, ScoredPair } from './assignment/ranking.js';
import { rankByInformativeness } from './explanation/active-learning.js';
import { type Correspondence, findCorrespondences } from './explanation/correspondences.js';
import { Explainer } from './explanation/explainer.js';
import { type Explanation, ExplanationBuilder } from './explanation/explanation.js';
import { GraphEmbeddings } from './graph-completion.js';
import type { MethodResult } from './methods/method.js';
import { type ColumnDescription, describeColumns } from './preprocessing/columns/describe-columns.js';
import { areTabular } from './records/record-tables.js';
import type { ModelState } from './scoring/model-state.js';
import type { Cardinality } from './task/cardinality.js';

export interface Link {
  readonly left: string;
  readonly right: string;
  readonly probability: number;
  readonly match: boolean;
  readonly origin: Origin;
}

/** The result of aligning two graphs. Entities are identified by their source ids. */
export class Alignment {
  /** The cardinality that the run used: the `cardinality` option, or else its estimate. */
  readonly cardinality: Cardinality;
  /** The device that the model was trained on. */
  readonly device: DeviceName;
  /** Whether the run was incremental from the `earlier` result. */
  readonly isWarm: boolean;
  /** The learned weights of soft-pcg or epea. */
  readonly state: ModelState | undefined;
  /** The learned vectors of iptranse. */
  readonly embeddings: Readonly<Record<'left' | 'right', GraphEmbeddings>> | undefined;
  private cachedExplainer: Explainer | undefined;
  private explanationBuilder: ExplanationBuilder | undefined;
  private entityIndexes: Map<string, number>[] | undefined;

  constructor(
    readonly left: KnowledgeGraph,
    readonly right: KnowledgeGraph,
    /** The same result by entity index. */
    readonly ranking: Ranking,
    { device, state, embeddings, isWarm = false }: MethodResult,
    /** The seed file's broad, narrow and close matches, and its exact ones that a curator made. */
    readonly curatedMappings: readonly CuratedMapping[] = [],
  ) {
    this.cardinality = ranking.task.cardinality;
    this.device = device;
    this.isWarm = isWarm;
    this.state = state;
    this.embeddings = embeddings && {
      left: new GraphEmbeddings(left, embeddings.left),
      right: new GraphEmbeddings(right, embeddings.right),
    };
  }

  /** Created on first use, because it costs about as much as one iteration. */
  get explainer(): Explainer {
    return (this.cachedExplainer ??= new Explainer(this.ranking));
  }

  /**
   * Yields the matches and suspect seeds, and the `top` best candidates of each left entity, by descending probability.
   */
  *links(top = 0): Generator<Link> {
    for (const row of this.ranking.iterateRows(top)) for (const pair of row) yield this.toLink(pair);
  }

  /**
   * The seeds that the evidence contradicts. They are not matches, and their entities were matched as if unlabelled.
   */
  suspectSeeds(): Link[] {
    const suspects: Link[] = [];
    for (const link of this.links()) if (link.origin === 'suspect-seed') suspects.push(link);
    return suspects;
  }

  /** The `count` unlabelled pairs whose labels would be most informative. */
  questions(count: number): (Link & { informativeness: number })[] {
    return rankByInformativeness(this.ranking)
      .slice(0, count)
      .map((pair) => ({ ...this.toLink(pair), informativeness: pair.informativeness }));
  }

  /** The columns of two tables, with the inferred or declared type of each. Empty for other graphs. */
  columns(): ColumnDescription[] {
    const { sources } = this.ranking;
    return areTabular(sources) ? describeColumns(sources) : [];
  }

  /** The relations, attributes and classes that correspond between the two graphs. */
  correspondences(): Correspondence[] {
    return findCorrespondences(this.explainer);
  }

  /** Why any two entities match, or why they do not. Throws an `InputError` for an unknown id. */
  explain(leftId: string, rightId: string): Explanation {
    const entityIndexes = (this.entityIndexes ??= [this.left, this.right].map(indexEntities));
    const [leftIndex, rightIndex] = [leftId, rightId].map((id, side) => {
      const entity = entityIndexes[side].get(id);
      if (entity === undefined)
        throw new InputError(`The ${side ? 'right' : 'left'} graph has no entity "${id}"`, 'NOT_FOUND');
      return entity;
    });
    return (this.explanationBuilder ??= new ExplanationBuilder(this)).buildExplanation(leftIndex, rightIndex);
  }

  private toLink({ leftIndex, rightIndex, probability, match, origin }: ScoredPair): Link {
    return { left: this.left.entities[leftIndex], right: this.right.entities[rightIndex], probability, match, origin };
  }
}
