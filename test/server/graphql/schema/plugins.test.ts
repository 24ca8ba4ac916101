import { graphql, type GraphQLObjectType, parse, subscribe } from 'graphql';
import { expect, test, vi } from 'vitest';
import { builder } from '../../../../src/server/graphql/schema/builder.js';
import { requireRole } from '../../../../src/server/graphql/schema/plugins/roles.js';
import '../../../../src/server/graphql/schema/schema.js';

const resolve = vi.fn(() => 1);
const openEventStream = vi.fn(async function* () {
  yield await Promise.resolve(1);
});
builder.queryField('undeclared', (t) => t.int({ resolve }));
builder.mutationField('undeclared', (t) => t.int({ resolve }));
builder.subscriptionField('undeclared', (t) => t.int({ subscribe: openEventStream, resolve }));
builder.mutationField('adminOnly', (t) => t.int({ ...requireRole('admin'), resolve }));
builder.subscriptionField('adminOnly', (t) => t.int({ ...requireRole('admin'), subscribe: openEventStream, resolve }));
const schema = builder.toSchema();

function createContext(role: string) {
  resolve.mockClear();
  openEventStream.mockClear();
  return { session: { role }, loaders: { clear: vi.fn() } };
}

function execute(source: string, contextValue: object): Promise<any> {
  return source.startsWith('subscription')
    ? subscribe({ schema, document: parse(source), contextValue })
    : graphql({ schema, source, contextValue });
}

test.each([
  ['query { undeclared }', 'admin', 'undeclared declares no role, so nobody may use it'],
  ['mutation { undeclared }', 'admin', 'undeclared declares no role, so nobody may use it'],
  ['subscription { undeclared }', 'admin', 'undeclared declares no role, so nobody may use it'],
  ['mutation { adminOnly }', 'curator', 'adminOnly needs the role admin, and yours is curator'],
  ['subscription { adminOnly }', 'curator', 'adminOnly needs the role admin, and yours is curator'],
])('%s is forbidden for the role %s, and is not executed', async (source, role, message) => {
  const { errors } = await execute(source, createContext(role));
  expect(errors).toMatchObject([{ message, extensions: { code: 'FORBIDDEN' } }]);
  expect(resolve).not.toHaveBeenCalled();
  expect(openEventStream).not.toHaveBeenCalled();
});

test('the loaders are cleared after each mutation and subscription event, but not after a query', async () => {
  const context = createContext('admin');
  expect(await execute('{ viewer { role } }', context)).toEqual({ data: { viewer: { role: 'ADMIN' } } });
  expect(context.loaders.clear).not.toHaveBeenCalled();
  expect(await execute('mutation { a: adminOnly b: adminOnly }', context)).toEqual({ data: { a: 1, b: 1 } });
  expect(context.loaders.clear).toHaveBeenCalledTimes(2);
  const events = await execute('subscription { adminOnly }', context);
  expect((await events.next()).value).toEqual({ data: { adminOnly: 1 } });
  expect(context.loaders.clear).toHaveBeenCalledTimes(3);
});

test('of the fields of an entity, only those with a variable-size argument have a wrapped resolver', () => {
  const fields = (schema.getType('Entity') as GraphQLObjectType).getFields();
  const isWrapped = (name: string) => fields[name].extensions.pothosResolveWrapped;
  expect(['id', 'sourceId', 'graph', 'fused', 'label', 'neighbours'].filter(isWrapped)).toEqual([
    'label',
    'neighbours',
  ]);
});
