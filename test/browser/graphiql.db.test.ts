import { expect, test } from 'vitest';
import { credentials, TOKENS } from '../support/credentials.js';
import { createSmallAlignment, openListener, useServer } from '../support/server.js';
import { useBrowser } from './browser.js';

const server = useServer();
const openPage = useBrowser();

test('GraphiQL opens on a query that works, and requests no other origin', async () => {
  const page = await openPage(server.client.url);
  await page.locator('.graphiql-query-editor').getByText('alignments').first().waitFor();
  await page.locator('.graphiql-execute-button').click();
  const result = page.locator('.result-window');
  await expect.poll(() => result.innerText(), { timeout: 30_000 }).toMatch(/^\W*"data":\W*"alignments"/);
});

test('with credentials it opens too, and subscribes with the header that is entered', async () => {
  const curator = (await openListener(server, { credentials }))(TOKENS.curator);
  const alignment = await createSmallAlignment(server.client);
  await curator.decide('confirmPair', alignment, 'a', 'x');
  const query = `subscription { decisions(alignmentId: "${alignment}", after: 0) { decisions { author } } }`;
  const page = await openPage(`${curator.url}?query=${encodeURIComponent(query)}`);
  await page.getByRole('button', { name: 'Headers' }).click();
  await page.locator('.graphiql-editor-tool .graphiql-editor:not(.hidden)').click();
  await page.keyboard.insertText(JSON.stringify(curator.headers));
  await page.keyboard.press('Control+Shift+End');
  await page.keyboard.press('Delete');
  const result = page.locator('.result-window');
  const executeAndReadResult = async () => {
    // The editor debounces its text.
    if (/UNAUTHENTICATED|^\s*$/.test(await result.innerText())) await page.locator('.graphiql-execute-button').click();
    return result.innerText();
  };
  await expect.poll(executeAndReadResult, { timeout: 60_000, interval: 1000 }).toContain('curator-1');
});
