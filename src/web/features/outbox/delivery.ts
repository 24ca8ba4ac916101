import { useEffect } from 'react';
import { create } from 'zustand';
import { getRetryDelayMs, sleep } from '../../api/backoff';
import { hasErrorCode, isRetryable } from '../../api/errors';
import { handleExpiredToken, refetchActiveQueries } from '../../api/query-client';
import { markFailed, markSaved, useOutbox } from './outbox';
import type { OutboxEntry } from './outbox-entry';
import { sendEntry } from './send-entry';

export const useDeliveryState = create(() => ({ failureCount: 0 }));

/** The signed-in user. An entry is sent only with its own author's credentials. */
let currentAuthor: string | undefined;
let isSending = false;

export function isPendingEntry(entry: OutboxEntry, authorName: string | undefined): boolean {
  return entry.author === authorName && !entry.refusal;
}

function findNextEntry(): OutboxEntry | undefined {
  return useOutbox.getState().entries.find((entry) => isPendingEntry(entry, currentAuthor));
}

/** Sends the pending entries in order, retrying each until the server accepts or rejects it. */
async function deliverEntries(): Promise<void> {
  if (isSending) return;
  isSending = true;
  try {
    for (let entry = findNextEntry(); entry; entry = findNextEntry()) {
      const failureCount = (await tryDeliverEntry(entry)) ? 0 : useDeliveryState.getState().failureCount + 1;
      useDeliveryState.setState({ failureCount });
      if (failureCount === 0) void refetchActiveQueries();
      else await sleep(getRetryDelayMs(failureCount));
    }
  } finally {
    isSending = false;
  }
}

/** Resolves to false if the entry must be retried. */
async function tryDeliverEntry(entry: OutboxEntry): Promise<boolean> {
  try {
    const failure = await sendEntry(entry);
    if (failure) markFailed(entry, failure);
    else markSaved(entry);
  } catch (error) {
    handleExpiredToken(error);
    if (isRetryable(error) || hasErrorCode(error, 'UNAUTHENTICATED')) return false;
    markFailed(entry, { message: (error as Error).message, inTheWay: [] });
  }
  return true;
}

/** Delivers the entries of `authorName` while that user is signed in. */
export function useOutboxDelivery(authorName: string): void {
  useEffect(() => {
    currentAuthor = authorName;
    const unsubscribe = useOutbox.subscribe(() => void deliverEntries());
    void deliverEntries();
    return () => {
      currentAuthor = undefined;
      unsubscribe();
    };
  }, [authorName]);

  const hasPendingEntries = useOutbox(({ entries }) => entries.some((entry) => isPendingEntry(entry, authorName)));
  useEffect(() => {
    if (!hasPendingEntries) return undefined;
    const confirmUnload = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', confirmUnload);
    return () => removeEventListener('beforeunload', confirmUnload);
  }, [hasPendingEntries]);
}
