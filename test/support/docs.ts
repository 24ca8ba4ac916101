import { readdirSync, readFileSync } from 'node:fs';

/** The README and every page under docs/, by their paths from the repository's root. */
export const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.md'))
    .map((path) => `docs/${path}`)
    .sort(),
];

export const readPage = (page: string) => readFileSync(page, 'utf8');

export function listCodeBlocks(page: string, language: string) {
  return [...readPage(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);
}
