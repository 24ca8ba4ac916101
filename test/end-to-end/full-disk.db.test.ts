import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MaintenanceDatabase } from '../../src/storage/client/database.js';
import { getTransactionLogDirectory } from '../../src/storage/client/disk-space.js';
import { DatabaseUnavailableError } from '../../src/storage/client/errors.js';
import { isAnyLeaseHeld } from '../../src/storage/coordination/leases.js';
import { DataDirectory } from '../../src/storage/embedded/data-directory.js';
import { Client } from '../support/client.js';
import { waitUntil } from '../support/deployment.js';
import { createTempDirectory } from '../support/files.js';
import { generateGraphPair } from '../support/graphs.js';
import { createSmallAlignment, startServer, uploadAlignment } from '../support/server.js';
import { testDatabase } from '../support/test-database.js';
import { canMountDisk, mountDisk } from '../support/tmpfs-disk.js';

const DEFAULT_BOLT_PORT = 17687;
const MIB = 2 ** 20;
const DISK_SPACE_ERROR = /^UNAVAILABLE: The database is low on disk space/;
const SKIP_REASON = 'It needs unshare, and either root or unprivileged user namespaces, to mount a tmpfs';
const STATE_QUERY = '{ alignments { nodes { id decisions { totalCount } } } }';

test('a full disk rejects writes, serves reads and loses nothing', { timeout: 400_000 }, async ({ skip }) => {
  skip(!canMountDisk, SKIP_REASON);
  const disk = await mountDisk(120);
  const dataDirectory = new DataDirectory(disk.outsidePath);
  const dataArguments = ['--data-dir', disk.mountPoint];
  // On its default port, Neo4j could lose the port to that of another test file while it restarts.
  const portHolder = createServer()
    .on('error', () => undefined)
    .listen(DEFAULT_BOLT_PORT, '127.0.0.1');
  const server = disk.launch(['serve', '--port', '0', ...dataArguments]);
  const client = new Client(await server.waitForUrl().finally(() => portHolder.close()));
  const alignment = await createSmallAlignment(client);
  const createState = (totalCount: number) => ({ nodes: [{ id: alignment, decisions: { totalCount } }] });
  await client.decide('confirmPair', alignment, 'a', 'x');

  // Writes are rejected before they reach the disk.
  disk.fill(2 * MIB);
  await expect(client.importGraph(new File(['id,name\nc,Cy\n'], 'table.csv'))).rejects.toThrow(DISK_SPACE_ERROR);
  await expect(client.startRun(alignment)).rejects.toThrow(DISK_SPACE_ERROR);
  await expect(client.decide('confirmPair', alignment, 'b', 'y')).rejects.toThrow(DISK_SPACE_ERROR);
  await expect.poll(() => server.output.stderr, { timeout: 30_000 }).toMatch(/"warn".*low on disk space/);
  await waitUntil(() => !existsSync(join(dataDirectory.path, 'reserved-space')));

  // Reads and backups need no space at all.
  disk.fill(0);
  expect(await client.get(STATE_QUERY)).toEqual(createState(1));
  const backUpTo = (directory: string) => disk.launch(['backup', join(directory, 'backup.gz'), ...dataArguments]).ended;
  expect(await backUpTo(createTempDirectory())).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('1 decision'),
  });
  expect(await backUpTo(disk.mountPoint)).toMatchObject({ code: 1, stderr: expect.stringContaining('no space left') });
  disk.free();
  await client.decide('confirmPair', alignment, 'b', 'y');
  expect(server.output.stderr).not.toContain('has died');

  // A transaction that is not checked simulates one that passed the check just before the disk filled.
  const uri = `bolt://127.0.0.1:${await dataDirectory.readPort()}`;
  const database = new MaintenanceDatabase({ uri, username: 'neo4j', password: await dataDirectory.readPassword() });
  onTestFinished(() => database.close());
  disk.fill(2 * MIB);
  const bytes = new Int8Array(randomBytes(24 * MIB));
  // The server may kill the panicked Neo4j before it has responded.
  await expect(database.query('CREATE (:TestBlob {bytes: $bytes})', { bytes })).rejects.toThrow(
    DatabaseUnavailableError,
  );
  const countGraphs = () => client.get('{ graphs { totalCount } }').catch((error: unknown) => error);
  expect(String(await countGraphs())).toMatch(/UNAVAILABLE: .*disk space/);
  await expect.poll(countGraphs, { timeout: 120_000, interval: 250 }).toEqual({ totalCount: 2 });
  disk.free();
  await client.decide('rejectPair', alignment, 'a', 'y');
  expect(server.output.stderr).not.toContain('"level":"error"');

  disk.fill(0);
  server.child.kill('SIGTERM');
  expect((await server.ended).code).toBe(0);
  disk.free();

  // What Neo4j's shutdown leaves after a failed write: an incomplete transaction, and then the same bytes again.
  const logDirectory = getTransactionLogDirectory(dataDirectory.path, 'neo4j');
  const logPath = join(logDirectory, String(readdirSync(logDirectory).sort().at(-1)));
  const content = readFileSync(logPath);
  const incompleteTransaction = content.subarray(128, content.indexOf(Buffer.of(20, 5), 128) + 12);
  appendFileSync(logPath, Buffer.concat([incompleteTransaction, incompleteTransaction]));
  const nextServer = disk.launch(['serve', '--port', '0', ...dataArguments]);
  expect(await new Client(await nextServer.waitForUrl()).get(STATE_QUERY)).toEqual(createState(3));
});

test('a run waits while disk space is low, and then resumes', { timeout: 300_000 }, async ({ skip }) => {
  skip(!canMountDisk, SKIP_REASON);
  const disk = await mountDisk(10);
  const { client, stop, database } = await startServer({ ...testDatabase.connection, homeDirectory: disk.outsidePath });
  onTestFinished(stop);
  const graphPair = generateGraphPair({ size: 300 });
  const { alignment } = await uploadAlignment(client, graphPair, graphPair.links.slice(0, 60));
  const run = await client.startRun(alignment);
  for await (const { status } of client.subscribeToProgress(run)) if (status !== 'QUEUED') break;

  disk.fill(0);
  await waitUntil(async () => !(await isAnyLeaseHeld(database)));
  expect((await client.get(`{ run(id: "${run}") { status } }`)).status).toMatch(/^(TRAINING|STORING_)/);
  disk.free();
  expect((await client.waitForRunEnd(run)).status).toBe('SUCCEEDED');
});

test.runIf(existsSync('/dev/full'))('a log on a full disk does not end the process (needs /dev/full)', () => {
  const script = `(await import('${new URL('../../dist/common/log.js', import.meta.url).href}')).log.error('An entry')`;
  const command = '"$0" --input-type=module --eval "$1" 2> /dev/full';
  expect(spawnSync('/bin/sh', ['-c', command, process.execPath, script]).status).toBe(0);
});
