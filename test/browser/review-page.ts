import type { Page } from 'playwright-core';
import type { Client } from '../support/client.js';
import { expectPolled, getRegion } from './browser.js';

type SourceIdPair = Record<'left' | 'right', string>;

/** The app ignores a decision that is made sooner after a pair is displayed. */
export const MIN_DISPLAY_MS = 200;

export function buildReviewUrl(serverUrl: string, alignment: string, pair?: SourceIdPair) {
  return new URL(`/alignments/${alignment}/review?${new URLSearchParams(pair)}`, serverUrl);
}

/** Waits until a pair is displayed, and returns its source ids. */
export async function getDisplayedPair(page: Page): Promise<SourceIdPair> {
  await page.waitForFunction(() => location.search.includes('left='));
  await getRegion(page, 'The two entities').waitFor();
  const { left, right } = Object.fromEntries(new URL(page.url()).searchParams);
  return { left, right };
}

/** Presses `key` on the displayed pair, and returns that pair once the page has moved on. */
export async function pressShortcut(page: Page, key: string) {
  const pair = await getDisplayedPair(page);
  const previousUrl = page.url();
  await page.waitForTimeout(MIN_DISPLAY_MS);
  await page.keyboard.press(key);
  await expectPolled(() => page.url()).not.toBe(previousUrl);
  return pair;
}

/** The alignment's decision log, oldest first. */
export async function listDecisions(client: Client, alignment: string) {
  const fields = 'verdict author stands left { sourceId } right { sourceId }';
  const { decisions } = await client.get(
    `{ alignment(id: "${alignment}") { decisions(first: 1000) { nodes { ${fields} } } } }`,
  );
  return decisions.nodes.map((decision: any) => ({
    ...decision,
    left: decision.left?.sourceId,
    right: decision.right?.sourceId,
  }));
}
