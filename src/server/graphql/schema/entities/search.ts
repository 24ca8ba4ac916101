import type { DefaultConnectionArguments } from '@pothos/plugin-relay';
import type { Entity } from '../../../../domain/model/entity.js';
import { getKeyItem, getKeyOwner } from '../../../../domain/model/keys.js';
import { searchEntityKeys } from '../../../../services/queries/entity-queries.js';
import { MAX_SEARCH_HITS } from '../../../../storage/projections/entity-search.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import { type Complexity, getScanComplexity } from '../common/complexity.js';
import { type Page, paginateArray } from '../common/pagination.js';
import { EntityConnection, GraphType } from '../common/refs.js';
import { typeArgument } from '../graphs/graph.js';
import { requireRole } from '../plugins/roles.js';

const searchOptions = {
  description: `The ${MAX_SEARCH_HITS} most relevant entities whose names, values or ids contain all words of \`text\`, most relevant first.`,
  type: EntityConnection,
  args: builder.args((t) => ({
    text: t.string({
      required: true,
      description: 'Words or word prefixes. Case, accents and punctuation are ignored, and there are no operators.',
    }),
    ...typeArgument,
    ...t.connectionArgs(),
  })),
  complexity: (args: DefaultConnectionArguments): Complexity => getScanComplexity(args),
};

async function paginateSearch(
  graphIds: readonly number[],
  args: DefaultConnectionArguments & { text: string; type?: string | null },
  context: Context,
): Promise<Page<Entity>> {
  const page = await paginateArray(args, await searchEntityKeys(graphIds, args, context));
  const edges = page.edges.map(async ({ cursor, node: key }) => {
    // The list is empty if the entity has been deleted.
    const entities = await context.graphs.getExistingEntities(getKeyOwner(key), [getKeyItem(key)]);
    return entities.map((node) => ({ cursor, node }));
  });
  return { ...page, edges: (await Promise.all(edges)).flat() };
}

builder.objectField(GraphType, 'search', (t) =>
  t.field({ ...searchOptions, resolve: ({ id }, args, context) => paginateSearch([id], args, context) }),
);

builder.queryField('search', (t) =>
  t.field({
    ...requireRole('reader'),
    ...searchOptions,
    description: `Searches all graphs. ${searchOptions.description}`,
    resolve: async (_, args, context) => paginateSearch(await context.sharedLoaders.listGraphIds(), args, context),
  }),
);
