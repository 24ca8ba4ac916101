import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { type Entry, fromBuffer } from 'yauzl';
import { type Client, selectResult } from './client.js';

/** Returns the URL of an export `file`, such as `links.tsv?rejections=true`. */
export function getExportUrl(client: Client, alignment: string, file: string) {
  return new URL(`/export/${alignment}/${file}`, client.url);
}

export function fetchExport(client: Client, alignment: string, file: string, init: RequestInit = {}) {
  return fetch(getExportUrl(client, alignment, file), {
    ...init,
    headers: { ...client.headers, ...(init.headers as object) },
  });
}

export async function downloadExport(client: Client, alignment: string, file: string) {
  const response = await fetchExport(client, alignment, file);
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

export function importDecisions(
  client: Client,
  alignment: string,
  file: File,
  extraVariables: Record<string, unknown> = {},
) {
  const mutation = `mutation ($alignment: ID!, $file: File!, $metadataFile: File, $overrule: Boolean! = false,
    $confirmMatches: Boolean! = false, $requestId: String) {
    importDecisions(alignmentId: $alignment, file: $file, metadataFile: $metadataFile, overrule: $overrule,
      confirmMatches: $confirmMatches, requestId: $requestId)
      ${selectResult('ImportedDecisions', 'batch { id } addedCount repeatedCount unknownCount warnings')} }`;
  return client.get(mutation, { alignment, file, ...extraVariables });
}

/** The text of each file in a zip. */
export function readZip(bytes: ArrayBuffer) {
  return new Promise<Record<string, string>>((resolve, reject) =>
    fromBuffer(Buffer.from(bytes), { lazyEntries: true }, (error, zip) => {
      if (error) return reject(error);
      const files: Record<string, string> = {};
      const read = async (entry: Entry) => {
        files[entry.fileName] = String(await buffer(await promisify(zip.openReadStream.bind(zip))(entry)));
        zip.readEntry();
      };
      zip.on('entry', (entry) => void read(entry).catch(reject)).on('end', () => resolve(files));
      zip.on('error', reject).readEntry();
    }),
  );
}
