import {
  findNeighbourhood,
  MAX_EDGES_PER_ENTITY,
  type Neighbourhood,
  type NeighbourhoodLimits,
  type NeighbourhoodNode,
} from '../../../../domain/traversal/neighbourhood.js';
import { builder } from '../builder.js';
import type { Complexity } from '../common/complexity.js';
import { clamp, describeRange, type Ranges, validateRanges } from '../common/ranges.js';
import { EntityType } from '../common/refs.js';
import { DirectionType } from '../entities/entity.js';
import { createEdgeFilter, edgeFilterArguments, StepType } from './edges.js';

const RANGES: Ranges<keyof NeighbourhoodLimits> = { depth: [0, 6], perEntity: [1, 200], maxEntities: [1, 2000] };
const TRIPLES_PER_COST_UNIT = 25;

const NeighbourhoodNodeType = builder.objectRef<NeighbourhoodNode>('NeighbourhoodNode').implement({
  description: 'An entity in a neighbourhood.',
  fields: (t) => ({
    entity: t.expose('entity', { type: EntityType, description: 'The entity, in its own graph.' }),
    distance: t.exposeInt('distance', {
      description: 'The minimum number of triples from the centre, unless a limit excluded a shorter path.',
    }),
    degree: t.exposeInt('degree', {
      description:
        "The number of the entity's triples that match the filters, whether returned or not. A self-loop counts once in each direction.",
    }),
    capped: t.exposeBoolean('capped', {
      description: "Whether `perEntity` excluded some of the entity's triples or links.",
    }),
  }),
});

const NeighbourhoodType = builder.objectRef<Neighbourhood>('Neighbourhood').implement({
  description: 'The subgraph around an entity, across all graphs.',
  fields: (t) => ({
    nodes: t.expose('nodes', {
      type: [NeighbourhoodNodeType],
      description: 'The distinct entities, by ascending distance. The centre is first.',
    }),
    edges: t.expose('edges', {
      type: [StepType],
      description: 'The distinct triples and links that were followed. Both endpoints of each are in `nodes`.',
      complexity: { field: 1, multiplier: MAX_EDGES_PER_ENTITY },
    }),
    truncated: t.exposeBoolean('truncated', {
      description: `Whether the traversal stopped at \`maxEntities\`, or at ${MAX_EDGES_PER_ENTITY} times as many edges.`,
    }),
  }),
});

/** The worst case reads `maxEntities` entities, and `perEntity` triples of each. */
function getNeighbourhoodComplexity(limits: NeighbourhoodLimits): Complexity {
  const entityCount = clamp(limits.maxEntities, RANGES.maxEntities);
  const tripleCount = entityCount * clamp(limits.perEntity, RANGES.perEntity);
  return { field: entityCount + Math.ceil(tripleCount / TRIPLES_PER_COST_UNIT), multiplier: entityCount };
}

builder.objectField(EntityType, 'neighbourhood', (t) =>
  t.field({
    description: 'The entities around this entity and its counterparts, across all alignments.',
    type: NeighbourhoodType,
    args: {
      depth: t.arg.int({
        required: true,
        defaultValue: 1,
        description: `The maximum distance in triples, ${describeRange(RANGES.depth)}. Links add no distance.`,
      }),
      ...edgeFilterArguments,
      direction: t.arg({ type: DirectionType, description: 'Follows only triples in this direction.' }),
      perEntity: t.arg.int({
        required: true,
        defaultValue: 25,
        description: `The maximum number of triples to follow from one entity, ${describeRange(RANGES.perEntity)}, divided fairly among its relations. The same limit applies separately to its links.`,
      }),
      maxEntities: t.arg.int({
        required: true,
        defaultValue: 200,
        description: `The maximum total number of entities, ${describeRange(RANGES.maxEntities)}. The nearest are kept.`,
      }),
    },
    complexity: getNeighbourhoodComplexity,
    resolve: (entity, args, { loaders }) => {
      validateRanges(args, RANGES);
      return findNeighbourhood(entity, createEdgeFilter(args, loaders), args);
    },
  }),
);
