import { listGraphIds } from '../../../../domain/model/alignment.js';
import { streamRunEvents } from '../../../../services/events/event-streams.js';
import type { LogEntry, PairsEvent, ProgressEvent } from '../../../../storage/repositories/events.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import { EVENT_LIST_COMPLEXITY } from '../common/complexity.js';
import { EntityType, RunType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { ProgressType, RunStatusType } from './run.js';

type SourceRef = readonly [graph: number, sourceId: string];
type ProvisionalPair = Readonly<{ left: SourceRef; right: SourceRef; probability: number }>;

export const CURSOR_DESCRIPTION = 'Pass this as `after` to resume after this event.';

const RunEventType = builder.objectRef<LogEntry<ProgressEvent>>('RunEvent').implement({
  description: "A change of a run's status, or the end of a round.",
  fields: (t) => ({
    cursor: t.exposeID('sequence', { description: CURSOR_DESCRIPTION }),
    status: t.expose('status', { type: RunStatusType, description: 'The status at the time of the event.' }),
    progress: t.expose('progress', {
      type: ProgressType,
      nullable: true,
      description: 'The progress, if the event is the end of a round.',
    }),
    error: t.exposeString('error', { nullable: true, description: 'The cause of the failure, if the run failed.' }),
    run: t.field({
      description: 'The run in its current state.',
      type: RunType,
      resolve: ({ run }, _, { loaders }) => loaders.getRun(run),
    }),
  }),
});

const ProvisionalPairType = builder.objectRef<ProvisionalPair>('ProvisionalPair').implement({
  description: 'A match of an unfinished run. A later round may withdraw it, or change its probability.',
  fields: (t) => ({
    left: t.field({
      type: EntityType,
      description: 'The left entity.',
      resolve: ({ left }, _, { graphs }) => graphs.requireEntity(...left),
    }),
    right: t.field({
      type: EntityType,
      description: 'The right entity.',
      resolve: ({ right }, _, { graphs }) => graphs.requireEntity(...right),
    }),
    probability: t.exposeFloat('probability', { description: 'The probability in the round of the event.' }),
  }),
});

async function listProvisionalPairs(
  event: LogEntry<PairsEvent>,
  change: 'aligned' | 'withdrawn',
  { loaders }: Context,
): Promise<ProvisionalPair[]> {
  const alignment = await loaders.getAlignment(event.alignment);
  return event[change].map(({ left, right, graphs = listGraphIds(alignment), probability }) => ({
    left: [graphs[0], left],
    right: [graphs[1], right],
    probability,
  }));
}

const PairsEventType = builder.objectRef<LogEntry<PairsEvent>>('PairsEvent').implement({
  description:
    "Up to 1,000 changes to a run's matches. Applying all events in order gives the run's predicted matches.",
  fields: (t) => ({
    cursor: t.exposeID('sequence', { description: CURSOR_DESCRIPTION }),
    round: t.exposeInt('round', {
      description: 'The round number. It is 0 when an interrupted run withdraws its pairs before emitting them again.',
    }),
    aligned: t.field({
      description: 'The matches that are new in this round.',
      type: [ProvisionalPairType],
      complexity: EVENT_LIST_COMPLEXITY,
      resolve: (event, _, context) => listProvisionalPairs(event, 'aligned', context),
    }),
    withdrawn: t.field({
      description: 'The earlier matches that this round withdraws.',
      type: [ProvisionalPairType],
      complexity: EVENT_LIST_COMPLEXITY,
      resolve: (event, _, context) => listProvisionalPairs(event, 'withdrawn', context),
    }),
  }),
});

export const runArguments = builder.args((t) => ({
  runId: t.id({ required: true, description: 'The id of the run.' }),
  after: t.id({ description: 'Resumes after the event with this cursor. 0 replays the run from its start.' }),
}));

builder.subscriptionFields((t) => ({
  runProgress: t.field({
    ...requireRole('reader'),
    description:
      "Emits a run's current state, and then each status change and round. Completes when the run has ended.",
    type: RunEventType,
    args: runArguments,
    subscribe: (_, args, context) => streamRunEvents('progress', args, context),
    resolve: (event) => event,
  }),
  pairsAligned: t.field({
    ...requireRole('reader'),
    description:
      'Emits the pairs that a run aligns and withdraws during training, from its start. Completes when the run has ended.',
    type: PairsEventType,
    args: runArguments,
    subscribe: (_, args, context) => streamRunEvents('pairs', args, context),
    resolve: (event) => event,
  }),
}));
