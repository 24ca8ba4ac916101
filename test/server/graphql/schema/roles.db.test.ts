import { isNonNullType } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import { ROLES } from '../../../../src/server/auth/principal.js';
import { schema } from '../../../../src/server/graphql/schema/schema.js';
import { credentials, signJwt, TOKENS } from '../../../support/credentials.js';
import { postIncompleteBody, repeatForEachTransport } from '../../../support/http.js';
import { createSmallAlignment, openListener, useServer } from '../../../support/server.js';

const server = useServer();
let alignment: string;
beforeAll(async () => void (alignment = await createSmallAlignment(server.client)));

const ADMIN_FIELD_PATTERN =
  /^(import|refresh|preview|forgetRequests|createAlignment|setLinkageRules|setThreshold|discardDraft|(start|repeat|cancel|promote)Run|delete(Graph|Alignment|Run))/;
const SAMPLE_ARGUMENTS: Record<string, string> = {
  'ID!': '"none"',
  'String!': '"none"',
  'Side!': 'LEFT',
  'FusionRuleInput!': '{ strategy: PREFER }',
};

/** An operation for each root field, on things that do not exist, with the role that it ought to need. */
const operations = (['query', 'mutation', 'subscription'] as const).flatMap((kind) =>
  Object.values(schema.getRootType(kind as never)?.getFields() ?? {}).map(({ name, args, extensions }) => {
    const required = args.filter(({ type, defaultValue }) => isNonNullType(type) && defaultValue === undefined);
    const argumentList = required.map((arg) => `${arg.name}: ${SAMPLE_ARGUMENTS[String(arg.type)] ?? '[]'}`).join();
    const role = ADMIN_FIELD_PATTERN.test(name) ? 'admin' : kind === 'mutation' ? 'curator' : 'reader';
    const declaredRole = (extensions.pothosOptions as any).authScopes?.role;
    return {
      name,
      role,
      declaredRole,
      text: `${kind} { ${name}${argumentList && `(${argumentList})`} { __typename } }`,
    } as const;
  }),
);

test('every root field declares its role', () => {
  expect(operations.length).toBeGreaterThan(30);
  expect(operations.map(({ name, declaredRole }) => [name, declaredRole])).toEqual(
    operations.map(({ name, role }) => [name, role]),
  );
});

// A `File!` argument cannot be written as a literal, and uploads have their own role check.
test.each(operations.filter(({ text }) => !/\bfile: /.test(text)))(
  '$name needs the role $role on every transport',
  async ({ text, role }) => {
    const createClient = await openListener(server, { credentials });
    expect(await createClient().getErrorsByTransport(text)).toEqual(
      repeatForEachTransport(/^UNAUTHENTICATED: This server needs a token/),
    );
    for (const grantedRole of ROLES) {
      const errors = await createClient(TOKENS[grantedRole]).getErrorsByTransport(text);
      if (ROLES.indexOf(grantedRole) < ROLES.indexOf(role))
        expect(errors).toEqual(repeatForEachTransport(/^FORBIDDEN: .* needs the role/));
      else for (const error of errors) expect(String(error)).toMatch(/^(undefined|NOT_FOUND|BAD_INPUT)/);
    }
  },
);

test('viewer reports the principal, and an invalid token gets 401', async () => {
  const createClient = await openListener(server, { credentials });
  const query = '{ viewer { name role } }';
  expect(await createClient(TOKENS.reader).get(query)).toEqual({ name: 'reader-1', role: 'READER' });
  expect(
    (
      await createClient(await signJwt())
        .subscribe(query)
        .next()
    ).value,
  ).toEqual({ name: 'curator-2', role: 'CURATOR' });
  expect(await server.client.get(query)).toEqual({ name: 'local', role: 'ADMIN' });

  const unauthenticatedClient = createClient(TOKENS.admin.slice(1));
  expect(await unauthenticatedClient.getErrorsByTransport(query)).toEqual(
    repeatForEachTransport(/^UNAUTHENTICATED: The token is not valid$/),
  );
  const { status, headers } = await unauthenticatedClient.post({ query });
  expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
  expect((await fetch(`${unauthenticatedClient.url}?query={__typename}`)).status).toBe(401);
});

test("a decision's author is its credential's name, and cannot be given", async () => {
  const createClient = await openListener(server, { credentials });
  const curator = createClient(TOKENS.curator);
  expect(await curator.decide('confirmPair', alignment, 'a', 'x')).toMatchObject({ author: 'curator-1' });
  const buildMutation = (extraArguments = '') =>
    `mutation { markNoCounterpart(alignmentId: "${alignment}", side: LEFT, sourceId: "b" ${extraArguments}) { ... on Decision { author } } }`;
  expect(
    (
      await createClient(await signJwt())
        .subscribe(buildMutation())
        .next()
    ).value,
  ).toEqual({ author: 'curator-2' });
  await expect(curator.get(buildMutation('author: "admin-1"'))).rejects.toThrow('Unknown argument "author"');
});

test('an upload by a non-admin is rejected before its body is read', async () => {
  const createClient = await openListener(server, { credentials });
  const upload = { 'content-type': 'multipart/form-data; boundary=b', 'content-length': 100_000_000 };
  const { url, headers } = createClient(TOKENS.curator);
  expect(await postIncompleteBody(url, upload)).toMatch(/^401 UNAUTHENTICATED/);
  expect(await postIncompleteBody(url, { ...upload, ...headers })).toBe(
    '403 FORBIDDEN: An upload needs the role admin',
  );
  await expect(createClient().importGraph(new File([new Uint8Array(8e6)], 'a.nt'))).rejects.toThrow('UNAUTHENTICATED');
  expect(await createClient(TOKENS.admin).importGraph(new File(['id,name\na,Ada\n'], 'a.csv'))).toMatch(/^Graph:\d+$/);
});

test("with credentials any Host is accepted, but only the server's own and the allowed origins", async () => {
  const { url } = (await openListener(server, { credentials, allowedOrigins: ['https://app.test'] }))();
  const sameOriginHeaders = { host: 'kg.test', origin: 'https://kg.test' };
  expect(await postIncompleteBody(url, sameOriginHeaders)).toMatch(/^401/);
  expect((await fetch(url, { headers: { origin: 'https://elsewhere.test' } })).status).toBe(403);

  const preflightHeaders = {
    'access-control-request-method': 'POST',
    'access-control-request-headers': 'authorization',
  };
  const preflight = await fetch(url, {
    method: 'OPTIONS',
    headers: { origin: 'https://app.test', ...preflightHeaders },
  });
  expect([preflight.status, preflight.headers.get('access-control-allow-headers')]).toEqual([204, 'authorization']);
  const rejected = await fetch(url, { headers: { origin: 'https://app.test' } });
  expect([rejected.status, rejected.headers.get('access-control-allow-origin')]).toEqual([401, 'https://app.test']);
});
