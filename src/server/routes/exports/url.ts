import { InputError } from '../../../common/errors.js';
import { EXPORT_FILES, type ExportFile, isFusedGraph } from '../../../services/exports/export-files.js';
import { parseNumericId } from '../../../services/requests/global-ids.js';

export const EXPORT_PREFIX = '/export/';

export interface ExportRequest {
  readonly alignmentId: number;
  readonly file: ExportFile;
  readonly isGzipped: boolean;
  readonly withRejections: boolean;
  readonly withSources: boolean;
  readonly includedAlignmentIds: readonly number[];
}

/** Parses a URL such as /export/Alignment:3/links.tsv.gz?rejections=true. */
export function parseExportUrl(url: string): ExportRequest {
  const { pathname, searchParams } = new URL(url, 'http://localhost');
  const [id, name = '', ...extraSegments] = pathname.slice(EXPORT_PREFIX.length).split('/');
  const alignmentId = parseNumericId('Alignment', id.replace(/%3A/i, ':'));
  const file = EXPORT_FILES.find((candidate) => [candidate.name, `${candidate.name}.gz`].includes(name));
  if (!file || extraSegments.length > 0) {
    const names = EXPORT_FILES.map((candidate) => candidate.name).join(', ');
    throw new InputError(`An alignment's exports are ${names}, each with or without .gz`, 'NOT_FOUND');
  }
  for (const [parameter, value] of searchParams) validateParameter(parameter, value, file);
  return {
    alignmentId,
    file,
    isGzipped: name !== file.name,
    withRejections: searchParams.get('rejections') === 'true',
    withSources: searchParams.get('sources') === 'true',
    includedAlignmentIds: searchParams.getAll('include').map((includedId) => parseNumericId('Alignment', includedId)),
  };
}

function validateParameter(parameter: string, value: string, file: ExportFile): void {
  if (parameter === 'include') {
    if (!isFusedGraph(file)) throw new InputError('Only an export of the fused graph takes "include"');
  } else if (parameter === 'rejections') {
    if (!file.hasLinks) throw new InputError('Only an export of links takes "rejections"');
  } else if (parameter === 'sources') {
    if (file.content !== 'golden') throw new InputError('Only an export of golden records takes "sources"');
  } else throw new InputError('The only parameters of an export are "rejections", "sources" and "include"');
  if (parameter !== 'include' && value !== 'true' && value !== 'false')
    throw new InputError(`"${parameter}" must be true or false`);
}

/** `alignmentName` is user input, so only its ASCII letters and digits reach the header. */
export function buildContentDisposition(
  { alignmentId, file, isGzipped }: ExportRequest,
  alignmentName: string,
): string {
  const words = alignmentName
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(/[a-z\d]+/gi);
  const stem = words?.join('-').slice(0, 60) ?? `alignment-${alignmentId}`;
  return `attachment; filename="${stem}.${file.name}${isGzipped ? '.gz' : ''}"`;
}
