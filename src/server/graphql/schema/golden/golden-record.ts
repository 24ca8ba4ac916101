import type { SourceColumn } from '../../../../domain/golden/source-columns.js';
import { type GoldenField, listGoldenFields } from '../../../../services/golden/golden-queries.js';
import type { ClusterChoice } from '../../../../services/golden/golden-record-reader.js';
import { loadGoldenSchema } from '../../../../services/golden/load-golden-schema.js';
import { builder } from '../builder.js';
import { SHORT_LIST_COMPLEXITY, STATEMENT_READ_COMPLEXITY } from '../common/complexity.js';
import { paginateArray } from '../common/pagination.js';
import { AlignmentType, ClusterType, createConnectionType, EntityType, GraphType } from '../common/refs.js';

type GraphColumn = Pick<SourceColumn, 'attribute'> & { readonly graph: number };

const GoldenChoiceType = builder.objectRef<ClusterChoice>('GoldenChoice').implement({
  description: "A curator's choice of a golden value, which overrides the survivorship rules.",
  fields: (t) => ({
    author: t.exposeString('author', { description: 'The name in the credential that recorded the choice.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'The time at which the choice was recorded.' }),
  }),
});

const GoldenValueType = builder.objectRef<GoldenField>('GoldenValue').implement({
  description: "One column of a cluster's golden record.",
  fields: (t) => ({
    column: t.exposeString('column', { description: 'The name of the column.' }),
    value: t.exposeString('value', {
      nullable: true,
      description: "The surviving value, as its source wrote it. For a relation, the `clusterId` of the edge's object.",
    }),
    entity: t.expose('entity', {
      type: EntityType,
      nullable: true,
      description: 'The member that the value is from. Null if a curator typed it, or if there is none.',
    }),
    choice: t.expose('choice', {
      type: GoldenChoiceType,
      nullable: true,
      description: 'The choice that determined the value. Null if a rule did.',
    }),
  }),
});

const GoldenSourceColumnType = builder.objectRef<GraphColumn>('GoldenSourceColumn').implement({
  description: 'An attribute or a relation of one graph.',
  fields: (t) => ({
    graph: t.field({
      type: GraphType,
      description: 'The graph that has it.',
      resolve: ({ graph }, _, { graphs }) => graphs.getGraph(graph),
    }),
    name: t.exposeString('attribute', { description: 'Its header or IRI.' }),
  }),
});

const GoldenColumnType = builder
  .objectRef<{ name: string; sourceColumns: GraphColumn[]; group: string }>('GoldenColumn')
  .implement({
    description: "A column of an alignment's golden records.",
    fields: (t) => ({
      name: t.exposeString('name', { description: 'Its name in `Cluster.goldenRecord` and in exports.' }),
      sourceColumns: t.expose('sourceColumns', {
        type: [GoldenSourceColumnType],
        complexity: SHORT_LIST_COMPLEXITY,
        description: 'The columns that it unifies.',
      }),
      group: t.exposeString('group', {
        description:
          'The name of the first of the columns whose values are selected together, such as the parts of an address.',
      }),
    }),
  });
const GoldenColumnConnection = createConnectionType(GoldenColumnType);

builder.objectField(ClusterType, 'goldenRecord', (t) =>
  t.field({
    description: "One value for each column, selected among the members' by the alignment's survivorship rules.",
    type: [GoldenValueType],
    complexity: STATEMENT_READ_COMPLEXITY,
    args: {
      columns: t.arg.stringList({
        description:
          'The columns to return, in this order. By default, all in which the cluster has a value or a choice.',
      }),
    },
    resolve: (view, { columns }, context) => listGoldenFields(view, columns, context),
  }),
);

builder.objectField(AlignmentType, 'goldenColumns', (t) =>
  t.field({
    description: 'The columns of its golden records, in the order of exports. A run or a refresh may change them.',
    type: GoldenColumnConnection,
    args: t.arg.connectionArgs(),
    resolve: async (alignment, args, { loaders, graphs }) => {
      const { groups } = await loadGoldenSchema(await loaders.getProjection(alignment.id), graphs);
      const columns = groups.flatMap(({ columns }) =>
        columns.map(({ name, sourceColumns }) => ({
          name,
          sourceColumns: sourceColumns.map(({ source, attribute }) => ({
            graph: alignment.graphs[source].id,
            attribute,
          })),
          group: columns[0].name,
        })),
      );
      return paginateArray(args, columns);
    },
  }),
);
