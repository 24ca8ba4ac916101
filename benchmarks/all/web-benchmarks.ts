import { setTimeout as delay } from 'node:timers/promises';
import { launchChromium } from '../../test/support/chromium.js';
import { measureKeyToPaint, openPage, PAIR_HEADER_SELECTOR } from '../support/browser-timing.js';
import type { Benchmark } from './benchmark.js';
import { getAlignedServer } from './server-fixture.js';
import type { Fixture } from './setup.js';
import { measureMedian } from './timing.js';

const BLANK_SELECTOR = 'p';
const PAUSE_MS = 200;
const [PAGE_LOAD_COUNT, MAX_KEY_PRESSES] = [3, 9];
/** Swaps its one element at each key. */
const BLANK_PAGE = new URL(`data:text/html,<body onkeydown="document.body.innerHTML = '<p>' + Date.now()"><p>0`);

async function getReviewPage(fixture: Fixture) {
  const { client, alignment } = await getAlignedServer(fixture);
  const { reviewQueue } = await client.get(
    `{ alignment(id: "${alignment}") { reviewQueue(first: 0) { totalCount } } }`,
  );
  return { address: new URL(`/alignments/${alignment}/review`, client.url), pairCount: reviewQueue.totalCount };
}

export const WEB_BENCHMARKS: Benchmark[] = [
  {
    name: 'Web app: opening Review, nothing cached',
    baseline: 'Opening `/health`',
    async measure(fixture) {
      const { address: url } = await getReviewPage(fixture);
      await using browser = await launchChromium();
      const measurePageLoad = async (url: URL, selector: string) => {
        const { page, milliseconds } = await openPage(browser, url, selector);
        await page.close();
        return milliseconds;
      };
      const runTrial = async () => ({
        baseline: await measurePageLoad(new URL('/health', url), 'pre'),
        kgfuse: await measurePageLoad(url, PAIR_HEADER_SELECTOR),
      });
      return await measureMedian(runTrial, PAGE_LOAD_COUNT);
    },
  },
  {
    name: 'Web app: key to next pair',
    baseline: 'Key to paint on a blank page',
    async measure(fixture) {
      const { address: url, pairCount } = await getReviewPage(fixture);
      await using browser = await launchChromium();
      const { page: reviewPage } = await openPage(browser, url, PAIR_HEADER_SELECTOR);
      const { page: blankPage } = await openPage(browser, BLANK_PAGE, BLANK_SELECTOR);
      const measureAfterPause = (...args: Parameters<typeof measureKeyToPaint>) =>
        delay(PAUSE_MS).then(() => measureKeyToPaint(...args));
      const runTrial = async () => ({
        kgfuse: await measureAfterPause(reviewPage, 'c', PAIR_HEADER_SELECTOR),
        baseline: await measureAfterPause(blankPage, 'c', BLANK_SELECTOR),
      });
      // The last pair has no next.
      const timing = await measureMedian(runTrial, Math.min(MAX_KEY_PRESSES, pairCount - 1));
      await reviewPage.getByText('All saved').waitFor();
      return timing;
    },
  },
];
