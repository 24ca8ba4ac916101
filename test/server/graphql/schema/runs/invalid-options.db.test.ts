import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { generateGraphPair } from '../../../../support/graphs.js';
import { restartServer, uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 80, hasNames: true });
let ids: Awaited<ReturnType<typeof uploadAlignment>>;

beforeAll(async () => void (ids = await uploadAlignment(server.client, graphPair, graphPair.links.slice(0, 30))));
afterEach(() => void vi.unstubAllEnvs());

const translationFile = new File(['a\tb'], 'names.tsv');

test.each([
  ['EPEA', { epea: { dimensions: 10 } }, 'dimensions must be a multiple of 4'],
  ['EPEA', { epea: { representations: [] } }, 'representations must not be empty'],
  ['EPEA', { epea: { translations: [], translationFile } }, 'Give either translations or a translationFile'],
  ['EPEA', { iptranse: { epochs: 5 } }, 'epochs is an option of iptranse, but the method is epea'],
  ['SOFT_PCG', { epea: { translationFile } }, 'translations is an option of epea, but the method is soft-pcg'],
  ['IPTRANSE', { iptranse: { epochs: 0 } }, 'epochs must be an integer'],
  ['IPTRANSE', { iptranse: { alignAt: [5], mostAligned: [1, 2] } }, 'mostAligned must have a number for each'],
])('%s with %j is rejected before the run is queued', async (method, options, message) => {
  await expect(server.client.startRun(ids.alignment, { method, options })).rejects.toThrow(`BAD_INPUT: ${message}`);
  expect(await server.client.get(`{ alignment(id: "${ids.alignment}") { runs { totalCount } } }`)).toEqual({
    runs: { totalCount: 0 },
  });
});

test.each(['EPEA', 'IPTRANSE'])('%s with no seeds fails the run with the cause', async (method) => {
  const unseeded = await server.client.createAlignment(ids.left, ids.right);
  expect(await server.client.waitForRunEnd(await server.client.startRun(unseeded, { method }))).toMatchObject({
    status: 'FAILED',
    error: expect.stringContaining('learns from seeds'),
  });
});

test('an unavailable device fails the run, whose device stays null', async () => {
  vi.stubEnv('CUDA_VISIBLE_DEVICES', '-1');
  vi.stubEnv('KGFUSE_EMULATED_GPU', '');
  // A trainer is started ahead of its run, with the environment of that moment.
  await restartServer(server);
  const run = await server.client.startRun(ids.alignment, { method: 'IPTRANSE', device: 'CUDA' });
  await server.client.waitForRunEnd(run);
  expect(await server.client.get(`{ run(id: "${run}") { status error device } }`)).toEqual({
    status: 'FAILED',
    error: expect.stringContaining('The cuda device cannot be used'),
    device: null,
  });
});

// No test of this file aligns through the library, so TensorFlow.js could only come from the server.
test("the server's own process never loads TensorFlow.js", async () => {
  const { client } = server;
  await client.runToCompletion(ids.alignment, { method: 'EPEA', device: 'CPU', options: { epea: { epochs: 1 } } });
  const run = await client.runToCompletion(ids.alignment, {
    method: 'IPTRANSE',
    options: { iptranse: { epochs: 2, joint: 'LINEAR' } },
  });
  await client.get(
    `{ run(id: "${run}") { completions(head: "${graphPair.left.entities[0]}", relation: "r0") { energy } } }`,
  );
  expect(globalThis).not.toHaveProperty('_tfengine');
  await import('@tensorflow/tfjs-core');
  expect(globalThis).toHaveProperty('_tfengine');
});
