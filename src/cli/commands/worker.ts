import { InputError } from '../../common/errors.js';
import { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import type { RedisClient } from '../../jobs/coordination/redis-client.js';
import { BullMqQueue } from '../../jobs/queue/bullmq-queue.js';
import { getLocalOrigin, listenOnPort } from '../../server/http/listen.js';
import { createProbeServer } from '../../server/http/probes.js';
import { RunSupervisor } from '../../services/runs/run-supervisor.js';
import { RunWorker } from '../../services/runs/run-worker.js';
import type { RunRef } from '../../storage/repositories/run-record.js';
import type { WorkerFlags } from '../options/server-commands.js';
import { readEnvironment } from '../process/environment.js';
import { ShutdownManager } from '../process/shutdown.js';
import { resolveWorkerDevice } from '../process/worker-device.js';

export function runWorkerCommand(flags: WorkerFlags): Promise<void> {
  return ShutdownManager.run((shutdown) => startWorker(flags, shutdown));
}

async function startWorker(flags: WorkerFlags, shutdown: ShutdownManager): Promise<void> {
  const { connection, settings } = readEnvironment(flags.translationModel);
  if (!connection || !settings.redisUrl)
    throw new InputError('A worker needs REDIS_URL, NEO4J_URI and NEO4J_PASSWORD, with the same values as its servers');

  let readyMember: ClusterMember | undefined = undefined;
  const probeServer = createProbeServer(() => (shutdown.signal.aborted ? undefined : readyMember));
  await listenOnPort(probeServer, flags.port, flags.host);
  shutdown.addHook(() => probeServer.close().closeAllConnections());

  const device = await resolveWorkerDevice(flags.device);
  const member = await ClusterMember.join(connection, settings, device);
  shutdown.addHookWithTimeout(() => member.leave());
  // A member that has joined with a `redisUrl` has a client.
  const queue = new BullMqQueue<RunRef>(member.redis as RedisClient);
  const worker = new RunWorker(member, queue, new RunSupervisor(member, settings));
  shutdown.addHookWithTimeout(() => worker.close());
  readyMember = member;
  console.log(`The worker executes runs for ${device}. Its readiness probe is at ${getLocalOrigin(probeServer)}/ready`);
}
