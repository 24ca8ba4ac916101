import { randomUUID } from 'node:crypto';
import { open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

export interface SpooledBody {
  readonly byteLength: number;
  /** Ending or destroying this stream frees the disk space. */
  readonly stream: Readable;
}

/** Writes `chunks` to a temporary file. The file is unlinked first, so not even a killed process leaves it behind. */
export async function spoolBody(chunks: AsyncIterable<string | Uint8Array>, signal: AbortSignal): Promise<SpooledBody> {
  const path = join(tmpdir(), `kgfuse-export-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    for await (const chunk of chunks) {
      signal.throwIfAborted();
      await file.appendFile(chunk);
    }
    return { byteLength: (await file.stat()).size, stream: file.createReadStream({ start: 0 }) };
  } catch (error) {
    await file.close();
    throw error;
  }
}
