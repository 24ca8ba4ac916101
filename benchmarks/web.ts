import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { program } from 'commander';
import type { Page } from 'playwright-core';
import { launchChromium } from '../test/support/chromium.js';
import { measureKeyToPaint, openPage, PAIR_HEADER_SELECTOR } from './support/browser-timing.js';
import { logDuration, startFreshServer } from './support/fresh-server.js';
import { computeQuantile } from './support/statistics.js';
import { formatNumber, printTable } from './support/tables.js';

const DECISION_COUNT = 100;
const SCROLL_FRAMES = 600;
const ROWS_PER_SECOND = 100;

const [directory] = program.argument('<directory>', 'the data directory, which holds contea-zh-en').parse().args;
const readAsFile = async (name: string) => new File([await readFile(join(directory, 'contea-zh-en', name))], name);

/** The time between frames while a list scrolls and fetches its pages. */
function measureScrollFrames(page: Page, list: string) {
  return page.getByRole('region', { name: list, exact: true }).evaluate(
    async (scroller, [frames, rowsPerSecond]) => {
      const rowHeight = (scroller.querySelector('li') as HTMLElement).offsetHeight;
      const times = [await new Promise(requestAnimationFrame)];
      while (times.length <= frames) {
        const targetOffset = ((times[times.length - 1] - times[0]) / 1000) * rowsPerSecond * rowHeight;
        scroller.scrollTop = targetOffset;
        if (scroller.scrollTop < targetOffset - 1)
          throw new Error('The list ran out of rows before its next page came');
        times.push(await new Promise(requestAnimationFrame));
      }
      return times.slice(1).map((time, index) => time - times[index]);
    },
    [SCROLL_FRAMES, ROWS_PER_SECOND],
  );
}

await using server = await startFreshServer();
const { client } = server;
const alignment = await logDuration('Importing and aligning', async () => {
  const left = await client.importGraph(await readAsFile('left.relations.nt.gz'));
  const right = await client.importGraph(await readAsFile('right.relations.nt.gz'));
  const id = await client.createAlignment(left, right, await readAsFile('seeds.tsv'));
  await client.runToCompletion(id);
  return id;
});

await using browser = await launchChromium();
const rows: string[][] = [];
const addRow = (name: string, times: number[]) =>
  rows.push([
    name,
    String(times.length),
    ...[0.5, 0.95, 1].map((fraction) => formatNumber(computeQuantile(times, fraction))),
  ]);
const VIEWS = {
  review: PAIR_HEADER_SELECTOR,
  pairs: '.virtual-list li',
  explore: '.virtual-list li',
  runs: '.recharts-bar',
};

const openView = (view: keyof typeof VIEWS) =>
  openPage(browser, new URL(`/alignments/${alignment}/${view}`, client.url), VIEWS[view]);

for (const view of ['review', 'runs'] as const) {
  const times = [];
  for (let i = 0; i < 5; i++) {
    const { page, milliseconds } = await openView(view);
    times.push(milliseconds);
    await page.close();
  }
  addRow(`Opening ${view}, nothing cached`, times);
}

const { page: reviewPage } = await openView('review');
for (const pause of [1000, 200]) {
  const times = [];
  for (let i = 0; i < DECISION_COUNT; i++) {
    await delay(pause);
    times.push(await measureKeyToPaint(reviewPage, 'ccr'[i % 3], PAIR_HEADER_SELECTOR));
  }
  addRow(`Key to next pair, after ${pause} ms`, times);
}
await reviewPage.getByText('All saved').waitFor();
await reviewPage.close();

for (const [view, list] of [
  ['pairs', 'Pairs'],
  ['explore', 'Results'],
] as const) {
  const { page } = await openView(view);
  addRow(`A frame, scrolling ${view}`, await measureScrollFrames(page, list));
  await page.close();
}
printTable('Milliseconds', ['', 'Times', 'Median', 'p95', 'Slowest'], rows);
