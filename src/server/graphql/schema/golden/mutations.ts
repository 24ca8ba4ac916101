import { MAX_TYPED_VALUE_LENGTH } from '../../../../domain/golden/survivorship.js';
import { chooseGoldenValue, clearGoldenValue, setSurvivorship } from '../../../../services/golden/edit-survivorship.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { builder } from '../builder.js';
import { alignmentIdArgument } from '../common/arguments.js';
import { AlignmentType, ClusterType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { SurvivorshipInput } from './survivorship.js';

const columnArguments = builder.args((t) => ({
  clusterId: t.id({ required: true, description: 'A current or former `Cluster.id`.' }),
  column: t.string({ required: true, description: 'The name of a golden column, or of any column that it unifies.' }),
}));

builder.mutationFields((t) => ({
  setSurvivorship: t.field({
    ...requireRole('curator'),
    description: "Replaces the survivorship rules of an alignment. They apply at once, and curators' choices are kept.",
    type: AlignmentType,
    errors: {},
    args: {
      ...alignmentIdArgument,
      survivorship: t.arg({ type: SurvivorshipInput, description: 'The new rules. Null restores the default.' }),
    },
    resolve: async (_, { alignmentId, survivorship }, context) => {
      const id = parseNumericId('Alignment', alignmentId);
      await setSurvivorship(id, survivorship, context);
      context.loaders.clear();
      return context.loaders.getAlignment(id);
    },
  }),
  chooseGoldenValue: t.field({
    ...requireRole('curator'),
    description:
      "Sets one column of a cluster's golden record, whatever the rules select. The choice outlives runs. After a merge, the latest choice applies.",
    type: ClusterType,
    errors: {},
    args: {
      ...columnArguments,
      entityId: t.arg.id({
        description:
          'The member whose value to take, with the other parts of its name or address. In a split, the choice follows this member.',
      }),
      value: t.arg.string({
        description: `Instead of \`entityId\`: a value of up to ${MAX_TYPED_VALUE_LENGTH} characters, or "" for none. In a split, it follows the largest part.`,
      }),
    },
    resolve: (_, args, context) => chooseGoldenValue(args, context),
  }),
  clearGoldenValue: t.field({
    ...requireRole('curator'),
    description: 'Clears any choices for one column of a cluster, so that the rules apply again.',
    type: ClusterType,
    errors: {},
    args: columnArguments,
    resolve: (_, args, context) => clearGoldenValue(args, context),
  }),
}));
