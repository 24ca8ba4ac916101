import { GraphQLError, type GraphQLResolveInfo } from 'graphql';
import { hasRole, type Role } from '../../../auth/principal.js';
import type { Context } from '../../context.js';

// Role checks on root fields, as configuration of @pothos/plugin-scope-auth. Each root type denies access, and
// `requireRole` replaces that check for one field. Other types have no checks, so their resolvers are not wrapped.
// package.json pins the plugin: version 4.6 imports `extendFieldBuilder`, which @pothos/core 4.15 does not export.

export interface AuthScopes {
  readonly role: Role;
}

interface RoleCheckOptions {
  readonly authScopes: AuthScopes;
  readonly skipTypeScopes: true;
  readonly unauthorizedError: (parent: unknown, args: unknown, context: Context, info: GraphQLResolveInfo) => Error;
}

/** The builder's `scopeAuth` option. */
export const SCOPE_AUTH_OPTIONS = {
  authScopes: ({ session }: Context) => ({ role: (role: Role): boolean => hasRole(session, role) }),
  // Checks a subscription once, when it subscribes, instead of for each event.
  authorizeOnSubscribe: true,
  unauthorizedError: (_parent: unknown, _context: Context, { fieldName }: GraphQLResolveInfo): Error =>
    createForbiddenError(`${fieldName} declares no role, so nobody may use it`),
};

/** To be spread into the options of each root type. */
export const DENY_BY_DEFAULT = { authScopes: (): boolean => false };

/** To be spread into the options of a root field, which is then open to `role` and to the roles that include it. */
export function requireRole(role: Role): RoleCheckOptions {
  return {
    authScopes: { role },
    skipTypeScopes: true,
    unauthorizedError: (_parent, _args, { session }, { fieldName }) =>
      createForbiddenError(`${fieldName} needs the role ${role}, and yours is ${session.role}`),
  };
}

function createForbiddenError(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: 'FORBIDDEN' } });
}
