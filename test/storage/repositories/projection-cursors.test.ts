import { expect, test } from 'vitest';
import {
  decodeGraphCursor,
  decodePcgCursor,
  encodeGraphCursor,
} from '../../../src/storage/repositories/projection-cursors.js';

test.each([
  [-2500, { state: 'nodes-pending', pendingNodeCount: 2500 }],
  [0, { state: 'relationships-pending' }],
  [7, { state: 'complete', version: 7 }],
] as const)('mirrored = %i encodes the graph cursor %j', (mirrored, cursor) => {
  expect(decodeGraphCursor(mirrored)).toEqual(cursor);
  expect(encodeGraphCursor(cursor)).toBe(mirrored);
});

test.each([
  [{}, false, { state: 'pending' }],
  [{}, true, { state: 'complete' }],
  [{ isPcgCleared: true }, true, { state: 'cleared' }],
  [{ pcgMovedTo: 9 }, true, { state: 'moved', toRun: 9 }],
  [{ pcgMovedTo: 9, isPcgCleared: true }, true, { state: 'moved', toRun: 9 }],
])('the run properties %j with hasSucceeded = %s encode the PCG cursor %j', (properties, hasSucceeded, cursor) => {
  expect(decodePcgCursor(properties, hasSucceeded)).toEqual(cursor);
});
