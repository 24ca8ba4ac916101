// @neo4j/graphql on kgfuse's database, behind the same graphql-yoga, with its slow body size check disabled as in
// kgfuse.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Neo4jGraphQL } from '@neo4j/graphql';
import { createYoga } from 'graphql-yoga';
import neo4j from 'neo4j-driver';

process.once('message', async ({ uri, username, password }: any) => {
  const driver = neo4j.driver(uri, neo4j.auth.basic(username, password), { telemetryDisabled: true });
  const typeDefs = await readFile(new URL('peer.graphql', import.meta.url), 'utf8');
  const schema = await new Neo4jGraphQL({ typeDefs, driver }).getSchema();
  const http = createServer(
    createYoga({ schema, maskedErrors: false, logging: false, maxRequestBodySize: false }),
  ).listen(0, '127.0.0.1');
  await once(http, 'listening');
  process.once('disconnect', () => process.exit());
  process.send?.(`http://127.0.0.1:${(http.address() as AddressInfo).port}/graphql`);
});
