import { randomUUID } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { findIdempotencyRecord, saveIdempotencyRecord } from '../../../src/storage/repositories/idempotency-records.js';
import { restartServer, useServer } from '../../support/server.js';

const server = useServer();
const DAY_MILLISECONDS = 24 * 3600 * 1000;

async function readSaveTime(key: string) {
  const rows = await server.database.query<{ savedAt: number | null }>(
    'MATCH (r:KgfuseReceipt {key: $key}) RETURN r.savedAt AS savedAt',
    { key },
  );
  return rows[0].savedAt;
}

test('idempotency records expire after 30 days, which start now for a record without a timestamp', async () => {
  const [expired, recent, undated] = [randomUUID(), randomUUID(), randomUUID()];
  for (const [key, ageInDays] of [
    [expired, 31],
    [recent, 29],
    [undated, null],
  ] as const) {
    await saveIdempotencyRecord(server.database.query, { key, digest: '' }, 1);
    await server.database.query('MATCH (r:KgfuseReceipt {key: $key}) SET r.savedAt = r.savedAt - toInteger($age)', {
      key,
      age: ageInDays && ageInDays * DAY_MILLISECONDS,
    });
  }
  expect(await readSaveTime(undated)).toBeNull();

  await restartServer(server);
  await vi.waitFor(async () => expect(await findIdempotencyRecord(server.database, expired)).toBeUndefined(), {
    timeout: 30_000,
  });
  expect(await findIdempotencyRecord(server.database, recent)).toMatchObject({ result: 1 });
  expect(await readSaveTime(undated)).toBeGreaterThan(Number(await readSaveTime(recent)) + 28 * DAY_MILLISECONDS);
});
