import { basename } from 'node:path';
import { waitForGraphProjections } from '../../test/support/projections.js';
import { type Case, copyInputs } from '../support/data-directory.js';
import { startFreshServer } from '../support/fresh-server.js';
import { runTool, type Tool } from '../support/peers.js';
import { createTempDirectory } from '../support/temp-store.js';
import type { Benchmark } from './benchmark.js';
import { uploadAndReview } from './first-pair.js';
import { memoizeByScope, type Scope } from './setup.js';

/** Upload to first reviewable pair on a real data set, against the total time of the fastest peer. */
export function createRealDataBenchmarks(data: Case, peers: readonly Tool[]): Benchmark[] {
  const measureKgfuse = memoizeByScope(async () => {
    await using server = await startFreshServer();
    const { left, right, seeds } = await copyInputs(data, server.directory);
    const time = async () =>
      (await uploadAndReview(server.client, { left, right, seeds: seeds[0] })).elapsedMs.firstPair;
    const first = await time();
    await waitForGraphProjections(server.connection);
    return [first, await time()];
  });
  const measurePeers = memoizeByScope(async (rootScope: Scope) => {
    const { path } = rootScope.register(await createTempDirectory());
    const times = [];
    for (const peer of peers) times.push(1000 * (await runTool(peer, data, path)).cost.seconds);
    return peers.length > 0 ? Math.min(...times) : undefined;
  });
  return ['a new server', 'a used server'].map((server, trial) => ({
    name: `Upload to first reviewable pair, ${basename(data.directory)}, on ${server}`,
    baseline: peers.map(({ name }) => name).join(' or '),
    column: 'usual',
    measure: async ({ rootScope }) => ({
      kgfuse: (await measureKgfuse(rootScope))[trial],
      baseline: await measurePeers(rootScope),
    }),
  }));
}
