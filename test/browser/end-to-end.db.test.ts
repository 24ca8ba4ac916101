import { readFile } from 'node:fs/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { buildGraph, generateGraphPair, toNTriples } from '../support/graphs.js';
import { buildPeopleGraphs } from '../support/people.js';
import { createSmallAlignment, uploadAlignment, useServer } from '../support/server.js';
import {
  getButton,
  expectAccessible,
  expectPolled,
  getLink,
  getRegion,
  getStatus,
  expectText,
  useBrowser,
} from './browser.js';
import { listDecisions, pressShortcut, buildReviewUrl, getDisplayedPair } from './review-page.js';

const server = useServer();
const openPage = useBrowser();
const resolveUrl = (path: string) => new URL(path, server.client.url);

async function dropFile(page: Page, zone: string, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.getByLabel(zone).dispatchEvent('drop', { dataTransfer });
}

async function downloadExport(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), getButton(page, `Download ${name}`).click()]);
  const bytes = await readFile(await file.path());
  return (file.suggestedFilename().endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

test('from two dropped files to a reviewed, explored and exported alignment, with no serious axe finding', async () => {
  const { left, right } = buildPeopleGraphs();
  const page = await openPage(resolveUrl('/'));
  await getLink(page, 'New alignment').waitFor();
  await expectAccessible(page);

  await getLink(page, 'New alignment').click();
  await dropFile(page, 'Files of the left graph', 'left.nt', '<l:a> <l:name> "open .\n');
  await expectText(page.getByRole('alert')).toMatch(/left\.nt.*line 1/);
  await dropFile(page, 'Files of the left graph', 'left.nt', toNTriples(left));
  await dropFile(page, 'Files of the right graph', 'right.nt', toNTriples(right));
  await dropFile(page, 'File of seeds', 'seeds.tsv', 'l:p0\tr:p0\n');
  await expectText(getRegion(page, 'Left graph')).toMatch(/Entities 11 .*Names come from “l:name”/);
  await expectText(getRegion(page, 'Seeds')).toContain('1 known pair');
  await expectAccessible(page);
  await getButton(page, 'Align').click();

  await expectText(getStatus(page, 'Status')).toBe('Done');
  await expectText(page.getByRole('main')).toMatch(
    /on CPU.*Expected precision .*%.*Left coverage .*Accepted above 50%/,
  );
  await expectText(getRegion(page, 'Correspondences')).toMatch(/l:bornIn r:birthplaceOf inverse/);
  await expectAccessible(page);
  const alignment = page.url().split('/')[4];

  await page.goto(buildReviewUrl(page.url(), alignment, { left: 'l:p4', right: 'r:p4' }).href);
  const getRow = (text: string) => getRegion(page, 'The two entities').getByRole('row').filter({ hasText: text });
  await getRow('1906-04-28').filter({ hasText: '3 Jan 1960' }).getByRole('img', { name: 'Conflict' }).waitFor();
  await getRow('Brno').getByRole('img', { name: 'Agree' }).waitFor();
  await expectText(getRegion(page, 'Shared neighbours')).toContain('Brno');
  await expectText(getRegion(page, 'Why this pair')).toMatch(
    /A match: .*Same l:name \/ r:label \+\d.*Conflicts l:born \/ r:date: 1906-04-28 ↔ 3 Jan 1960/,
  );
  await expectAccessible(page);
  await pressShortcut(page, 'r');
  await getDisplayedPair(page);
  await page.keyboard.press('z');
  await expectPolled(() => getDisplayedPair(page)).toEqual({ left: 'l:p4', right: 'r:p4' });
  await page.keyboard.press('/');
  await page.keyboard.type('alan');
  await page.getByRole('option', { name: 'Alan Turing' }).waitFor();
  await expectAccessible(page);
  await page.getByRole('combobox').fill('grace');
  await page.keyboard.press('Enter');
  await expectPolled(() => getDisplayedPair(page)).toEqual({ left: 'l:p4', right: 'r:p2' });
  await expectText(getRegion(page, 'Why this pair')).toMatch(
    /Not a match: .*Conflicts .*Kurt Gödel ↔ Grace Hopper.*Left: Kurt, Gödel Right: Grace, Hopper/,
  );
  await pressShortcut(page, 'u');
  await page.goto(buildReviewUrl(page.url(), alignment, { left: 'l:p1', right: 'r:p1' }).href);
  await pressShortcut(page, 'c');
  await expectPolled(() => listDecisions(server.client, alignment)).toHaveLength(4);
  await page.goto(buildReviewUrl(page.url(), alignment, { left: 'l:p3', right: 'r:p3' }).href);
  await pressShortcut(page, 'n');
  await expectText(getStatus(page, 'Saving')).toContain('All saved');
  expect(await listDecisions(server.client, alignment)).toMatchObject([
    { verdict: 'DIFFERENT', left: 'l:p4', right: 'r:p4', stands: false },
    { verdict: 'UNDO' },
    { verdict: 'UNSURE', left: 'l:p4', right: 'r:p2' },
    { verdict: 'SAME', left: 'l:p1', right: 'r:p1' },
    { verdict: 'NO_COUNTERPART', left: 'l:p3', right: undefined },
  ]);

  await getLink(page, 'Audit').click();
  await page.getByRole('spinbutton').fill('1');
  await getButton(page, 'Draw a sample').click();
  await pressShortcut(page, 'c');
  await getLink(page, 'See the audits').click();
  await expectText(page.getByRole('main')).toMatch(/Measured precision 100% .*Complete/);
  await expectAccessible(page);

  await getLink(page, 'History').click();
  await expectText(getRegion(page, 'Decisions, newest first')).toMatch(
    /No counterpart Emmy Noether.*Confirmed Alan Turing/,
  );
  await expectAccessible(page);
  await getLink(page, 'Pairs').click();
  await getButton(page, 'Confirmed').click();
  await expectText(getRegion(page, 'Pairs')).toContain('Alan Turing Alan Turing 100% Confirmed');
  await expectAccessible(page);

  await getLink(page, 'Explore').click();
  await page.getByRole('searchbox').fill('turing');
  await page.getByRole('combobox').selectOption({ index: 1 });
  await expectText(getRegion(page, 'Results')).toBe('Alan Turing left.nt');
  await getRegion(page, 'Results').getByRole('link').click();
  await page.getByRole('img', { name: 'left.nt: l:name right.nt: r:label' }).waitFor();
  await getButton(page, 'London').click();
  await page.reload();
  await getButton(page, 'Ada Byron').waitFor();
  await expectAccessible(page);

  await getLink(page, 'Export').click();
  const links = await downloadExport(page, 'links.tsv');
  expect(links).toContain('l:p1\tr:p1');
  expect(links).not.toContain('l:p3');
  expect(await downloadExport(page, 'fused.nq')).toContain('"Alan Turing"');
  await page.getByLabel('Add rejections to links').check();
  await page.getByLabel('Gzip').check();
  expect(await downloadExport(page, 'links.tsv.gz')).toContain('l:p3');
  await expectAccessible(page);
}, 240_000);

test('a run shows its curves and pairs as it trains, can be cancelled, and is compared with another', async () => {
  const graphPair = generateGraphPair({ size: 1000 });
  const { alignment } = await uploadAlignment(server.client, graphPair, graphPair.links.slice(0, 300));
  const page = await openPage(resolveUrl(`/alignments/${alignment}`));
  await getButton(page, 'New run').click();
  await expectAccessible(page);
  await getButton(page, 'Start').click();
  await expectText(getStatus(page, 'Status')).toBe('Done');

  const options = { threshold: 0.001, iptranse: { epochs: 100_000, alignAt: [5, 10] } };
  const longRun = await server.client.startRun(alignment, { method: 'IPTRANSE', options });
  onTestFinished(() => server.client.delete(longRun));
  await page.getByRole('link', { name: longRun.replace(':', ' ') }).click();
  await expectText(page.getByRole('main')).toMatch(/Round \d+ of \d+ .*Time left \d.*Device CPU/);
  await getRegion(page, 'Provisional pairs').getByRole('listitem').first().waitFor();
  await getRegion(page, 'Loss').locator('.recharts-line-dot').first().waitFor();
  await getButton(page, 'Cancel run').click();
  await expectText(getStatus(page, 'Status')).toBe('Cancelled');
  expect(await server.client.get(`{ run(id: "${longRun}") { status } }`)).toEqual({ status: 'CANCELLED' });

  await getLink(page, 'Compare runs').click();
  await expectText(page.getByRole('table')).toMatch(/Status Done Cancelled .*Method soft-pcg IPTransE/);
  await expectAccessible(page);
});

test('tables without names are aligned after a failed start, shown by their values, and deleted', async () => {
  const page = await openPage(resolveUrl('/new'));
  await dropFile(
    page,
    'Files of the left graph',
    'firms.csv',
    'id,firm,town\n1,Zetor Tractors,Brno\n2,Tatra Trucks,Zlín\n',
  );
  await dropFile(page, 'Files of the right graph', 'vendors.csv', 'id,name\n7,Zetor Tractors\n8,Tatra Trucks\n');
  await getRegion(page, 'Left graph').getByLabel('No names were found').selectOption('firm');
  await expectText(getRegion(page, 'Right graph')).toContain('Names come from');
  const startRequests: unknown[] = [];
  await page.route('**/graphql', (route) => {
    const { operationName, variables } = route.request().postDataJSON();
    if (operationName !== 'StartRun' || startRequests.push(variables) === 2) return route.continue();
    return route.fulfill({ json: { data: { result: { code: 'UNAVAILABLE', message: 'The disk is full' } } } });
  });
  await getButton(page, 'Align').click();
  await expectText(page.getByRole('alert')).toContain('its run did not start: The disk is full');
  await getButton(page, 'Align').click();
  await expectText(getStatus(page, 'Status')).toBe('Done');
  expect(startRequests).toMatchObject([{ options: { nameProperties: ['firm'] } }, startRequests[0]]);
  await getButton(page, 'New run').click();
  await page.getByLabel('Use the current run’s method and options').uncheck();
  expect(await page.getByLabel('Keep what the current run was told about “firm”').isChecked()).toBe(true);
  await getButton(page, 'Start').click();
  await expectText(page.getByRole('alert')).toContain('The disk is full');
  const emptyHints = { types: [], identifierProperties: [], ignoredProperties: [] };
  expect(startRequests[2]).toHaveProperty('options', {
    cardinality: 'AUTO',
    nameProperties: ['firm'],
    ...emptyHints,
    threshold: 0.5,
  });
  await page.keyboard.press('Escape');
  await getLink(page, 'Review').click();
  await expectText(page.getByRole('navigation', { name: 'Next pairs' })).toContain('Zetor Tractors · Brno');

  const deleteItem = async (name: string | RegExp) => {
    const deleteButton = page.getByRole('button', { name, exact: true });
    await deleteButton.click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await deleteButton.waitFor({ state: 'detached' });
  };
  await getLink(page, 'Runs').click();
  await deleteItem(/^Delete Run/);
  await page.getByText('These graphs have not been aligned yet').waitFor();
  await getLink(page, 'kgfuse: all alignments').click();
  await deleteItem('Delete firms.csv and vendors.csv');
  await deleteItem('Delete firms.csv');
  const graphs = await server.client.get('{ graphs(last: 100) { nodes { name } } }');
  const names = graphs.nodes.map(({ name }: any) => name);
  expect(names).toContain('vendors.csv');
  expect(names).not.toContain('firms.csv');
});

test('a user who navigates away while a run is deleted is not redirected', async () => {
  const alignment = await createSmallAlignment(server.client);
  await server.client.runToCompletion(alignment);
  const page = await openPage(resolveUrl('/'));
  const row = page.getByRole('listitem').filter({ has: page.locator(`a[href*="/${alignment}/"]`) });
  await row.getByRole('link', { name: /^Review/ }).click();
  await getLink(page, 'Runs').click();
  await page.getByRole('button', { name: /^Delete Run/ }).click();
  await page.route('**/graphql', async (route) => {
    if (route.request().postDataJSON().operationName === 'DeleteRun') {
      await page.evaluate('history.go(-2)');
      await getLink(page, 'New alignment').waitFor();
    }
    await route.continue();
  });
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await row.getByText('Not run').waitFor();
  // No event signals that the page has not navigated.
  await page.waitForTimeout(1000);
  expect(page.url()).toBe(resolveUrl('/').href);
});

test('a file is imported again with other options, and a graph that is removed from one side stays on the other', async () => {
  const page = await openPage(resolveUrl('/new'));
  const [left, right] = [getRegion(page, 'Left graph'), getRegion(page, 'Right graph')];
  const buffer = Buffer.from('id,code,name\n1,ZH,Zürich\n', 'latin1');
  await page.getByLabel('Files of the left graph').setInputFiles({ name: 'cantons.csv', mimeType: 'text/csv', buffer });
  await expectText(left.getByRole('alert')).toContain('encoding');
  await left.getByLabel('Encoding').fill('windows-1252');
  await page.keyboard.press('Enter');
  await expectText(left).toContain('Zürich 1');
  await left.getByText('Read it another way').click();
  await left.getByLabel('Id column').fill('code');
  await page.keyboard.press('Enter');
  await expectText(left).toContain('Zürich ZH');
  await expectPolled(() => right.getByRole('option', { name: 'cantons.csv' }).count()).toBe(1);

  await right.getByRole('combobox').selectOption(new URL(page.url()).searchParams.get('left'));
  await getButton(page, 'Take').click();
  await getButton(page, 'Remove the left graph').click();
  await page.reload();
  await expectText(right).toContain('Zürich ZH');
});

test('names that look like markup stay text in every view, and long ones do not widen it', async () => {
  const markup = '<img src=x onerror=alert(1)><b>&amp;</b>';
  const names = [`${markup} 東京`, `${markup} ${'long'.repeat(100)}`];
  const buildSideGraph = (side: string) =>
    buildGraph(
      [[`${side}:0`, `${side}:near`, `${side}:1`]],
      names.map((name, index) => [`${side}:${index}`, `${side}:name`, name]),
    );
  const [left, right] = await Promise.all(
    ['l', 'r'].map((side) => server.client.importGraph(new File([toNTriples(buildSideGraph(side))], `<b>${side}.nt`))),
  );
  const alignment = await server.client.createAlignment(left, right);
  await server.client.runToCompletion(alignment);
  await server.client.decide('confirmPair', alignment, 'l:0', 'r:0');
  const { entity } = await server.client.get(`{ graph(id: "${left}") { entity(sourceId: "l:1") { id } } }`);

  const page = await openPage(resolveUrl('/'));
  await expectText(page.getByRole('main')).toContain('<b>l.nt and <b>r.nt');
  const views = ['review?left=l:1&right=r:1', 'pairs?status=CONFIRMED', 'history', `explore?entity=${entity.id}`];
  for (const path of [`/new?left=${left}`, ...views.map((view) => `/alignments/${alignment}/${view}`)]) {
    await page.goto(path);
    await expectText(page.getByRole('main')).toContain(names[0]);
    expect(await page.locator('main img, b').count()).toBe(0);
    expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  }
});

test('the first view takes under 300 kB of script, gzipped', async () => {
  const scripts: Promise<Buffer>[] = [];
  const page = await openPage(resolveUrl('/'), (newPage) =>
    newPage.on(
      'response',
      (response) => response.request().resourceType() === 'script' && scripts.push(response.body()),
    ),
  );
  await getLink(page, 'New alignment').waitFor();
  const bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(300_000);
});

test('the rows that an upload drops are shown with their lines', async () => {
  const page = await openPage(resolveUrl('/'));
  await getLink(page, 'New alignment').click();
  await dropFile(page, 'Files of the left graph', 'pay.csv', 'id,pay\na,5\nb,7\nSubtotal,12\nc,1\nTotal,13\n');
  await expectText(getRegion(page, 'Left graph')).toContain(
    'rows of totals (2): line 4: Subtotal, 12; line 6: Total, 13',
  );
});
