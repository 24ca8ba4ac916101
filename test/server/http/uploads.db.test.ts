import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, statfsSync, statSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createUploadDirectory, removeOrphanedUploads } from '../../../src/services/requests/uploads.js';
import { formatFirstError, selectResult } from '../../support/client.js';
import { createTempDirectory } from '../../support/files.js';
import { postIncompleteBody } from '../../support/http.js';
import { spyOnErrorLog } from '../../support/log.js';
import { openListener, useServer } from '../../support/server.js';

const server = useServer();
const IMPORT_MUTATION = `mutation ($files: [File!]!, $requestId: String) {
  importGraph(files: $files, requestId: $requestId) ${selectResult('Graph', 'id name entityCount')} }`;
const FORM_HEADERS = { 'content-type': 'multipart/form-data; boundary=b' };
const formatField = (name: string, value: unknown) =>
  `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${JSON.stringify(value)}\r\n`;
const formatFile = (name: string, content = '<a:a> <a:p> "x" .\n') =>
  `--b\r\nContent-Disposition: form-data; name="${name}"; filename="a.nt"\r\n\r\n${content}\r\n`;
const OPERATIONS = formatField('operations', { query: IMPORT_MUTATION, variables: { files: [null] } });
const FORM_START = OPERATIONS + formatField('map', { 0: ['variables.files.0'] });
const FORM_END = '--b--\r\n';
const WAIT_OPTIONS = { timeout: 30_000 };

let tempDirectory: string;
beforeEach(() => {
  vi.stubEnv('TMPDIR', (tempDirectory = createTempDirectory()));
  return () => void vi.unstubAllEnvs();
});
const listSpooledPaths = () =>
  readdirSync(tempDirectory, { recursive: true, encoding: 'utf8' }).map((name) => join(tempDirectory, name));
const waitForSpooledCount = (count: number) =>
  vi.waitFor(() => expect(listSpooledPaths()).toHaveLength(count), WAIT_OPTIONS);

function startRequest(url: string, bodyStart: string, headers = FORM_HEADERS) {
  const clientRequest = request(url, { method: 'POST', headers }).on('error', () => undefined);
  onTestFinished(() => void clientRequest.destroy());
  clientRequest.write(bodyStart);
  const responseBody = new Promise<any>((resolve) =>
    clientRequest.on('response', (response) => resolve(json(response))),
  );
  return {
    sending: clientRequest,
    answer: responseBody,
    closed: new Promise((resolve) => clientRequest.on('close', resolve)),
  };
}

async function postAndGetError(body: string, url = server.client.url, headers = FORM_HEADERS) {
  return formatFirstError(await (await fetch(url, { method: 'POST', headers, body })).json());
}

test('a file is on disk while it is still being sent, and is removed before the response', async () => {
  const lines = Array.from({ length: 2000 }, (_, index) => `<a:${index}> <a:p> "${'x'.repeat(1000)}" .\n`).join('');
  const { sending: clientRequest, answer: responseBody } = startRequest(
    server.client.url,
    FORM_START + formatFile('0', lines),
  );
  await vi.waitFor(() => expect(statSync(listSpooledPaths()[1]).size).toBeGreaterThan(2_000_000), WAIT_OPTIONS);
  clientRequest.end(FORM_END);
  expect((await responseBody).data.importGraph).toMatchObject({ entityCount: 2000 });
  expect(listSpooledPaths()).toEqual([]);
});

test('an aborted upload leaves no files behind', async () => {
  const { sending: clientRequest } = startRequest(server.client.url, FORM_START + formatFile('0'));
  await waitForSpooledCount(2);
  clientRequest.destroy();
  await waitForSpooledCount(0);
});

test('an import whose client has disconnected keeps its files until it is done', async () => {
  const runOnce = server.idempotency.runOnce.bind(server.idempotency);
  const { sending: clientRequest, closed } = startRequest(server.client.url, FORM_START + formatFile('0'));
  const spy = vi.spyOn(server.idempotency, 'runOnce').mockImplementation(async (...args) => {
    clientRequest.destroy();
    await closed;
    return runOnce(...args);
  });
  onTestFinished(() => spy.mockRestore());
  clientRequest.end(FORM_END);
  await vi.waitFor(() => expect(spy).toHaveResolved(), WAIT_OPTIONS);
  await waitForSpooledCount(0);
});

test('only an upload may exceed the body timeout, and only while data keeps arriving', async () => {
  const { url } = (await openListener(server, { limits: { bodySeconds: 2 } }))();
  const [slow, stalled] = [
    startRequest(url, FORM_START + formatFile('0')),
    startRequest(url, FORM_START + formatFile('0')),
  ];
  const message = startRequest(url, ' ', { 'content-type': 'application/json' });
  const trickle = setInterval(
    () => [slow, message].forEach(({ sending: clientRequest }) => clientRequest.write('\n')),
    50,
  );
  await Promise.all([stalled.closed, message.closed]);
  await delay(200);
  clearInterval(trickle);
  slow.sending.end(`\r\n${FORM_END}`);
  expect((await slow.answer).data.importGraph).toMatchObject({ entityCount: 1 });
  await waitForSpooledCount(0);
});

test('files and fields are limited', async () => {
  const { url } = (await openListener(server, { limits: { uploadFiles: 2, messageBytes: 1000 } }))();
  expect(await postAndGetError(FORM_START + formatFile('0') + formatFile('1') + formatFile('2') + FORM_END, url)).toBe(
    'REQUEST_ENTITY_TOO_LARGE: An upload may have up to 2 files',
  );
  expect(await postAndGetError(formatField('operations', { query: ' '.repeat(1000) }) + FORM_END, url)).toBe(
    `REQUEST_ENTITY_TOO_LARGE: An upload's "operations" may have up to 1000 bytes`,
  );
  expect(listSpooledPaths()).toEqual([]);
});

test.each([
  ['needs a field "operations"', formatFile('0') + FORM_END],
  ['needs a field "map"', OPERATIONS + formatField('map', null) + FORM_END],
  ['a file "0", which was not sent', FORM_START + FORM_END],
  ['no path for the file "1"', FORM_START + formatFile('0') + formatFile('1') + FORM_END],
  ['two parts named "0"', FORM_START + formatFile('0') + formatFile('0') + FORM_END],
  ['"0" has no file name', FORM_START + formatField('0', 'text') + FORM_END],
  ['a list of paths for "0"', OPERATIONS + formatField('map', { 0: 'variables.files.0' }) + formatFile('0') + FORM_END],
  [
    'a null at "variables.files.1"',
    OPERATIONS + formatField('map', { 0: ['variables.files.1'] }) + formatFile('0') + FORM_END,
  ],
  [
    'a null at "__proto__.__proto__"',
    OPERATIONS + formatField('map', { 0: ['__proto__.__proto__'] }) + formatFile('0') + FORM_END,
  ],
  ['end of multipart data', FORM_START + formatFile('0')],
  ['end of multipart data', FORM_START.slice(0, 80)],
])('a malformed form is rejected: %s', async (cause, body) => {
  expect(await postAndGetError(body)).toMatch(new RegExp(`^BAD_INPUT: Invalid GraphQL multipart request: .*${cause}`));
  expect(listSpooledPaths()).toEqual([]);
});

test('a form without a boundary is rejected', async () => {
  expect(await postAndGetError(FORM_START, undefined, { 'content-type': 'multipart/form-data' })).toMatch(
    /^BAD_INPUT.*Boundary/,
  );
});

test.skipIf(!existsSync('/dev/full'))(
  'a full disk is reported, before or during the upload (needs /dev/full)',
  async () => {
    spyOnErrorLog();
    const DISK_FULL_ERROR = "UNAVAILABLE: The server's disk has no space for this upload";
    const { url } = (await openListener(server, { limits: { uploadBytes: Infinity } }))();
    const { blocks, bsize } = statfsSync(tempDirectory);
    expect(await postIncompleteBody(url, { ...FORM_HEADERS, 'content-length': 2 * blocks * bsize })).toBe(
      `503 ${DISK_FULL_ERROR}`,
    );

    const { sending: clientRequest, answer: responseBody } = startRequest(url, FORM_START);
    await waitForSpooledCount(1);
    symlinkSync('/dev/full', join(listSpooledPaths()[0], '0'));
    clientRequest.write(formatFile('0', 'x'.repeat(100_000)));
    expect(formatFirstError(await responseBody)).toBe(DISK_FULL_ERROR);
    expect(listSpooledPaths()).toEqual([]);
  },
);

test('a requestId distinguishes files with the same name and size', async () => {
  const requestId = randomUUID();
  const importFile = (name: string) =>
    server.client.get(IMPORT_MUTATION, { requestId, files: [new File([`id,name\na,${name}\n`], 'Zoë.csv')] });
  const first = await importFile('Ada');
  expect(first.name).toBe('Zoë.csv');
  expect(await importFile('Ada')).toEqual(first);
  await expect(importFile('Eve')).rejects.toThrow('CONFLICT');
});

test('the uploads of a killed server are removed, even if it had our pid', async () => {
  mkdirSync(join(tempDirectory, `kgfuse-upload-${process.pid}-1-abcdef`));
  const ownDirectory = await createUploadDirectory();
  await removeOrphanedUploads();
  expect(listSpooledPaths()).toEqual([ownDirectory]);
});
