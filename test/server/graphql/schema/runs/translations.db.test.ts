import { beforeAll, expect, test } from 'vitest';
import type { Translation } from '../../../../../src/formats/read-translations.js';
import { align } from '../../../../../src/index.js';
import { loadTranslations } from '../../../../../src/storage/arrays/translations.js';
import { findRuns } from '../../../../../src/storage/repositories/runs.js';
import { parseNumericId } from '../../../../support/client.js';
import { createTempDirectory } from '../../../../support/files.js';
import { buildGraph, generateGraphPair, listTriples, type Triple } from '../../../../support/graphs.js';
import { listMatches } from '../../../../support/links.js';
import { restartServer, uploadAlignment, useServer } from '../../../../support/server.js';

const server = useServer();
const { left, right, links } = generateGraphPair({ size: 150, hasNames: true });
const seeds = links.slice(0, 50);
// The left names are in a language that has nothing in common with the right.
const getForeignName = (entity: number) => `név ${entity}`;
const names = left.entities.map((id, entity): Triple => [id, 'http://left.test/name', getForeignName(entity)]);
const graphPair = { left: buildGraph(listTriples(left), names), right };
const translations = left.literals.map(([{ value }], entity): Translation => [getForeignName(entity), value.trim()]);
const formatTsv = (pairs: Translation[]) => pairs.map((pair) => pair.join('\t')).join('\n');
let alignment: string;
let expected: string[];

const createRunSettings = (epea: object) => ({ method: 'EPEA', options: { epea: { epochs: 5, ...epea } } });
const countNodes = async (label: string) =>
  (await server.database.query<any>(`MATCH (n:${label}) RETURN count(n) AS count`))[0].count;

beforeAll(async () => {
  ({ alignment } = await uploadAlignment(server.client, graphPair, seeds));
  expected = listMatches(
    (await align({ ...graphPair, seeds, method: 'epea', epea: { epochs: 5, translations } })).links(),
  );
  expect(expected.length).toBeGreaterThan(120);
});

test("a list of translations gives the library's links", async () => {
  const run = await server.client.runToCompletion(
    alignment,
    createRunSettings({ translations: translations.map(([from, to]) => ({ from, to })) }),
  );
  expect(listMatches(await server.client.listPairs(run))).toEqual(expected);
});

test("a file of 100,000 translations survives a restart, is stored outside the run's record, and gives the same links", async () => {
  const unused = Array.from({ length: 100_000 }, (_, i): Translation => [`unused ${i}`, `name ${i}`]);
  const all = [...unused, ...translations];
  const translationFile = new File([Buffer.from(formatTsv(all), 'latin1')], 'names.tsv');
  const run = await server.client.startRun(
    alignment,
    createRunSettings({ translationFile, translationEncoding: 'latin1' }),
  );
  await restartServer(server);
  expect(await server.client.waitForRunEnd(run)).toMatchObject({ status: 'SUCCEEDED' });
  expect(listMatches(await server.client.listPairs(run))).toEqual(expected);

  const [record] = await findRuns(server.database, [parseNumericId(run)]);
  expect(JSON.stringify(record).length).toBeLessThan(2000);
  expect(await loadTranslations(server.database, Number(record.translations))).toEqual(all);
});

test('a malformed file is reported with its name and line, and leaves no nodes', async () => {
  const runCount = await countNodes('KgfuseRun');
  const translationFile = new File(['a\tb\nc\td\te\n'], 'names.tsv');
  await expect(server.client.startRun(alignment, createRunSettings({ translationFile }))).rejects.toThrow(
    /BAD_INPUT: names.tsv.*line 2/,
  );
  expect(await countNodes('KgfuseRun')).toBe(runCount);
  await expect.poll(() => countNodes('KgfuseDraft'), { timeout: 10_000 }).toBe(0);
});

test('only a model that the operator allows is accepted, and only while it is allowed', async () => {
  const name = createTempDirectory();
  const getExpectedError = (model: string) => `This server does not allow the translation model "${model}"`;
  const startRunWithModel = (model: string) =>
    server.client.startRun(alignment, createRunSettings({ translationModel: { name: model } }));
  await expect(startRunWithModel(name)).rejects.toThrow(`BAD_INPUT: ${getExpectedError(name)}`);

  await restartServer(server, { translationModels: [name] });
  await expect(startRunWithModel(`${name}/other`)).rejects.toThrow(getExpectedError(`${name}/other`));
  // This run keeps the next one waiting until the restart.
  await server.client.startRun(alignment, createRunSettings({}));
  const queued = await startRunWithModel(name);
  await restartServer(server);
  expect(await server.client.waitForRunEnd(queued)).toMatchObject({
    status: 'FAILED',
    error: expect.stringContaining(getExpectedError(name)),
  });
});
