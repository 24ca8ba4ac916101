import type { InputShapeFromFields } from '@pothos/core';
import { InputError } from '../../../../common/errors.js';
import type { ReadContext } from '../../../../domain/decisions/link-traversal.js';
import type { Entity } from '../../../../domain/model/entity.js';
import { EdgeFilter, type TraversalOptions } from '../../../../domain/traversal/edge-filter.js';
import type { LinkEdge, PathEdge, TripleEdge } from '../../../../domain/traversal/path-edges.js';
import { builder } from '../builder.js';
import { validateProbability } from '../common/ranges.js';
import { EntityType, GraphType, PairType } from '../common/refs.js';

// The edge types and filter arguments that neighbourhoods and paths share.

const CrossingType = builder.enumType('Crossing', {
  description:
    'The pairs that a traversal may cross from one graph to another. It never crosses a REJECTED, EXCLUDED or VANISHED pair.',
  values: {
    LINKED: {
      description:
        'Confirmed links and accepted matches. With `minProbability`, the undecided pairs of at least that probability replace the accepted matches.',
    },
    CONFIRMED: { description: 'Only seeds, and pairs that curators have confirmed.' },
    NONE: { description: 'No pairs: the traversal stays in one graph.' },
  } satisfies Record<TraversalOptions['crossing'], object>,
});

export const StepType = builder.interfaceRef<PathEdge<Entity>>('Step').implement({
  description: 'An edge between two entities: a triple within a graph, or a link between graphs.',
  resolveType: (step) => ('pair' in step ? 'LinkStep' : 'TripleStep'),
  fields: (t) => ({
    source: t.expose('source', {
      type: EntityType,
      description: 'The subject of a triple, or the left entity of a link, regardless of the direction of traversal.',
    }),
    target: t.expose('target', {
      type: EntityType,
      description: 'The object of a triple, or the right entity of a link.',
    }),
  }),
});

builder.objectRef<TripleEdge<Entity>>('TripleStep').implement({
  description: 'An edge that is a triple of one graph.',
  interfaces: [StepType],
  fields: (t) => ({
    relation: t.exposeString('relation', { description: 'The IRI of the relation.' }),
    graph: t.field({
      type: GraphType,
      description: 'The graph that has the triple.',
      resolve: ({ source }, _, { graphs }) => graphs.getGraph(source.graph),
    }),
  }),
});

builder.objectRef<LinkEdge<Entity>>('LinkStep').implement({
  description: 'An edge between two entities that are treated as the same.',
  interfaces: [StepType],
  fields: (t) => ({
    pair: t.expose('pair', { type: PairType, description: 'The pair that links the two entities.' }),
  }),
});

export const edgeFilterArguments = builder.args((t) => ({
  crossing: t.field({
    type: CrossingType,
    required: true,
    defaultValue: 'LINKED',
    description: 'The pairs that may be crossed.',
  }),
  minProbability: t.float({
    description: 'With LINKED: crosses the undecided pairs of at least this probability, whether accepted or not.',
  }),
  relations: t.stringList({ description: 'Follows only the relations with these IRIs or local names.' }),
  exceptRelations: t.stringList({
    description: 'Does not follow the relations with these IRIs or local names, such as "type".',
  }),
}));

export function createEdgeFilter(
  args: InputShapeFromFields<typeof edgeFilterArguments> & { direction?: TraversalOptions['direction'] | null },
  readContext: ReadContext,
): EdgeFilter {
  const { crossing } = args;
  const minProbability = validateProbability('minProbability', args.minProbability);
  if (minProbability !== undefined && crossing !== 'LINKED')
    throw new InputError(`minProbability requires the crossing LINKED, not ${crossing}`);
  return new EdgeFilter(readContext, {
    crossing,
    minProbability,
    relations: args.relations ?? undefined,
    exceptRelations: args.exceptRelations ?? undefined,
    direction: args.direction ?? undefined,
  });
}
