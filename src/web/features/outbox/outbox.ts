import { nanoid } from 'nanoid';
import { create } from 'zustand';
import type { DeliveryFailure, LocalDecision, OutboxEntry } from './outbox-entry.js';
import { pushUndoEntry, removeUndoEntries } from './undo-stack';

/** Each entry has its own localStorage key, so that two tabs never overwrite each other's entries. */
const STORAGE_KEY_PREFIX = 'kgfuse.outbox.';
const MAX_SAVED_ENTRIES = 500;

interface Outbox {
  /** Entries that the server has not acknowledged, oldest first. They persist across page loads. */
  readonly entries: readonly OutboxEntry[];
  /** Entries acknowledged since this page loaded. `savedAt` is from `performance.now()`. */
  readonly saved: readonly (OutboxEntry & { readonly savedAt: number })[];
}

export const useOutbox = create<Outbox>(() => ({ entries: readEntries(), saved: [] }));
addEventListener('storage', reloadOutbox);

function readEntries(): OutboxEntry[] {
  return Object.entries<string>(localStorage)
    .filter(([key]) => key.startsWith(STORAGE_KEY_PREFIX))
    .map(([, json]) => JSON.parse(json) as OutboxEntry)
    .sort((a, b) => a.madeAt - b.madeAt);
}

/** An entry that has left the storage without a failure was saved, by whichever tab. */
function reloadOutbox(): void {
  const [previousState, entries] = [useOutbox.getState(), readEntries()];
  const pendingIds = new Set(entries.map(({ requestId }) => requestId));
  const newlySaved = previousState.entries.flatMap((entry) =>
    entry.refusal ? [] : { ...entry, savedAt: performance.now() },
  );
  // An entry that is pending again has been undone.
  const saved = [...previousState.saved.slice(-MAX_SAVED_ENTRIES), ...newlySaved].filter(
    ({ requestId }) => !pendingIds.has(requestId),
  );
  useOutbox.setState({ entries, saved });
}

/** Throws if the storage quota is exceeded. */
function storeEntry(entry: OutboxEntry): void {
  localStorage.setItem(STORAGE_KEY_PREFIX + entry.requestId, JSON.stringify(entry));
  reloadOutbox();
}

/** Strictly increasing, even if the clock is set back. */
function getNextTimestamp(): number {
  const { entries, saved } = useOutbox.getState();
  return Math.max(Date.now(), ...[...entries, ...saved].map(({ madeAt }) => madeAt + 1));
}

/** The stored version of an entry, which the curator or another tab may have changed while it was being sent. */
function findStoredEntry({ requestId }: OutboxEntry): OutboxEntry | undefined {
  return readEntries().find((entry) => entry.requestId === requestId);
}

export function enqueueDecision(decision: LocalDecision): void {
  const entry = { ...decision, requestId: nanoid(), madeAt: getNextTimestamp() };
  storeEntry(entry);
  pushUndoEntry(entry);
}

function removeFromUndoStack({ requestId }: OutboxEntry): void {
  removeUndoEntries((entry) => entry.requestId === requestId);
}

export function enqueueUndo(entry: OutboxEntry): void {
  const storedEntry = findStoredEntry(entry);
  // A pending entry keeps its position. It may have reached the server, so it is still sent, and then undone.
  storeEntry({ ...entry, madeAt: storedEntry?.madeAt ?? getNextTimestamp(), isUndone: true, refusal: undefined });
  removeFromUndoStack(entry);
}

function removeEntry({ requestId }: OutboxEntry): void {
  localStorage.removeItem(STORAGE_KEY_PREFIX + requestId);
  reloadOutbox();
}

export function discardEntry(entry: OutboxEntry): void {
  removeEntry(entry);
  removeFromUndoStack(entry);
}

export function markSaved(sentEntry: OutboxEntry): void {
  const storedEntry = findStoredEntry(sentEntry);
  if (!storedEntry || storedEntry.isUndone === sentEntry.isUndone) removeEntry(sentEntry);
}

export function markFailed(sentEntry: OutboxEntry, failure: DeliveryFailure): void {
  const storedEntry = findStoredEntry(sentEntry);
  if (storedEntry && storedEntry.isUndone === sentEntry.isUndone) storeEntry({ ...sentEntry, refusal: failure });
}

export function retryEntry(entry: OutboxEntry): void {
  storeEntry({ ...entry, refusal: undefined });
}

/** Resubmits `entry` so that it replaces or rejects the conflicting decisions. */
export function overruleConflicts(entry: OutboxEntry, { kind, inTheWay }: DeliveryFailure): void {
  const { alignmentId, author, pair, verdict, side, replaces = [], rejects = [] } = entry;
  const overrides =
    kind === 'TAKEN'
      ? { replaces, rejects: [...rejects, ...inTheWay] }
      : { replaces: [...replaces, ...inTheWay], rejects };
  // After STALE, the decisions that the curator had seen are no longer in effect.
  enqueueDecision({ alignmentId, author, pair, verdict, side, ...(kind === 'STALE' ? {} : overrides) });
  discardEntry(entry);
}
