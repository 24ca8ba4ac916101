import type { Browser, Page } from 'playwright-core';
import { LAPTOP_VIEWPORT } from '../../test/support/chromium.js';

export const PAIR_HEADER_SELECTOR = '[aria-label="The two entities"]';

/** Opens `url` with an empty cache, and measures the time until `selector` matches. */
export async function openPage(browser: Browser, url: URL, selector: string) {
  const page = await browser.newPage({ viewport: LAPTOP_VIEWPORT });
  await page.goto(url.href);
  const shownAt = await page.waitForFunction(
    (selector) => document.querySelector(selector) && performance.now(),
    selector,
  );
  return { page, milliseconds: Number(await shownAt.jsonValue()) };
}

/** Returns the milliseconds from pressing `key` until a new element that matches `selector` is painted. */
export async function measureKeyToPaint(page: Page, key: string, selector: string) {
  const timer = await page.evaluateHandle((selector) => {
    const before = document.querySelector(selector);
    const milliseconds = new Promise<number>((resolve) =>
      addEventListener(
        'keydown',
        async ({ timeStamp }) => {
          do await new Promise(requestAnimationFrame);
          while ([before, null].includes(document.querySelector(selector)));
          // A task that is queued within a frame runs after its paint.
          setTimeout(() => resolve(performance.now() - timeStamp));
        },
        { once: true, capture: true },
      ),
    );
    return { milliseconds };
  }, selector);
  await page.keyboard.press(key);
  return timer.evaluate(({ milliseconds }) => milliseconds);
}
