// Separate from source.ts, so that the format registry, which `--help` imports, does not load the text decoders.
import { extname } from 'node:path';

export const GZIP_EXTENSION = /\.gz$/i;

export function stripGzipExtension(name: string): string {
  return name.replace(GZIP_EXTENSION, '');
}

/** Returns the lower-case extension that determines the format: `.nt` for `People.NT.gz`. */
export function getFormatExtension(name: string): string {
  return extname(stripGzipExtension(name)).toLowerCase();
}
