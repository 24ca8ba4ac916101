import { expect, test } from 'vitest';
import { MAX_COMPARED_NEIGHBOURS } from '../../../../../src/domain/fusion/entity-diff.js';
import type { IdPair } from '../../../../../src/graph/model/knowledge-graph.js';
import { buildGraph, type Triple } from '../../../../support/graphs.js';
import { buildPeopleGraphs } from '../../../../support/people.js';
import { uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();

const STATEMENT_FIELDS = '{ literal { value } neighbour { sourceId } }';
const COMPARISON_FIELDS = `{ left ${STATEMENT_FIELDS} right ${STATEMENT_FIELDS} agreement }`;
const DIFF_FIELDS = `{ name truncated agreed ${COMPARISON_FIELDS} contradicted ${COMPARISON_FIELDS} onlyLeft ${STATEMENT_FIELDS} onlyRight ${STATEMENT_FIELDS} }`;

/** Returns one line per difference or agreement, across all properties. */
function formatDiff(diff: any[]) {
  const getText = ({ literal, neighbour }: any) => literal?.value ?? neighbour.sourceId;
  return diff
    .flatMap(({ agreed, contradicted, onlyLeft, onlyRight }) => [
      ...agreed.map(({ left, right }: any) => `${getText(left)} = ${getText(right)}`),
      ...contradicted.map(({ left, right, agreement }: any) => `${getText(left)} ${agreement} ${getText(right)}`),
      ...onlyLeft.map((statement: any) => `left only: ${getText(statement)}`),
      ...onlyRight.map((statement: any) => `right only: ${getText(statement)}`),
    ])
    .sort();
}

async function fetchDiff(alignment: string, left: string, right: string) {
  return (
    await server.client.get(
      `{ alignment(id: "${alignment}") { diff(left: "${left}", right: "${right}") ${DIFF_FIELDS} } }`,
    )
  ).diff;
}

test('a pair is compared through the correspondences and links of its run', async () => {
  const { alignment } = await uploadAlignment(server.client, buildPeopleGraphs(), [
    ['l:ns#Person', 'r:ns#Human'],
    ['l:p4', 'r:p4'],
  ]);
  const run = await server.client.runToCompletion(alignment);
  const { pairs } = await server.client.get(
    `{ run(id: "${run}") { pairs(first: 100) { nodes { linked left { sourceId } diff ${DIFF_FIELDS} } } } }`,
  );
  const { diff } = pairs.nodes.find(({ linked, left }: any) => linked && left.sourceId === 'l:p4');
  expect(formatDiff(diff)).toEqual([
    '1906-04-28 DIFFERENT 3 Jan 1960',
    'Kurt Gödel = Kurt Gödel',
    'l:Brno = r:Brno',
    'l:ns#Person = r:ns#Human',
  ]);
  expect(formatDiff(await fetchDiff(alignment, 'l:p0', 'r:p3'))).toContain('l:London DIFFERENT r:Erlangen');
  await expect(fetchDiff(alignment, 'l:p0', 'r:nobody')).rejects.toThrow(/^NOT_FOUND/);
});

test('near values are graded, and neighbours contradict only once they are known to differ', async () => {
  const createGraph = (id: string, city: string, values: string[][]) =>
    buildGraph(
      [[id, 'x:city', city]],
      values.map(([name, value]): Triple => [id, `x:${name}`, value]),
    );
  const { alignment } = await uploadAlignment(server.client, {
    left: createGraph('l:a', 'l:Rome', [
      ['born', '1815-12-10'],
      ['size', '100'],
      ['size', '7'],
      ['job', 'Poet'],
      ['phone', 'N/A'],
    ]),
    right: createGraph('r:a', 'r:Roma', [
      ['born', '1815-12'],
      ['size', '102'],
      ['phone', '555'],
    ]),
  });
  const values = [
    '100 SIMILAR 102',
    '1815-12-10 CLOSE 1815-12',
    'left only: 7',
    'left only: N/A',
    'left only: Poet',
    'right only: 555',
  ];
  const expectDiffWith = async (...extraLines: string[]) =>
    expect(formatDiff(await fetchDiff(alignment, 'l:a', 'r:a'))).toEqual([...values, ...extraLines].sort());

  await expectDiffWith('left only: l:Rome', 'right only: r:Roma');
  const rejection = await server.client.decide('rejectPair', alignment, 'l:Rome', 'r:Roma');
  await expectDiffWith('l:Rome DIFFERENT r:Roma');
  await server.client.decide('confirmPair', alignment, 'l:Rome', 'r:Roma', { replaces: [rejection.id] });
  await expectDiffWith('l:Rome = r:Roma');
});

test('the neighbours of high-degree entities are capped, and unread ones are not reported as missing', async () => {
  const indexes = [...Array(MAX_COMPARED_NEIGHBOURS + 200).keys()];
  const createGraph = (side: string) =>
    buildGraph(indexes.map((index): Triple => [`${side}:e${index}`, 'x:in', `${side}:hub`]));
  const seeds = indexes.map((index): IdPair => [`l:e${index}`, `r:e${index}`]);
  const { alignment } = await uploadAlignment(
    server.client,
    { left: createGraph('l'), right: createGraph('r') },
    seeds,
  );
  const [diff] = await fetchDiff(alignment, 'l:hub', 'r:hub');
  expect(diff).toMatchObject({ name: 'x:in', truncated: true, contradicted: [], onlyLeft: [], onlyRight: [] });
  expect(diff.agreed.length).toBeGreaterThanOrEqual(MAX_COMPARED_NEIGHBOURS - 200);
  expect(diff.agreed.length).toBeLessThanOrEqual(MAX_COMPARED_NEIGHBOURS);
});
