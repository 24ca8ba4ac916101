import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/command.js';
import { listCodeBlocks, PAGES, readPage } from '../support/docs.js';

const listCaptures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, group]) => group);
const readProse = (page: string) => readPage(page).replace(/```.*?```/gs, '');
const searchPages = (find: (page: string) => string[]) =>
  PAGES.flatMap((page) => find(page).map((found) => ({ page, found })));

/** Returns the anchors that GitHub generates from the headings of `page`. */
function listAnchors(page: string) {
  return listCaptures(readProse(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

/** The lines of shell blocks without their comments, and the spans of code in prose. */
function listCommands(page: string) {
  const lines = listCodeBlocks(page, 'sh').flatMap((block) => block.replaceAll('\\\n', '').split('\n'));
  return [...lines.map((line) => line.replace(/ # .*/, '')), ...listCaptures(readProse(page), /`([^`]+)`/g)];
}

const links = searchPages((page) => listCaptures(readProse(page), /\]\((?!https?:)([^)]+)\)/g)).map(
  ({ page, found }) => {
    const [path, anchor] = found.split('#');
    return { page, target: path ? join(dirname(page), path) : page, anchor };
  },
);

test('every link leads to a file, and to a heading if it names one', () => {
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !listAnchors(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('every page is linked from the README, or from the page that its directory is named after', () => {
  const getParentPage = (page: string) => (dirname(page) === 'docs' ? 'README.md' : `${dirname(page)}.md`);
  const isLinked = (path: string) => links.some(({ page, target }) => target === path && page === getParentPage(path));
  expect(PAGES.filter((page) => !isLinked(page))).toEqual(['README.md']);
});

test('every npm script exists', () => {
  const { scripts } = JSON.parse(readPage('package.json'));
  const scriptUses = searchPages((page) => listCaptures(readPage(page), /npm\s+run\s+(?:-s\s+)?([\w:-]+)/g));
  expect(scriptUses).not.toEqual([]);
  expect(scriptUses.filter(({ found }) => !(found in scripts))).toEqual([]);
});

test('every command of kgfuse exists, with the options that it is given', async () => {
  const uses = searchPages((page) =>
    listCommands(page).flatMap((line) => listCaptures(line, /(?:^|\s)kgfuse\s+([a-z][^&|;]*)/g)),
  ).map((use) => ({ ...use, command: use.found.split(/\s/)[0] }));
  expect(uses).not.toEqual([]);

  for (const command of new Set(uses.map((use) => use.command))) {
    const { stdout: help } = await runCli([command, '--help']);
    expect(help).toContain(`Usage: kgfuse ${command} `);
    const options = listCaptures(help, /^ {2}(?:-\w, )?(--[\w-]+)/gm);
    const hasUnknownOption = (text: string) =>
      listCaptures(text, /\s(--[\w-]+)/g).some((name) => !options.includes(name));
    expect(uses.filter((use) => use.command === command && hasUnknownOption(use.found))).toEqual([]);
  }
});
