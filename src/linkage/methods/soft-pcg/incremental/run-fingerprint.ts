import { crc32 } from 'node:zlib';
import { hashInt32 } from '../../../../compute/numeric/random.js';
import type { KnowledgeGraph } from '../../../../graph/model/knowledge-graph.js';
import { type Side, SIDES } from '../../../../graph/model/side.js';
import type { EntityPair } from '../../../pairs/pair-table.js';
import type { ModelState, RunFingerprint } from '../../../scoring/model-state.js';
import type { Cardinality } from '../../../task/cardinality.js';
import { isDerivedAttribute } from '../../../task/derived-attributes.js';
import type { LinkageTask } from '../../../task/linkage-task.js';
import { hasRules } from '../../../task/options/rule-options.js';
import type { LinkageSources } from '../../../task/sources.js';

// Saved models contain the results of these functions, so a change to any of them invalidates warm starts.

/** Bounds a fingerprint's size. If the negative labels of one entity change, its whole bucket is rescored. */
const BUCKET_COUNT = 8192;
/** Bounds a fingerprint's size. Further suspect seeds are audited again by the next run. */
const MAX_SUSPECT_COUNT = 10_000;
/** These two cardinalities are stored as the value of `manyToOne`. */
const CARDINALITY_KEYS: Partial<Record<Cardinality, boolean>> = { 'one-to-one': false, 'many-to-one': true };

/** A task, with the model that its training starts from. */
type TrainingInput = LinkageTask & { readonly state?: ModelState };

/** Returns the fingerprint of a run that has trained its scorer on `task`. */
export function createFingerprint(task: TrainingInput, suspectSeeds: readonly EntityPair[]): RunFingerprint {
  return {
    settings: serializeSettings(task),
    trainedOn: measureInputSizes(task),
    turnover: 0,
    refusals: computeNegativeLabelChecksums(task),
    suspects: suspectSeeds.slice(0, MAX_SUSPECT_COUNT).map((seed) => hashPair(task.sources, seed)),
  };
}

/** Returns a hash bucket that depends only on the entity's side and id. */
export function getEntityBucket(sources: LinkageSources, side: Side, entity: number): number {
  return 2 * (hashEntity(sources, side, entity) % (BUCKET_COUNT / 2)) + Number(side === 'right');
}

/** Returns a hash that depends only on the ids of the pair's entities. */
export function hashPair(sources: LinkageSources, [leftEntity, rightEntity]: EntityPair): number {
  return hashInt32(hashInt32(hashEntity(sources, 'left', leftEntity)) + hashEntity(sources, 'right', rightEntity));
}

function hashEntity(sources: LinkageSources, side: Side, entity: number): number {
  return crc32(sources[side].graph.entities[entity]);
}

function serializeSettings({ sources, cardinality, options, state }: TrainingInput): string {
  const { randomSeed, types, nameProperties, identifierProperties, ignoredProperties } = options;
  const cardinalityKey = CARDINALITY_KEYS[cardinality] ?? cardinality;
  const names = [...nameProperties, ...SIDES.flatMap((side) => sources[side].inferredNameAttribute ?? [])];
  const sharedKeys = SIDES.flatMap((side) => sources[side].sharedKeys);
  const settings = [randomSeed, cardinalityKey, types, names, identifierProperties, ignoredProperties, ...sharedKeys];
  const rules = hasRules(options.rules) ? [options.rules] : [];
  const initialModel = state ? [crc32(JSON.stringify([state.features, state.weights]))] : [];
  return JSON.stringify([...settings, ...rules, ...initialModel]);
}

/** Returns the in-scope entities, triples and literals of each graph, the shared IRIs, and the other labels. */
function measureInputSizes({ sources, labels }: LinkageTask): number[] {
  const { seeds, confirmed, sameIri, sameIdentifier, rejected, leftUnmatchable, rightUnmatchable } = labels;
  const otherLabels = [seeds, confirmed, sameIdentifier, rejected, leftUnmatchable, rightUnmatchable];
  return [
    ...[sources.left, sources.right].flatMap(({ graph, isOutOfScope }) => [
      isOutOfScope.reduce((count, flag) => count + 1 - flag, 0),
      graph.triples.subject.length,
      countStatedLiterals(graph),
    ]),
    sameIri.length,
    otherLabels.reduce((sum, { length }) => sum + length, 0),
  ];
}

/** Derived literals are not counted, since the fingerprints that 0.1.0 stored have none. */
function countStatedLiterals({ literals }: KnowledgeGraph): number {
  let count = 0;
  for (const entityLiterals of literals)
    for (const { attribute } of entityLiterals) count += Number(!isDerivedAttribute(attribute));
  return count;
}

function computeNegativeLabelChecksums({ sources, labels }: LinkageTask): RunFingerprint['refusals'] {
  const checksums: Partial<Record<number, number>> = {};
  const addHash = (bucket: number, hash: number): void => {
    checksums[bucket] = ((checksums[bucket] ?? 0) + hash) | 0;
  };
  for (const pair of labels.rejected) addHash(getEntityBucket(sources, 'left', pair[0]), hashPair(sources, pair));
  for (const side of SIDES) {
    for (const entity of labels[`${side}Unmatchable`])
      addHash(getEntityBucket(sources, side, entity), hashEntity(sources, side, entity));
  }
  return checksums;
}
