import { auditServer } from 'graphql-http';
import { expect, test } from 'vitest';
import { credentials, TOKENS } from '../../support/credentials.js';
import { openListener, useServer } from '../../support/server.js';

const server = useServer();

test.each([
  ['without credentials', {}, undefined],
  ['with a token', { credentials }, TOKENS.reader],
])("graphql-http's audit passes %s", async (_, options, token) => {
  const { url, headers } = (await openListener(server, options))(token);
  const fetchFn = (requestUrl: string, init: RequestInit = {}) =>
    fetch(requestUrl, { ...init, headers: { ...(init.headers as object), ...headers } });
  const results = await auditServer({ url, fetchFn });
  expect(results.length).toBeGreaterThan(50);
  expect(results.flatMap((result) => (result.status === 'ok' ? [] : `${result.name}: ${result.reason}`))).toEqual([]);
});
