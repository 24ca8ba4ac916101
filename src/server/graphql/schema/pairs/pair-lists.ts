import type { InputShapeFromFields } from '@pothos/core';
import type { Pair, PairProjection } from '../../../../domain/decisions/pair-projection.js';
import {
  createPairPredicate,
  findPairBySourceIds,
  type PairFilter,
} from '../../../../services/queries/pair-queries.js';
import type { GraphReader } from '../../../../storage/cache/graph-reader.js';
import { builder } from '../builder.js';
import { pairArguments } from '../common/arguments.js';
import { getScanComplexity } from '../common/complexity.js';
import { type Page, paginateArray, paginateFiltered } from '../common/pagination.js';
import { validateProbability } from '../common/ranges.js';
import { AlignmentType, PairConnection, PairType, RunType } from '../common/refs.js';
import { OriginType, PairStatusType } from './pair.js';

const filterArguments = builder.args((t) => ({
  status: t.field({ type: [PairStatusType], description: 'Returns only pairs with one of these statuses.' }),
  origin: t.field({ type: [OriginType], description: 'Returns only pairs with one of these origins.' }),
  linked: t.boolean({ description: 'If true, returns only linked pairs. If false, returns only the others.' }),
  minProbability: t.float({ description: 'Returns only pairs with at least this probability.' }),
  maxProbability: t.float({ description: 'Returns only pairs with at most this probability.' }),
  type: t.string({ description: 'Returns only pairs with an entity of the class with this IRI or local name.' }),
}));
const listArguments = builder.args((t) => ({ ...filterArguments, ...t.connectionArgs() }));

function isFiltered(args: PairFilter): boolean {
  return Object.keys(filterArguments).some((name) => args[name as keyof PairFilter] != null);
}

async function paginatePairs(
  projection: PairProjection | undefined,
  args: InputShapeFromFields<typeof listArguments>,
  graphs: GraphReader,
): Promise<Page<Pair>> {
  if (!projection) return paginateArray(args, []);
  validateProbability('minProbability', args.minProbability);
  validateProbability('maxProbability', args.maxProbability);
  const isIncluded = isFiltered(args) ? await createPairPredicate(projection, args, graphs) : undefined;
  const page = paginateFiltered(args, { start: 0, end: projection.pairCount }, isIncluded, (pairIndex) =>
    projection.getPair(pairIndex),
  );
  const { status } = args;
  if (!status || isFiltered({ ...args, status: null })) return page;
  // A count by status alone is maintained incrementally, so it needs no scan.
  return {
    ...page,
    count: () => [...new Set(status)].reduce((sum, listedStatus) => sum + projection.statusCounts[listedStatus], 0),
  };
}

const ORDER_DESCRIPTION =
  'They are ordered by rank: known pairs come first, and pairs that only decisions refer to come last.';

builder.objectField(RunType, 'pairs', (t) =>
  t.field({
    description: `The run's pairs, with all current decisions applied. Empty until they are stored. ${ORDER_DESCRIPTION}`,
    type: PairConnection,
    args: listArguments,
    complexity: (args) => getScanComplexity(args, isFiltered(args)),
    resolve: async (run, args, { loaders, graphs }) => paginatePairs(await loaders.getRunProjection(run), args, graphs),
  }),
);

builder.objectFields(AlignmentType, (t) => ({
  pairs: t.field({
    description: `The current run's pairs. ${ORDER_DESCRIPTION} For cursors that stay valid when the current run changes, use \`Run.pairs\`.`,
    type: PairConnection,
    args: listArguments,
    complexity: (args) => getScanComplexity(args, isFiltered(args)),
    resolve: async ({ id }, args, { loaders, graphs }) => paginatePairs(await loaders.getProjection(id), args, graphs),
  }),
  pair: t.field({
    description: 'The pair of these entities, or null if neither the current run nor a decision has it.',
    type: PairType,
    nullable: true,
    args: pairArguments,
    resolve: (alignment, sourceIds, context) => findPairBySourceIds(alignment, sourceIds, context),
  }),
}));
