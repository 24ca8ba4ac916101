import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { awaitAll } from '../../common/maybe-promise.js';
import { type AdjacencyGroup, countNeighbours, type EntityRef, type Neighbour } from '../model/entity.js';
import type { GraphSource } from '../model/graph-source.js';
import type { Slice } from '../model/keys.js';

// Each batch takes a few milliseconds of work and at most one round trip. Other requests are served between batches.
const ENTITIES_PER_BATCH = 2000;
const NEIGHBOURS_PER_BATCH = 50_000;

/** Yields `entities` in batches. Unlike `iterateBatches`, it yields to the event loop before the first batch too. */
export async function* iterateEntityBatches<Item>(entities: readonly Item[]): AsyncGenerator<Item[]> {
  for (let offset = 0; offset < entities.length; offset += ENTITIES_PER_BATCH) {
    await yieldToEventLoop();
    yield entities.slice(offset, offset + ENTITIES_PER_BATCH);
  }
}

/** Reads all neighbours in each entity's adjacency groups, in order. A high-degree entity spans several batches. */
export async function* readNeighbourBatches<Ref extends EntityRef>(
  graphs: GraphSource,
  adjacency: readonly (readonly [Ref, readonly AdjacencyGroup[]])[],
): AsyncGenerator<(readonly [Ref, Neighbour[]])[]> {
  let pendingReads: (readonly [Ref, readonly AdjacencyGroup[], Slice])[] = [];
  let remainingCapacity = NEIGHBOURS_PER_BATCH;
  const flushReads = async (): Promise<(readonly [Ref, Neighbour[]])[]> => {
    const reads = pendingReads;
    [pendingReads, remainingCapacity] = [[], NEIGHBOURS_PER_BATCH];
    await yieldToEventLoop();
    const results = await awaitAll(
      reads.map(([{ graph }, groups, slice]) => graphs.getNeighbours(graph, groups, slice)),
    );
    return reads.map(([entity], index) => [entity, results[index]]);
  };
  for (const [entity, groups] of adjacency) {
    for (let offset = 0, degree = countNeighbours(groups); offset < degree;) {
      const limit = Math.min(remainingCapacity, degree - offset);
      pendingReads.push([entity, groups, { offset, limit }]);
      offset += limit;
      remainingCapacity -= limit;
      if (remainingCapacity === 0 || pendingReads.length === ENTITIES_PER_BATCH) yield await flushReads();
    }
  }
  if (pendingReads.length > 0) yield await flushReads();
}
