import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Client } from '../../test/support/client.js';
import { formatDuration } from './report.js';

export interface InputPaths {
  readonly left: string[];
  readonly right: string[];
  readonly seeds: string;
}

const REVIEWABLE_STATUSES = ['STORING_PCG', 'SUCCEEDED'];
const ENTITY = '{ sourceId label literals { attribute value } }';
export const PAIR = `id probability left ${ENTITY} right ${ENTITY} explanation {
  values { agreement weight left { value } right { value } } runnerUp { probability entity { label } }
  neighbours { weight probability left { relation entity { label } } right { relation entity { label } } } }`;

export const readAsFile = async (path: string) => new File([await readFile(path)], basename(path));

/**
 * Uploads both graphs concurrently, starts a run, fetches the first pair of the review queue with its explanation, and
 * waits for the run's end. `elapsedMs` has the time from the start to the end of each step.
 */
export async function uploadAndReview(client: Client, inputs: InputPaths, method = 'SOFT_PCG') {
  const start = performance.now();
  const elapsedMs: Record<string, number> = {};
  const recordStep = (step: string) => (elapsedMs[step] ??= performance.now() - start);

  const upload = async (paths: string[]) => client.importGraph(...(await Promise.all(paths.map(readAsFile))));
  const [left, right] = await Promise.all([inputs.left, inputs.right].map(upload));
  recordStep('uploaded');
  const alignment = await client.createAlignment(left, right, await readAsFile(inputs.seeds));
  recordStep('created');
  const run = await client.startRun(alignment, { method });
  for await (const { status, error } of client.subscribeToProgress(run)) {
    if (error) throw new Error(error);
    recordStep(status);
    if (elapsedMs.firstPair || !REVIEWABLE_STATUSES.includes(status)) continue;
    const { reviewQueue } = await client.get(
      `{ alignment(id: "${alignment}") { reviewQueue(first: 1) { nodes { ${PAIR} } } } }`,
    );
    if (reviewQueue.nodes.length === 0) throw new Error('The review queue is empty');
    recordStep('firstPair');
  }
  const steps = Object.entries(elapsedMs).map(([step, time]) => `${step} ${formatDuration(time)}`);
  console.error(`  ${steps.join(', ')}`);
  return { left, right, alignment, run, elapsedMs };
}
