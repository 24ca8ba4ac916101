import { totalmem } from 'node:os';
import type { ClusterMemberSettings } from '../jobs/coordination/cluster-member.js';
import { DEFAULT_HEARTBEAT_TIMEOUT_SECONDS } from '../storage/coordination/join-store.js';
import type { TrainingSettings } from './runs/run-supervisor.js';

/** The operator's settings for a server or a worker. */
export type ProcessSettings = ClusterMemberSettings & TrainingSettings;

/** The rest of the memory is left for the run's parent process, and for a Neo4j on the same host. */
const RUN_MEMORY_FRACTION = 0.75;
const AVAILABLE_BYTES = Math.min(process.constrainedMemory() || Infinity, totalmem());

export const DEFAULT_PROCESS_SETTINGS: ProcessSettings = {
  heartbeatTimeoutSeconds: DEFAULT_HEARTBEAT_TIMEOUT_SECONDS,
  translationModels: [],
  checkpointSeconds: 30,
  stallSeconds: 300,
  memoryMegabytes: Math.round((RUN_MEMORY_FRACTION * AVAILABLE_BYTES) / 2 ** 20),
};
