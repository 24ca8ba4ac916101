import { resolvePackageFile } from '../../common/package-file.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import { ProcessPool, type ProcessPoolOptions } from '../../jobs/processes/process-pool.js';

/** Creates a pool that can run the jobs of every service, and that shuts down with `member`. */
export function createProcessPool(
  member: ClusterMember,
  options: Omit<ProcessPoolOptions, 'entryPoint' | 'shutdownSignal'>,
): ProcessPool {
  return new ProcessPool({
    ...options,
    entryPoint: resolvePackageFile('dist/services/job-process-entry.js'),
    shutdownSignal: member.leases.shutdownSignal,
  });
}
