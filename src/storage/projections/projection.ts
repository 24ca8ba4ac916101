/** What one event does to a projection, in the order of execution. */
export interface Transition<Cursor> {
  /** For an event that invalidates projected data. It is stored first. */
  readonly cursorBefore?: Cursor;
  /** Creates, updates or deletes nodes and relationships, in any number of transactions. */
  readonly write?: () => Promise<void>;
  /** For an event that adds projected data. It is stored last. */
  readonly cursorAfter?: Cursor;
}

/**
 * Nodes and relationships that are derived from stored arrays, for search, traversal and users' own Cypher. An event
 * is a change of the source, and a stored cursor says which of them the projection reflects. The cursor never claims
 * more than is written, so after a crash it tells which events to apply again.
 */
export abstract class Projection<Event, Cursor> {
  /** Applies `events` in order. The caller must exclude other writers of this projection, by a lease or a lock. */
  async applyEvents(events: readonly Event[]): Promise<void> {
    for (const event of events) {
      const { cursorBefore, write, cursorAfter } = this.getTransition(event);
      if (cursorBefore) await this.saveCursor(cursorBefore);
      await write?.();
      if (cursorAfter) await this.saveCursor(cursorAfter);
    }
  }

  protected abstract getTransition(event: Event): Transition<Cursor>;

  protected abstract saveCursor(cursor: Cursor): Promise<void>;
}
