import { deserialize, serialize } from 'node:v8';
import { describe, expect, test, vi } from 'vitest';
import { DEVICES } from '../../../src/compute/devices/device.js';
import { translateNames } from '../../../src/compute/inference/translation-model.js';
import { Random } from '../../../src/compute/numeric/random.js';
import { align, type AlignOptions, type IdPair, type Progress } from '../../../src/index.js';
import { describeEachDevice } from '../../support/devices.js';
import { buildTable, computePrecisionAndRecall, generateGraphPair } from '../../support/graphs.js';

vi.mock('../../../src/compute/inference/translation-model.js', () => ({
  translateNames: vi.fn(async (names: string[]) => names.map((name) => name.replaceAll('a', 'e'))),
}));

const graphPair = generateGraphPair({ size: 200, hasNames: true, coverage: 0.9 });
const baseOptions = { ...graphPair, seeds: graphPair.links.slice(0, 80), device: 'cpu' } as const;
const OPTIONS_BY_METHOD = {
  'soft-pcg': baseOptions,
  epea: { ...baseOptions, method: 'epea', epea: { epochs: 6, mostCandidates: 3 } },
  iptranse: { ...baseOptions, method: 'iptranse', iptranse: { epochs: 60, dimensions: 24, alignAt: [30, 40, 50] } },
} satisfies Record<string, AlignOptions>;

/** Returns the whole result of a run, in a comparable form. */
async function runAlignment(options: AlignOptions) {
  const progress: Progress[] = [];
  const alignment = await align({
    ...options,
    onProgress: (round) => {
      progress.push({ ...round, secondsLeft: 0 });
      return options.onProgress?.(round);
    },
  });
  const { state, embeddings } = alignment;
  const vectors = embeddings && [...embeddings.left, ...embeddings.right];
  return { result: JSON.stringify({ links: [...alignment.links(5)], state, vectors }), progress, alignment };
}

/** Saves every possible checkpoint, each with the number of rounds that were reported before it. */
async function runWithCheckpoints(options: AlignOptions, last?: Uint8Array) {
  const saved: { checkpoint: Uint8Array; reportedRoundCount: number }[] = [];
  let reportedRoundCount = 0;
  const save = async (checkpoint: Uint8Array) => void saved.push({ checkpoint, reportedRoundCount });
  const checkpoints = { last, isDue: () => true, save };
  return {
    ...(await runAlignment({ ...options, checkpoints, onProgress: ({ round }) => void (reportedRoundCount = round) })),
    saved,
  };
}

/** Resumes from the checkpoint at the end of each round, and from a few within the rounds. */
async function expectExactResumes(options: AlignOptions, resumeOptions: Partial<AlignOptions> = {}) {
  const uninterrupted = await runWithCheckpoints(options);
  const { saved, progress } = uninterrupted;
  const roundEndIndexes = progress
    .slice(0, -1)
    .map(({ round }) => saved.findIndex(({ reportedRoundCount }) => reportedRoundCount === round));
  expect(roundEndIndexes).not.toContain(-1);
  const randomIndexes = new Random(1).shuffle([...saved.keys()]).slice(0, 2);
  for (const index of new Set([...roundEndIndexes, ...randomIndexes, saved.length - 1])) {
    const { checkpoint, reportedRoundCount } = saved[index];
    const checkpointCopy = Buffer.from(checkpoint);
    const resumed = await runWithCheckpoints({ ...options, ...resumeOptions }, checkpoint);
    const [first, ...rest] = resumed.progress;
    expect(resumed.result === uninterrupted.result, `the result from checkpoint ${index}`).toBe(true);
    expect(first).toEqual({ ...progress[reportedRoundCount], aligned: expect.any(Array), withdrawn: [] });
    expect(first.aligned).toHaveLength(first.matches);
    expect(rest).toEqual(progress.slice(reportedRoundCount + 1));
    // No step within a round was repeated.
    expect(resumed.saved).toHaveLength(saved.length - index - 1);
    expect(checkpointCopy.equals(checkpoint)).toBe(true);
  }
  return uninterrupted;
}

describe('soft-pcg resumes exactly', () => {
  test.each<[string, Partial<AlignOptions>]>([
    ['without seeds', { seeds: [] }],
    ['many to one', { manyToOne: true }],
    ['with manual labels', { confirmed: graphPair.links.slice(80, 90), rejected: graphPair.links.slice(90, 95) }],
  ])('%s', async (_, variant) => void (await expectExactResumes({ ...baseOptions, ...variant })));

  test('by structure alone, which needs more rounds', async () => {
    const { links, ...graphs } = generateGraphPair({ size: 500, triplesPerEntity: 3 });
    const { progress } = await expectExactResumes({ ...graphs, seeds: links.slice(0, 6) });
    expect(progress.length).toBeGreaterThan(progress[0].rounds);
  });

  test('on a table and a graph with edges', async () => {
    const { entities, literals } = graphPair.left;
    const table = buildTable(Object.fromEntries(entities.map((id, row) => [id, { name: literals[row][0].value }])));
    await expectExactResumes({ ...baseOptions, left: table });
  });

  test('with wrong seeds, on other threads', async () => {
    const { links, ...graphs } = generateGraphPair({ size: 1100, hasNames: true, triplesPerEntity: 3 });
    const seeds = links
      .slice(0, 300)
      .map(([left, right], index): IdPair => [left, index < 20 ? links[index ^ 1][1] : right]);
    const { alignment } = await expectExactResumes({ ...graphs, seeds, threads: 1 }, { threads: 2 });
    expect(alignment.suspectSeeds().length).toBeGreaterThan(5);
  });
});

describe('epea resumes exactly', () => {
  test.each(['edge-aware', 'none'] as const)('with the propagation %s', async (propagation) => {
    await expectExactResumes({ ...OPTIONS_BY_METHOD.epea, epea: { ...OPTIONS_BY_METHOD.epea.epea, propagation } });
  });

  test('from an earlier state, and without translating again', async () => {
    const { state } = await align(OPTIONS_BY_METHOD.epea);
    await expectExactResumes({
      ...OPTIONS_BY_METHOD.epea,
      state,
      epea: { ...OPTIONS_BY_METHOD.epea.epea, translationModel: { name: 'any' } },
    });
    expect(translateNames).toHaveBeenCalledOnce();
  });
});

describe('iptranse resumes exactly', () => {
  test.each<AlignOptions['iptranse']>([
    {},
    { iteration: 'hard', embedding: 'transe' },
    { joint: 'translation', pairing: 'nearest' },
    { joint: 'linear', iteration: 'none' },
  ])('as %j', async (variant) => {
    await expectExactResumes({
      ...OPTIONS_BY_METHOD.iptranse,
      iptranse: { ...OPTIONS_BY_METHOD.iptranse.iptranse, ...variant },
    });
  });

  test('within a long round', async () => {
    const iptranse = { epochs: 10_000, dimensions: 4, alignAt: [10] };
    const { saved } = await expectExactResumes({ ...OPTIONS_BY_METHOD.iptranse, iptranse });
    expect(saved.length).toBeGreaterThan(1);
  });
});

test.each(Object.entries(OPTIONS_BY_METHOD))(
  '%s gives the same result with checkpoints as without',
  async (_, options) => {
    const save = vi.fn();
    const { result } = await runAlignment(options);
    expect((await runWithCheckpoints(options)).result).toBe(result);
    expect((await runAlignment({ ...options, checkpoints: { isDue: () => false, save } })).result).toBe(result);
    expect(save).not.toHaveBeenCalled();
  },
);

test('a checkpoint that cannot be used is ignored', async () => {
  const { saved, result, progress } = await runWithCheckpoints(baseOptions);
  const { checkpoint } = saved[2];
  const unusable = [
    new Uint8Array(0),
    Buffer.from('not a checkpoint'),
    checkpoint.subarray(0, checkpoint.length >> 1),
    serialize(null),
    serialize({ ...deserialize(checkpoint), kind: 'soft-pcg 0' }),
    (await runWithCheckpoints(OPTIONS_BY_METHOD.iptranse)).saved[0].checkpoint,
  ];
  for (const last of unusable) expect(await runWithCheckpoints(baseOptions, last)).toMatchObject({ result, progress });
});

test('a checkpoint that cannot be saved fails the run', async () => {
  const checkpoints = { isDue: () => true, save: () => Promise.reject(new Error('Disk full')) };
  await expect(align({ ...baseOptions, checkpoints })).rejects.toThrow('Disk full');
});

describeEachDevice(
  'checkpoints',
  ({ name }) => {
    test.each(Object.entries(OPTIONS_BY_METHOD))(
      'of %s move from the CPU to the device and back',
      async (_, options) => {
        const uninterrupted = await runWithCheckpoints(options);
        const lateCheckpoint = uninterrupted.saved.find(
          ({ reportedRoundCount }) => reportedRoundCount === uninterrupted.progress.length - 2,
        );
        const onDevice = await runWithCheckpoints({ ...options, device: name }, lateCheckpoint?.checkpoint);
        const backOnCpu = await runWithCheckpoints(options, onDevice.saved.at(-1)?.checkpoint);
        expect([onDevice.progress.length, backOnCpu.progress.length]).toEqual([2, 1]);
        const [expected, recall] = [uninterrupted, backOnCpu].map(
          ({ alignment }) => computePrecisionAndRecall(alignment.links(), graphPair.links).recall,
        );
        expect(recall).toBeGreaterThan(expected - 0.05);
      },
    );
  },
  [DEVICES.cuda, DEVICES.webgpu],
);
