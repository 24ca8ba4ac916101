import { afterAll, expect, test } from 'vitest';
import { Database } from '../../../src/storage/client/database.js';
import { LeaseLostError } from '../../../src/storage/client/errors.js';
import { migrateStore } from '../../../src/storage/client/schema-version.js';
import { recordHeartbeat, removeMembers } from '../../../src/storage/coordination/cluster-members.js';
import { releaseLeases, tryAcquireLease } from '../../../src/storage/coordination/leases.js';
import { testDatabase } from '../../support/test-database.js';

const database = new Database(testDatabase.connection);
afterAll(async () => {
  await removeMembers(database, ['first', 'second']);
  await database.query('MATCH (n:TestFenced) DELETE n');
  await database.close();
});

const acquireLease = async (member: string) => {
  await recordHeartbeat(database, { id: member, role: 'worker', host: 'test' });
  return tryAcquireLease(database, { name: 'test', member, token: member });
};
const buildWriteQuery = (member: string) => `MERGE (n:TestFenced) SET n.writer = '${member}'`;
const getFencedDatabase = (member: string) => database.withFencingToken({ member, leases: [member] });

test('a member that has lost a lease can neither start a transaction nor commit an open one', async () => {
  await migrateStore(database);
  expect([await acquireLease('first'), await acquireLease('second')]).toEqual([true, false]);
  await getFencedDatabase('first').query(buildWriteQuery('first'));

  const fencedTransaction = getFencedDatabase('first').transaction(async (query) => {
    await query(buildWriteQuery('late'));
    await releaseLeases(database, ['first']);
    expect(await acquireLease('second')).toBe(true);
    // This would block if the open transaction still had its lock.
    await getFencedDatabase('second').query(buildWriteQuery('second'));
  });
  await expect(fencedTransaction).rejects.toThrow(LeaseLostError);
  await expect(getFencedDatabase('first').query(buildWriteQuery('later'))).rejects.toThrow(LeaseLostError);
  expect(await database.query('MATCH (n:TestFenced) RETURN n.writer AS writer')).toEqual([{ writer: 'second' }]);
});
