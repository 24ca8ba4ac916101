import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { OutboxEntry } from './outbox-entry';

const MAX_DEPTH = 200;

/** The decisions made in this tab, oldest first; the outbox is shared by all tabs. `made` is a stored key. */
export const useUndoStack = create(
  persist((): { made: readonly OutboxEntry[] } => ({ made: [] }), {
    name: 'kgfuse.undo',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function pushUndoEntry(entry: OutboxEntry): void {
  useUndoStack.setState(({ made }) => ({ made: [...made.slice(1 - MAX_DEPTH), entry] }));
}

export function removeUndoEntries(shouldRemove: (entry: OutboxEntry) => boolean): void {
  useUndoStack.setState(({ made }) => ({ made: made.filter((entry) => !shouldRemove(entry)) }));
}
