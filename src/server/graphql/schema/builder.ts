import SchemaBuilder from '@pothos/core';
import ComplexityPlugin from '@pothos/plugin-complexity';
import ErrorsPlugin from '@pothos/plugin-errors';
import RelayPlugin from '@pothos/plugin-relay';
import ScopeAuthPlugin from '@pothos/plugin-scope-auth';
import { GraphQLError } from 'graphql';
import { InputError } from '../../../common/errors.js';
import { decodeGlobalId } from '../../../services/requests/global-ids.js';
import { Upload } from '../../../services/requests/uploads.js';
import type { Context } from '../context.js';
import { getDefaultComplexity } from './common/complexity.js';
import { ARGUMENT_LIMITS_PLUGIN } from './plugins/argument-limits.js';
import { CLEAR_REQUEST_LOADERS_PLUGIN } from './plugins/clear-request-loaders.js';
import { type AuthScopes, DENY_BY_DEFAULT, requireRole, SCOPE_AUTH_OPTIONS } from './plugins/roles.js';

export const builder = new SchemaBuilder<{
  Context: Context;
  AuthScopes: AuthScopes;
  DefaultFieldNullability: false;
  DefaultEdgesNullability: { list: false; items: false };
  DefaultNodeNullability: false;
  Connection: { count: () => number };
  Scalars: { File: { Input: Upload; Output: never }; DateTime: { Input: never; Output: string } };
}>({
  // Earlier plugins wrap later ones, so the role check runs first.
  plugins: [
    ScopeAuthPlugin,
    CLEAR_REQUEST_LOADERS_PLUGIN,
    ARGUMENT_LIMITS_PLUGIN,
    ErrorsPlugin,
    RelayPlugin,
    ComplexityPlugin,
  ],
  scopeAuth: SCOPE_AUTH_OPTIONS,
  // The plugin only assigns complexities. yoga-plugins/cost-limit.ts enforces the limit.
  complexity: { disabled: true, fieldComplexity: getDefaultComplexity },
  defaultFieldNullability: false,
  errors: {
    defaultTypes: [InputError],
    directResult: true,
    defaultUnionOptions: {
      name: ({ fieldName }) => `${fieldName[0].toUpperCase()}${fieldName.slice(1)}Result`,
      description: 'The result of the mutation, or the `Error` for which it changed nothing.',
    },
  },
  relay: {
    encodeGlobalID: (type, id) => `${type}:${id}`,
    decodeGlobalID: decodeGlobalId,
    nodeTypeOptions: { description: 'An object that `Query.node` can fetch by its id.' },
    idFieldOptions: { description: 'The global id, which is unique across all types.' },
    nodeQueryOptions: {
      ...requireRole('reader'),
      description: 'The node with this id, or null if there is none.',
      args: { id: { description: 'The global id of any node.' } },
    },
    nodesQueryOptions: {
      ...requireRole('reader'),
      description: 'The node for each id, or null where there is none.',
      args: { ids: { description: 'The global ids of any nodes.' } },
      complexity: ({ ids }) => ({ field: ids.length, multiplier: ids.length }),
    },
    defaultConnectionTypeOptions: { description: 'One page of a list.' },
    defaultEdgeTypeOptions: { description: 'An item of a list, with its cursor.' },
    edgesFieldOptions: {
      nullable: { list: false, items: false },
      description: 'The items of the page, with their cursors.',
    },
    nodeFieldOptions: { nullable: false, description: 'The item.' },
    nodesOnConnection: { description: 'The items of the page, without cursors.' },
    cursorFieldOptions: { description: 'Pass this as `after` or `before` to continue from this item.' },
    pageInfoFieldOptions: { description: 'The position of this page in the list.' },
    pageInfoTypeOptions: { description: 'The position of a page in its list.' },
    hasNextPageFieldOptions: { description: 'Whether the list has items after this page.' },
    hasPreviousPageFieldOptions: { description: 'Whether the list has items before this page.' },
    startCursorFieldOptions: { description: "The cursor of the page's first item." },
    endCursorFieldOptions: { description: "The cursor of the page's last item." },
    firstArgOptions: { description: 'The number of items to return from the start, up to 1,000. Defaults to 20.' },
    lastArgOptions: { description: 'The number of items to return from the end, up to 1,000.' },
    afterArgOptions: { description: 'Returns only items after this cursor.' },
    beforeArgOptions: { description: 'Returns only items before this cursor.' },
  },
});

builder.queryType({
  ...DENY_BY_DEFAULT,
  description: 'Every role may query, except that `importProgress` requires ADMIN.',
});
builder.mutationType({
  ...DENY_BY_DEFAULT,
  description: 'Each mutation is atomic. If it is rejected, its result is an `Error`.',
});
builder.subscriptionType({
  ...DENY_BY_DEFAULT,
  description:
    'Available over graphql-ws or SSE. Each subscription starts from the current state, and can be resumed from a cursor.',
});

builder.globalConnectionField('totalCount', (t) =>
  t.int({ description: 'The number of items on all pages.', resolve: (page) => page.count() }),
);

builder.scalarType('DateTime', { description: 'A timestamp in ISO 8601 format.', serialize: (instant) => instant });

builder.scalarType('File', {
  description: 'A file, sent in a GraphQL multipart request. Its extension determines its format.',
  serialize: () => undefined,
  parseValue: (value) => {
    if (value instanceof Upload) return value;
    throw new GraphQLError('A File must be uploaded in a GraphQL multipart request');
  },
});
