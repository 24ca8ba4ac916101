import { awaitAll } from '../../../../common/maybe-promise.js';
import { CLUSTER_EVENT_KINDS, formatClusterId, NO_CLUSTER } from '../../../../domain/model/cluster-event.js';
import {
  EVENTS_PER_CLUSTERS_UPDATE,
  type FeedEvent,
  type FeedPage,
  getFeedCursor,
  MAX_RECORDS_PER_FEED_PAGE,
  readFeedPage,
  streamFeedPages,
} from '../../../../services/clusters/cluster-feed.js';
import { builder } from '../builder.js';
import { alignmentIdArgument } from '../common/arguments.js';
import { createEnumType } from '../common/enums.js';
import { createPage, getRequestedPageSize, validatePageSize } from '../common/pagination.js';
import { AlignmentType, createConnectionType, EntityType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { CURSOR_DESCRIPTION } from '../runs/subscriptions.js';

const ClusterEventKindType = createEnumType('ClusterEventKind', 'The effect of a cluster event.', CLUSTER_EVENT_KINDS, {
  created: 'New entities form the cluster `to`.',
  added: 'New entities join the existing cluster `to`.',
  merged: 'All members of `from` join `to`. The id `from` now redirects to `to`.',
  split: 'Some members of `from` form the cluster `to`, whose id is new or is one that redirected.',
  moved: 'Some members of `from` join the existing cluster `to`.',
  removed: 'Some members of `from` were deleted from their graphs.',
  deleted: 'The last members of `from` were deleted from their graphs.',
});

const formatOptionalId = (clusterNumber: number): string | null =>
  clusterNumber === NO_CLUSTER ? null : formatClusterId(clusterNumber);

const ClusterEventType = builder.objectRef<FeedEvent>('ClusterEvent').implement({
  description: 'A merge, a split or a change of membership: `entities` leave the cluster `from` and join `to`.',
  fields: (t) => ({
    cursor: t.exposeID('sequence', { description: CURSOR_DESCRIPTION }),
    kind: t.expose('kind', { type: ClusterEventKindType, description: 'The effect on the two clusters.' }),
    from: t.string({
      nullable: true,
      description: 'The `clusterId` that the entities had. Null if they are new.',
      resolve: ({ from }) => formatOptionalId(from),
    }),
    to: t.string({
      nullable: true,
      description: 'The `clusterId` that the entities have after this event. Null if they were deleted.',
      resolve: ({ to }) => formatOptionalId(to),
    }),
    entities: t.field({
      type: [EntityType],
      description: 'All entities whose cluster id this event changes.',
      complexity: { field: 1, multiplier: MAX_RECORDS_PER_FEED_PAGE / EVENTS_PER_CLUSTERS_UPDATE },
      resolve: ({ recordIds, getEntity }) => awaitAll(recordIds.map(getEntity)),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When the event was stored.' }),
  }),
});

const ClusterEventConnection = createConnectionType(ClusterEventType);

builder.objectFields(AlignmentType, (t) => ({
  clusterEvents: t.field({
    type: ClusterEventConnection,
    description:
      'Every change of a cluster id, oldest first. Applied from the start, they give the current crosswalk. A page ends early at 2,000 entities.',
    args: {
      first: t.arg.int({ description: 'The maximum number of events, up to 1,000. Defaults to 20.' }),
      after: t.arg.string({ description: 'Returns only events after this cursor.' }),
    },
    resolve: async ({ id }, args, context) => {
      const page = await readFeedPage(context, id, args.after, validatePageSize(getRequestedPageSize(args)));
      const { events, startSequence, endSequence, eventCount } = page;
      const edges = events.map((node) => ({ cursor: String(node.sequence), node }));
      return createPage(edges, () => eventCount, startSequence > 0, endSequence < eventCount);
    },
  }),
  clusterEventCursor: t.id({
    description: 'The cursor of the last cluster event. Pass it as `after` to get only later events.',
    resolve: ({ id }, _, context) => getFeedCursor(context, id),
  }),
}));

const ClustersUpdateType = builder.objectRef<FeedPage>('ClustersUpdate').implement({
  description: 'Up to 1,000 consecutive cluster events.',
  fields: (t) => ({
    cursor: t.exposeID('endSequence', { description: CURSOR_DESCRIPTION }),
    upToDate: t.boolean({
      description: 'Whether no later event existed when these were read.',
      resolve: ({ endSequence, eventCount }) => endSequence === eventCount,
    }),
    events: t.expose('events', {
      type: [ClusterEventType],
      description: 'The events, oldest first.',
      complexity: { field: 1, multiplier: EVENTS_PER_CLUSTERS_UPDATE },
    }),
  }),
});

builder.subscriptionField('clustersChanged', (t) =>
  t.field({
    ...requireRole('reader'),
    description:
      "Emits an alignment's stored cluster events, up to an update with `upToDate`, and then those of each decision, run, threshold change and refresh.",
    type: ClustersUpdateType,
    args: {
      ...alignmentIdArgument,
      after: t.arg.id({
        description: 'Resumes after this cursor, such as `Alignment.clusterEventCursor`. Default: from the start.',
      }),
      kinds: t.arg({ type: [ClusterEventKindType], description: 'Emits only events of these kinds. Default: all.' }),
    },
    subscribe: (_, args, context) => streamFeedPages(args, context),
    resolve: (page) => page,
  }),
);
