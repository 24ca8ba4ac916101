import { InputError, type InputErrorCode } from '../../../../common/errors.js';
import { CONFLICT_KINDS, DecisionConflict } from '../../../../domain/decisions/decision-conflict.js';
import { builder } from '../builder.js';
import { createEnumType } from './enums.js';
import { DecisionType } from './refs.js';

const ErrorCodeType = builder.enumType('ErrorCode', {
  description: 'The reason for which a mutation was rejected.',
  values: {
    BAD_INPUT: { description: 'The input is invalid. The message names the file and line, or the argument.' },
    NOT_FOUND: { description: 'An object that the request refers to does not exist.' },
    CONFLICT: { description: 'The request conflicts with the stored state.' },
    UNAVAILABLE: {
      description: 'Neo4j is unreachable, or the process that executed the request exited. Retry the request.',
    },
  } satisfies Record<InputErrorCode, object>,
});

const ErrorType = builder.interfaceRef<InputError>('Error').implement({
  description: 'An error that the client can correct.',
  fields: (t) => ({
    message: t.exposeString('message', { description: 'A message in English, suitable for display.' }),
    code: t.expose('code', { type: ErrorCodeType, description: 'The machine-readable error code.' }),
  }),
});

builder.objectType(InputError, {
  name: 'InputError',
  description: 'An error that has only a code and a message.',
  interfaces: [ErrorType],
});

const ConflictKindType = createEnumType(
  'ConflictKind',
  'The way in which a decision conflicts with others.',
  CONFLICT_KINDS,
  {
    taken: 'One of its entities is confirmed in another pair. Reject that pair first.',
    contradiction: "A curator's decision contradicts it. To overrule that decision, pass its id in `replaces`.",
    stale: 'The decision to replace or undo is no longer in effect.',
  },
);

builder.objectType(DecisionConflict, {
  name: 'DecisionConflict',
  description: 'A decision or undo that conflicts with decisions in effect.',
  interfaces: [ErrorType],
  fields: (t) => ({
    kind: t.expose('kind', {
      type: ConflictKindType,
      description: 'The kind of conflict, which determines the remedy.',
    }),
    decisions: t.expose('decisions', {
      type: [DecisionType],
      description: 'The conflicting decisions in effect.',
    }),
    index: t.exposeInt('index', { description: 'The zero-based index of the rejected decision in the request.' }),
  }),
});
