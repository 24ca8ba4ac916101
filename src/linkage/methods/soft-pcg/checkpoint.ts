import type { SchemaAlignment } from '../../features/schema-alignment.js';
import type { OddsTable } from '../../pairs/candidate-table.js';
import type { MatchProbabilities } from '../../pairs/pair-table.js';
import type { RelationAlignment } from '../../pcg/relation-alignment.js';
import type { TrainerCheckpoint } from '../../scoring/scorer-trainer.js';
import type { Anchors } from '../../task/anchors.js';
import type { DirtyRowCheckpoint } from './dirty-row-tracker.js';
import type { ScheduleCheckpoint } from './schedule.js';
import type { SeedCheckpoint } from './training/seed-partition.js';

/** What an iteration takes over from the state of the previous one. */
export interface CarriedState {
  readonly anchors: Anchors;
  readonly probabilities: MatchProbabilities;
  readonly schemaAlignment: SchemaAlignment;
  readonly relationAlignment: RelationAlignment;
}

/** The stored form of a full run before an iteration. Changing a key makes stored checkpoints unreadable. */
export interface Checkpoint {
  /** The number of the iteration. */
  readonly round: number;
  /** The state of the random number generator. */
  readonly random: number;
  readonly schedule: ScheduleCheckpoint;
  readonly seeds: SeedCheckpoint;
  readonly learner: TrainerCheckpoint;
  readonly agenda: DirtyRowCheckpoint;
  /** The previous assignment is recomputed from this. */
  readonly table: OddsTable;
  readonly textCandidates: Int32Array;
  readonly before?: StoredCarriedState;
}

interface StoredCarriedState {
  readonly anchors: Anchors;
  readonly beliefs: MatchProbabilities;
  readonly lore: SchemaAlignment;
  readonly roles: Pick<RelationAlignment, 'pairs' | 'strength' | 'support'> & {
    readonly byLeftRole: RelationAlignment['pairsByLeftRelation'];
    readonly leftEcho: Float32Array;
    readonly rightEcho: Float32Array;
    readonly leftNovelty: Float32Array;
    readonly rightNovelty: Float32Array;
  };
}

export function encodeCarriedState(state: CarriedState): StoredCarriedState {
  const { anchors, probabilities, schemaAlignment, relationAlignment } = state;
  return {
    anchors,
    beliefs: probabilities,
    lore: schemaAlignment,
    roles: {
      pairs: relationAlignment.pairs,
      strength: relationAlignment.strength,
      support: relationAlignment.support,
      byLeftRole: relationAlignment.pairsByLeftRelation,
      leftEcho: relationAlignment.leftCounterpartRate,
      rightEcho: relationAlignment.rightCounterpartRate,
      leftNovelty: relationAlignment.leftUncertainty,
      rightNovelty: relationAlignment.rightUncertainty,
    },
  };
}

export function decodeCarriedState(stored: StoredCarriedState): CarriedState {
  return {
    anchors: stored.anchors,
    probabilities: stored.beliefs,
    schemaAlignment: stored.lore,
    relationAlignment: {
      pairs: stored.roles.pairs,
      strength: stored.roles.strength,
      support: stored.roles.support,
      pairsByLeftRelation: stored.roles.byLeftRole,
      leftCounterpartRate: stored.roles.leftEcho,
      rightCounterpartRate: stored.roles.rightEcho,
      leftUncertainty: stored.roles.leftNovelty,
      rightUncertainty: stored.roles.rightNovelty,
    },
  };
}
