import type { Adjacency } from '../../graph/adjacency.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { EntityPair } from '../pairs/pair-table.js';
import type { ColumnCorrespondence, ColumnType } from './column-types.js';
import type { Identifiers } from './identifiers.js';

/** A graph after preprocessing, as the methods read it. Entities and literals keep their indexes. */
export interface LinkageSource {
  readonly graph: KnowledgeGraph;
  readonly adjacency: Adjacency;
  readonly attributes: ReadonlySet<string>;
  readonly nameAttributes: ReadonlySet<string>;
  /** The name attribute, if it was inferred from its values. */
  readonly inferredNameAttribute?: string;
  /** By attribute: the type that the user's rules give it. */
  readonly declaredTypes?: ReadonlyMap<string, ColumnType>;
  /** The serial-number attributes that are evidence, because the other graph shares them. */
  readonly sharedKeys: readonly string[];
  /** By entity: 1 if it is only evidence, because it is not of the requested types or is auxiliary, as a built-in is. */
  readonly isOutOfScope: Uint8Array;
  /** By entity: its mask of `ENTITY_KINDS`. */
  readonly kinds: Uint8Array;
}

/** A user's never-match or always-match rule, with each entity's values. */
export interface ColumnRule {
  /** Such as `rules.neverMatchIfDifferent[0] (born)`. */
  readonly name: string;
  /** The attributes that it compares. */
  readonly columns: ColumnCorrespondence;
  readonly keys: Identifiers;
}

export interface LinkageSources {
  readonly left: LinkageSource;
  readonly right: LinkageSource;
  readonly identifiers: Identifiers | undefined;
  readonly declaredCorrespondences?: readonly ColumnCorrespondence[];
  readonly neverMatchRules?: readonly ColumnRule[];
  readonly alwaysMatchRules?: readonly ColumnRule[];
  /** Pairs of relation indexes that have the same name in both graphs. */
  readonly sameRelations: readonly EntityPair[];
  /** Describes each option that the data contradicts. */
  readonly warnings: readonly string[];
}
