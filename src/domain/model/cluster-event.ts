// A **cluster number** is the stable id of a cluster within its alignment. Numbers are issued in ascending order from 1,
// so a lower number is an older id.

export const NO_CLUSTER = 0;

/** The order is part of the store format. */
export const CLUSTER_EVENT_KINDS = ['created', 'added', 'merged', 'split', 'moved', 'removed', 'deleted'] as const;
export type ClusterEventKind = (typeof CLUSTER_EVENT_KINDS)[number];

/** A transfer of records from one cluster to another. */
export interface ClusterEvent {
  readonly kind: ClusterEventKind;
  /** The number of the cluster that the records leave, or `NO_CLUSTER` if they are new in their graphs. */
  readonly from: number;
  /** The number of the cluster that the records join, or `NO_CLUSTER` if they were deleted from their graphs. */
  readonly to: number;
  /** In ascending order. */
  readonly recordIds: readonly number[];
}

/** Returns the opaque id that clients see. Its prefix keeps spreadsheets from reading it as a number. */
export function formatClusterId(clusterNumber: number): string {
  return `c${clusterNumber}`;
}

/** Returns undefined unless `clusterId` is a result of `formatClusterId`. */
export function parseClusterId(clusterId: string): number | undefined {
  return /^c[1-9]\d{0,9}$/.test(clusterId) ? Number(clusterId.slice(1)) : undefined;
}
