import { InputError } from '../../common/errors.js';
import { type AlignmentScope, createTwoGraphScope } from '../../domain/model/alignment.js';
import { MAX_GRAPHS_PER_ALIGNMENT } from '../../domain/model/record-id.js';
import { SIDES } from '../../graph/model/side.js';
import { type CardinalityOption, resolveCardinalityOption } from '../../linkage/task/cardinality.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { AlignmentImportRequest, SeedPair } from '../decisions/import-requests.js';
import { parseNumericId } from '../requests/global-ids.js';
import { listSideGraphIds, type PairArguments } from '../requests/pair-arguments.js';
import type { Upload } from '../requests/uploads.js';

/** The graphs and seeds of a new alignment, as a client sends them. */
export interface AlignmentSourceArguments {
  readonly leftGraphId?: string | null;
  readonly rightGraphId?: string | null;
  readonly graphIds?: readonly string[] | null;
  readonly duplicateFreeGraphIds?: readonly string[] | null;
  readonly cardinality: CardinalityOption;
  readonly manyToOne?: boolean | null;
  readonly seeds?: readonly PairArguments[] | null;
  readonly seedFile?: Upload | null;
  readonly metadataFile?: Upload | null;
  readonly encoding?: string | null;
}

/** Validates `args`. The name of the request is that of its graphs. */
export async function createImportRequest(
  args: AlignmentSourceArguments,
  graphs: GraphReader,
): Promise<AlignmentImportRequest> {
  const { graphIds, cardinality, manyToOne, seeds, seedFile, metadataFile, encoding } = args;
  if (seeds && seedFile) throw new InputError('Give either seeds or a seedFile, not both');
  const scope = graphIds ? parseResolvingScope(graphIds, args) : parseTwoGraphScope(args);
  const names = await Promise.all(scope.graphs.map(async ({ id }) => (await graphs.getGraph(id)).name));
  return {
    ...scope,
    name: names.join(' and '),
    cardinalityOption: scope.isResolving
      ? 'many-to-many'
      : resolveCardinalityOption(cardinality, manyToOne ?? undefined),
    seeds: seedFile ?? (seeds ?? []).map((seed) => parseSeed(scope, seed)),
    metadata: (seedFile && metadataFile) ?? undefined,
    encoding: encoding ?? undefined,
  };
}

function parseTwoGraphScope({
  leftGraphId,
  rightGraphId,
  duplicateFreeGraphIds,
}: AlignmentSourceArguments): AlignmentScope {
  if (leftGraphId == null || rightGraphId == null)
    throw new InputError('Give either graphIds, or both leftGraphId and rightGraphId');
  if (duplicateFreeGraphIds)
    throw new InputError('duplicateFreeGraphIds needs graphIds. A two-graph alignment takes a cardinality');
  const [left, right] = [leftGraphId, rightGraphId].map((id) => parseNumericId('Graph', id));
  if (left !== right) return createTwoGraphScope(left, right);
  throw new InputError(
    `An alignment needs two different graphs as left and right. To deduplicate one, pass graphIds: ["${leftGraphId}"]`,
  );
}

function parseResolvingScope(graphIds: readonly string[], args: AlignmentSourceArguments): AlignmentScope {
  if (args.leftGraphId != null || args.rightGraphId != null)
    throw new InputError('Give either graphIds, or leftGraphId and rightGraphId, not both');
  if (args.cardinality !== 'auto' || args.manyToOne != null)
    throw new InputError('graphIds takes no cardinality. List the graphs without duplicates in duplicateFreeGraphIds');
  if (graphIds.length < 1 || graphIds.length > MAX_GRAPHS_PER_ALIGNMENT)
    throw new InputError(`graphIds must have 1 to ${MAX_GRAPHS_PER_ALIGNMENT} graphs, not ${graphIds.length}`);
  const ids = graphIds.map((id) => parseNumericId('Graph', id));
  const repeatedId = ids.find((id, index) => ids.indexOf(id) !== index);
  if (repeatedId !== undefined) throw new InputError(`graphIds has Graph:${repeatedId} twice`);
  const duplicateFreeIds = (args.duplicateFreeGraphIds ?? []).map((id) => parseNumericId('Graph', id));
  const unlistedId = duplicateFreeIds.find((id) => !ids.includes(id));
  if (unlistedId !== undefined)
    throw new InputError(`duplicateFreeGraphIds has Graph:${unlistedId}, which graphIds lacks`);
  if (ids.length === 1 && duplicateFreeIds.length > 0)
    throw new InputError('The only graph is declared duplicate-free, so there is nothing to resolve');
  return { isResolving: true, graphs: ids.map((id) => ({ id, isDuplicateFree: duplicateFreeIds.includes(id) })) };
}

function parseSeed(scope: AlignmentScope, seed: PairArguments): SeedPair {
  const [leftSource, rightSource] = SIDES.map((side) => {
    const graphIds = listSideGraphIds(scope, side, seed);
    return graphIds.length === 1 ? `Graph:${graphIds[0]}` : undefined;
  });
  return { left: seed.left, right: seed.right, leftSource, rightSource };
}
