import type { Page } from 'playwright-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { credentials, signJwt, TOKENS } from '../support/credentials.js';
import { generateGraphPair } from '../support/graphs.js';
import { createSmallAlignment, openListener, uploadAlignment, useServer } from '../support/server.js';
import { startTcpProxy } from '../support/tcp-proxy.js';
import {
  getButton,
  expectAccessible,
  expectPolled,
  getLink,
  getRegion,
  signIn,
  getStatus,
  expectText,
  useBrowser,
} from './browser.js';
import { listDecisions, MIN_DISPLAY_MS, pressShortcut, buildReviewUrl, getDisplayedPair } from './review-page.js';

const server = useServer();
const openPage = useBrowser();
let alignment: string;

beforeAll(async () => {
  // Large enough for the claims of all the browsers that are killed.
  ({ alignment } = await uploadAlignment(
    server.client,
    generateGraphPair({ size: 1000, hasNames: true, coverage: 0.8 }),
  ));
  await server.client.runToCompletion(alignment);
});

/** Returns a function that lists the decisions made after this call. */
async function trackNewDecisions() {
  const { length } = await listDecisions(server.client, alignment);
  return async () => (await listDecisions(server.client, alignment)).slice(length);
}

/** Opens the review page through a TCP proxy, signs in, and waits until the next pairs are prefetched. */
async function openReviewThroughProxy(token: string) {
  const { hostname, port } = new URL((await openListener(server, { credentials }))().url);
  const proxy = await startTcpProxy(hostname, Number(port));
  onTestFinished(proxy.disconnect);
  let prefetchCount = 0;
  const page = await openPage(buildReviewUrl(`http://${proxy.address}`, alignment), (newPage) =>
    newPage.on('requestfinished', (request) => request.postData()?.includes('query PairDetails') && prefetchCount++),
  );
  await signIn(page, token);
  await expectPolled(() => prefetchCount).toBeGreaterThan(15);
  return { page, cable: proxy };
}

const listAssignedLeftIds = (page: Page) =>
  page
    .getByRole('navigation', { name: 'Next pairs' })
    .getByRole('link')
    .evaluateAll((links) =>
      links.map((anchor) => new URL((anchor as HTMLAnchorElement).href).searchParams.get('left')),
    );

test('two curators get different pairs, and each sees the other’s decisions and their effects live', async () => {
  const listNewDecisions = await trackNewDecisions();
  const [{ page: firstPage }, { page: secondPage }] = [
    await openReviewThroughProxy(TOKENS.curator),
    await openReviewThroughProxy(await signJwt()),
  ];
  const [first, second] = [await listAssignedLeftIds(firstPage), await listAssignedLeftIds(secondPage)];
  expect(first.filter((left) => second.includes(left))).toEqual([]);

  const pair = await getDisplayedPair(firstPage);
  await secondPage.goto(buildReviewUrl(secondPage.url(), alignment, pair).href);
  await pressShortcut(secondPage, '1');
  await getDisplayedPair(secondPage);
  const probability = await secondPage.locator('.pair-probability .value').innerText();
  await pressShortcut(firstPage, 'r');
  await expectText(getRegion(secondPage, 'Latest decisions')).toContain('Rejected curator-1');
  await expectText(secondPage.locator('.pair-probability .value')).not.toBe(probability);
  await secondPage.goBack();
  await expectText(getRegion(secondPage, 'The two entities')).toContain('curator-1 said: Rejected');

  await pressShortcut(secondPage, 'c');
  await expectText(secondPage.getByRole('alert')).toMatch(/Your decision was not saved.*curator-1 said: Rejected/);
  await expectAccessible(secondPage);
  expect(await listNewDecisions()).toHaveLength(1);
  await secondPage.keyboard.press('o');
  await secondPage.keyboard.press('Enter');
  await expectPolled(listNewDecisions).toMatchObject([
    { ...pair, verdict: 'DIFFERENT', author: 'curator-1', stands: false },
    { ...pair, verdict: 'SAME', author: 'curator-2', stands: true },
  ]);
  await expectText(getRegion(firstPage, 'Latest decisions')).toContain('Confirmed curator-2');
});

test('two curators who audit one sample together lose no decision', async () => {
  const listNewDecisions = await trackNewDecisions();
  const audit = await server.client.get(`mutation { drawAudit(alignmentId: "${alignment}", size: 2) {
    ... on Audit { id } } }`);
  const url = buildReviewUrl((await openListener(server, { credentials }))().url, alignment);
  url.searchParams.set('audit', audit.id);
  const [first, second] = [await openPage(url), await openPage(url)];
  await signIn(first, TOKENS.curator);
  await signIn(second, await signJwt());
  await getDisplayedPair(second);

  const agreedPair = await pressShortcut(first, 'c');
  await expectPolled(listNewDecisions).toHaveLength(1);
  expect(await pressShortcut(second, 'c')).toEqual(agreedPair);
  const disputedPair = await getDisplayedPair(second);
  await pressShortcut(first, 'c');
  await expectPolled(listNewDecisions).toHaveLength(3);
  await pressShortcut(second, 'r');
  await expectText(second.getByRole('alert')).toMatch(/Your decision was not saved.*curator-1 said: Confirmed/);
  await getButton(second, 'Overrule').click();
  await expectPolled(listNewDecisions).toMatchObject([
    { ...agreedPair, verdict: 'SAME', author: 'curator-1', stands: true },
    { ...agreedPair, verdict: 'SAME', author: 'curator-2', stands: true },
    { ...disputedPair, verdict: 'SAME', author: 'curator-1', stands: false },
    { ...disputedPair, verdict: 'DIFFERENT', author: 'curator-2', stands: true },
  ]);
});

test('decisions made while the connection is down are each saved once, and missed updates arrive', async () => {
  const listNewDecisions = await trackNewDecisions();
  const { page, cable: proxy } = await openReviewThroughProxy(TOKENS.curator);
  proxy.disconnectOnResponse('{"result":{"batch"');
  const pairs = [await pressShortcut(page, 'r')];
  await page.getByText('The connection is lost').waitFor();
  expect(await listNewDecisions()).toHaveLength(1);
  pairs.push(await pressShortcut(page, 'u'), await pressShortcut(page, 'r'));
  await expectText(getStatus(page, 'Saving')).toContain('3 decisions waiting to be saved');
  await expectAccessible(page);
  await getLink(page, 'Runs').click();
  await page.getByText('This view could not be shown').waitFor();
  await page.goBack();
  const otherPair = await getDisplayedPair(page);
  await server.client.decide('markUnsure', alignment, otherPair.left, otherPair.right);

  await proxy.reconnect();
  await expectText(getStatus(page, 'Saving')).toContain('All saved');
  await expectText(getRegion(page, 'The two entities')).toContain('local said: Unsure');
  await page.getByText('The connection is lost').waitFor({ state: 'detached' });
  expect(await listNewDecisions()).toMatchObject([pairs[0], otherPair, pairs[1], pairs[2]]);
});

test('revising a decision while the connection is down causes no conflict', async () => {
  const listNewDecisions = await trackNewDecisions();
  const { page, cable: proxy } = await openReviewThroughProxy(TOKENS.curator);
  await getDisplayedPair(page);
  const url = page.url();
  proxy.disconnect();
  const pair = await pressShortcut(page, 'r');
  await page.evaluate((previousUrl) => history.pushState(null, '', previousUrl), url);
  await expectText(getRegion(page, 'The two entities')).toContain('You said: Rejected');
  await pressShortcut(page, 'u');
  await proxy.reconnect();
  await expectPolled(listNewDecisions).toMatchObject([
    { ...pair, stands: false },
    { verdict: 'UNDO' },
    { ...pair, verdict: 'UNSURE', stands: true },
  ]);
});

test('a decision that is still unsent when its tab closes waits for its author', async () => {
  const listNewDecisions = await trackNewDecisions();
  const { page, cable: proxy } = await openReviewThroughProxy(TOKENS.curator);
  proxy.disconnect();
  const pair = await pressShortcut(page, 'r');
  const [url, laterPage] = [page.url(), await page.context().newPage()];
  await page.close();
  await proxy.reconnect();

  await laterPage.goto(url);
  await laterPage.getByText('keeps 1 unsaved decision').waitFor();
  await signIn(laterPage, await signJwt());
  await getDisplayedPair(laterPage);
  await getButton(laterPage, 'Sign out').click();
  await signIn(laterPage, TOKENS.curator);
  await expectPolled(listNewDecisions).toMatchObject([{ ...pair, author: 'curator-1' }]);
});

test('undo reverts this tab’s last decision, even after a reload, and a curator may revise their own', async () => {
  const listNewDecisions = await trackNewDecisions();
  const firstPage = await openPage(buildReviewUrl(server.client.url, alignment));
  const ownPair = await pressShortcut(firstPage, 'r');
  const secondPage = await firstPage.context().newPage();
  await secondPage.goto(buildReviewUrl(server.client.url, alignment).href);
  const otherPair = await pressShortcut(secondPage, 'r');
  await expectPolled(listNewDecisions).toHaveLength(2);
  await firstPage.reload();
  await pressShortcut(firstPage, 'z');
  await expectPolled(listNewDecisions).toMatchObject([
    { ...ownPair, stands: false },
    { ...otherPair, stands: true },
    { verdict: 'UNDO' },
  ]);

  await secondPage.goto(buildReviewUrl(server.client.url, alignment, otherPair).href);
  await pressShortcut(secondPage, 'c');
  await expectPolled(async () => (await listNewDecisions()).at(3)).toMatchObject({
    ...otherPair,
    verdict: 'SAME',
    stands: true,
  });
  await getLink(secondPage, 'History').click();
  await getButton(secondPage, 'Take back').first().click();
  await secondPage.getByRole('dialog').getByRole('button', { name: 'Take back' }).click();
  await expectPolled(async () => (await listNewDecisions()).map(({ stands }: any) => stands)).toEqual([
    false,
    true,
    false,
    false,
    false,
  ]);
});

test('a second match for a confirmed entity is saved only by rejecting the first', async () => {
  // In the shared alignment, an earlier test may have confirmed the second candidate too.
  const smallAlignment = await createSmallAlignment(server.client);
  await server.client.runToCompletion(smallAlignment);
  const listNewDecisions = () => listDecisions(server.client, smallAlignment);
  const page = await openPage(buildReviewUrl(server.client.url, smallAlignment, { left: 'a', right: 'x' }));
  const first = await pressShortcut(page, 'c');
  await expectPolled(listNewDecisions).toHaveLength(1);
  await page.goto(buildReviewUrl(page.url(), smallAlignment, { left: 'a', right: 'y' }).href);
  const second = await pressShortcut(page, 'c');
  await getButton(page, 'Reject that, save mine').click();
  await expectPolled(listNewDecisions).toMatchObject([
    { ...first, stands: false },
    { ...first, verdict: 'DIFFERENT', stands: true },
    { ...second, verdict: 'SAME', stands: true },
  ]);
});

test('a held key, two keys at once and Ctrl-C decide no unseen pair, and a Cyrillic keyboard works', async () => {
  const listNewDecisions = await trackNewDecisions();
  const page = await openPage(buildReviewUrl(server.client.url, alignment));
  const pairs = [await getDisplayedPair(page)];
  await page.keyboard.press('Control+c');
  await getButton(page, 'Unsure').focus();
  for (let repeats = 0; repeats < 4; repeats++) {
    await page.waitForTimeout(MIN_DISPLAY_MS);
    await page.keyboard.down('Enter');
  }
  await page.keyboard.up('Enter');
  pairs.push(await getDisplayedPair(page));
  await page.waitForTimeout(MIN_DISPLAY_MS);
  await page.evaluate(async () => {
    const keys = [
      { key: 'к', code: 'KeyR' },
      { key: 'c', code: 'KeyC' },
    ];
    for (const event of keys.flatMap((key) => ['keydown', 'keyup'].map((type) => new KeyboardEvent(type, key)))) {
      document.dispatchEvent(event);
      await new Promise(requestAnimationFrame);
    }
  });
  await expectPolled(listNewDecisions).toHaveLength(2);
  await expectText(getStatus(page, 'Saving')).toContain('All saved');
  expect(await listNewDecisions()).toMatchObject([
    { ...pairs[0], verdict: 'UNSURE' },
    { ...pairs[1], verdict: 'DIFFERENT' },
  ]);
});

test('skipped pairs are shown again undecided, and Shift+N applies to the right entity', async () => {
  const smallAlignment = await createSmallAlignment(server.client);
  await server.client.runToCompletion(smallAlignment);
  const page = await openPage(buildReviewUrl(server.client.url, smallAlignment));
  const [first, second] = [await pressShortcut(page, 's'), await pressShortcut(page, 's')];
  expect(second).not.toEqual(first);
  await page.getByText('they come round again').waitFor();
  expect(await pressShortcut(page, 'Shift+N')).toEqual(first);
  await expectText(getStatus(page, 'Saving')).toContain('All saved');
  expect(await listDecisions(server.client, smallAlignment)).toMatchObject([
    { verdict: 'NO_COUNTERPART', left: undefined, right: first.right },
  ]);
});

test('a tab that is reloaded or closed releases its claim', async () => {
  const smallAlignment = await createSmallAlignment(server.client);
  await server.client.runToCompletion(smallAlignment);
  const page = await openPage(buildReviewUrl(server.client.url, smallAlignment));
  await expectPolled(() => listAssignedLeftIds(page)).toHaveLength(2);
  await page.reload();
  await expectPolled(() => listAssignedLeftIds(page)).toHaveLength(2);
  await page.close({ runBeforeUnload: true });
  const claim = `mutation { claimPairs(alignmentId: "${smallAlignment}", count: 5) { ... on Claim { pairs { id } } } }`;
  await expectPolled(async () => (await server.client.get(claim)).pairs).toHaveLength(2);
});

test('a tab never sends decisions as a user who has signed in from another tab', async () => {
  const listNewDecisions = await trackNewDecisions();
  const firstPage = await openPage(buildReviewUrl((await openListener(server, { credentials }))().url, alignment));
  await firstPage.getByLabel('Stay signed in').check();
  await signIn(firstPage, TOKENS.curator);
  await getDisplayedPair(firstPage);
  await firstPage.route('**/graphql', (route) => route.abort());
  const pair = await pressShortcut(firstPage, 'u');
  // Dismisses the beforeunload prompt for the unsent decision, so that the page stays.
  firstPage.on('dialog', (dialog) => dialog.dismiss());

  const secondPage = await firstPage.context().newPage();
  await secondPage.route('**/graphql', (route) =>
    route.request().postData()?.includes('Decide') ? route.abort() : route.continue(),
  );
  await secondPage.goto(firstPage.url());
  await getButton(secondPage, 'Sign out').waitFor();
  secondPage.on('dialog', (dialog) => dialog.accept());
  await getButton(secondPage, 'Sign out').click();
  await secondPage.getByLabel('Stay signed in').check();
  await signIn(secondPage, await signJwt());
  await secondPage.getByText('curator-2').first().waitFor();
  await firstPage.unrouteAll();
  await expectPolled(listNewDecisions).toMatchObject([{ ...pair, author: 'curator-1' }]);
});

test('undo reverts a failed decision and not the one before, and works after its entity is deleted', async () => {
  const smallAlignment = await createSmallAlignment(server.client);
  await server.client.runToCompletion(smallAlignment);
  await server.client.decide('rejectPair', smallAlignment, 'b', 'y');
  const page = await openPage(buildReviewUrl(server.client.url, smallAlignment, { left: 'a', right: 'x' }));
  await pressShortcut(page, 'c');
  await expectText(getStatus(page, 'Saving')).toContain('All saved');
  await page.goto(buildReviewUrl(page.url(), smallAlignment, { left: 'a', right: 'y' }).href);
  await pressShortcut(page, 'c');
  await page.getByRole('alert').waitFor();
  await page.keyboard.press('z');
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await expectText(getStatus(page, 'Saving')).toContain('All saved');
  expect(await listDecisions(server.client, smallAlignment)).toHaveLength(2);

  const { right } = await server.client.get(`{ alignment(id: "${smallAlignment}") { right { id } } }`);
  await server.client.refreshGraph(right.id, new File(['id,name\ny,Bo\n'], 'table.csv'), true);
  await page.keyboard.press('z');
  await expectPolled(() => listDecisions(server.client, smallAlignment)).toMatchObject([
    {},
    { stands: false },
    { verdict: 'UNDO' },
  ]);
  await getButton(page, 'Next pair').waitFor();
});

test('a curator marks broad, narrow and close matches, undoes one, and revises another', async () => {
  const listNewDecisions = await trackNewDecisions();
  const page = await openPage(buildReviewUrl(server.client.url, alignment));
  const pairs = [await pressShortcut(page, 'b'), await pressShortcut(page, 'a'), await pressShortcut(page, 'l')];
  await expectPolled(listNewDecisions).toMatchObject(
    ['BROAD', 'NARROW', 'CLOSE'].map((verdict, index) => ({ ...pairs[index], verdict, stands: true })),
  );
  await page.keyboard.press('z');
  await expectPolled(async () => (await listNewDecisions()).slice(2)).toMatchObject([
    { verdict: 'CLOSE', stands: false },
    { verdict: 'UNDO' },
  ]);

  await page.goto(buildReviewUrl(server.client.url, alignment, pairs[0]).href);
  await expectText(page.locator('.pair-probability')).toContain('Broad match');
  await expectText(getRegion(page, 'The two entities')).toContain('said: Broad match');
  await page.waitForTimeout(MIN_DISPLAY_MS);
  await getButton(page, 'Narrow').click();
  await expectPolled(async () => (await listNewDecisions()).filter(({ stands }: any) => stands)).toMatchObject([
    { ...pairs[1], verdict: 'NARROW' },
    { ...pairs[0], verdict: 'NARROW' },
  ]);
});

test('an invalid token is reported, and a reader can view and export but not decide', async () => {
  const listNewDecisions = await trackNewDecisions();
  const page = await openPage(buildReviewUrl((await openListener(server, { credentials }))().url, alignment));
  await signIn(page, 'not-a-token');
  await expectText(page.getByRole('alert')).toContain('Enter another');
  await expectAccessible(page);
  await signIn(page, TOKENS.reader);
  await getDisplayedPair(page);
  await page.keyboard.press('c');
  await page.getByText('Deciding needs a curator’s token').waitFor();
  await getLink(page, 'Export').click();
  const [file] = await Promise.all([page.waitForEvent('download'), getButton(page, 'Download links.csv').click()]);
  expect(file.suggestedFilename()).toBe('links.csv');
  expect(await listNewDecisions()).toEqual([]);
});
