import fc from 'fast-check';
import { graphql } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import { schema } from '../../../../src/server/graphql/schema/schema.js';
import { RequestLoaders } from '../../../../src/services/requests/request-loaders.js';
import { buildPeopleGraphs } from '../../../support/people.js';
import { uploadAlignment, useServer } from '../../../support/server.js';

const server = useServer();
let ids: Awaited<ReturnType<typeof uploadAlignment>>;
let entity: string;

beforeAll(async () => {
  ids = await uploadAlignment(server.client, buildPeopleGraphs(), [['l:p0', 'r:p0']]);
  entity = `${ids.left.replace('Graph', 'Entity')}:l:p0`;
});

async function expectSameAsGraphqlJs(source: string, variableValues: Record<string, unknown> = {}) {
  const contextValue = {
    ...server,
    loaders: new RequestLoaders(server.sharedLoaders, server.graphs),
    session: { role: 'admin' },
  };
  const actual = await server.client.send(source, variableValues);
  const expected = await graphql({ schema, source, variableValues, contextValue });
  expect(expected.data, JSON.stringify(expected.errors)).toBeDefined();
  expect(actual.data, source).toEqual(expected.data);
  const listErrors = ({ errors = [] }: any) =>
    errors.map(({ message, path, locations }: any) => ({ message, path, locations }));
  expect(listErrors(actual)).toEqual(listErrors(expected));
}

test('fragments, directives and aliases give the same result as in graphql-js', () => {
  const directive = fc.constantFrom(
    '',
    '',
    '@skip(if: $a)',
    '@include(if: $b)',
    '@skip(if: $b) @include(if: $a)',
    '@skip(if: true)',
  );
  const leaf = fc.constantFrom(
    'id',
    'label',
    'sourceId',
    '__typename',
    'constructor: label',
    'toString: id',
    'then: id',
    '...Names',
  );
  const { selection } = fc.letrec<{ selection: string; part: string }>((tie) => ({
    selection: fc.array(tie('part'), { minLength: 1, maxLength: 4 }).map((parts) => `{ ${parts.join(' ')} }`),
    part: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(leaf, directive).map((words) => words.join(' ')),
      fc
        .tuple(
          fc.constantFrom('...', '... on Entity', `counterpart(alignmentId: "${ids.alignment}")`),
          directive,
          tie('selection'),
        )
        .map((words) => words.join(' ')),
      fc
        .tuple(directive, tie('selection'))
        .map(([directiveText, inner]) => `neighbours(first: 2) ${directiveText} { nodes { entity ${inner} } }`),
    ),
  }));
  return fc.assert(
    fc.asyncProperty(selection, fc.boolean(), fc.boolean(), (fields, a, b) =>
      expectSameAsGraphqlJs(
        `query ($a: Boolean!, $b: Boolean!) { node(id: "${entity}") { ... on Entity ${fields} ...Names @skip(if: $a) @include(if: $b) } }
         fragment Names on Entity { label graph { name } }`,
        { a, b },
      ),
    ),
    { numRuns: 150 },
  );
});

test('string literals in a document cannot inject code into the compiled function', () => {
  const token = fc.constantFrom(
    '"',
    "'",
    '`',
    '${1}',
    '\\',
    '\n',
    '\u2028',
    '*/',
    '//',
    '%s',
    '$&',
    '__proto__',
    ')',
    '😀',
  );
  return fc.assert(
    fc.asyncProperty(fc.array(token), (tokens) => {
      const text = JSON.stringify(tokens.join(''));
      return expectSameAsGraphqlJs(
        `query ($id: ID! = ${text}) { written: run(id: ${text}) { id } byDefault: run(id: $id) { id } }`,
      );
    }),
    { numRuns: 40 },
  );
});

test('an error nulls its nearest nullable field, and has its path and location', () =>
  expectSameAsGraphqlJs(`{ viewer { role } entity(id: "${entity}") { id neighbours(after: "x") { totalCount } } }`));

test('fields are in the order of the selection, whichever resolves first', async () => {
  const data = await server.client.get(`{ entity(id: "${entity}") { fused { id } literals { value } id } }`);
  expect(Object.keys(data)).toEqual(['fused', 'literals', 'id']);
});
