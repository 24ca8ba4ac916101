import { once } from 'node:events';
import { connect } from 'node:net';
import { inject } from 'vitest';

// vitest may give two workers the same VITEST_POOL_ID, so each process acquires a database until it exits.
const poolSocket = connect(inject('databasePoolPort'), '127.0.0.1').unref();
const [index] = await once(poolSocket, 'data');

/** The Neo4j that this test file uses exclusively. */
export const testDatabase = inject('databases')[Number(String(index))];
