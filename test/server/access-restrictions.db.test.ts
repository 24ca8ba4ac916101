import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { formatFirstError } from '../support/client.js';
import { createTempDirectory } from '../support/files.js';
import { startMockServer } from '../support/http.js';
import { createSmallAlignment, useServer } from '../support/server.js';

const server = useServer();
const PRIVATE_CONTENT = '<a:a> <a:p> "private" .';

/** A temporary file and a mock server, which no input may cause the server to read. */
async function createForbiddenResources() {
  const path = join(createTempDirectory(), 'private.nt');
  writeFileSync(path, PRIVATE_CONTENT);
  return { path, ...(await startMockServer(() => [200, PRIVATE_CONTENT])) };
}

const importAndListValues = async (file: File) => {
  const { entities } = await server.client.get(
    'mutation ($files: [File!]!) { importGraph(files: $files) { ... on Graph { entities { edges { node { literals { value } } } } } ... on Error { code message } } }',
    { files: [file] },
  );
  return entities.edges.flatMap(({ node }: any) => node.literals.map(({ value }: any) => value));
};

test('a file name is not used as a path, and a path is not accepted as a file', async () => {
  const { path, url, asked } = await createForbiddenResources();
  expect(await importAndListValues(new File(['<a:a> <a:p> "sent" .'], `../../..${path}`))).toEqual(['sent']);
  expect(readFileSync(path, 'utf8')).toBe(PRIVATE_CONTENT);
  for (const file of [path, url, { path, name: 'private.nt', bytes: 1 }]) {
    for (const field of [
      'importGraph(files: [$file])',
      'createAlignment(leftGraphId: 1, rightGraphId: 2, seedFile: $file)',
      'startRun(alignmentId: 1, method: EPEA, options: { epea: { translationFile: $file } })',
    ]) {
      const result = await server.client.send(`mutation ($file: File!) { ${field} { __typename } }`, { file });
      expect(formatFirstError(result)).toMatch(/^BAD_INPUT: .*must be uploaded/);
    }
  }
  expect(asked).toEqual([]);
});

test("RDF/XML's external entities, DTDs and imports are not followed", async () => {
  const { path, url, asked } = await createForbiddenResources();
  const createRdfXmlFile = (doctype: string, value: string) => {
    const text = `<!DOCTYPE rdf:RDF ${doctype}>
      <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
        <rdf:Description rdf:about="${url}/a"><owl:imports rdf:resource="${url}/b"/><rdf:value>${value}</rdf:value></rdf:Description>
      </rdf:RDF>`;
    return new File([text], 'graph.rdf');
  };
  for (const systemId of [pathToFileURL(path).href, url]) {
    await expect(importAndListValues(createRdfXmlFile(`[<!ENTITY e SYSTEM "${systemId}">]`, '&e;'))).rejects.toThrow(
      /^BAD_INPUT: .*entity/,
    );
    expect(
      await importAndListValues(
        createRdfXmlFile(`SYSTEM "${systemId}" [<!ENTITY % e SYSTEM "${systemId}"> %e;]`, 'sent'),
      ),
    ).toEqual(['sent']);
  }
  expect(asked).toEqual([]);
});

test('a client cannot name a path or a URL as a translation model', async () => {
  const { path, url, asked } = await createForbiddenResources();
  const alignment = await createSmallAlignment(server.client);
  for (const name of [join(path, '..'), url]) {
    const settings = { method: 'EPEA', options: { epea: { translationModel: { name } } } };
    await expect(server.client.startRun(alignment, settings)).rejects.toThrow('does not allow the translation model');
  }
  expect(asked).toEqual([]);
});
