import { setTimeout as delay } from 'node:timers/promises';
import { InputError } from '../../common/errors.js';
import type { PropertyOptions } from '../../linkage/task/options/property-options.js';
import { formatCount, printSection, printWarning } from '../io/console.js';
import type { ImportSession } from './import-session.js';
import type { Mutation } from './multipart.js';
import { isUnavailable, type ServerClient } from './server-client.js';

type LinkChangeCount = { readonly totalCount: number } | null;

interface RunState {
  readonly status: string;
  readonly error: string | null;
  readonly warnings: readonly string[];
  readonly warm: boolean | null;
  readonly matchCount: number | null;
  readonly added: LinkChangeCount;
  readonly changed: LinkChangeCount;
  readonly removed: LinkChangeCount;
}

interface LinkComparison extends Record<'gained' | 'lost', { readonly totalCount: number }> {
  readonly unchangedLinkCount: number;
}

const POLL_INTERVAL_MS = 250;
/** How long to keep polling while the server or its Neo4j is unavailable. */
const OUTAGE_TIMEOUT_MS = 120_000;
const RUN_INPUTS_QUERY = `query ($id: ID!) { alignment(id: $id) {
  graphs { version { number } } decisions(first: 0) { totalCount } } }`;
const RUN_STATE_QUERY = `query ($id: ID!) { run(id: $id) { status error warnings warm matchCount
  added: linkChanges(kind: NEW, first: 0) { totalCount } changed: linkChanges(kind: CHANGED, first: 0) { totalCount }
  removed: linkChanges(kind: GONE, first: 0) { totalCount } } }`;
const COMPARISON_QUERY = `query ($id: ID!) { run(id: $id) { comparison { unchangedLinkCount
  gained: gainedLinks(first: 0) { totalCount } lost: lostLinks(first: 0) { totalCount } } } }`;

/**
 * Starts a run, waits for it to end, and prints its result. Rejects if it fails or is cancelled.
 * @param settings The run's options and initial model. Without either, it repeats the settings of the alignment's current run.
 */
export async function runOnServer(
  session: ImportSession,
  alignmentId: string,
  { options, modelFile, isDraft }: { options?: Partial<PropertyOptions>; modelFile?: string; isDraft?: boolean } = {},
  isQuiet = false,
): Promise<void> {
  const { server } = session;
  // The run of an interrupted command is resumed only if the graphs and the decisions are still the same.
  const inputs = await server.query(RUN_INPUTS_QUERY, { id: alignmentId });
  const step = JSON.stringify([alignmentId, inputs, ...(isDraft ? ['draft'] : [])]);
  const mutation: Mutation = {
    name: (options ?? modelFile) ? 'startRun' : 'repeatRun',
    args: {
      alignmentId: ['ID!', alignmentId],
      options: ['RunOptions', options],
      modelFile: ['File', modelFile],
      draft: ['Boolean', isDraft],
    },
    fragment: '... on Run { id }',
  };
  const { id } = await session.sendMutation<{ id: string }>(mutation, { step });
  const run = await waitForRun(server, id, isQuiet);
  if (run.status !== 'SUCCEEDED') {
    // Repeating the command then keeps what it has imported, and starts a new run.
    await session.discardSteps([step]);
    throw new InputError(run.status === 'FAILED' ? `${id} failed: ${String(run.error)}` : `${id} was cancelled`);
  }
  for (const warning of run.warnings) printWarning(warning);
  printSection(`${id}  of ${alignmentId}${run.warm ? ', warm-started from the previous run' : ''}`, [
    ...(isDraft ? await describeDraft(server, id) : [formatLinkCounts(run)]),
  ]);
}

async function describeDraft(server: ServerClient, id: string): Promise<string[]> {
  const { comparison } = await server.query<{ comparison: LinkComparison }>(COMPARISON_QUERY, { id });
  const { gained, lost, unchangedLinkCount } = comparison;
  return [
    `a draft, which would add ${formatCount(gained.totalCount, 'link')}, remove ${lost.totalCount} and keep ${unchangedLinkCount}`,
    `to make it current: mutation { promoteRun(id: "${id}") { ... on Error { message } } }`,
  ];
}

/** Polls until the run has ended. Unless `isQuiet`, it prints each intermediate status. */
async function waitForRun(server: ServerClient, runId: string, isQuiet: boolean): Promise<RunState> {
  let lastStatus: string | undefined;
  for (;;) {
    const run = await fetchRunState(server, runId);
    if (['SUCCEEDED', 'FAILED', 'CANCELLED'].includes(run.status)) return run;
    if (run.status !== lastStatus && !isQuiet) console.error(`${runId}: ${run.status.toLowerCase().replace('_', ' ')}`);
    lastStatus = run.status;
    await delay(POLL_INTERVAL_MS);
  }
}

/** Retries during an outage, because a run survives a restart of the server. */
async function fetchRunState(server: ServerClient, runId: string): Promise<RunState> {
  const startTime = performance.now();
  for (;;) {
    try {
      return await server.query<RunState>(RUN_STATE_QUERY, { id: runId });
    } catch (error) {
      if (!isUnavailable(error)) throw error;
      if (performance.now() - startTime > OUTAGE_TIMEOUT_MS) {
        throw new InputError(
          `${runId} resumes when the server is available again. Repeat the command to wait for it. ${error.message}`,
        );
      }
    }
    await delay(POLL_INTERVAL_MS);
  }
}

function formatLinkCounts({ matchCount, added, changed, removed }: RunState): string {
  const total = formatCount(matchCount ?? 0, 'link');
  if (!added || !changed || !removed) return total;
  return `${total}: ${added.totalCount} new, ${changed.totalCount} changed, ${removed.totalCount} gone`;
}
