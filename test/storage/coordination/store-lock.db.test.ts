import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../../src/storage/client/database.js';
import { LeaseLostError } from '../../../src/storage/client/errors.js';
import { migrateStore } from '../../../src/storage/client/schema-version.js';
import { StoreLock } from '../../../src/storage/coordination/store-lock.js';
import { findFusionRules, saveFusionRule } from '../../../src/storage/repositories/fusion-rules.js';
import { createSmallAlignment, startServer } from '../../support/server.js';
import { startTcpProxy } from '../../support/tcp-proxy.js';
import { testDatabase } from '../../support/test-database.js';

const database = new Database(testDatabase.connection);
afterAll(() => database.close());

test('a replica that is slow to join is waited for, and not mistaken for a standalone server', async () => {
  await migrateStore(database);
  const options = { isHeldUntilStop: false, heartbeatTimeoutSeconds: 15 };
  const lock = await StoreLock.acquire(database, options);
  const next = StoreLock.acquire(database, options);
  expect(await Promise.race([next, delay(6000, 'waiting')]).finally(() => lock.release())).toBe('waiting');
  await expect(next.then((nextLock) => nextLock.release())).resolves.toBeUndefined();
});

// A TLS certificate would not match the proxy's address.
test.skipIf(testDatabase.connection.uri.includes('+s'))(
  'a live server keeps the lock, an unreachable one loses it, and then neither writes nor serves its caches',
  async () => {
    const { hostname, port } = new URL(testDatabase.connection.uri);
    const proxy = await startTcpProxy(hostname, Number(port || 7687));
    const settings = { heartbeatTimeoutSeconds: 1 };
    const holder = await startServer({ ...testDatabase.connection, uri: `bolt://${proxy.address}` }, [], settings);
    onTestFinished(() => holder.stop().then(proxy.disconnect));
    const alignment = await createSmallAlignment(holder.client);
    await expect(startServer(undefined, [], settings)).rejects.toThrow('Another kgfuse server is using this database');

    const countDecisions = ({ client }: typeof holder) =>
      client.get(`{ alignment(id: "${alignment}") { decisions { totalCount } } }`);
    expect(await countDecisions(holder)).toEqual({ decisions: { totalCount: 0 } });
    proxy.stall();
    // These are delivered only after the takeover.
    const rule = { property: 'from the displaced server', strategy: 'majority', graphs: [] } as const;
    const delayedWrites = Promise.allSettled([
      holder.client.decide('confirmPair', alignment, 'b', 'y'),
      saveFusionRule(holder.database, rule),
    ]);
    const successor = await startServer(undefined, [], settings);
    onTestFinished(successor.stop);
    await successor.client.decide('confirmPair', alignment, 'a', 'x');

    const readAfterTakeover = countDecisions(holder).catch(String);
    proxy.resume();
    expect(await readAfterTakeover).toContain('UNAVAILABLE');
    expect((await delayedWrites).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
    await expect(holder.database.query('CREATE (:TestNode)')).rejects.toThrow(LeaseLostError);
    await expect.poll(() => holder.member.exclusiveLockLost.aborted, { timeout: 60_000 }).toBe(true);
    expect(await countDecisions(successor)).toEqual({ decisions: { totalCount: 1 } });
    expect(await findFusionRules(database)).not.toContainEqual(rule);
    expect(successor.member.exclusiveLockLost.aborted).toBe(false);
  },
);
