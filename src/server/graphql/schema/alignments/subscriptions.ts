import {
  type DecisionsUpdate,
  type PairsUpdate,
  streamDecisionUpdates,
  streamPairUpdates,
  type StreamUpdate,
} from '../../../../services/events/event-streams.js';
import { builder } from '../builder.js';
import { alignmentIdArgument } from '../common/arguments.js';
import { EVENT_LIST_COMPLEXITY } from '../common/complexity.js';
import { AlignmentType, DecisionType, PairType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { CURSOR_DESCRIPTION } from '../runs/subscriptions.js';

const UpdateType = builder.interfaceRef<StreamUpdate>('Update').implement({
  description: 'A change to an alignment, or a part of a snapshot of it.',
  fields: (t) => ({
    cursor: t.exposeID('cursor', {
      nullable: true,
      description: `${CURSOR_DESCRIPTION} Null in all events of a snapshot but the last.`,
    }),
    reset: t.exposeBoolean('reset', {
      description: 'Whether this event starts a snapshot. If so, discard the state built from earlier events.',
    }),
    alignment: t.field({
      description: 'The alignment in its current state.',
      type: AlignmentType,
      resolve: ({ alignment }, _, { loaders }) => loaders.getAlignment(alignment),
    }),
  }),
});

const DecisionsUpdateType = builder.objectRef<DecisionsUpdate>('DecisionsUpdate').implement({
  description: 'One new batch of decisions, or up to 1,000 decisions of a snapshot.',
  interfaces: [UpdateType],
  fields: (t) => ({
    decisions: t.expose('decisions', {
      type: [DecisionType],
      description: 'The decisions, oldest first.',
      complexity: EVENT_LIST_COMPLEXITY,
    }),
  }),
});

const PairsUpdateType = builder.objectRef<PairsUpdate>('PairsUpdate').implement({
  description:
    'Up to 1,000 pairs that decisions have changed, in their state after those decisions, or up to 1,000 links of a snapshot.',
  interfaces: [UpdateType],
  fields: (t) => ({
    withdrawn: t.field({
      type: [PairType],
      description: 'The pairs that are no longer linked. Apply these first.',
      complexity: EVENT_LIST_COMPLEXITY,
      resolve: ({ getPairs }) => getPairs('withdrawn'),
    }),
    aligned: t.field({
      type: [PairType],
      description: 'The pairs that are newly linked.',
      complexity: EVENT_LIST_COMPLEXITY,
      resolve: ({ getPairs }) => getPairs('aligned'),
    }),
    rescored: t.field({
      type: [PairType],
      description: 'The pairs whose probability or status changed, but not `linked`.',
      complexity: EVENT_LIST_COMPLEXITY,
      resolve: ({ getPairs }) => getPairs('rescored'),
    }),
  }),
});

const alignmentArguments = builder.args((t) => ({
  ...alignmentIdArgument,
  after: t.id({ description: 'Resumes after this cursor, which is that of an event or `Alignment.eventCursor`.' }),
  snapshot: t.boolean({
    required: true,
    defaultValue: true,
    description: 'If false, each snapshot is a single empty event.',
  }),
}));

builder.subscriptionFields((t) => ({
  pairsChanged: t.field({
    ...requireRole('reader'),
    description:
      "Emits a snapshot of an alignment's links, and then the pair changes that each decision causes. A new current run or threshold emits a new snapshot.",
    type: PairsUpdateType,
    args: alignmentArguments,
    subscribe: (_, args, context) => streamPairUpdates(args, context),
    resolve: (update) => update,
  }),
  decisions: t.field({
    ...requireRole('reader'),
    description: "Emits a snapshot of an alignment's audit log, and then each new batch of decisions.",
    type: DecisionsUpdateType,
    args: alignmentArguments,
    subscribe: (_, args, context) => streamDecisionUpdates(args, context),
    resolve: (update) => update,
  }),
}));
