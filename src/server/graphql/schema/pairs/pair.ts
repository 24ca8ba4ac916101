import type { Pair } from '../../../../domain/decisions/pair-projection.js';
import type { PairStatus } from '../../../../domain/decisions/status-override.js';
import { ORIGINS } from '../../../../linkage/assignment/ranking.js';
import { getPairEntity, openPcgEdges, type PcgNeighbour } from '../../../../services/queries/pair-queries.js';
import { getPairById } from '../../../../services/requests/node-lookup.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { paginateByOffset } from '../common/pagination.js';
import {
  AlignmentType,
  createConnectionType,
  createNodeOptions,
  DecisionType,
  EntityType,
  PairType,
  RunType,
} from '../common/refs.js';
import { DirectionType, getDirection } from '../entities/entity.js';

export const PairStatusType = builder.enumType('PairStatus', {
  description: "The current status of a pair. Decisions take precedence over the run's result.",
  values: {
    CONFIRMED: { description: 'Confirmed by a curator, or a seed that the run does not contradict.' },
    REJECTED: {
      description:
        'A curator denied that the two are the same. `decision` has the verdict: DIFFERENT, BROAD, NARROW, CLOSE or RELATED.',
    },
    EXCLUDED: {
      description:
        'One of its entities is confirmed in another pair, or has no counterpart. In a resolving alignment: confirmations connect its entities to a rejected pair.',
    },
    VANISHED: {
      description:
        'A refresh has deleted one of its entities. If that entity is added again, the previous status is restored.',
    },
    UNSURE: {
      description:
        'A curator could not decide. The pair has left the review queue, and the model determines whether it is linked.',
    },
    MATCH: {
      description: 'Undecided, and probable enough to be linked, or within a cluster of a resolving alignment.',
    },
    CANDIDATE: { description: 'Undecided, and not linked.' },
  } satisfies Record<PairStatus, object>,
});

export const OriginType = createEnumType('PairOrigin', 'The reason for which a run has a pair.', ORIGINS, {
  known: 'A seed, or confirmed before the run.',
  'same-iri': 'The same IRI occurs in both graphs.',
  'same-identifier':
    "The two entities, and no others, share a value of the run's `identifierProperties`, or they satisfy one of its `alwaysMatchIfEqual` rules.",
  'suspect-seed': 'A seed that the evidence contradicts. It is not a match unless a curator confirms it.',
  predicted: 'A candidate that the method scored.',
});

const PairNeighbourType = builder.objectRef<PcgNeighbour>('PairNeighbour').implement({
  description:
    'An edge of the PCG: a triple in each graph, whose subjects form one pair and whose objects form another. In a resolving alignment, left and right refer to the pair of the subjects.',
  fields: (t) => ({
    leftRelation: t.exposeString('leftRelation', { description: "The relation of the left graph's triple." }),
    rightRelation: t.exposeString('rightRelation', { description: "The relation of the right graph's triple." }),
    direction: t.field({ type: DirectionType, description: 'The direction of both triples.', resolve: getDirection }),
    pair: t.field({
      type: PairType,
      description: 'The pair at the other end of the edge.',
      resolve: ({ projection, pairIndex }) => projection.getPair(pairIndex),
    }),
  }),
});
const PairNeighbourConnection = createConnectionType(PairNeighbourType);

const NOT_IN_RUN_DESCRIPTION = 'Null for a pair that only decisions refer to.';

builder.node(PairType, {
  description:
    "A left and a right entity that may be the same: a node of a run's PCG, or a pair that a decision refers to.",
  ...createNodeOptions<Pair>(
    'Pair',
    ({ projection, pairIndex }) => `${projection.alignment.id}:${projection.results.run ?? 0}:${pairIndex}`,
    (id, { loaders }) => getPairById(id, loaders),
  ),
  fields: (t) => ({
    left: t.field({
      type: EntityType,
      description: 'The entity in the left graph. In a resolving alignment, either entity may be in any graph.',
      resolve: (pair, _, { graphs }) => getPairEntity(pair, 'left', graphs),
    }),
    right: t.field({
      type: EntityType,
      description: 'The entity in the right graph, or the other entity in a resolving alignment.',
      resolve: (pair, _, { graphs }) => getPairEntity(pair, 'right', graphs),
    }),
    status: t.expose('status', { type: PairStatusType, description: 'The current status.' }),
    probability: t.exposeFloat('probability', {
      description: "The run's probability, rescored by the decisions made since the run.",
    }),
    linked: t.exposeBoolean('isLink', { description: 'Whether the two entities are currently treated as the same.' }),
    decision: t.field({
      description:
        'The oldest decision in effect on exactly this pair. `Entity.decisions` also lists those that agree with it.',
      type: DecisionType,
      nullable: true,
      resolve: (pair) => pair.projection.decisionLog.getPrimaryDecision(pair),
    }),
    alignment: t.field({
      type: AlignmentType,
      description: 'The alignment that the pair belongs to.',
      resolve: ({ projection }, _, { loaders }) => loaders.getAlignment(projection.alignment.id),
    }),
    run: t.field({
      description: "The run that the pair was read from. Null before the alignment's first run.",
      type: RunType,
      nullable: true,
      resolve: ({ projection: { results } }, _, { loaders }) =>
        results.run === undefined ? null : loaders.getRun(results.run),
    }),
    rank: t.int({
      description:
        "The pair's rank in its run, starting at 1. It never changes. Null for a pair that decisions had excluded before the run, or that only decisions refer to.",
      nullable: true,
      resolve: ({ projection, pairIndex }) =>
        pairIndex < projection.results.pairTable.rankedCount ? pairIndex + 1 : null,
    }),
    origin: t.field({
      description: NOT_IN_RUN_DESCRIPTION,
      type: OriginType,
      nullable: true,
      resolve: ({ projection, pairIndex }) => projection.results.pairTable.getOrigin(pairIndex),
    }),
    runProbability: t.float({
      description: `The probability that the run computed, without rescoring. ${NOT_IN_RUN_DESCRIPTION}`,
      nullable: true,
      resolve: ({ projection, pairIndex }) => projection.results.pairTable.scores.probability.at(pairIndex),
    }),
    match: t.boolean({
      description:
        'Whether the run accepted the pair as a match, in a two-graph alignment at its `appliedThreshold`. Unlike this field, `linked` reflects later decisions.',
      resolve: ({ projection, pairIndex }) => projection.results.pairTable.scores.match.at(pairIndex) === 1,
    }),
    neighbours: t.field({
      description:
        "The pair's edges in the PCG, ordered by the rank of the other pair. They are complete from when the run succeeds until a warm run takes them over or two newer runs have succeeded.",
      type: PairNeighbourConnection,
      args: t.arg.connectionArgs(),
      resolve: async (pair, args, context) => {
        const { count, readSlice } = await openPcgEdges(pair, context);
        return paginateByOffset(args, count, readSlice);
      },
    }),
  }),
});
