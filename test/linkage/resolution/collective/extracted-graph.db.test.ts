import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readNeo4jGraph } from '../../../../src/formats/read-graph.js';
import { resolveGraphs } from '../../../../src/linkage/resolve-graphs.js';
import { Database } from '../../../../src/storage/client/database.js';
import { listDuplicates } from '../../../support/resolutions.js';
import { testDatabase } from '../../../support/test-database.js';

const CYPHER_FILE = '../shared/faults/extracted-graph.cypher';

test.skipIf(!existsSync(CYPHER_FILE))(
  'a graph that was extracted from text into Neo4j is resolved with no options (skipped without ../shared)',
  async () => {
    const { connection } = testDatabase;
    const database = new Database(connection);
    onTestFinished(async () => {
      await database.query('MATCH (n:__Entity__) DETACH DELETE n');
      await database.close();
    });
    await database.query(readFileSync(CYPHER_FILE, 'utf8'));
    const { graph } = await readNeo4jGraph({ connection, labels: ['__Entity__'] });
    const sources = [{ name: 'extracted', graph }];
    expect(listDuplicates(sources, await resolveGraphs(sources))).toEqual([
      ['Albert Einstein', 'Einstein'],
      ['IBM', 'International Business Machines'],
      ['Madame Curie', 'Marie Curie', 'Marie Skłodowska-Curie'],
      ['P. Curie', 'Pierre Curie'],
      ['Univ. of Paris', 'University of Paris'],
    ]);
  },
);
