// The behaviour that epea and iptranse share, on every device.
import { describe, expect, test } from 'vitest';
import { align, type Alignment, type AlignOptions, evaluate, type Progress } from '../../../src/index.js';
import { countTensors, describeEachDevice } from '../../support/devices.js';
import { buildGraph, generateGraphPair, listTriples } from '../../support/graphs.js';

const { left, right, links } = generateGraphPair({ size: 600, hasNames: true, coverage: 0.9, triplesPerEntity: 10 });
const [seeds, testLinks] = [links.slice(0, 200), links.slice(200)];
const METHODS = {
  epea: { method: 'epea', epea: { epochs: 9 } },
  iptranse: { method: 'iptranse' },
} satisfies Record<string, Partial<AlignOptions>>;

const listPredictedLinks = (alignment: Alignment) =>
  [...alignment.links()].filter(({ origin }) => origin === 'predicted');
const evaluateAlignment = (alignment: Alignment) => evaluate({ links: alignment.links(10), gold: testLinks, seeds });

describe.each(Object.entries(METHODS))('%s', (_, options) => {
  const baseOptions = { left, right, seeds, ...options };

  test('finds the matches, with calibrated probabilities, and streams them', async () => {
    const rounds: Progress[] = [];
    const alignment = await align({ ...baseOptions, onProgress: (progress) => void rounds.push(progress) });
    const { matches, calibration } = evaluateAlignment(alignment);
    expect(matches.f1).toBeGreaterThan(0.8);
    expect(calibration?.ece).toBeLessThan(0.12);

    expect(rounds.map(({ round }) => round)).toEqual([...rounds.keys()].map((index) => index + 1));
    expect(rounds.at(-1)).toMatchObject({
      round: rounds[0].rounds,
      device: 'cpu',
      candidateRecall: expect.any(Number),
    });
    expect(rounds.at(-1)?.candidateRecall).toBeGreaterThan(0.84);
    const streamed = new Set<string>();
    for (const { aligned, withdrawn } of rounds) {
      for (const pair of withdrawn) expect(streamed.delete(`${pair.left} ${pair.right}`)).toBe(true);
      for (const pair of aligned) streamed.add(`${pair.left} ${pair.right}`);
    }
    expect(streamed).toEqual(new Set(listPredictedLinks(alignment).map((pair) => `${pair.left} ${pair.right}`)));
    expect([...alignment.links()].filter(({ origin }) => origin === 'known')).toHaveLength(seeds.length);
  });

  test('respects manual labels', async () => {
    const [rejected, [unmatchableLeft], [, unmatchableRight], [confirmedLeft], [, confirmedRight]] = testLinks;
    const noCounterpart = { left: [unmatchableLeft], right: [unmatchableRight] };
    const allLinks = [
      ...(
        await align({
          ...baseOptions,
          rejected: [rejected],
          confirmed: [[confirmedLeft, confirmedRight]],
          noCounterpart,
        })
      ).links(1000),
    ];
    expect(allLinks.filter((link) => link.left === unmatchableLeft || link.right === unmatchableRight)).toEqual([]);
    expect(allLinks.filter((link) => link.left === rejected[0] && link.right === rejected[1])).toEqual([]);
    expect(allLinks.filter((link) => link.left === confirmedLeft || link.right === confirmedRight)).toEqual([
      { left: confirmedLeft, right: confirmedRight, probability: 1, match: true, origin: 'known' },
    ]);
    const seedIds = new Set(seeds.flat());
    expect(
      allLinks.filter((link) => link.origin === 'predicted' && (seedIds.has(link.left) || seedIds.has(link.right))),
    ).toEqual([]);
  });

  test('gives the same result regardless of the thread count and the order of the seeds', async () => {
    const [singleThreaded, multiThreaded] = [
      await align({ ...baseOptions, threads: 1 }),
      await align({ ...baseOptions, threads: 3, seeds: seeds.toReversed() }),
    ];
    expect([...singleThreaded.links(3)]).toEqual([...multiThreaded.links(3)]);
  });

  test('stops when it is aborted', async () => {
    const abortController = new AbortController();
    const rounds: number[] = [];
    const onProgress = ({ round }: Progress) => (rounds.push(round), abortController.abort());
    await expect(align({ ...baseOptions, signal: abortController.signal, onProgress })).rejects.toMatchObject({
      name: 'AbortError',
    });
    expect(rounds).toEqual([1]);
  });

  test('rejects too few seeds', async () => {
    await expect(align({ ...baseOptions, seeds: seeds.slice(0, 3) })).rejects.toThrow(/needs at least 10, and has 3/);
  });

  test('predicts nothing if every entity is a seed', async () => {
    const fullySeeded = generateGraphPair({ size: 40, hasNames: true });
    expect(listPredictedLinks(await align({ ...options, ...fullySeeded, seeds: fullySeeded.links }))).toEqual([]);
  });
});

test('each method rejects a graph without the data that it needs', async () => {
  await expect(align({ left, right: buildGraph(listTriples(right)), seeds, method: 'epea' })).rejects.toThrow(
    /the right graph has none/,
  );
  const withoutTriples = { ...left, triples: buildGraph([]).triples };
  await expect(align({ left: withoutTriples, right, seeds, method: 'iptranse' })).rejects.toThrow(
    /the left graph has none/,
  );
});

test.each<[Partial<AlignOptions>, RegExp]>([
  [{ epea: { epochs: 5 } }, /epochs is an option of epea, but the method is soft-pcg/],
  [{ method: 'epea', epea: { epoch: 5 } as any }, /epoch is not an option of epea/],
  [{ method: 'epea', epea: { dimensions: 30 } }, /multiple of 4/],
  [{ method: 'epea', epea: { representations: [] } }, /must not be empty/],
  [{ method: 'iptranse', iptranse: { joint: 'both' as any } }, /joint must be sharing, translation or linear/],
  [{ method: 'iptranse', iptranse: { epochs: 10, alignAt: [5, 10] } }, /alignAt must .* stay below the 10 epochs/],
  [{ method: 'iptranse', iptranse: { alignAt: [5], mostAligned: [1, 2] } }, /a number for each of the 1 epochs/],
  [{ method: 'iptranse', iptranse: { pairing: 'closest' as any } }, /pairing must be matched or nearest/],
  [{ method: 'iptranse', iptranse: { alignAt: 5 as any } }, /alignAt must be a list/],
  [{ device: 'tpu' as any }, /device must be auto, cuda, webgpu or cpu/],
])('invalid options %j are rejected', async (options, message) => {
  await expect(align({ left, right, seeds, ...options })).rejects.toThrow(message);
});

describeEachDevice('complete runs', (device) => {
  const small = generateGraphPair({ size: 120, hasNames: true, triplesPerEntity: 10 });
  const baseOptions = { ...small, seeds: small.links.slice(0, 70), device: device.name };

  test.each<Partial<AlignOptions>>([
    { method: 'soft-pcg' },
    { method: 'epea', epea: { epochs: 6 } },
    {
      method: 'iptranse',
      iptranse: { epochs: 40, alignAt: [30], dimensions: 32, embedding: 'transe', learningRate: 0.02 },
    },
  ])('$method finds the matches, and leaks no tensor', async (options) => {
    const initialTensorCount = await countTensors(device);
    const tensorCounts: number[] = [];
    const onProgress = async () => void tensorCounts.push(await countTensors(device));
    const alignment = await align({ ...baseOptions, ...options, onProgress });
    expect(alignment.device).toBe(device.name);
    expect(
      evaluate({ links: alignment.links(1), gold: small.links, seeds: baseOptions.seeds }).ranking.hits[1],
    ).toBeGreaterThan(0.6);
    expect(tensorCounts.at(-1)).toBe(tensorCounts.at(-2));
    expect(await countTensors(device)).toBe(initialTensorCount);
  });
});
