import { groupBy } from '../../src/common/group-by.js';
import type { ResolutionResult, ResolutionSource } from '../../src/linkage/resolve-graphs.js';

export const listRecordIds = (sources: readonly ResolutionSource[]) => sources.flatMap(({ graph }) => graph.entities);

/** Returns the sorted ids of each cluster that has several records. */
export function listDuplicates(sources: readonly ResolutionSource[], { clusters }: Pick<ResolutionResult, 'clusters'>) {
  const ids = listRecordIds(sources);
  return [...groupBy(ids.keys(), (record) => clusters.clusterIndexes[record]).values()]
    .filter(({ length }) => length > 1)
    .map((records) => records.map((record) => ids[record]).sort())
    .sort();
}
