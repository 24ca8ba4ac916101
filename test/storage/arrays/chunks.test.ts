import { expect, test } from 'vitest';
import {
  decodeChunkKey,
  decodeInt32Chunk,
  encodeArrayChunks,
  encodeRecordChunks,
  getBytesPerChunk,
  parseRecord,
  RECORDS_PER_CHUNK,
} from '../../../src/storage/arrays/chunks.js';

test('a record occupies exactly one line, whatever characters it contains', () => {
  const texts = ['a\nb', '\r\n', '\\n', '\u2028', '\ud800', '', '"', '北京'];
  const records = Array.from({ length: 2 * RECORDS_PER_CHUNK + 3 }, (_, index) => [index, texts[index % texts.length]]);
  // Converted to UTF-8 and back, as the driver does.
  const chunks = [...encodeRecordChunks([7, 'literals'], records.length, (index) => records[index])].map(([, , text]) =>
    Buffer.from(text).toString(),
  );
  const decoded = records.map((_, index) =>
    parseRecord(chunks[Math.floor(index / RECORDS_PER_CHUNK)], index % RECORDS_PER_CHUNK),
  );
  expect(decoded).toEqual(records);
});

test.each(['neighbours', 'entities'] as const)(
  'the chunks of %s decode to its values, and their keys to the array',
  (name) => {
    const values = Int32Array.from(
      { length: getBytesPerChunk(name) / Int32Array.BYTES_PER_ELEMENT + 3 },
      (_, index) => index - 1,
    );
    const chunks = [...encodeArrayChunks([7, name], values)];
    expect(chunks.map(([key]) => decodeChunkKey(key))).toEqual(
      [0, 1].map((chunkIndex) => ({ owner: 7, name, chunkIndex })),
    );
    expect(chunks.flatMap(([, , text]) => [...decodeInt32Chunk(text)])).toEqual([...values]);
  },
);
