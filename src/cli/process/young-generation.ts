import { setFlagsFromString } from 'node:v8';

/**
 * Keeps V8's young generation at its current size, in this process only.
 *
 * V8 doubles it whenever the bytes that survived since the last doubling exceed its size. A process that allocates
 * little but never idles therefore reaches the maximum (32 MB on Node 20, 128 MB on Node 24), with no benefit.
 * `--max-semi-space-size` has no effect once the process has started.
 */
export function disableYoungGenerationGrowth(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}
