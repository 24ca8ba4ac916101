import {
  getAlignmentEntity,
  type MatchChange,
  openLinkChanges,
} from '../../../../services/queries/alignment-queries.js';
import { LINK_CHANGE_KINDS } from '../../../../storage/arrays/link-changes.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { paginateByOffset } from '../common/pagination.js';
import { createConnectionType, EntityType, RunType } from '../common/refs.js';

const LinkChangeKindType = createEnumType(
  'LinkChangeKind',
  "The way in which a left entity's match differs from the previous run.",
  LINK_CHANGE_KINDS,
  {
    new: 'The entity has gained a match.',
    changed: 'The entity has lost a match, and gained another. Only in a two-graph alignment.',
    gone: 'The entity has lost a match, or has been deleted.',
  },
);

const LinkChangeType = builder.objectRef<MatchChange>('LinkChange').implement({
  description: "A change in a left entity's matches since the previous run. An entity may have several.",
  fields: (t) => ({
    kind: t.field({
      type: LinkChangeKindType,
      description: 'The kind of change.',
      resolve: ({ kind }) => kind,
    }),
    left: t.field({
      type: EntityType,
      description: 'The left entity.',
      resolve: ({ alignment, leftId }, _, context) => getAlignmentEntity(alignment, 'left', leftId, context),
    }),
    before: t.field({
      type: EntityType,
      nullable: true,
      description: 'The match that the entity has lost, if any.',
      resolve: ({ alignment, previousRightId }, _, context) =>
        previousRightId === null ? null : getAlignmentEntity(alignment, 'right', previousRightId, context),
    }),
    after: t.field({
      type: EntityType,
      nullable: true,
      description: 'The match that the entity has gained, if any.',
      resolve: ({ alignment, rightId }, _, context) =>
        rightId === null ? null : getAlignmentEntity(alignment, 'right', rightId, context),
    }),
  }),
});
const LinkChangeConnection = createConnectionType(LinkChangeType);

builder.objectFields(RunType, (t) => ({
  previousRun: t.field({
    description:
      'The run that was current when this one started training. Null if there was none, or if it has been deleted.',
    type: RunType,
    nullable: true,
    resolve: async ({ alignment, previousRun }, _, { sharedLoaders }) =>
      (await sharedLoaders.listRuns(alignment)).find(({ id }) => id === previousRun),
  }),
  linkChanges: t.field({
    description:
      "The differences from the previous run's matches, grouped by kind. Null for a first run, and until the run's pairs are stored.",
    type: LinkChangeConnection,
    nullable: true,
    args: {
      kind: t.arg({ type: LinkChangeKindType, description: 'Returns only changes of this kind.' }),
      ...t.arg.connectionArgs(),
    },
    resolve: (run, args, context) => {
      const changes = openLinkChanges(run, args.kind, context);
      return changes && paginateByOffset(args, changes.count, changes.readSlice);
    },
  }),
}));
