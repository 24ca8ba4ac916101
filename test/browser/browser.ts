import axe from 'axe-core';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeEach, expect, onTestFinished } from 'vitest';
import { CHROMIUM, LAPTOP_VIEWPORT, launchChromium } from '../support/chromium.js';

const TIMEOUT_MS = 30_000;

/**
 * Returns a function that opens a URL in a new browser context. The test fails if a page throws, violates its Content
 * Security Policy, or requests another origin.
 */
export function useBrowser() {
  let browser: Browser | undefined;
  beforeEach(({ skip }) => skip(!CHROMIUM, 'there is no chromium on the PATH or in CHROMIUM'));
  afterAll(() => browser?.close());
  return async (pageUrl: string | URL, preparePage?: (page: Page) => unknown) => {
    browser ??= await launchChromium();
    const { origin, href } = new URL(pageUrl);
    const context = await browser.newContext({ viewport: LAPTOP_VIEWPORT, baseURL: origin });
    const pageErrors: string[] = [];
    context.setDefaultTimeout(TIMEOUT_MS);
    context.on('weberror', (error) => pageErrors.push(error.error().message));
    context.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && pageErrors.push(message.text()),
    );
    await context.route(
      (url) => url.protocol.startsWith('http') && url.origin !== origin,
      (route) => (pageErrors.push(route.request().url()), route.abort()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(pageErrors).toEqual([]);
    });
    const page = await context.newPage();
    await preparePage?.(page);
    await page.goto(href);
    return page;
  };
}

export function expectPolled<T>(getValue: () => Promise<T> | T) {
  return expect.poll(getValue, { timeout: TIMEOUT_MS });
}

export function expectText(locator: Locator) {
  return expectPolled(async () => (await locator.innerText()).replace(/\s+/g, ' '));
}

/** Runs axe in the dark and the light theme. */
export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}

export async function signIn(page: Page, token: string) {
  await page.getByLabel('Access token').fill(token);
  await page.keyboard.press('Enter');
}

export const getLink = (page: Page, name: string) => page.getByRole('link', { name, exact: true });
export const getButton = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const getRegion = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const getStatus = (page: Page, name: string) => page.getByRole('status', { name, exact: true });
