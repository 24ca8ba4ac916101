import { Check, CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useViewer } from '../../api/viewer';
import { Badge } from '../../components/badge';
import { formatQuantity } from '../../components/format';
import { isPendingEntry, useDeliveryState } from './delivery';
import { useOutbox } from './outbox';

export function SaveStatus(): ReactNode {
  return (
    <span className="save-status" role="status" aria-label="Saving">
      {useSaveSummary()}
    </span>
  );
}

function useSaveSummary(): ReactNode {
  const { name } = useViewer();
  const { entries, saved } = useOutbox();
  const { failureCount } = useDeliveryState();
  const ownEntries = entries.filter(({ author }) => author === name);
  const pendingCount = ownEntries.filter((entry) => isPendingEntry(entry, name)).length;
  if (pendingCount > 0 && failureCount > 0)
    return (
      <Badge tone="warning">
        <CloudOff /> {formatQuantity(pendingCount, 'decision')} waiting to be saved
      </Badge>
    );
  if (ownEntries.length > pendingCount)
    return <Badge tone="error">{formatQuantity(ownEntries.length - pendingCount, 'decision')} not saved</Badge>;
  if (pendingCount > 0) return 'Saving…';
  return (
    saved.length > 0 && (
      <>
        <Check /> All saved
      </>
    )
  );
}
