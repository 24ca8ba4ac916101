import { InputError } from '../../../../common/errors.js';
import { type AlignmentScope, findGraphIndex, getSideGraphId, hasGraph } from '../../../../domain/model/alignment.js';
import {
  type AlignmentMetrics,
  getAlignmentMetrics,
  HISTOGRAM_BIN_COUNT,
} from '../../../../domain/review/alignment-metrics.js';
import type { Side } from '../../../../graph/model/side.js';
import { parseNumericId } from '../../../../services/requests/global-ids.js';
import { builder } from '../builder.js';
import { AlignmentType, RunType, SideType } from '../common/refs.js';
import { PairStatusType } from './pair.js';

function selectGraphId(
  alignment: AlignmentScope,
  { side, graphId }: { side?: Side | null; graphId?: string | null },
): number {
  if (side != null && graphId == null) return getSideGraphId(alignment, side);
  if (side != null || graphId == null) throw new InputError('coverage takes either side or graphId');
  const id = parseNumericId('Graph', graphId);
  if (!hasGraph(alignment, id)) throw new InputError(`${graphId} is not in the alignment`);
  return id;
}

export const MetricsType = builder.objectRef<AlignmentMetrics>('Metrics').implement({
  description: "Statistics on a run's pairs, with all current decisions applied.",
  fields: (t) => ({
    count: t.int({
      description: 'The number of pairs that have `status`.',
      args: { status: t.arg({ type: PairStatusType, required: true, description: 'The status to count.' }) },
      resolve: ({ projection }, { status }) => projection.statusCounts[status],
    }),
    linkCount: t.exposeInt('linkCount', { description: 'The number of linked pairs.' }),
    coverage: t.float({
      description: "The fraction of a graph's entities that are linked.",
      args: {
        side: t.arg({ type: SideType, description: 'Selects `Alignment.left` or `Alignment.right`.' }),
        graphId: t.arg.id({ description: "Selects any of the alignment's graphs, in place of `side`." }),
      },
      resolve: async ({ projection: { alignment }, linkedEntityCounts }, args, { graphs }) => {
        const graphId = selectGraphId(alignment, args);
        return linkedEntityCounts[findGraphIndex(alignment, graphId)] / (await graphs.getGraph(graphId)).entityCount;
      },
    }),
    expectedPrecision: t.exposeFloat('expectedPrecision', {
      description:
        "The mean probability of the undecided matches. It is the model's own estimate, which an audit can verify.",
      nullable: true,
    }),
    histogram: t.exposeIntList('histogram', {
      description: `The number of undecided pairs in each of ${HISTOGRAM_BIN_COUNT} equal-width probability bins from 0 to 1.`,
    }),
  }),
});

builder.objectField(AlignmentType, 'metrics', (t) =>
  t.field({
    description: "Statistics on the current run's pairs.",
    type: MetricsType,
    resolve: async ({ id }, _, { loaders }) => getAlignmentMetrics(await loaders.getProjection(id)),
  }),
);

builder.objectField(RunType, 'metrics', (t) =>
  t.field({
    description: "Statistics on the run's pairs. Null until they are stored.",
    type: MetricsType,
    nullable: true,
    resolve: async (run, _, { loaders }) => {
      const projection = await loaders.getRunProjection(run);
      return projection && getAlignmentMetrics(projection);
    },
  }),
);
