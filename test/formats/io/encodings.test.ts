import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { decodeText } from '../../../src/formats/io/source.js';

test('an East Asian encoding is read, even if a chunk ends within a character', async () => {
  const chunks = Readable.from([Uint8Array.of(0x93, 0x8c, 0x8b), Uint8Array.of(0x9e)]);
  expect(await text(decodeText(chunks, { encoding: 'shift_jis' }))).toBe('東京');
});
