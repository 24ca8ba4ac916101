import type { ColumnDescription } from '../../../../linkage/preprocessing/columns/describe-columns.js';
import { MAX_STORED_COLUMN_COUNT } from '../../../../storage/repositories/run-record.js';
import { builder } from '../builder.js';
import { ColumnTypeType } from '../common/column-type.js';
import { paginateArray } from '../common/pagination.js';
import { createConnectionType, GraphType, RunType, SideType } from '../common/refs.js';

const RunColumnType = builder.objectRef<ColumnDescription>('RunColumn').implement({
  description: 'A column of a table, and the type by which a run normalized and compared its values.',
  fields: (t) => ({
    side: t.expose('side', { type: SideType, description: 'The graph that has the column.' }),
    name: t.exposeString('name', { description: 'The header or attribute.' }),
    type: t.expose('type', { type: ColumnTypeType, description: 'The type that the run used.' }),
    isInferred: t.exposeBoolean('isInferred', { description: 'False if a rule declared the type.' }),
  }),
});

builder.objectField(RunType, 'columns', (t) =>
  t.field({
    description: `The first ${MAX_STORED_COLUMN_COUNT} columns of each graph, by name. Empty until the run has trained, and unless it aligns two tables. For a resolving alignment, see \`columnMatches\`.`,
    type: [RunColumnType],
    resolve: ({ columns = '[]' }) => JSON.parse(columns) as ColumnDescription[],
  }),
);

const ColumnMatchType = builder
  .objectRef<Readonly<{ left: string; right: string; leftGraph: number; rightGraph: number }>>('ColumnMatch')
  .implement({
    description: 'Two columns whose values a run compared. A column that holds a whole may match several parts.',
    fields: (t) => ({
      left: t.exposeString('left', { description: 'The header or attribute in `leftGraph`.' }),
      right: t.exposeString('right', { description: 'The header or attribute in `rightGraph`.' }),
      leftGraph: t.field({
        type: GraphType,
        description: 'The graph of `left`.',
        resolve: ({ leftGraph }, _, { graphs }) => graphs.getGraph(leftGraph),
      }),
      rightGraph: t.field({
        type: GraphType,
        description: 'The graph of `right`.',
        resolve: ({ rightGraph }, _, { graphs }) => graphs.getGraph(rightGraph),
      }),
    }),
  });
const ColumnMatchConnection = createConnectionType(ColumnMatchType);

builder.objectField(RunType, 'columnMatches', (t) =>
  t.field({
    description:
      "The columns that a resolving alignment's run compared. Null until its pairs are stored, and for a two-graph alignment, which has `correspondences`.",
    type: ColumnMatchConnection,
    nullable: true,
    args: t.arg.connectionArgs(),
    resolve: async (run, args, { loaders }) => {
      const projection = await loaders.getRunProjection(run);
      const matches = projection?.results.columnMatches?.map(({ leftSource, rightSource, ...columns }) => {
        const { graphs } = projection.alignment;
        return { ...columns, leftGraph: graphs[leftSource].id, rightGraph: graphs[rightSource].id };
      });
      return matches && paginateArray(args, matches);
    },
  }),
);
