import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listWarnings } from '../../../src/formats/io/read-report.js';
import { listTriples } from '../../support/graphs.js';
import { readFiles } from '../../support/reading.js';

const AUTHORS = 'id,name\n1,Woolf\n2,Eliot\n';
const readIds = async (files: Record<string, string>) => (await readFiles(files)).graph.entities.toSorted().join(' ');

test.each([
  ['author_id', 'loan_id', 'author_id'],
  ['id', 'id', 'AuthorID'],
  ['id', 'loan_no', 'favourite_author'],
])('tables keyed by %s and %s stay apart, and %s refers to the right row', async (authorKey, loanKey, foreignKey) => {
  const { graph, statements, report } = await readFiles({
    'authors.csv': `${authorKey},name\n1,Woolf\n2,Eliot\n`,
    'loans.csv': `${loanKey},${foreignKey},days\n1,2,14\n2,2.0,7\n3,1,30\n4,99,5\n`,
  });
  expect(graph.entities.toSorted().join(' ')).toBe('authors/1 authors/2 loans/1 loans/2 loans/3 loans/4');
  expect(listTriples(graph).sort()).toEqual([
    ['loans/1', foreignKey, 'authors/2'],
    ['loans/2', foreignKey, 'authors/2'],
    ['loans/3', foreignKey, 'authors/1'],
  ]);
  expect(statements).toContain(`loans/4 ${foreignKey} "99"`);
  expect(listWarnings(report)).toEqual([]);
});

test.each([
  ['the same columns', 'id,name\n1,Penguin\n2,Faber\n'],
  ['a name column of their own', 'id,title\n1,Penguin\n2,Faber\n'],
  ['another row count', 'id,founded\n1,1935\n2,1929\n3,1843\n'],
])('unrelated tables with %s stay apart', async (_, publishers) => {
  expect(await readIds({ 'authors.csv': AUTHORS, 'publishers.csv': publishers })).toMatch(
    /^authors\/1 authors\/2 publishers\/1 publishers\/2/,
  );
});

test.each([
  ['parts', { 'authors-1.csv': AUTHORS, 'authors-2.csv': 'id,name\n2,Eliot\n3,Joyce\n' }, '1 2 3'],
  ['column sets with the same ids', { 'authors.csv': AUTHORS, 'life.csv': 'id,born\n1,1882\n2,1888\n' }, '1 2'],
  ['column sets with related names', { 'authors.csv': AUTHORS, 'author_details.csv': 'id,born\n1,1882\n' }, '1 2'],
  [
    'column sets with a specific key',
    { 'x1.csv': 'author_id,name\n1,Woolf\n', 'life.csv': 'AuthorId,born\n1,1882\n2,1888\n' },
    '1 2',
  ],
  ['a column set keyed by a reference', { 'authors.csv': AUTHORS, 'life.csv': 'author_id,born\n1,1882\n' }, '1 2'],
  [
    'tables whose ids do not collide',
    { 'authors.csv': AUTHORS, 'loans.csv': 'loan_id,days\n501,14\n502,7\n' },
    '1 2 501 502',
  ],
  [
    'parts that each restart their index',
    { 'p1.csv': ',name\n0,Woolf\n1,Eliot\n', 'p2.csv': ',name\n0,Joyce\n' },
    'p/0 p/1 p~2/0',
  ],
])('%s have the expected ids', async (_, files, expectedIds) => {
  expect(await readIds(files)).toBe(expectedIds);
});

test('a foreign key reaches every part of its table, from a table without ids too', async () => {
  const { graph } = await readFiles({
    'authors-1.csv': AUTHORS,
    'authors-2.csv': 'id,name\n3,Joyce\n',
    'books.jsonl': '{"id":1,"title":"Ulysses"}\n{"id":2,"title":"Orlando"}\n',
    'credits.csv': 'book_id,author_id\n1,3\n1,2\n',
  });
  expect(
    listTriples(graph)
      .map((triple) => triple.join(' '))
      .sort(),
  ).toEqual([
    'row-4.1 author_id authors/3',
    'row-4.1 book_id books/1',
    'row-4.2 author_id authors/2',
    'row-4.2 book_id books/1',
  ]);
});

test('a triple list must specify which table an id belongs to', async () => {
  const tables = { 'authors.csv': AUTHORS, 'books.csv': 'book_id,title\n1,Orlando\n' };
  const readWithTriple = (triple: string) => readIds({ ...tables, 'edges.csv': `head,relation,tail\n${triple}\n` });
  await expect(readWithTriple('1,wrote,1')).rejects.toThrow(
    /authors\.csv: another file refers to the id "1".*"authors\/1"/,
  );
  expect(await readWithTriple('authors/1,wrote,books/1')).toBe('authors/1 authors/2 books/1');
});

test('no order is merged into a customer, whatever the row counts', async () => {
  const customerIndexes = fc.array(fc.nat(), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 8 }),
      customerIndexes,
      fc.boolean(),
      async (customerCount, indexes, hasGenericKeys) => {
        const customerRows = Array.from({ length: customerCount }, (_, index) => `${index + 1},Ann\n`);
        const orderRows = indexes.map(
          (customerIndex, index) => `${index + 1},${(customerIndex % customerCount) + 1}\n`,
        );
        const { graph } = await readFiles({
          'customers.csv': `${hasGenericKeys ? 'id' : 'customer_id'},name\n${customerRows.join('')}`,
          'orders.csv': `${hasGenericKeys ? 'id' : 'order_id'},customer_id\n${orderRows.join('')}`,
        });
        expect(graph.entities).toHaveLength(customerCount + indexes.length);
        expect(listTriples(graph)).toHaveLength(indexes.length);
      },
    ),
    { numRuns: 40, seed: 1 },
  );
});

test('a count that is named after another table is not a foreign key', async () => {
  const { graph } = await readFiles({
    'authors.csv': 'author_id,books\n1,2\n2,1\n',
    'books.csv': 'book_id,title\n1,Orlando\n2,Flush\n',
  });
  expect(listTriples(graph)).toEqual([]);
});

test.each([
  ['loans.csv', 'id,days\n1,14\n2,7\n'],
  ['loans.csv', 'id,loan_no\n1,X9\n2,X3\n'],
  ['prizes.csv', 'id,prize,year\n1,Booker,1969\n2,Nobel,1901\n'],
  ['author_loans.csv', 'id,days\n1,14\n2,7\n3,30\n'],
])('%s with %j is not merged into authors.csv', async (fileName, text) => {
  expect(await readIds({ 'authors.csv': AUTHORS, [fileName]: text })).toContain('authors/1 authors/2');
});

test.each([
  ['salaries.csv', 'id,salary,currency\n1,500,GBP\n2,700,GBP\n'],
  ['addresses.csv', 'id,street,town\n1,Mill Lane,Derby\n2,Oak Road,Truro\n'],
  ['author_balances.csv', 'id,due\n1,14\n2,7\n'],
])('%s with %j adds columns to authors.csv', async (fileName, text) => {
  expect(await readIds({ 'authors.csv': AUTHORS, [fileName]: text })).toBe('1 2');
});

test('conflicting snapshots of one table are an error, and not twice the entities', async () => {
  const files = {
    'authors-2023.csv': 'id,name,town\n1,Woolf,Derby\n2,Eliot,Truro\n',
    'authors-2024.csv': 'id,name,town\n1,Woolf,Wells\n2,Eliot,Ripon\n',
  };
  await expect(readIds(files)).rejects.toThrow('another file has a different row with the id "1"');
});
