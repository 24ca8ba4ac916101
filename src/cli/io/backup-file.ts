import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { describeFileError } from '../../formats/io/source.js';
import { writeFileAtomically } from '../../formats/io/write-file.js';
import { BACKUP_LABELS, type BackupNode, isJsonSafe } from '../../storage/backup/backup-nodes.js';
import { assertFormatSupported } from '../../storage/client/schema-version.js';
import { formatJsonLine } from './output.js';

// A backup is gzipped JSON Lines: a header, one line for each node, and the node count. Every later release must be
// able to read this layout.

interface BackupHeader {
  readonly kgfuse: 'backup';
  /** The version of the store format. */
  readonly format: number;
  readonly createdAt: string;
}

const HEADER_PREFIX = '{"kgfuse":"backup",';
const CHARACTERS_PER_BATCH = 2 ** 21;
/** Large, so that one page is compressed on another thread while the next is read. */
const GZIP_CHUNK_BYTES = 2 ** 22;

/**
 * Writes a backup atomically, readable only by its owner.
 * @param format The version of the store format that `pages` are in.
 */
export async function writeBackup(path: string, format: number, pages: AsyncIterable<BackupNode[]>): Promise<void> {
  async function* generateChunks(): AsyncGenerator<string | Buffer> {
    yield formatJsonLine({ kgfuse: 'backup', format, createdAt: new Date().toISOString() } satisfies BackupHeader);
    let nodeCount = 0;
    for await (const page of pages) {
      const invalidNode = page.find((node) => !isBackupNode(node));
      if (invalidNode)
        throw new Error(`A backup cannot represent this node: ${JSON.stringify(invalidNode).slice(0, 1000)}`);
      yield Buffer.concat(page.map((node) => Buffer.from(formatJsonLine(node))));
      nodeCount += page.length;
    }
    yield formatJsonLine({ nodeCount });
  }
  const gzip = createGzip({ chunkSize: GZIP_CHUNK_BYTES });
  const compressed = pipeline(Readable.from(generateChunks(), { highWaterMark: 1 }), gzip, () => undefined);
  await writeFileAtomically(path, compressed, { isCompressed: true, mode: 0o600 });
}

/** Yields the nodes of a backup in batches. A truncated file is detected only at its end, before the last batch. */
export async function* readBackup(path: string): AsyncGenerator<BackupNode[]> {
  let header: BackupHeader | undefined;
  let batch: BackupNode[] = [];
  let batchCharacterCount = 0;
  let nodeCount = 0;
  let expectedNodeCount: unknown;
  try {
    for await (const line of readLines(path)) {
      const value = JSON.parse(line) as object;
      if (!header) {
        header = value as BackupHeader;
        await assertFormatSupported(path, header.format);
      } else if ('nodeCount' in value) {
        expectedNodeCount = value.nodeCount;
      } else {
        if (!isBackupNode(value)) throw new Error(`line ${nodeCount + 2} is not a kgfuse node`);
        batch.push(value as BackupNode);
        nodeCount++;
      }
      batchCharacterCount += line.length;
      if (batchCharacterCount < CHARACTERS_PER_BATCH) continue;
      yield batch;
      batch = [];
      batchCharacterCount = 0;
    }
    if (expectedNodeCount !== nodeCount) throw new Error('some of its lines are missing');
  } catch (error) {
    throw toReadError(path, error);
  }
  yield batch;
}

/** Splits at line feeds only. `node:readline` also splits at U+2028 and U+2029, which JSON does not escape. */
async function* readLines(path: string): AsyncGenerator<string> {
  const stream = pipeline(createReadStream(path), createGunzip(), () => undefined).setEncoding('utf8');
  let incompleteLine: string | undefined;
  for await (const chunk of stream as AsyncIterable<string>) {
    const isFirstChunk = incompleteLine === undefined;
    if (isFirstChunk && !HEADER_PREFIX.startsWith(chunk.slice(0, HEADER_PREFIX.length)))
      throw createNotBackupError(path);
    const lines = chunk.split('\n');
    lines[0] = (incompleteLine ?? '') + lines[0];
    incompleteLine = lines.pop();
    yield* lines;
  }
}

function isBackupNode({ label, properties, integers }: Partial<BackupNode>): boolean {
  return (
    BACKUP_LABELS.some((backupLabel) => backupLabel === label) &&
    properties !== undefined &&
    Object.values(properties).every(isJsonSafe) &&
    integers?.every((name) => [properties[name]].flat().every(Number.isSafeInteger)) === true
  );
}

function toReadError(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  if (error instanceof Error && 'syscall' in error) return new InputError(`${path}: ${describeFileError(error)}`);
  // zlib's message for data that is not gzip.
  if (getErrorMessage(error) === 'incorrect header check') return createNotBackupError(path);
  return new InputError(`${path} is corrupt or truncated: ${getErrorMessage(error)}`);
}

function createNotBackupError(path: string): InputError {
  return new InputError(`${path} is not a kgfuse backup`);
}
