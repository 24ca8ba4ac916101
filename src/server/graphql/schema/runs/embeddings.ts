import { completeTriple, type Completion } from '../../../../services/completion/complete-triple.js';
import {
  type EntityVector,
  getDimensionCount,
  getEntityVector,
  listEntityVectors,
  listRelationVectors,
  locateEmbeddings,
  type RelationVector,
} from '../../../../services/completion/embeddings.js';
import { builder } from '../builder.js';
import { sourceIdArgument } from '../common/arguments.js';
import { getPageComplexity } from '../common/complexity.js';
import { paginateByOffset, validatePageSize } from '../common/pagination.js';
import { EntityType, RunType, SideType } from '../common/refs.js';

/** A completion computes the distance to every entity of the graph. */
const COMPLETION_COST = 1000;

const CompletionType = builder.objectRef<Completion>('Completion').implement({
  description: "A triple that a graph lacks, and that a run's embeddings predict.",
  fields: (t) => ({
    head: t.expose('head', { type: EntityType, description: 'The subject of the triple.' }),
    relation: t.exposeString('relation', { description: 'The IRI of the relation.' }),
    tail: t.expose('tail', { type: EntityType, description: 'The object of the triple.' }),
    energy: t.exposeFloat('energy', {
      description: '‖head + relation − tail‖₁. A lower energy means a more plausible triple.',
    }),
  }),
});

const VECTOR_OPTIONS = { description: "The vector, in the space that the run's two graphs share." };

const EntityVectorType = builder.objectRef<EntityVector>('EntityVector').implement({
  description: 'The embedding of an entity.',
  fields: (t) => ({
    entity: t.expose('entity', { type: EntityType, description: 'The embedded entity.' }),
    vector: t.exposeFloatList('vector', VECTOR_OPTIONS),
  }),
});

const RelationVectorType = builder.objectRef<RelationVector>('RelationVector').implement({
  description: 'The embedding of a relation.',
  fields: (t) => ({
    relation: t.exposeString('relation', { description: 'The IRI of the relation.' }),
    vector: t.exposeFloatList('vector', VECTOR_OPTIONS),
  }),
});

const sideArgument = builder.args((t) => ({
  side: t.field({ type: SideType, required: true, defaultValue: 'left', description: 'The side of the graph.' }),
}));

builder.objectFields(RunType, (t) => ({
  dimensions: t.int({
    description:
      "The number of dimensions of the run's embeddings. Only IPTRANSE has embeddings, which it stores with its pairs. While this is null, querying completions or vectors is an error.",
    nullable: true,
    resolve: getDimensionCount,
  }),
  completions: t.field({
    description:
      'The most plausible triples that the graph lacks. Specify exactly two of `head`, `relation` and `tail`.',
    type: [CompletionType],
    complexity: (args) => getPageComplexity(args, COMPLETION_COST),
    args: {
      ...sideArgument,
      head: t.arg.string({ description: 'The source id of the subject.' }),
      relation: t.arg.string({ description: 'The IRI or local name of the relation.' }),
      tail: t.arg.string({ description: 'The source id of the object.' }),
      first: t.arg.int({
        required: true,
        defaultValue: 10,
        description: 'The number of triples to return, up to 1,000.',
      }),
    },
    resolve: (run, { first, ...query }, context) =>
      completeTriple(run, { ...query, count: validatePageSize(first) }, context),
  }),
  entityVector: t.floatList({
    description: 'The embedding of one entity.',
    args: { ...sideArgument, ...sourceIdArgument },
    resolve: (run, { side, sourceId }, context) => getEntityVector(run, side, sourceId, context),
  }),
  entityVectors: t.connection(
    {
      description: "The embeddings of a graph's entities, in the order of `Graph.entities`.",
      type: EntityVectorType,
      args: sideArgument,
      resolve: async (run, args, context) => {
        const embeddings = await locateEmbeddings(run, args.side, context.loaders);
        return paginateByOffset(args, embeddings.entityCount, (slice) => listEntityVectors(context, embeddings, slice));
      },
    },
    { name: 'EntityVectorConnection', description: 'A page of entity embeddings.' },
    { name: 'EntityVectorEdge', description: 'An entity embedding, with its cursor.' },
  ),
  relationVectors: t.connection(
    {
      description: "The embeddings of a graph's relations, in a stable but arbitrary order.",
      type: RelationVectorType,
      args: sideArgument,
      resolve: async (run, args, context) => {
        const embeddings = await locateEmbeddings(run, args.side, context.loaders);
        return paginateByOffset(args, embeddings.relations.length, (slice) =>
          listRelationVectors(context, embeddings, slice),
        );
      },
    },
    { name: 'RelationVectorConnection', description: 'A page of relation embeddings.' },
    { name: 'RelationVectorEdge', description: 'A relation embedding, with its cursor.' },
  ),
}));
