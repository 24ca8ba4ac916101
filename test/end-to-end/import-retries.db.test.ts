import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { launchCli, runCli } from '../support/command.js';
import { createTempFile } from '../support/files.js';
import { useServer } from '../support/server.js';

const server = useServer();
const NAMES = ['Ada Byron', 'Alan Turing', 'Grace Hopper'];

function formatTable(prefix: string, town = 'Ely') {
  return `id,name,town\n${NAMES.map((name, row) => `${prefix}${row},${name},${town}\n`).join('')}`;
}

function createPairArguments() {
  const [left, right] = ['l', 'r'].map((prefix) => createTempFile(`${prefix}.csv`, formatTable(prefix)));
  return ['--left', left, '--right', right, '--seeds', createTempFile('seeds.tsv', 'l0\tr0\n'), '--run'];
}

function runImport(args: string[], url = server.client.url) {
  return runCli(['import', ...args, '--quiet', '--server', url]);
}

async function countRecords() {
  const [{ counts }] = await server.database.query<{ counts: number[] }>(
    'RETURN [COUNT { (:KgfuseGraph) }, COUNT { (:KgfuseAlignment) }, COUNT { (:KgfuseRun) }] AS counts',
  );
  return counts;
}

/** A proxy that forwards each request, and lets `intercept` replace the response. That returns whether it did. */
async function startProxy(intercept: (body: string, response: ServerResponse) => boolean) {
  const proxy = createServer((request, response) => {
    void buffer(request).then(async (body) => {
      const headers = { 'content-type': String(request.headers['content-type']) };
      const text = await (await fetch(server.client.url, { method: 'POST', headers, body })).text();
      if (!intercept(String(body), response)) response.end(text);
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (proxy.close(), proxy.closeAllConnections()));
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}

/** Kills the command once the server has applied `mutation`, before the response arrives. */
async function interruptImport(args: string[], mutation: string) {
  const url = await startProxy((body) => body.includes(`${mutation}(`) && command.child.kill('SIGKILL'));
  const command = launchCli(['import', ...args, '--quiet', '--server', url]);
  expect((await command.ended).code).toBeNull();
}

test('a command retries after a gateway timeout or a lost connection, and creates everything once', async () => {
  const [graphCount, alignmentCount, runCount] = await countRecords();
  const pendingFailures = ['importGraph', 'createAlignment', 'repeatRun'];
  const url = await startProxy((body, response) => {
    if (pendingFailures.length === 0 || !body.includes(`${pendingFailures[0]}(`)) return false;
    if (pendingFailures.shift() === 'createAlignment') response.destroy();
    else response.writeHead(504).end();
    return true;
  });
  const { code, stdout, stderr } = await runImport(createPairArguments(), url);
  expect([code, stderr.match(/Retrying/g)?.length]).toEqual([0, 3]);
  expect(stdout).toMatch(/1 seed\nRun:.*\n {2}3 links\n$/);
  expect(await countRecords()).toEqual([graphCount + 2, alignmentCount + 1, runCount + 1]);
});

test('the same command resumes one that was interrupted at any step', async () => {
  const [graphCount, alignmentCount, runCount] = await countRecords();
  const args = createPairArguments();
  for (const mutation of ['importGraph', 'createAlignment', 'repeatRun']) await interruptImport(args, mutation);
  expect((await runImport(args)).stdout).toMatch(/1 seed\nRun:.*\n {2}3 links\n$/);
  expect(await countRecords()).toEqual([graphCount + 2, alignmentCount + 1, runCount + 1]);
});

test('the same command imports again after it has completed, or if its graph was deleted or its file has changed', async () => {
  const file = createTempFile('people.csv', formatTable('p'));
  const importGraph = async () => String(/^Graph:\d+/.exec((await runImport([file])).stdout));
  const [graphCount] = await countRecords();
  expect(await importGraph()).not.toBe(await importGraph());

  await interruptImport([file], 'importGraph');
  const [{ id }] = await server.database.query<{ id: number }>('MATCH (g:KgfuseGraph) RETURN max(g.id) AS id');
  await server.graphService.deleteGraph(id);
  expect(await importGraph()).toMatch(/^Graph:/);
  expect((await countRecords())[0]).toBe(graphCount + 3);

  await interruptImport([file], 'importGraph');
  writeFileSync(file, formatTable('q'));
  expect(await importGraph()).toMatch(/^Graph:/);
  expect((await countRecords())[0]).toBe(graphCount + 5);
});

test('an interrupted refresh is not repeated, unless another refresh has superseded it', async () => {
  const graph = await server.client.importGraph(new File([formatTable('p')], 'people.csv'));
  const [first, second] = ['York', 'Bath'].map((town) => [
    createTempFile('people.csv', formatTable('p', town)),
    '--refresh',
    graph,
    '--force',
  ]);
  await interruptImport(first, 'refreshGraph');
  expect((await runImport(first)).stdout).toContain('now at version 2');
  await interruptImport(second, 'refreshGraph');
  expect((await runImport(first)).stdout).toContain('now at version 4');
  expect((await runImport(second)).stdout).toContain('now at version 5');
});
