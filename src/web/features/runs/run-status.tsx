import type { ReactNode } from 'react';
import type { Enum } from '../../api/graphql';
import { Badge, type Tone } from '../../components/badge';

type RunStatus = Enum<'RunStatus'>;

const STATUS_BADGES: Record<RunStatus, [string, Tone]> = {
  QUEUED: ['Queued', 'neutral'],
  TRAINING: ['Training', 'info'],
  STORING_PAIRS: ['Storing pairs', 'info'],
  STORING_PCG: ['Ready', 'success'],
  SUCCEEDED: ['Done', 'success'],
  FAILED: ['Failed', 'error'],
  CANCELLED: ['Cancelled', 'neutral'],
};

export function isComputingPairs(status: RunStatus): boolean {
  return status === 'QUEUED' || status === 'TRAINING' || status === 'STORING_PAIRS';
}

export function hasEnded(status: RunStatus): boolean {
  return !isComputingPairs(status) && status !== 'STORING_PCG';
}

export function RunBadge({ status }: { status: RunStatus }): ReactNode {
  return <Badge tone={STATUS_BADGES[status][1]}>{STATUS_BADGES[status][0]}</Badge>;
}
