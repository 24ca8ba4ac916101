import { awaitAll, type MaybePromise } from '../../../../common/maybe-promise.js';
import type { Entity } from '../../../../domain/model/entity.js';
import { resolveEndpoints } from '../../../../domain/traversal/path-edges.js';
import { EFFORT_PER_ENTITY } from '../../../../domain/traversal/search-frontier.js';
import {
  findShortestPath,
  type Path,
  type PathSearchLimits,
  type PathSearchResult,
} from '../../../../domain/traversal/shortest-path.js';
import { getEntityById } from '../../../../services/requests/node-lookup.js';
import type { GraphReader } from '../../../../storage/cache/graph-reader.js';
import { builder } from '../builder.js';
import { clamp, describeRange, type Ranges, validateRanges } from '../common/ranges.js';
import { EntityType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { createEdgeFilter, edgeFilterArguments, StepType } from './edges.js';

const RANGES: Ranges<keyof PathSearchLimits> = { maxLength: [0, 20], maxEffort: [100, 5_000_000] };
const EFFORT_PER_COST_UNIT = 20;
/** Assumes a path of the maximum length, with a link on either side of each triple. */
const PATH_LIST_COMPLEXITY = { field: 1, multiplier: 2 * RANGES.maxLength[1] + 2 };

const OutcomeType = builder.enumType('PathOutcome', {
  description: 'The outcome of a path search.',
  values: {
    FOUND: { description: 'A shortest path was found.' },
    NONE: { description: 'There is no path of up to `maxLength` triples.' },
    GAVE_UP: { description: 'The search reached `maxEffort`. A path may or may not exist.' },
  } satisfies Record<PathSearchResult['outcome'], object>,
});

function getPathEntities({ entities }: Path, graphs: GraphReader): MaybePromise<Entity[]> {
  return awaitAll(entities.map(({ graph, entityId }) => graphs.getEntity(graph, entityId)));
}

const PathType = builder.objectRef<Path>('Path').implement({
  description: 'A sequence of triples and links between two entities.',
  fields: (t) => ({
    length: t.exposeInt('length', { description: 'The number of triples. Links are not counted.' }),
    entities: t.field({
      type: [EntityType],
      description: 'The entities in path order, including both endpoints.',
      complexity: PATH_LIST_COMPLEXITY,
      resolve: (path, _, { graphs }) => getPathEntities(path, graphs),
    }),
    edges: t.field({
      type: [StepType],
      description: 'The edges in path order. Each connects an entity to the next, in either direction.',
      complexity: PATH_LIST_COMPLEXITY,
      resolve: async (path, _, { graphs }) => resolveEndpoints(await getPathEntities(path, graphs), path.edges),
    }),
  }),
});

const PathSearchType = builder.objectRef<PathSearchResult>('PathSearch').implement({
  description: 'The result of a path search.',
  fields: (t) => ({
    outcome: t.expose('outcome', {
      type: OutcomeType,
      description: 'The outcome. If there is no `path`, it tells whether none exists.',
    }),
    path: t.expose('path', {
      type: PathType,
      nullable: true,
      description: 'The path. Null unless the outcome is FOUND.',
    }),
    minLength: t.exposeInt('minLength', {
      description: 'A lower bound on the number of triples of any path. It is also valid for GAVE_UP.',
    }),
  }),
});

builder.queryField('shortestPath', (t) =>
  t.field({
    ...requireRole('reader'),
    description:
      'Finds the path with the fewest triples, and among those the fewest links, across all alignments. It follows triples in both directions.',
    type: PathSearchType,
    nullable: true,
    args: {
      from: t.arg.id({ required: true, description: 'The id of the start entity.' }),
      to: t.arg.id({ required: true, description: 'The id of the end entity, in any graph.' }),
      maxLength: t.arg.int({
        required: true,
        defaultValue: 10,
        description: `The maximum number of triples, ${describeRange(RANGES.maxLength)}.`,
      }),
      ...edgeFilterArguments,
      maxEffort: t.arg.int({
        required: true,
        defaultValue: 1_000_000,
        description: `The work limit, ${describeRange(RANGES.maxEffort)}. Each triple or link examined costs 1, and each entity reached costs ${EFFORT_PER_ENTITY}.`,
      }),
    },
    complexity: ({ maxEffort }) => Math.ceil(clamp(maxEffort, RANGES.maxEffort) / EFFORT_PER_COST_UNIT),
    resolve: async (_, args, { graphs, loaders }) => {
      validateRanges(args, RANGES);
      const edgeFilter = createEdgeFilter(args, loaders);
      const [from, to] = await Promise.all([args.from, args.to].map((id) => getEntityById(id, graphs)));
      return findShortestPath(from, to, edgeFilter, args);
    },
  }),
);
