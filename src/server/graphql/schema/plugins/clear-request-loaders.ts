import SchemaBuilder, { BasePlugin, type PothosOutputFieldConfig, type SchemaTypes } from '@pothos/core';
import type { GraphQLFieldResolver } from 'graphql';
import type { Context } from '../../context.js';

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- Pothos looks up plugin names in this namespace.
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      clearRequestLoaders: ClearRequestLoadersPlugin<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types['Context'], object>;

export const CLEAR_REQUEST_LOADERS_PLUGIN = 'clearRequestLoaders';

/**
 * Clears the request's loaders after each mutation and each subscription event, so that the fields selected on the
 * result do not see records that were read before the change.
 */
class ClearRequestLoadersPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolve: Resolver<Types>, { kind }: PothosOutputFieldConfig<Types>): Resolver<Types> {
    if (kind !== 'Mutation' && kind !== 'Subscription') return resolve;
    return async (parent, args, context, info) => {
      const result = await resolve(parent, args, context, info);
      (context as Context).loaders.clear();
      return result;
    };
  }
}

SchemaBuilder.registerPlugin(CLEAR_REQUEST_LOADERS_PLUGIN, ClearRequestLoadersPlugin);
