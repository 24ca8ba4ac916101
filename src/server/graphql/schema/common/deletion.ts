import { builder } from '../builder.js';
import { requireRole } from '../plugins/roles.js';
import { idArgument } from './arguments.js';

const DeletionType = builder.objectRef<{ id: string }>('Deletion').implement({
  description: 'The result of a deletion.',
  fields: (t) => ({ id: t.exposeID('id', { description: 'The id of the deleted object. It is never reused.' }) }),
});

/** The options that the `delete` mutations share. */
export const DELETION_OPTIONS = {
  ...requireRole('admin'),
  type: DeletionType,
  errors: {},
  args: idArgument,
};
