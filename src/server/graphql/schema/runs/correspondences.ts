import type { Correspondence } from '../../../../linkage/explanation/correspondences.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { paginateArray } from '../common/pagination.js';
import { createConnectionType, RunType } from '../common/refs.js';

const CorrespondenceKindType = createEnumType(
  'CorrespondenceKind',
  'A kind of schema element.',
  ['relation', 'attribute', 'class'],
  {
    relation: 'A property between two entities.',
    attribute: 'A property with literal values, or a column.',
    class: 'A type of entities.',
  },
);

const CorrespondenceType = builder.objectRef<Correspondence>('Correspondence').implement({
  description: 'A relation, attribute or class of the left graph, and one of the right graph with a similar meaning.',
  fields: (t) => ({
    kind: t.expose('kind', { type: CorrespondenceKindType, description: 'The kind of both elements.' }),
    left: t.exposeString('left', { description: 'The IRI or column header in the left graph.' }),
    right: t.exposeString('right', { description: 'The IRI or column header in the right graph.' }),
    inverse: t.exposeBoolean('inverse', { description: 'Whether two relations have opposite directions.' }),
    strength: t.exposeFloat('strength', { description: 'The strength of the correspondence, from 0 to 1.' }),
    support: t.exposeInt('support', {
      description: 'The number of matches, or of edges between matches, that support the correspondence.',
    }),
  }),
});
const CorrespondenceConnection = createConnectionType(CorrespondenceType);

builder.objectField(RunType, 'correspondences', (t) =>
  t.field({
    description:
      'The schema correspondences that the run has learned. Within each kind, they are ordered by descending support. A resolving alignment has `columnMatches` instead.',
    type: CorrespondenceConnection,
    args: {
      kind: t.arg({ type: CorrespondenceKindType, description: 'Returns only correspondences of this kind.' }),
      ...t.arg.connectionArgs(),
    },
    resolve: async (run, args, { loaders }) => {
      const correspondences = (await loaders.getRunProjection(run))?.results.correspondences ?? [];
      return paginateArray(
        args,
        correspondences.filter(({ kind }) => kind === (args.kind ?? kind)),
      );
    },
  }),
);
