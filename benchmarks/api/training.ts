import { setTimeout as delay } from 'node:timers/promises';
import { computeMedianAndP95, computeQuantile } from '../support/statistics.js';
import { formatNumber, printTable } from '../support/tables.js';
import { fillCaches } from './data-set-listing.js';
import { createSender, drawRequests, formatCaseTitle, generateLoad } from './load.js';
import type { SectionContext } from './section-context.js';

/** Without a pause the client alone would take a core from the run. */
const PAUSE_MS = 10;

type Phase = 'idle' | 'training' | 'storing' | 'over';

/** One client cycles through all cases, first while the server is idle and then during a run. */
export async function measureDuringTraining({ kgfuse, sets, cases, seconds }: SectionContext) {
  const { client } = kgfuse;
  const trained = sets[1];
  await fillCaches(sets, client);
  for (const benchmarkCase of cases)
    await generateLoad(kgfuse, drawRequests(benchmarkCase, 'kgfuse', 2), 1, seconds / 5);

  let phase = 'idle' as Phase;
  const samples: { caseIndex: number; phase: Phase; time: number }[] = [];
  const sendRequests = async () => {
    await using sender = createSender(kgfuse, 1);
    const requests = cases.map((benchmarkCase) => drawRequests(benchmarkCase, 'kgfuse'));
    for (let caseIndex = 0; phase !== 'over'; caseIndex = (caseIndex + 1) % cases.length, await delay(PAUSE_MS))
      samples.push({ caseIndex, phase, time: await sender.time(requests[caseIndex].next().value) });
  };
  const followRun = async () => {
    await delay(3000 * seconds);
    const run = await client.startRun(trained.alignment, { device: 'CPU' });
    phase = 'training';
    for await (const { status, error } of client.subscribeToProgress(run)) {
      if (error) throw new Error(error);
      if (status.startsWith('STORING')) phase = 'storing';
    }
    return (await client.get(`{ run(id: "${run}") { timings { loading training storingPairs storingPcg } } }`)).timings;
  };
  const [timings] = await Promise.all([followRun().finally(() => (phase = 'over')), sendRequests()]);

  const rows = cases.map((benchmarkCase, caseIndex) => {
    const selectTimes = (...phases: Phase[]) =>
      samples
        .filter((sample) => sample.caseIndex === caseIndex && phases.includes(sample.phase))
        .map(({ time }) => time);
    const [idle, run] = [selectTimes('idle'), selectTimes('training', 'storing')];
    const byPhase = [selectTimes('training'), selectTimes('storing')].map((times) => computeQuantile(times, 0.95));
    const ratio = computeQuantile(run, 0.95) / computeQuantile(idle, 0.95);
    return [
      formatCaseTitle(benchmarkCase),
      ...computeMedianAndP95(idle),
      ...computeMedianAndP95(run),
      ratio,
      ...byPhase,
      computeQuantile(run, 1),
    ];
  });
  const [learning, storing] = [timings.loading + timings.training, timings.storingPairs + timings.storingPcg];
  printTable(
    `Milliseconds for a single client with warm caches, idle and during a whole run on ${trained.name}: ${formatNumber(learning)} s of loading and training, and ${formatNumber(storing)} s of storing.`,
    [
      'Request',
      'Idle, median',
      'Idle, p95',
      'Run, median',
      'Run, p95',
      'Ratio of p95s',
      'Training, p95',
      'Storing, p95',
      'Slowest',
    ],
    rows,
  );
}
