import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { streamRowBatches } from '../../src/formats/io/delimited.js';
import { readFiles } from '../support/reading.js';

const getResultOrMessage = <T>(promise: Promise<T>) => promise.catch((error: unknown) => (error as Error).message);

test('the Turtle fast path produces the same graph as N3, and errors on the same lines', async () => {
  const name = fc.constantFrom(':a', ':', 'o:é-1', ':1', '<x:b>', '<c>', ':a.b', 'o:a:b');
  const value = fc.constantFrom('""', '"a ."', '"a"@en-GB', '"1"^^o:t', '-1', '1.50', '[]', '"""a.\n:a a :a .\n"""');
  const objects = fc.array(fc.oneof(name, value), { minLength: 1, maxLength: 2 }).map((all) => all.join(','));
  const pair = fc.tuple(fc.oneof(name, fc.constant('a')), objects).map((parts) => parts.join(' '));
  const statement = fc
    .tuple(name, fc.array(pair, { minLength: 1, maxLength: 3 }), fc.constantFrom('', ' ', ' ;\r\n'))
    .map(([subject, pairs, end]) => `${subject} ${pairs.join(' ;\n ')}${end}`);
  const other = fc.constantFrom('@prefix o: <z:> ', '@prefix o: <y:> ', ':a no:p 1', ':a :p 1, :p 2', ':a 1');
  const lines = fc.array(fc.oneof({ arbitrary: statement, weight: 8 }, { arbitrary: other, weight: 1 }));
  await fc.assert(
    fc.asyncProperty(lines, async (statements) => {
      const all = ['@prefix : <x:> ', '@prefix o: <y:> ', ':a a :a', ...statements];
      // A trailing comment disables the fast path.
      const [fastPathResult, n3Result] = ['.\n', '. #\n'].map((end) =>
        getResultOrMessage(readFiles({ 'a.ttl': all.join(end) + end }).then(({ graph }) => graph)),
      );
      expect(await fastPathResult).toEqual(await n3Result);
    }),
    { numRuns: 80 },
  );
});

test('the TriG fast path attributes statements to the enclosing graph, and only to that', async () => {
  const block = ':a :p 1 .\n:a :p 2 .\n:a :p 3 .\n';
  const { statements, skipped } = await readFiles({
    'a.trig': `@prefix : <x:> .\n:g {\n${block}}\n${block.replaceAll(':a', ':b')}`,
  });
  expect(statements).toHaveLength(6);
  expect(skipped).toEqual([['graph names of statements', 3, 'x:g']]);
});

test('rows do not depend on chunk boundaries', async () => {
  const cell = fc.constantFrom('a', 'é b ', '', '""', '"a,;\t""b"', '""""', ' a', '"a\r\nb"', 'a"', '"a" b');
  const rows = fc.array(fc.tuple(fc.array(cell, { maxLength: 3 }), fc.constantFrom('\n', '\n', '\r\n', '\r')));
  const parseChunks = async (chunks: string[], delimiter: string) => {
    const parsedRows = [];
    const text = Readable.from(chunks)[Symbol.asyncIterator]() as AsyncIterableIterator<string>;
    for await (const batch of streamRowBatches(text, [delimiter])) parsedRows.push(...batch);
    return parsedRows;
  };
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(',', '\t', '|', ';', ' '), fc.nat(), async (lines, delimiter, splitSeed) => {
      const text = `a${delimiter}b\n${lines.map(([cells, end]) => cells.join(delimiter) + end).join('')}`;
      const splitIndex = 1 + (splitSeed % text.length);
      expect(
        await getResultOrMessage(parseChunks([text.slice(0, splitIndex), text.slice(splitIndex)], delimiter)),
      ).toEqual(await getResultOrMessage(parseChunks([text], delimiter)));
    }),
    { numRuns: 300 },
  );
});
