import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse, print, separateOperations } from 'graphql';
import { beforeAll, expect, test } from 'vitest';
import type { IdPair } from '../../src/graph/model/knowledge-graph.js';
import { schema } from '../../src/server/graphql/schema/schema.js';
import { computeOperationCost } from '../../src/server/graphql/yoga-plugins/cost-limit.js';
import { DEFAULT_LIMITS } from '../../src/server/http/limits/limits.js';
import { listCodeBlocks, PAGES } from '../support/docs.js';
import { createTempDirectory } from '../support/files.js';
import { buildPeopleGraphs } from '../support/people.js';
import { hasPrograms } from '../support/prerequisites.js';
import { uploadAlignment, useServer } from '../support/server.js';

const server = useServer();
const pages = PAGES.filter((page) => listCodeBlocks(page, 'graphql').length > 0);
const startsRuns = (page: string) => listCodeBlocks(page, 'graphql').some((text) => text.includes('startRun'));

/** The variables that an example may use. Mutation results add variables for later examples. */
const exampleVariables: Record<string, unknown> = {
  left: 'l:p1',
  right: 'r:p1',
  relation: 'l:bornIn',
  decisions: [{ verdict: 'NO_COUNTERPART', left: 'l:p2' }],
};
const VARIABLE_BY_TYPE: Record<string, string> = { Decision: 'decision', DecisionBatch: 'batch', Audit: 'audit' };

beforeAll(async () => {
  const { client } = server;
  const names = ['p0', 'p1', 'p2', 'p3', 'p4', 'London', 'New%20York', 'Erlangen', 'Brno'];
  const seeds = [...names.map((name): IdPair => [`l:${name}`, `r:${name}`]), ['l:ns#City', 'r:ns#Town'] as const];
  const seeded = await uploadAlignment(client, buildPeopleGraphs(), seeds);
  const iptranseRun = await client.runToCompletion(seeded.alignment, {
    method: 'IPTRANSE',
    options: { iptranse: { epochs: 20 } },
  });
  const { left, right, alignment } = await uploadAlignment(client, buildPeopleGraphs(), seeds.slice(0, 1));
  const run = await client.runToCompletion(alignment);
  const { pair } = await client.get(
    `{ alignment(id: "${alignment}") { pair(left: "l:p1", right: "r:p1") { id left { id } } } }`,
  );
  const [entity, other] = [pair.left.id, `${right.replace('Graph', 'Entity')}:r:p0`];
  const member = `${left.replace('Graph', 'Entity')}:l:p3`;
  const { cluster } = await client.get(
    `{ node(id: "${member}") { ... on Entity { cluster(alignmentId: "${alignment}") { id } } } }`,
  );
  const resolutionRun = await client.runToCompletion(
    await client.createResolvingAlignment([seeded.left, seeded.right]),
  );
  const ids = {
    resolutionRun,
    member,
    cluster: cluster.id,
    leftGraph: left,
    rightGraph: right,
    alignment,
    run,
    iptranseRun,
    pair: pair.id,
    entity,
    other,
    fused: `Fused${entity}`,
  };
  Object.assign(exampleVariables, ids);
});

test('the documentation has GraphQL examples', () => expect(pages).toContain('docs/api.md'));

// New runs would change what the other pages see, so the pages that start them go last.
test.each([...pages.filter((page) => !startsRuns(page)), ...pages.filter(startsRuns)])(
  'every example in %s runs, below a fifth of the cost limit',
  async (page) => {
    for (const document of listCodeBlocks(page, 'graphql').flatMap((text) =>
      Object.values(separateOperations(parse(text))),
    )) {
      const query = print(document);
      const variables = Object.fromEntries(
        Object.entries(exampleVariables).filter(([name]) => query.includes(`$${name}:`)),
      );
      expect(computeOperationCost({ schema, document, variableValues: variables }), query).toBeLessThan(
        DEFAULT_LIMITS.cost / 5,
      );

      const results = server.client.socket.iterate({ query, variables });
      const { data, errors } = (await results.next()).value;
      await results.return?.();
      expect(errors, query).toBeUndefined();
      for (const value of Object.values<any>(data)) {
        expect(value, query).not.toBeNull();
        expect(value.message, query).toBeUndefined();
        const createdId = query.startsWith('mutation') && (value.id ?? value.batch?.id);
        if (createdId && VARIABLE_BY_TYPE[createdId.split(':')[0]])
          exampleVariables[VARIABLE_BY_TYPE[createdId.split(':')[0]]] = createdId;
        if (createdId && value.clusters) exampleVariables.clusters = value.clusters.map(({ id }: any) => id);
        if (value.draft) exampleVariables.draft = createdId;
        if (createdId && createdId.startsWith('Run:')) await server.client.waitForRunEnd(createdId);
      }
    }
  },
);

test.runIf(hasPrograms('curl'))('the documented curl upload works verbatim', async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, 'left.csv'), 'id,name\na,Ada\n');
  const command = listCodeBlocks('docs/api.md', 'sh')[0].replace('http://127.0.0.1:4000/graphql', server.client.url);
  const { stdout } = await promisify(execFile)('sh', ['-c', command], { cwd, env: { PATH: process.env.PATH } });
  expect(JSON.parse(stdout).data.importGraph).toMatchObject({ entityCount: 1 });
});
