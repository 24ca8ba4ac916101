/** A counter for each key. A key is deleted when its count reaches 0. */
export class UsageCounter<Key> {
  private readonly counts = new Map<Key, number>();

  get(key: Key): number {
    return this.counts.get(key) ?? 0;
  }

  add(key: Key, change: number): void {
    const count = this.get(key) + change;
    if (count > 0) this.counts.set(key, count);
    else this.counts.delete(key);
  }
}
