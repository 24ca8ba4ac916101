import { InputError } from '../../../../common/errors.js';
import type { EntityRef } from '../../../../domain/model/entity.js';
import { getRecordEntity } from '../../../../domain/model/record-id.js';
import { streamRunEvents } from '../../../../services/events/event-streams.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { type LogEntry, type MergesEvent, PAIRS_PER_EVENT } from '../../../../storage/repositories/events.js';
import { builder } from '../builder.js';
import { EVENT_LIST_COMPLEXITY } from '../common/complexity.js';
import { EntityType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { CURSOR_DESCRIPTION, runArguments } from './subscriptions.js';

const ProvisionalClusterType = builder
  .objectRef<{ size: number; members: readonly EntityRef[] }>('ProvisionalCluster')
  .implement({
    description: 'A cluster of an unfinished run. It has no id, since a later round may extend or split it.',
    fields: (t) => ({
      size: t.exposeInt('size', { description: 'The number of members.' }),
      members: t.field({
        type: [EntityType],
        description: `Up to ${PAIRS_PER_EVENT} of the members.`,
        // The cost of `MergesEvent.clusters` already covers all members of an event.
        complexity: { field: 1, multiplier: 1 },
        resolve: ({ members }, _, { graphs }) =>
          members.map(({ graph, entityId }) => graphs.getEntity(graph, entityId)),
      }),
    }),
  });

const MergesEventType = builder.objectRef<LogEntry<MergesEvent>>('MergesEvent').implement({
  description: `Clusters that a round has merged, with up to ${PAIRS_PER_EVENT} members together.`,
  fields: (t) => ({
    cursor: t.exposeID('sequence', { description: CURSOR_DESCRIPTION }),
    round: t.exposeInt('round', { description: 'The round number.' }),
    clusters: t.field({
      type: [ProvisionalClusterType],
      description: 'Each joins entities that were in different clusters after the previous round.',
      complexity: EVENT_LIST_COMPLEXITY,
      resolve: async (event, _, { loaders }) => {
        const alignment = await loaders.getAlignment(event.alignment);
        return event.clusters.map(({ size, members }) => ({
          size,
          members: members.map((recordId) => getRecordEntity(alignment, recordId)),
        }));
      },
    }),
  }),
});

builder.subscriptionField('clustersMerged', (t) =>
  t.field({
    ...requireRole('reader'),
    description:
      "Emits the clusters that each round of a resolving alignment's run merges, from its start. Completes when the run has ended.",
    type: MergesEventType,
    args: runArguments,
    subscribe: async (_, args, context) => {
      const run = await context.loaders.getRun(parseNumericId('Run', args.runId));
      if (!(await context.loaders.getAlignment(run.alignment)).isResolving)
        throw new InputError(`${args.runId} aligns two graphs, and merges no clusters. Subscribe to pairsAligned`);
      return streamRunEvents('merges', args, context);
    },
    resolve: (event) => event,
  }),
);
