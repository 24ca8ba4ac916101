import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../support/client.js';
import { launchCli, runCli, toNeo4jEnvironment } from '../support/command.js';
import { KGFUSE_TOKENS, TOKENS } from '../support/credentials.js';
import { createTempDirectory } from '../support/files.js';
import { testDatabase } from '../support/test-database.js';

const ENV = toNeo4jEnvironment(testDatabase.connection);

function launchServer(args: string[], env?: NodeJS.ProcessEnv) {
  const server = launchCli(['serve', '--port', '0', ...args], env);
  onTestFinished(async () => void (server.child.kill(), await server.ended));
  return server;
}

test('the demo is aligned on first start, and data survives both Ctrl-C and a kill', { timeout: 300_000 }, async () => {
  const directory = join(createTempDirectory(), 'with space');
  const start = () => launchServer(['--demo', '--data-dir', directory]);
  const listRemainingPids = () => spawnSync('pgrep', ['-f', directory], { encoding: 'utf8' }).stdout;
  const state = '{ alignments { nodes { id runs { nodes { id status } } decisions { totalCount } } } }';

  const first = start();
  const client = new Client(await first.waitForUrl());
  const [demo] = (await client.get(state)).nodes;
  const countries = (await client.listPairs(demo.runs.nodes[0].id)).filter(
    ({ match, left }) => match && left.includes('/country/'),
  );
  // Both packages identify a country by its ISO code, which the aligner never sees.
  expect(countries.filter(({ left, right }) => left.slice(-3) === right.slice(-3)).length).toBeGreaterThan(
    0.97 * countries.length,
  );
  expect(countries.length).toBeGreaterThan(230);
  await client.decide('confirmPair', demo.id, countries[0].left, countries[0].right);
  expect(statSync(join(directory, 'neo4j', 'password')).mode & 0o777).toBe(0o600);
  expect((await start().ended).stderr).toContain('is in use by another kgfuse');

  first.pressCtrlC();
  expect((await first.ended).code).toBe(0);
  expect(listRemainingPids()).toBe('');

  const expected = { nodes: [{ ...demo, decisions: { totalCount: 1 } }] };
  const second = start();
  expect(await new Client(await second.waitForUrl()).get(state)).toEqual(expected);
  second.child.kill('SIGKILL');
  await second.ended;

  const third = start();
  expect(await new Client(await third.waitForUrl()).get(state)).toEqual(expected);
  third.child.kill('SIGKILL');
  await expect.poll(listRemainingPids, { timeout: 60_000, interval: 250 }).toBe('');
});

test('with NEO4J_URI the server uses that Neo4j, and needs no Java', async () => {
  const client = new Client(await launchServer([], { ...ENV, PATH: '' }).waitForUrl());
  const graph = await client.importGraph(new File(['id,name\n1,Ada\n'], 'people.csv'));
  expect(await client.get(`{ graph(id: "${graph}") { name entityCount } }`)).toEqual({
    name: 'people.csv',
    entityCount: 1,
  });
});

test('the server listens on a non-loopback address only with credentials, which it never prints', async () => {
  const args = ['--host', '0.0.0.0'];
  for (const [env, cause] of [
    [{}, /^error: Without credentials kgfuse listens only on 127.0.0.1 .*KGFUSE_TOKENS.*\n$/],
    [{ KGFUSE_TOKENS: 'admin-1:admin:short' }, /^error: The token in entry 1 of KGFUSE_TOKENS is too weak.*\n$/],
  ] as const) {
    expect(await launchServer(args, { ...ENV, ...env }).ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
  }

  const server = launchServer(args, { ...ENV, KGFUSE_TOKENS });
  const url = await server.waitForUrl();
  expect(await new Client(url, TOKENS.admin).get('{ viewer { name } }')).toEqual({ name: 'admin-1' });
  await expect(new Client(url, `${TOKENS.admin}0`).get('{ viewer { name } }')).rejects.toThrow('UNAUTHENTICATED');
  server.pressCtrlC();
  expect(JSON.stringify(await server.ended)).not.toContain(TOKENS.admin);
});

test('without Java or NEO4J_URI, one error message lists the three options', async () => {
  const { code, stderr } = await runCli(['serve', '--port', '0', '--data-dir', createTempDirectory()], { PATH: '' });
  expect(stderr).toMatch(/^error: .*no java.*1\. Install Java.*2\. Set NEO4J_URI.*3\. .*docker compose up\n$/s);
  expect(code).toBe(1);
});

test.each([
  [async () => ({ NEO4J_URI: `bolt://127.0.0.1:${await getPort()}` }), /cannot be reached/],
  [async () => ({ NEO4J_USERNAME: 'nobody' }), /refused the password of the user "nobody"/],
  [async () => ({ NEO4J_DATABASE: 'nowhere' }), /has no database "nowhere"/],
  [async () => ({ NEO4J_URI: 'localhost:7687' }), /must look like bolt:/],
])('an unusable Neo4j causes one error message (%#)', async (change, message) => {
  const { code, stderr } = await runCli(['serve', '--port', '0'], { ...ENV, ...(await change()) });
  expect({ code, lines: stderr.trim().split('\n') }).toEqual({ code: 1, lines: [expect.stringMatching(message)] });
});

test('a port that is in use causes one error message, before anything is started', async () => {
  const portHolder = createServer().listen(0, '127.0.0.1');
  await once(portHolder, 'listening');
  onTestFinished(() => void portHolder.close());
  const { port } = portHolder.address() as AddressInfo;
  expect(await runCli(['serve', '--port', String(port), '--data-dir', createTempDirectory()])).toMatchObject({
    code: 1,
    stderr: `error: Cannot listen on port ${port}: it is in use. Choose another with --port\n`,
  });
});
