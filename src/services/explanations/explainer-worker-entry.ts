// The entry point of an explainer thread. It loads one run, and then responds to each `EntityPair` that it receives.
import { parentPort, workerData } from 'node:worker_threads';
import type { EntityPair } from '../../linkage/pairs/pair-table.js';
import { type Connection, Database } from '../../storage/client/database.js';
import { type ExplainedRun, restoreExplainer } from './restore-explainer.js';

const { connection, explainedRun } = workerData as { connection: Connection; explainedRun: ExplainedRun };
const database = new Database(connection);
const explainPair = await restoreExplainer(database, explainedRun).finally(() => database.close());
parentPort?.on('message', (pair: EntityPair) => parentPort?.postMessage(explainPair(...pair)));
