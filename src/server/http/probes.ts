import { createServer, type Server, type ServerResponse } from 'node:http';
import { register } from 'prom-client';
import { METRICS } from '../../common/metrics.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import { listMembers } from '../../storage/coordination/cluster-members.js';
import { UNFINISHED_STATUSES } from '../../storage/repositories/run-record.js';
import { findUnfinishedRuns } from '../../storage/repositories/runs.js';

/** Whether each external service that the process uses is reachable. */
interface Reachability {
  readonly neo4j: boolean;
  readonly redis?: boolean;
}

export const PROBE_PATHS = ['/health', '/ready'];
export const METRICS_PATH = '/metrics';

/**
 * Creates a worker's HTTP server, which serves only the probes and the metrics.
 * @param getMember Returns undefined while the process is starting or stopping.
 */
export function createProbeServer(getMember: () => ClusterMember | undefined): Server {
  return createServer(({ url = '' }, response) => {
    const member = getMember();
    if (PROBE_PATHS.includes(url)) handleProbeRequest(url, response, member);
    else if (url !== METRICS_PATH) response.writeHead(404).end();
    else if (member) void handleMetricsRequest(response, member);
    else response.writeHead(503).end();
  });
}

/**
 * Responds to the liveness or the readiness probe.
 * @param member Undefined while the process is starting or stopping.
 */
export function handleProbeRequest(path: string, response: ServerResponse, member: ClusterMember | undefined): void {
  const reachability = member && getReachability(member);
  // Without Redis, a replica still responds correctly, but a worker receives no runs.
  const isReady = reachability?.neo4j === true && (reachability.redis === true || member?.record.role !== 'worker');
  const [isOk, body] = path === '/health' ? [true, { alive: true }] : [isReady, { ready: isReady, ...reachability }];
  response
    .writeHead(isOk ? 200 : 503, { 'content-type': 'application/json', 'cache-control': 'no-store' })
    .end(JSON.stringify(body));
}

/** Responds with the Prometheus metrics. While Neo4j is unreachable, it omits those of runs and members. */
export async function handleMetricsRequest(response: ServerResponse, member: ClusterMember): Promise<void> {
  const { controlDatabase, isNeo4jReachable } = member;
  const storeState = isNeo4jReachable
    ? await Promise.all([findUnfinishedRuns(controlDatabase), listMembers(controlDatabase)]).catch(() => undefined)
    : undefined;
  for (const gauge of [METRICS.up, METRICS.runs, METRICS.members]) gauge.reset();
  for (const [service, isUp] of Object.entries(getReachability(member))) METRICS.up.set({ service }, Number(isUp));
  if (storeState) {
    const [runs, members] = storeState;
    for (const status of UNFINISHED_STATUSES)
      METRICS.runs.set({ status }, runs.filter((run) => run.status === status).length);
    for (const { role, device = '' } of members) METRICS.members.inc({ role, device });
  }
  const text = await register.metrics();
  response.writeHead(200, { 'content-type': register.contentType }).end(text);
}

function getReachability({ isNeo4jReachable, redis }: ClusterMember): Reachability {
  return { neo4j: isNeo4jReachable, ...(redis && { redis: redis.isConnected }) };
}
