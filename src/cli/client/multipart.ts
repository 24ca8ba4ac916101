import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../common/errors.js';
import { describeFileError } from '../../formats/io/source.js';
import type { HttpRequest } from './server-client.js';

/** The path of a file on disk, or text with a file name. */
export type Attachment = string | { readonly name: string; readonly text: string };

export interface Mutation {
  readonly name: string;
  /** Each argument's GraphQL type and value. An undefined value is omitted. The value of a `File` is an `Attachment`. */
  readonly args: Record<string, readonly [type: string, value: unknown]>;
  /** The selection on the mutation's result, as an inline fragment. */
  readonly fragment: string;
}

/** The content of a request according to the GraphQL multipart request specification. */
interface MultipartForm {
  /** The operation as JSON, with null for each file. */
  readonly operations: string;
  readonly files: readonly { readonly variablePath: string; readonly attachment: Attachment }[];
}

const READ_CHUNK_BYTES = 2 ** 20;

export function buildMultipartForm({ name, args, fragment }: Mutation): MultipartForm {
  const definedArgs = Object.entries(args).filter(([, [, value]]) => value !== undefined);
  const files: MultipartForm['files'][number][] = [];
  const attachFile = (path: string, attachment: unknown): null => {
    files.push({ variablePath: `variables.${path}`, attachment: attachment as Attachment });
    return null;
  };
  const variables = definedArgs.map(([argName, [type, value]]): [string, unknown] => {
    if (!type.includes('File')) return [argName, value];
    if (!Array.isArray(value)) return [argName, attachFile(argName, value)];
    return [argName, value.map((attachment, index) => attachFile(`${argName}.${index}`, attachment))];
  });
  const variableDefinitions = definedArgs.map(([argName, [type]]) => `$${argName}: ${type}`).join();
  const fieldArguments = definedArgs.map(([argName]) => `${argName}: $${argName}`).join();
  const query = `mutation (${variableDefinitions}) { ${name}(${fieldArguments}) { ${fragment} ... on Error { code message } } }`;
  return { operations: JSON.stringify({ query, variables: Object.fromEntries(variables) }), files };
}

/**
 * Encodes a form as a streaming request.
 * @param onBytesRead Called with the size of each chunk of a file on disk, as it is sent.
 */
export function encodeMultipartForm(
  { operations, files }: MultipartForm,
  boundary: string,
  onBytesRead: (byteCount: number) => void,
): HttpRequest {
  const formatPartHeader = (disposition: string): string =>
    `\r\n--${boundary}\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n`;
  async function* generateBody(): AsyncGenerator<string | Uint8Array> {
    const fileMap = Object.fromEntries(files.map(({ variablePath }, index) => [index, [variablePath]]));
    yield formatPartHeader('name="operations"') + operations;
    yield formatPartHeader('name="map"') + JSON.stringify(fileMap);
    for (const [index, { attachment }] of files.entries()) {
      yield formatPartHeader(`name="${index}"; filename*=UTF-8''${encodeFileName(attachment)}`);
      yield* typeof attachment === 'string' ? readFileChunks(attachment, onBytesRead) : [attachment.text];
    }
    yield `\r\n--${boundary}--\r\n`;
  }
  return { headers: { 'content-type': `multipart/form-data; boundary=${boundary}` }, body: generateBody() };
}

/** Throws an `InputError` that names `path` if the file cannot be read. */
export async function* readFileChunks(
  path: string,
  onBytesRead?: (byteCount: number) => void,
): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: READ_CHUNK_BYTES }) as AsyncIterable<Buffer>) {
      onBytesRead?.(chunk.length);
      yield chunk;
    }
  } catch (error) {
    throw new InputError(`${path}: ${describeFileError(error)}`);
  }
}

/** Percent-encodes the name for `filename*`, which excludes four characters that `encodeURIComponent` keeps. */
function encodeFileName(attachment: Attachment): string {
  const name = encodeURIComponent(typeof attachment === 'string' ? basename(attachment) : attachment.name);
  return name.replace(/['()*]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
}
