import SchemaBuilder, {
  BasePlugin,
  type PothosOutputFieldConfig,
  type SchemaTypes,
  unwrapInputFieldType,
} from '@pothos/core';
import type { GraphQLFieldResolver } from 'graphql';
import { InputError } from '../../../../common/errors.js';

declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- Pothos looks up plugin names in this namespace.
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      argumentLimits: ArgumentLimitsPlugin<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types['Context'], object>;

export const ARGUMENT_LIMITS_PLUGIN = 'argumentLimits';

const MAX_LIST_LENGTH = 100;
const MAX_CHARACTER_COUNT = 65_536;
const FIXED_SIZE_TYPES = ['Int', 'Float', 'Boolean'];

/**
 * Limits the size of the arguments of read fields. An operation's cost does not depend on that size, yet a nested field
 * may process its arguments once for each row. Fields without a variable-size argument are not wrapped.
 */
class ArgumentLimitsPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  /** Unlike `wrapResolve`, this hook receives global ids before they are decoded. */
  override wrapArgMappers(
    resolve: Resolver<Types> | undefined,
    field: PothosOutputFieldConfig<Types>,
  ): Resolver<Types> | undefined {
    // Mutations and subscriptions process their arguments once, and the cost of `Query.nodes` counts its ids.
    if (!resolve || field.kind === 'Mutation' || field.kind === 'Subscription' || field.name === 'nodes')
      return resolve;
    const argumentNames = Object.entries(field.args)
      .filter(
        ([, { type }]) => !FIXED_SIZE_TYPES.includes(this.buildCache.getTypeConfig(unwrapInputFieldType(type)).name),
      )
      .map(([name]) => name);
    if (argumentNames.length === 0) return resolve;
    return (parent, args, context, info) => {
      for (const name of argumentNames) {
        if (countCharacters((args as Record<string, unknown>)[name], name) > MAX_CHARACTER_COUNT)
          throw new InputError(`"${name}" may have up to ${MAX_CHARACTER_COUNT} characters`);
      }
      return resolve(parent, args, context, info);
    };
  }
}

SchemaBuilder.registerPlugin(ARGUMENT_LIMITS_PLUGIN, ArgumentLimitsPlugin);

/** Returns the total length of the strings in `value`. Throws if it contains a list longer than `MAX_LIST_LENGTH`. */
function countCharacters(value: unknown, argumentName: string): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  const items: unknown[] = Array.isArray(value) ? value : Object.values(value);
  if (items.length > MAX_LIST_LENGTH)
    throw new InputError(`"${argumentName}" may list up to ${MAX_LIST_LENGTH} items, not ${items.length}`);
  return items.reduce<number>((sum, item) => sum + countCharacters(item, argumentName), 0);
}
