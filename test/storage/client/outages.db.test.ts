import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../../src/storage/client/database.js';
import { DatabaseUnavailableError } from '../../../src/storage/client/errors.js';
import { startTcpProxy } from '../../support/tcp-proxy.js';
import { testDatabase } from '../../support/test-database.js';

const connection = testDatabase.connection;

// A TLS certificate would not match the proxy's address.
test.skipIf(connection.uri.includes('+s')).each([
  ['logging in', 'Neo4j/'],
  ['a statement', 'marker'],
])('a connection that is lost during %s throws DatabaseUnavailableError', async (_, responseText) => {
  const { hostname, port } = new URL(connection.uri);
  const proxy = await startTcpProxy(hostname, Number(port || 7687));
  const database = new Database({ ...connection, uri: `bolt://${proxy.address}` });
  onTestFinished(() => database.close().finally(proxy.disconnect));
  const runQuery = () => database.transaction((query) => query('RETURN 1 AS marker'));
  proxy.disconnectOnResponse(responseText);
  await expect(runQuery()).rejects.toThrow(DatabaseUnavailableError);
  await proxy.reconnect();
  expect(await runQuery()).toEqual([{ marker: 1 }]);
});

test('a value that the driver cannot send is not reported as an outage', async () => {
  const database = new Database(connection);
  onTestFinished(() => database.close());
  await expect(database.query('RETURN $value', { value: () => 1 })).rejects.toThrow(/^Unable to pack/);
});
