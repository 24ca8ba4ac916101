import { type Principal, ROLES } from '../../../auth/principal.js';
import { builder } from '../builder.js';
import { createEnumType } from '../common/enums.js';
import { requireRole } from '../plugins/roles.js';

const RoleType = createEnumType('Role', 'The access level of a client. Each role includes the previous one.', ROLES, {
  reader: 'May query and subscribe.',
  curator: 'May also record decisions.',
  admin: 'May also import graphs, create alignments and start runs.',
});

const ViewerType = builder.objectRef<Principal>('Viewer').implement({
  description: 'An authenticated client.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'The name of the client, which is the `author` of its decisions.' }),
    role: t.expose('role', { type: RoleType, description: 'The highest role of the client.' }),
  }),
});

builder.queryField('viewer', (t) =>
  t.field({
    ...requireRole('reader'),
    description: 'The client of this request. On a server without credentials, it is the admin `local`.',
    type: ViewerType,
    resolve: (_, _args, { session }) => session,
  }),
);
