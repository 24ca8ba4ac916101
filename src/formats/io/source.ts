import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { createGunzip } from 'node:zlib';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { checkMemory } from '../../graph/collections/size-limits.js';
import { GZIP_EXTENSION } from './file-extensions.js';
import { EXPANSION_ALLOWANCE_BYTES, ExpansionLimit } from './reading-limits.js';

/** Returns the size on disk in bytes, or 0 for an inaccessible file, whose error is reported when it is read. */
export async function getFileSize({ path }: Source): Promise<number> {
  return (await stat(path).catch(() => undefined))?.size ?? 0;
}

/**
 * A file's `path`, and the `name` by which the user knows it. The name determines the format and appears in messages.
 */
export interface Source {
  readonly path: string;
  readonly name: string;
}

export interface TextOptions {
  /** The encoding of text that is not UTF-8 and has no byte order mark, such as `windows-1252`. */
  readonly encoding?: string;
}

/** Part of a decoding error's message. A caller that knows the option's name may substitute it. */
export const ENCODING_OPTION_PLACEHOLDER = 'its encoding option';

export function toSource(file: string | Source): Source {
  return typeof file === 'string' ? { path: file, name: file } : file;
}

/**
 * Yields the decoded text of a file in chunks.
 * @param onProgress Called with the number of bytes read from disk so far.
 */
export async function* readText(
  source: Source,
  options: TextOptions,
  onProgress?: (bytesRead: number) => void,
): AsyncGenerator<string> {
  try {
    yield* decodeText(readBytes(source, onProgress), options);
  } catch (error) {
    throw new InputError(`${source.name}: ${getErrorMessage(error)}`);
  }
}

/** Decodes `chunks` strictly. A byte order mark takes precedence over `encoding`. */
export async function* decodeText(
  chunks: AsyncIterable<Uint8Array>,
  { encoding = 'utf-8' }: TextOptions,
): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let bytesRead = 0;
  // Registers the East Asian encodings, which take longer to load than a small file takes to read.
  if (encoding !== 'utf-8') await import('@exodus/bytes/encoding.js');
  try {
    for await (const bytes of chunks) {
      checkMemory();
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true });
      bytesRead += bytes.length;
      const text = decoder.decode(bytes, { stream: true });
      // UTF-16 without a byte order mark is valid UTF-8, with a NUL beside each ASCII character.
      if (bytesRead === bytes.length && text.slice(0, 2).includes('\0')) throw new TypeError('not text');
      yield text;
    }
    if (decoder) yield decoder.decode();
  } catch (cause) {
    if (cause instanceof RangeError) throw new Error(`"${encoding}" is not a known encoding`, { cause });
    if (!(cause instanceof TypeError)) throw cause;
    throw new Error(
      `not valid ${decoder?.encoding ?? encoding} within its first ${bytesRead} bytes. Name its encoding, such as windows-1252, with ${ENCODING_OPTION_PLACEHOLDER}`,
      { cause },
    );
  }
}

/**
 * Yields the bytes of a file, decompressed if its name ends in `.gz`.
 * @param onProgress Called with the number of bytes read from disk so far.
 */
export async function* readBytes(source: Source, onProgress?: (bytesRead: number) => void): AsyncGenerator<Uint8Array> {
  const file = createReadStream(source.path);
  // `pipeline` forwards any error to its last stream, so the loop below throws it.
  const gunzip = isGzipped(source) ? pipeline(file, createGunzip({ chunkSize: 1 << 17 }), () => undefined) : undefined;
  const expansionLimit = new ExpansionLimit('this gzip file expands', EXPANSION_ALLOWANCE_BYTES);
  let [previousInputBytes, outputBytes] = [0, 0];
  try {
    for await (const bytes of (gunzip ?? file) as AsyncIterable<Uint8Array>) {
      outputBytes += bytes.length;
      const inputBytes = gunzip?.bytesWritten ?? outputBytes;
      expansionLimit.recordInput(inputBytes - previousInputBytes);
      expansionLimit.recordOutput(bytes.length);
      previousInputBytes = inputBytes;
      onProgress?.(inputBytes);
      yield bytes;
    }
  } catch (cause) {
    const isGzipError = (cause as NodeJS.ErrnoException).code?.startsWith('Z_');
    throw new Error(
      isGzipError
        ? `invalid or truncated gzip file (${getErrorMessage(cause)}, after ${outputBytes} bytes of text)`
        : describeFileError(cause),
      { cause },
    );
  }
}

export function isGzipped({ name }: Source): boolean {
  return GZIP_EXTENSION.test(name);
}

/** Returns the operating system's description of a file system `error`, without its code and path. */
export function describeFileError(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? getErrorMessage(error);
}
