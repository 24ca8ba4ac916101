import { setTimeout as delay } from 'node:timers/promises';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { Random } from '../../src/compute/numeric/random.js';
import { Database } from '../../src/storage/client/database.js';
import { DataDirectory } from '../../src/storage/embedded/data-directory.js';
import { supervisePrivateNeo4j } from '../../src/storage/embedded/supervisor.js';
import { findJobPids, isAlive } from '../support/command.js';
import {
  hasRedis,
  type ServiceProcess,
  startScaledDeployment,
  startStandaloneDeployment,
  waitUntil,
} from '../support/deployment.js';
import { createTempDirectory } from '../support/files.js';
import { countPcg, listGraphFacts, readProjectedFacts } from '../support/projections.js';
import { CHAIN_SIZES, createChainGraph, Workload } from '../support/workload.js';

const KILL_COUNT = Number(process.env.KGFUSE_KILLS ?? 5);
const RANDOM_SEED = Number(process.env.KGFUSE_KILL_SEED ?? 1);
const IS_STANDALONE = Boolean(process.env.KGFUSE_KILL_ALONE);
const TARGETS = (['trainer', 'server', 'worker', 'Redis', 'Neo4j'] as const).filter(
  (name) => !IS_STANDALONE || (name !== 'worker' && name !== 'Redis'),
);
const POLL = { timeout: 120_000, interval: 250 };
const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

/** Starts a separate Neo4j that the test may kill. It is restarted like a server's private Neo4j. */
async function startKillableNeo4j(directory: string) {
  const { connection, stop } = await supervisePrivateNeo4j(directory, { port: await getPort() });
  const database = new Database(connection);
  onTestFinished(() => database.close().then(stop));
  const kill = async () => {
    const pid = Number((await new DataDirectory(directory).readLaunchRecord())?.javaPid);
    process.kill(pid, 'SIGKILL');
    await waitUntil(() => !isAlive(pid));
    await waitUntil(() => database.query('RETURN 1').catch(() => delay(200, false)));
  };
  return { connection, database, kill };
}

test.runIf(IS_STANDALONE || hasRedis)(
  `no write is lost, duplicated or partly visible through ${KILL_COUNT} kills`,
  { timeout: 300_000 + 30_000 * KILL_COUNT },
  async () => {
    const neo4j = await startKillableNeo4j(createTempDirectory());
    const deployment = await (IS_STANDALONE ? startStandaloneDeployment : startScaledDeployment)(neo4j.connection, {
      KGFUSE_SILENCE_SECONDS: '6',
      KGFUSE_CHECKPOINT_SECONDS: '0',
    });
    const { database } = neo4j;
    const workload = new Workload(deployment.replicas.map(({ client }) => client.url));
    onTestFinished(async () => void (await Promise.all([workload.close(), deployment.stop()])));
    await workload.start();

    const random = new Random(RANDOM_SEED);
    const orphanPids: number[] = [];
    const killAndRestartProcess = async (processes: ServiceProcess[]) => {
      // A process that is running a job is the harder case.
      const target =
        processes.find(({ pid }) => findJobPids(pid).length > 0) ?? processes[random.nextInt(processes.length)];
      orphanPids.push(...findJobPids(target.pid));
      await target.stop('SIGKILL');
      await target.start();
    };
    const kill = {
      async trainer() {
        const pid = await waitUntil(() => deployment.workers.flatMap((worker) => findJobPids(worker.pid)).at(0));
        await delay(random.nextInt(1000));
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          await kill.trainer();
        }
      },
      server: () => killAndRestartProcess(deployment.replicas),
      worker: () => killAndRestartProcess(deployment.workers),
      Redis: () => deployment.redis?.kill().then(() => delay(random.nextInt(1000)).then(deployment.redis?.start)),
      Neo4j: neo4j.kill,
    };
    const schedule = Array.from({ length: KILL_COUNT }, (_, index) => ({
      name: TARGETS[index % TARGETS.length],
      sortKey: random.next(),
    }));
    for (const { name } of schedule.sort((a, b) => a.sortKey - b.sortKey)) {
      await delay(500 + random.nextInt(3000));
      await kill[name]();
    }
    // This waits until every run has ended.
    await workload.stop();
    await workload.run(workload.alignments[1]);
    expect(workload.errors).toEqual([]);

    const decisions = await workload.fetchAllNodes(
      `query ($after: String) { alignment(id: "${workload.alignments[0]}") { decisions(first: 1000, after: $after) {
      ${PAGE_INFO} nodes { id verdict left { sourceId } right { sourceId } } } } }`,
      (alignment) => alignment.decisions,
    );
    const stored = decisions.map(({ id, verdict, left, right }) => [
      id,
      `${verdict} ${left.sourceId} ${right.sourceId}`,
    ]);
    expect(stored.sort()).toEqual([...workload.acknowledgedDecisions].sort());
    await expect
      .poll(() => workload.receivedDecisionIds.toSorted(), POLL)
      .toEqual([...workload.acknowledgedDecisions.keys()].sort());

    const [curatedRuns, uncuratedRuns] = await Promise.all(
      workload.alignments.map((id) =>
        workload.fetchAllNodes(
          `query ($after: String) { alignment(id: "${id}") { runs(first: 100, after: $after) {
          ${PAGE_INFO} nodes { id status error pairCount edgeCount } } } }`,
          (alignment) => alignment.runs,
        ),
      ),
    );
    const runs = [...curatedRuns, ...uncuratedRuns];
    expect(runs.map(({ id }) => id).sort()).toEqual(workload.runs.toSorted());
    // Repeated kills may exhaust the attempts of a run.
    for (const { error } of runs) expect(error ?? 'interrupted 5 times').toContain('interrupted 5 times');
    const { client } = deployment.replicas[0];
    const [first, ...later] = uncuratedRuns.filter(({ status }) => status === 'SUCCEEDED');
    const pairs = await client.listPairs(first.id);
    expect(later).not.toEqual([]);
    for (const { id } of later) expect(await client.listPairs(id)).toEqual(pairs);

    const pendingWorkQuery = `MATCH (n) WHERE n:KgfuseDraft OR n:KgfuseLease OR n.untidyCount > 0 OR n.mirrored <> n.version
    RETURN labels(n) AS labels, properties(n) AS properties`;
    await expect.poll(() => database.query(pendingWorkQuery), POLL).toEqual([]);
    for (const alignmentRuns of [curatedRuns, uncuratedRuns]) {
      const retainedRuns = alignmentRuns.filter(({ status }) => status === 'SUCCEEDED').slice(-2);
      for (const run of alignmentRuns) {
        const pcg = retainedRuns.includes(run)
          ? { pairs: run.pairCount, edges: run.edgeCount }
          : { pairs: 0, edges: 0 };
        expect(await countPcg(database, run.id)).toEqual(pcg);
      }
    }
    const chains = (await client.get('{ graphs { nodes { id name } } }')).nodes.slice(2);
    expect(chains.length).toBeLessThanOrEqual(1);
    for (const { id } of chains)
      expect(await readProjectedFacts(database, id)).toEqual(listGraphFacts(createChainGraph(CHAIN_SIZES[1])));
    expect(
      await database.query(`MATCH (n) WHERE n.key IS :: INTEGER NOT NULL WITH DISTINCT n.key / 4294967296 AS id
      WHERE NOT EXISTS { (:KgfuseVersion {id: id}) } AND NOT EXISTS { (:KgfuseAlignment {id: id}) }
        AND NOT EXISTS { MATCH (r:KgfuseRun {id: id}) WHERE r.status = 'SUCCEEDED' } RETURN id`),
    ).toEqual([]);
    expect(orphanPids.filter(isAlive)).toEqual([]);
    const errors = deployment.all.flatMap((process) => process.errors);
    expect(errors.filter((line) => !line.includes('interrupted 5 times'))).toEqual([]);

    const succeeded = runs.filter(({ status }) => status === 'SUCCEEDED').length;
    console.log({ kills: KILL_COUNT, decisions: decisions.length, runs: runs.length, succeeded, ...workload.counts });
  },
);
